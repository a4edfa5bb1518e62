// The same steps as matrices. Each product stands right of its first factor and below its second, so a cell's inputs point at it.

import { h, range } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { style } from "../core/style.js";
import { Tensor } from "../core/tensor.js";
import { plain } from "../core/text.js";
import { arithmetic, largest, product, sum, working } from "../parts/arithmetic.js";
import { cellSize, fullWeight, headPicker } from "../parts/layer.js";
import { hovered, matrix, matrixTable } from "../parts/matrix.js";
import { equals, printed } from "../parts/rounding.js";
import { projected } from "./projected.js";
import { borrowLayer, scalingState, selection } from "./selection.js";

style(import.meta.url);

const PANELS = ["weights", "scores", "scaled", "q", "k", "v", "output"];
const TERMS = 4;

const transposed = (values) => Tensor.of(range(values.shape[1]).map((column) => values.map((row) => row.at(column))));

/** What the rows and the columns of each panel stand for. */
const AXES = {
  q: ["query", "dimension"],
  k: ["dimension", "key"],
  v: ["key", "dimension"],
  scores: ["query", "key"],
  scaled: ["query", "key"],
  weights: ["query", "key"],
  output: ["query", "dimension"],
};

/** For a cell of each panel: the panels that it is computed from, and which of their axes pin its inputs down. */
const INPUTS = {
  scores: { q: ["query"], k: ["key"] },
  scaled: { q: ["query"], k: ["key"], scores: ["query", "key"] },
  weights: { q: ["query"], k: ["key"], scores: ["query", "key"], scaled: ["query"] },
  output: { weights: ["query"], v: ["dimension"] },
};

const placeOf = (panel, { row, column }) => ({ [AXES[panel][0]]: row, [AXES[panel][1]]: column });

/** The cell under the pointer, or else the one in the URL. */
function focusOf(view, { head, query, key }) {
  const locked = { panel: view.option("of", PANELS), query, key, dimension: view.index("dimension", head.q.shape[1]) };
  const inside = (panel) =>
    Object.entries(placeOf(panel, hovered(view, panel))).every(
      ([axis, at]) => at < (axis === "dimension" ? head.q.shape[1] : head.q.length),
    );
  const panel = PANELS.find((name) => hovered(view, name) && inside(name));
  return panel ? { ...locked, panel, ...placeOf(panel, hovered(view, panel)) } : locked;
}

function markOf(panel, focus) {
  const axes = panel === focus.panel ? AXES[panel] : INPUTS[focus.panel]?.[panel];
  const [row, column] = AXES[panel].map((axis) => (axes?.includes(axis) ? focus[axis] : undefined));
  return { row, column };
}

function summed(view, { labels, off }, head, { query, dimension }) {
  const weights = head.weights.at(query);
  const keys = largest(weights, TERMS);
  const silenced = off.includes(head.number);
  const redone = keys.reduce((total, key) => total + printed(weights.at(key)) * printed(head.v.at(key, dimension)), 0);
  return working({
    name: view.t("summed", { token: labels[query], dimension, count: labels.length }),
    sum: [
      silenced && "0 × (",
      sum(
        keys.map((key) => product([weights.at(key)], [head.v.at(key, dimension), "v"])),
        labels.length,
      ),
      silenced && ")",
    ],
    sign: silenced || keys.length < labels.length ? "=" : equals(redone, head.heads.at(query, dimension)),
    result: number(head.heads.at(query, dimension)),
    remark: silenced ? view.t("silenced") : [view.t("heaviest"), keys.map((key) => [" ", h("bdi.token", labels[key])])],
    lit: true,
  });
}

function panels(view, layer, head) {
  const { labels } = layer;
  const room = view.narrow ? view.width / 2 - 22 : Math.min(198, (view.width - 470) / 3);
  const cell = cellSize(room, labels.length);
  const square = { cell, width: room + 20, height: 400, columns: labels, columnClass: "k", rowClass: "q" };
  const tall = { cell, square: false, width: view.narrow ? room + 14 : 128, height: 400 };
  const [rowTitle, columnTitle] = [!view.narrow && plain("shell.axes.queries"), plain("shell.axes.keys")];
  const signed = { scale: "signed", max: head.scores.extent, digits: 0 };
  return {
    q: {
      ...tall,
      values: head.q,
      scale: "q",
      rows: labels,
      rowTitle,
      rowClass: "q",
      width: view.narrow ? tall.width : 210,
    },
    k: {
      ...square,
      values: view.memo("k", [head.k], () => transposed(head.k)),
      scale: "k",
      square: false,
      height: 122,
      rowClass: "muted",
    },
    v: { ...tall, values: head.v, scale: "v", height: 122, rowClass: "k", columnClass: "v" },
    scores: { ...square, ...signed, values: head.scores, columns: null },
    scaled: { ...square, ...signed, values: head.masked, columnTitle },
    weights: { ...square, values: head.weights, max: fullWeight(head.weights), columnTitle },
    output: { ...tall, values: head.heads, scale: "v", max: head.v.extent, rowClass: "q", columnClass: "v" },
  };
}

/** @param {ViewOf<"attention/matrices">} view */
export default function (view) {
  const layer = borrowLayer(view);
  if (!layer) return null;
  const { labels, switches } = layer;
  const chosen = selection(view, layer);
  const { head } = chosen;
  const focus = focusOf(view, chosen);
  const panel = ([name, options]) => {
    const onpick = (cell) => view.set({ of: name, ...placeOf(name, cell) });
    const where = ([axis, at]) => [h("bdi", axis === "dimension" ? `[${at}]` : labels[at]), " "];
    const describe = (cell) => [
      Object.entries(placeOf(name, cell)).map(where),
      h("strong", number(options.values.at(cell.row, cell.column))),
    ];
    const caption = view.t(`panels.${name === "scaled" ? scalingState(layer) : name}`, {
      count: labels.length,
      d_k: head.q.shape[1],
    });
    return h(
      "div.panel",
      { class: name === focus.panel && "focus", style: { "grid-area": name }, "data-panel": name },
      matrix(view, { ...options, id: name, mark: markOf(name, focus), onpick, describe }),
      h("p", { class: name === "scaled" && !switches.scale && "off" }, caption),
    );
  };
  const token = focus.panel === "q" ? focus.query : focus.key;
  const cell = { row: focus.query, column: focus.key };
  return [
    h("div.controls", headPicker(view, layer)),
    h("div.products", { class: view.narrow && "narrow" }, Object.entries(panels(view, layer, head)).map(panel)),
    h(
      "div.cell-working",
      focus.panel in layer.projections
        ? projected(view, layer, head, focus.panel, { token, dimension: focus.dimension })
        : focus.panel === "output"
          ? summed(view, layer, head, focus)
          : arithmetic(view, { head, cell, rows: labels, columns: labels, stage: focus.panel }),
    ),
  ];
}

export function table(view) {
  const layer = borrowLayer(view);
  const { head } = selection(view, layer);
  const panel = view.option("of", PANELS);
  const values = head[{ scaled: "masked", output: "heads" }[panel] ?? panel];
  if (!AXES[panel].includes("dimension")) return matrixTable(values, layer.labels, layer.labels);
  return matrixTable(values, layer.labels, range(values.shape[1]), plain("shell.token"));
}
