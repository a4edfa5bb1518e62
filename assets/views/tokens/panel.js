import { h } from "../core/dom.js";

/** A column of a figure: a heading, a running total beside it, and a body that scrolls if it must. */
export const panel = (title, total, props, ...body) =>
  h(
    "div.bpe-panel",
    h("header", h("h3", title), total && h("strong.number", total)),
    h("div.scroll", { tabindex: 0, ...props }, body),
  );

/** Text beside the stepper: how many of the merges are done. */
export const progress = (view, count) => (done) => view.plain("progress", { done, count });
