// One mounted view: its data, its settings in the URL, what the pointer is on, and when it is drawn.

import { patch } from "./dom.js";
import { frame } from "./frame.js";
import { stale } from "./notice.js";
import { plain, rich } from "./text.js";
import * as url from "./url.js";

export const views = new Set();

export class View {
  /** What is not worth a place in the URL, such as the hovered cell. Change it with update(). */
  local = {};
  /** The URL parameters that the last drawing read, with their values. */
  seen = new Map();
  set = url.set;
  ask = url.ask;

  constructor(root) {
    this.root = root;
  }

  /** The text `name` of this view's own table. */
  t = (name, values) => rich(`${this.key}.${name}`, values);
  plain = (name, values) => plain(`${this.key}.${name}`, values);

  /** The room inside the view, in pixels. */
  get width() {
    return this.outerWidth - (this.frame ? (this.narrow ? 26 : 42) : 0);
  }

  get narrow() {
    return this.outerWidth < 640;
  }

  /** A setting from the URL. `parse` gives undefined for a value that makes no sense. */
  read(name, fallback, parse = (typed) => typed) {
    const typed = url.get(name);
    this.seen.set(name, typed);
    const value = typed === null ? fallback : parse(typed);
    stale(name, typed, value === undefined && typed !== null);
    return value ?? fallback;
  }

  option = (name, options, fallback = options[0]) =>
    this.read(name, fallback, (typed) => options.find((option) => String(option) === typed));
  flag = (name, fallback) => this.option(name, [true, false], fallback);
  number = (name, low, high, fallback) =>
    this.read(name, fallback, (typed) => (typed && +typed >= low && +typed <= high ? +typed : undefined));
  index = (name, count, fallback = 0) =>
    this.read(name, fallback, (typed) => (/^\d+$/.test(typed) && +typed < count ? +typed : undefined));

  update(changes) {
    if (Object.entries(changes).every(([name, value]) => this.local[name] === value)) return;
    Object.assign(this.local, changes);
    this.draw();
  }

  /** Keeps what `make` gave until the data, the size, the theme or one of `deps` changes. For large, still parts. */
  memo(name, deps, make) {
    const kept = this.memos.get(name);
    if (!kept || deps.some((dep, index) => dep !== kept.deps[index])) this.memos.set(name, { deps, value: make() });
    return this.memos.get(name).value;
  }

  /** After new data, size or theme. What is off the screen waits a moment, so that what is on it paints first. */
  refresh() {
    this.memos = new Map();
    clearTimeout(this.waiting);
    if (this.offScreen) this.waiting = setTimeout(() => this.draw(), 120);
    else this.draw();
  }

  draw() {
    clearTimeout(this.waiting);
    this.seen.clear();
    this.stepper = null;
    const body = this.module.default(this);
    patch(this.root, this.frame ? frame(this, body) : body);
    // Lets tests and benchmarks see that new data has been drawn.
    if (this.root.dataset.version !== this.version) this.root.dataset.version = this.version;
  }
}

url.onChange(() => {
  for (const view of views) if ([...view.seen].some(([name, typed]) => url.get(name) !== typed)) view.draw();
});
