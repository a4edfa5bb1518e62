import { h } from "../core/dom.js";
import { drop } from "../core/notice.js";
import { style } from "../core/style.js";
import { plain, rich } from "../core/text.js";
import { get, set, to } from "../core/url.js";

style(import.meta.url);

export default function (view) {
  const { lessons, current, stale, opening } = view.data;
  stale.splice(0).forEach(drop);
  // With the language and the sentence spelled out, the address shows the same to whoever opens it.
  opening.splice(0).forEach(([name, value]) => queueMicrotask(() => get(name) ?? set({ [name]: value })));
  const at = lessons.findIndex(({ name }) => name === current);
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
    h("p.small.muted", rich("shell.about")),
  );
}
