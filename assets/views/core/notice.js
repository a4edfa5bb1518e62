// A passing message at the foot of the screen.

import { h, patch } from "./dom.js";
import { plain, rich } from "./text.js";
import * as url from "./url.js";

const box = document.body.appendChild(
  Object.assign(document.createElement("div"), { className: "glass notices", role: "status" }),
);
let timer;

export function notice(key, values) {
  patch(box, h("p", rich(key, values)));
  clearTimeout(timer);
  timer = setTimeout(() => patch(box, []), 8000);
}

const arrived = new URLSearchParams(location.search);
const dropped = new Set();

/** Drops a parameter that makes no sense, and says so. */
export function drop(name) {
  dropped.add(name);
  notice("shell.stale", { names: [...dropped].join(plain("shell.comma")) });
  queueMicrotask(() => url.set({ [name]: null }));
}

/** Only a value that came with the link is worth a notice. Later ones go out of range when the sentence shortens. */
export function stale(name, typed, invalid) {
  if (invalid && arrived.get(name) === typed) drop(name);
  arrived.delete(name);
}
