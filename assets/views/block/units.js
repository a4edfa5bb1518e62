// The feed-forward network's hidden units for one token, and one unit across the sentence.

import { h, range } from "../core/dom.js";
import { Tensor } from "../core/tensor.js";
import { number, percent } from "../core/text.js";
import { hovered, matrix, matrixTable } from "../parts/matrix.js";
import { legend } from "../parts/pixels.js";
import { chosenToken } from "../parts/selection.js";
import { bars, chips } from "../parts/tokens.js";

/** The most rows, up to a grid twice as wide as high, that `count` units fill exactly. */
const rowsFor = (count) => range(Math.floor(Math.sqrt(count / 2)) + 1).findLast((rows) => count % rows === 0);

export default function (view) {
  const { labels, layer, on } = view.data;
  const { hidden, counts, silent, strongest } = view.data.firing;
  const total = hidden.shape[1];
  const across = total / (view.narrow ? 2 : 1) / rowsFor(total);
  const token = chosenToken(view, labels.length);
  const grid = view.memo("grid", [token], () => new Tensor(hidden.at(token).data, [total / across, across]));
  const unitAt = ({ row, column }) => row * across + column;
  const chosen = view.index("unit", total, strongest.at(token));
  const cell = hovered(view, "cell");
  const unit = cell && unitAt(cell) < total ? unitAt(cell) : chosen;
  const width = view.width > 900 ? Math.round(view.width * 0.66) : view.width;
  const max = grid.extent || 1;
  const outline = ({ left, top, across: side }) =>
    h("rect.outline", { x: left + (chosen % across) * side - 1, y: top + Math.floor(chosen / across) * side - 1, width: side + 2, height: side + 2 });
  const describe = (cell) => [view.t("unit", { unit: unitAt(cell) }), "  ", h("strong", number(grid.at(cell.row, cell.column)))];
  const items = labels.map((label, index) => ({ label, value: hidden.at(index, unit), chosen: index === token, faded: !hidden.at(index, unit) }));
  const under = (index) => percent(counts.at(index) / total);
  return [
    view.memo("chips", [token], () => chips(labels, { chosen: token, under, onpick: (index) => view.set({ token: index }) })),
    h(
      "div.split",
      h(
        "div.stack",
        { style: { width: `${width}px`, gap: "6px" } },
        h("p.firing", view.t("grid", { token: labels[token], layer: layer + 1, count: counts.at(token), total })),
        matrix(view, { values: grid, width, height: 330, max, numbers: false, overlay: outline, describe, onpick: (cell) => view.set({ unit: unitAt(cell) }) }),
        legend({ max, label: view.t("activation") }),
      ),
      h(
        "div.stack.grow",
        { style: { gap: "6px" } },
        h("h3", view.t("across", { unit })),
        h("div.scroll", { tabindex: 0, style: { "max-height": "310px" } }, bars(items, { max: Math.max(max, ...items.map(({ value }) => value)), format: number })),
      ),
    ),
    h("p.small.muted", !on.feed_forward && h("strong.off", view.t("unused"), " "), view.t("note", { silent })),
  ];
}

export function table(view) {
  const { labels, firing } = view.data;
  const units = range(firing.hidden.shape[1]).map((unit) => firing.hidden.map((row) => row.at(unit)));
  return matrixTable(units, units.map((_, unit) => view.plain("unit", { unit })), labels, view.plain("activation"));
}
