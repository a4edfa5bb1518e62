// The formula with the chosen cell's numbers put in.

import { h } from "../core/dom.js";
import { arithmetic } from "../parts/arithmetic.js";
import { borrow } from "../parts/layer.js";
import { selection } from "./selection.js";

export default function (view) {
  const layer = borrow(view, "masks.causal");
  if (!layer) return null;
  const { labels } = layer;
  const { head, row, column } = selection(view, layer);
  return h(
    "div.stack",
    h("p", view.t("note", { head: head.name, query: labels[row], key: labels[column], i: row + 1, j: column + 1 })),
    arithmetic(view, { head, cell: { row, column }, rows: labels, columns: labels, stage: "masked" }),
  );
}
