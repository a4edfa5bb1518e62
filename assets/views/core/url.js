// The settings in the address. set() redraws in the browser; ask() and go() also fetch what has changed.

import { course } from "./course.js";
import { ending } from "./experiment.js";

/** As it was before Streamlit or we changed it. */
export const OPENED = performance.getEntriesByType("navigation")[0]?.name || location.href;
export const ROOT = new URL("../../..", import.meta.url).pathname;
/** What follows the learner from lesson to lesson. */
const SHARED = [
  "text",
  "lang",
  "present",
  "deck",
  "mask",
  "scale",
  "positions",
  "residual",
  "norm",
  "feed_forward",
  "off",
];

const listeners = new Set();
const unwritten = new Map(); // Browsers limit how often the URL may change, and a slider moves faster than that.
const [WRITE_MS, LATEST_WRITE_MS] = [100, 400];
let timer;
/** A training run is found by its settings, so these lessons open again as they were left. */
const left = new Map([
  ["training", {}],
  ["why", {}],
]);

export const onChange = (listener) => listeners.add(listener);

export const get = (name) =>
  unwritten.has(name) ? unwritten.get(name) : new URLSearchParams(location.search).get(name);

export function current() {
  const url = new URL(location.href);
  for (const [name, value] of unwritten)
    value === null ? url.searchParams.delete(name) : url.searchParams.set(name, value);
  return url;
}

export const params = () => Object.fromEntries(current().searchParams);

/** @param {{ pathname: string }} [address] */
export const path = (address = location) =>
  address.pathname
    .slice(ROOT.length)
    .replace(/\/?(index\.html)?$/, "")
    .replace(/^overview$/, "");

function write() {
  clearTimeout(timer);
  if (unwritten.size) history.replaceState({}, "", current());
  unwritten.clear();
}

function writeIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(write, milliseconds);
}

/** A value of null removes the parameter. */
export function set(params) {
  for (const [name, value] of Object.entries(params)) unwritten.set(name, value === null ? null : String(value));
  writeIn(WRITE_MS);
  listeners.forEach((listener) => listener());
}

/**
 * What core/page.js does for the views.
 * @type {{ update: (look?: boolean, justAsked?: string[]) => Promise<void>, arrive: () => Promise<void>, guess: (params: object) => void,
 *   act: (action: string, options: { body?: BodyInit, params?: object, method?: string, path?: string }) => Promise<any> }}
 */
export let page;

export function connect(given) {
  page = given;
}

/** Servers refuse an address that is much longer. */
export const fits = (params) =>
  String(new URLSearchParams([...current().searchParams, ...Object.entries(params)])).length < 24_000;

/** Settles once the screen shows the result, or a newer one has been asked for. */
export function ask(changes) {
  // A prediction, and its experiment, were about the earlier sentence.
  const isNew = ["text", "sentence"].some((name) => name in changes && changes[name] !== get(name));
  set({ ...(isNew && ending(params())), ...changes });
  // Changing the address takes the browser a while, so the answer goes first.
  writeIn(LATEST_WRITE_MS);
  return page.update(false, Object.keys(changes)).then(() => writeIn(WRITE_MS / 2));
}

/** The address of a lesson, with the learner's sentence and switches. */
export function link(path, params = {}) {
  const now = Object.fromEntries(current().searchParams);
  const kept = Object.entries({ ...now, ...ending(now) }).filter(([name]) => SHARED.includes(name));
  const entries = Object.entries({ ...left.get(path), ...Object.fromEntries(kept), ...params }).filter(
    ([, value]) => value !== null,
  );
  return addressOf(path, entries);
}

const addressOf = (path, entries) =>
  `${ROOT}${path}${course.exported && path ? "/" : ""}?${new URLSearchParams(entries)}`;

/** Shows exactly this lesson with these settings, and settles once it is on screen. */
export function replace(next, given) {
  const [entries, elsewhere] = [Object.entries(given).filter(([, value]) => value !== null), next !== path()];
  if (!elsewhere) {
    const gone = Object.keys(params()).map((name) => [name, null]);
    set({ ...Object.fromEntries(gone), ...Object.fromEntries(entries) });
    return page.update();
  }
  write();
  history.pushState({}, "", addressOf(next, entries));
  return movedOn();
}

export function go(next, given = {}) {
  write();
  const own = Object.entries(params()).filter(
    ([name]) => ![...SHARED, "slide", "tried", "before", "card"].includes(name),
  );
  if (left.has(path())) left.set(path(), Object.fromEntries(own));
  history.pushState({}, "", link(next, given));
  movedOn();
  // The keyboard goes on from the new lesson's top.
  /** @type {HTMLElement} */ (document.querySelector(".page > .lesson")).focus({ preventScroll: true });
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

function movedOn() {
  document.querySelector(".page").scrollIntoView();
  // Streamlit follows, or it would move back on reconnecting. It goes second, since its rerun takes the browser a while.
  return moved().then(() => void setTimeout(tellStreamlit, 50));
}

function moved() {
  unwritten.clear();
  return page?.arrive();
}

function tellStreamlit() {
  write();
  dispatchEvent(new PopStateEvent("popstate"));
}

addEventListener("popstate", (event) => event.isTrusted && moved());

addEventListener("pagehide", write);
