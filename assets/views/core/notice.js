// Messages at the foot of the screen.

import { element, h, patch } from "./dom.js";
import { plain, rich } from "./text.js";
import * as url from "./url.js";

const foot = document.body.appendChild(element("div", { className: "glass foot" }));
const [status, box] = ["status", "notices"].map((className) => foot.appendChild(element("div", { className })));
for (const line of [status, box]) line.setAttribute("role", "status");

const WAIT_MS = 500;
let timer;
let state = null;
let waiting;

/** A key under `shell.status`, or null. A wait shows only once it is long enough to notice. */
export function showStatus(next) {
  if (next === state) return;
  state = next;
  clearTimeout(waiting);
  const show = () => {
    patch(status, next ? h("p", { class: next }, rich(`shell.status.${next}`)) : []);
    document.documentElement.classList.toggle("kept-waiting", Boolean(next));
  };
  if (next === "working") waiting = setTimeout(show, WAIT_MS);
  else show();
}

export function notice(key, values) {
  patch(box, h("p", rich(key, values)));
  clearTimeout(timer);
  timer = setTimeout(() => patch(box, []), 8000);
}

const arrived = new URLSearchParams(location.search);
const [dropped, usable] = [new Set(), new Set()];

/** Drops a parameter that makes no sense, and says so. */
export function drop(name, replacement = null) {
  dropped.add(name);
  notice("shell.stale", { names: [...dropped].join(plain("shell.comma")) });
  queueMicrotask(() => url.set({ [name]: replacement }));
}

/** Only a value that came with the link is worth a notice. Later ones go out of range when the sentence shortens. */
function cameWithLink(name) {
  const untouched = (other) => !arrived.has(other) || arrived.get(other) === url.get(other);
  return arrived.get(name) === url.get(name) && !usable.has(name) && untouched("text") && untouched("sentence");
}

/** For a parameter that a view cannot use. It stays in the link, since it may suit the next figure or sentence. */
export function stale(name, invalid) {
  if (invalid && cameWithLink(name)) drop(name);
  else usable.add(name);
}

/** For one that the server cannot use. */
export const dropUnusable = (name) => (cameWithLink(name) ? drop(name) : url.set({ [name]: null }));
