// Three lines to remember, and where to read on.

import { course } from "../core/course.js";
import { h } from "../core/dom.js";
import { isFolded, unfold } from "../core/progress.js";
import { entry, rich } from "../core/text.js";
import { to } from "../core/url.js";

export default function (view) {
  const { name } = view.data.lesson;
  const { recap, onward, reading } = entry(name);
  if (!recap) return [];
  const exercises = course.lessons.some(({ name }) => name === "labs") ? (entry("labs.by_lesson")[name] ?? []) : [];
  const exercise = (one) => h("a.button", to("labs", { exercise: one }), rich(`labs.exercises.${one}.title`));
  const source = ({ title, by, url }, index) =>
    h(
      "li",
      h("a", { href: url, target: "_blank", rel: "noreferrer" }, title),
      h("span.muted", " · ", by, " · "),
      rich(`${name}.reading.${index}.why`),
    );
  const showRest = () => {
    unfold(view.data.lesson);
    document.querySelector(".section.further > .glass")?.scrollIntoView();
  };
  const more = h("button.button", { onclick: showRest }, rich("shell.unfold"));
  return h(
    "section.card.prose.slide.recap",
    h("h2", rich("shell.recap")),
    h(
      "ul",
      recap.map((_, index) => h("li", rich(`${name}.recap.${index}`))),
    ),
    onward && h("p.muted", rich(`${name}.onward`)),
    isFolded(view.data.lesson) && h("div.row", h("span.muted", rich("shell.folded")), more),
    exercises.length > 0 && [h("h3", rich("shell.write")), h("div.row", exercises.map(exercise))],
    h("h3", rich("shell.reading")),
    h("ul.small", reading.map(source)),
  );
}
