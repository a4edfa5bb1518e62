// The formula with the chosen cell's numbers put in.

import { h } from "../core/dom.js";
import { arithmetic } from "../parts/arithmetic.js";
import { borrowLayer, selection } from "./selection.js";

export default function (view) {
  const layer = borrowLayer(view);
  if (!layer) return null;
  const { labels } = layer;
  const { head, query, key } = selection(view, layer);
  return h(
    "div.stack",
    h("p", view.t("note", { head: head.name, query: labels[query], key: labels[key] })),
    arithmetic(view, { head, cell: { row: query, column: key }, rows: labels, columns: labels }),
  );
}
