// A glossary term shows its definition on hover or focus, and a click opens the glossary.

import { clamp, h, patch } from "./dom.js";
import { plain } from "./text.js";

const tip = document.body.appendChild(
  Object.assign(document.createElement("div"), { className: "glass definition", role: "tooltip", hidden: true }),
);

function show({ target }) {
  const term = target.closest?.("[data-term]");
  if (!term) return tip.hidden || (tip.hidden = true);
  const key = `terms.${term.dataset.term}`;
  patch(tip, [h("strong", plain(`${key}.name`)), " ", plain(`${key}.means`)]);
  tip.hidden = false;
  const { left, top, bottom } = term.getBoundingClientRect();
  tip.style.left = `${clamp(left, 8, innerWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${bottom + tip.offsetHeight + 14 > innerHeight ? top - tip.offsetHeight - 6 : bottom + 6}px`;
}

addEventListener("pointerover", show);
addEventListener("focusin", show);
for (const name of ["click", "scroll", "keydown"])
  addEventListener(name, () => tip.hidden || (tip.hidden = true), true);
