// Characters as the symbols that they form after some merges, with the next merge marked.

import { classes, h } from "../core/dom.js";
import { style } from "../core/style.js";

style(import.meta.url);

/** joins[i] is the merge that joins character i to the one before, or 0. Gives each symbol as { first, stop }. */
export function cut(joins, done) {
  const symbols = [];
  joins.forEach((join, index) =>
    join && join <= done ? symbols.at(-1).stop++ : symbols.push({ first: index, stop: index + 1 }),
  );
  return symbols;
}

/** Runs of `items`. One for which `continues` holds stays with the item before it. */
export function runs(items, continues) {
  const found = [];
  for (const item of items) found.length && continues(item) ? found.at(-1).push(item) : found.push([item]);
  return found;
}

export const symbol = (text, flags = {}, under = null) =>
  h("span.symbol", { class: classes(flags) }, h("bdi", { dir: "ltr" }, text), under);

export const pair = (left, right) => h("span.symbol-pair", symbol(left), symbol(right));

/** Draws each of `symbols` with `draw(symbol, isNew)`, and rings the pairs that merge next. */
export function marked(symbols, joins, done, draw, last) {
  const isNew = ({ first, stop }) => done > 0 && joins.slice(first + 1, stop).includes(done);
  return runs(symbols, ({ first }) => !last && joins[first] === done + 1).map((run) => {
    const drawn = run.map((one) => draw(one, isNew(one)));
    return run.length > 1 ? h("span.symbol-pair.winner", drawn) : drawn;
  });
}
