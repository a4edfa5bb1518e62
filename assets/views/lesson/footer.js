import { h } from "../core/dom.js";
import { way } from "../core/progress.js";
import { style } from "../core/style.js";
import { plain, rich } from "../core/text.js";
import { to } from "../core/url.js";

style(import.meta.url);

export default function (view) {
  const lessons = way(view.data.lesson);
  const at = lessons.indexOf(view.data.lesson);
  const neighbour = (rel, lesson) =>
    lesson &&
    h(
      "a.card",
      { ...to(lesson.path), rel, "data-path": lesson.path },
      h("h3", view.t(rel), " · ", plain(`${lesson.name}.name`)),
      rich(`${lesson.name}.title`),
    );
  return h(
    "footer.stack",
    h("div.onward", neighbour("prev", lessons[at - 1]), neighbour("next", lessons[at + 1])),
    h("details.small.muted", h("summary", view.t("credits")), h("p", rich("shell.about"))),
  );
}
