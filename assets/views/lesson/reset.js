// Turns every switch back on and clears the lesson's settings. The learner's sentence stays.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { current } from "../core/url.js";

const KEPT = ["text", "lang", "present", "slide"];

export default function (view) {
  const onclick = () => view.ask(Object.fromEntries([...current().searchParams.keys()].filter((name) => !KEPT.includes(name)).map((name) => [name, null])));
  return h("div.reset", { style: { display: "flex" } }, h("button.tool", { title: view.plain("name"), "aria-label": view.plain("name"), onclick }, icon("reset")));
}
