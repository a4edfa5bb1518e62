// Turns every switch back on and clears the lesson's settings. Whatever the learner typed stays.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { current } from "../core/url.js";

const KEPT = ["text", "lang", "present", "slide", "model", "sentence"];

function reset(view) {
  const typed = [...document.querySelectorAll("[data-control]:has([type=text], textarea)")].map(
    (field) => field.dataset.control,
  );
  const cleared = [...current().searchParams.keys()].filter((name) => ![...KEPT, ...typed].includes(name));
  view.ask(Object.fromEntries(cleared.map((name) => [name, null])));
}

export default (view) =>
  h(
    "div.reset",
    { style: { display: "flex" } },
    h(
      "button.tool",
      { title: view.plain("name"), "aria-label": view.plain("name"), onclick: () => reset(view) },
      icon("reset"),
    ),
  );
