// The URL is the page's whole state. set() redraws in the browser; ask() and go() also rerun the lesson.

export const ROOT = new URL("../../..", import.meta.url).pathname;
/** What follows the learner from lesson to lesson. */
const SHARED = ["text", "lang", "present", "mask", "scale", "positions", "residual", "norm", "feed_forward", "off"];

const listeners = new Set();
const unwritten = new Map(); // Browsers limit how often the URL may change, and a slider moves faster than that.
let timer;

export const onChange = (listener) => listeners.add(listener);

export const get = (name) =>
  unwritten.has(name) ? unwritten.get(name) : new URLSearchParams(location.search).get(name);

export function current() {
  const url = new URL(location.href);
  for (const [name, value] of unwritten)
    value === null ? url.searchParams.delete(name) : url.searchParams.set(name, value);
  return url;
}

function write() {
  clearTimeout(timer);
  if (unwritten.size) history.replaceState({}, "", current());
  unwritten.clear();
}

/** A value of null removes the parameter. */
export function set(params) {
  for (const [name, value] of Object.entries(params)) unwritten.set(name, value === null ? null : String(value));
  clearTimeout(timer);
  timer = setTimeout(write, 100);
  listeners.forEach((listener) => listener());
}

// On back and forward, Streamlit reruns with the page and the bound widgets that the URL names.
const rerun = () => dispatchEvent(new PopStateEvent("popstate"));

export function ask(params) {
  set(params);
  write();
  rerun();
}

/** The address of a lesson, with the learner's sentence and switches. */
export function link(path, params = {}) {
  const kept = [...current().searchParams].filter(([name]) => SHARED.includes(name));
  const entries = Object.entries({ ...Object.fromEntries(kept), ...params }).filter(([, value]) => value !== null);
  return `${ROOT}${path}?${new URLSearchParams(entries)}`;
}

export function go(path, params = {}) {
  write();
  history.pushState({}, "", link(path, params));
  rerun();
  document.querySelector(".stMain").scrollTo(0, 0);
}

/** Props for an <a> that opens a lesson without reloading, and still opens in a new tab. */
export function to(path, params = {}) {
  const refresh = (event) => event.currentTarget.setAttribute("href", link(path, params));
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(path, params);
  };
  return { href: link(path, params), onpointerdown: refresh, onfocus: refresh, onclick };
}

addEventListener("popstate", () => {
  unwritten.clear();
  listeners.forEach((listener) => listener());
});
