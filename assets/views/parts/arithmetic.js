// One cell of one head, worked out from its query and key to its weight. Every result is read from the head's tensors.

import { classes, h, range } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { style } from "../core/style.js";
import { rich } from "../core/text.js";
import { vector } from "./pixels.js";
import { equals, printed } from "./rounding.js";

style(import.meta.url);

const TERMS = 2;
const text = (name, values) => rich(`attention.arithmetic.${name}`, values);

/** A number as it stands after a sign: a negative one takes brackets. */
export const operand = (value, digits = 2) =>
  number(value, digits).startsWith("−") ? `(${number(value, digits)})` : number(value, digits);

/** The positions of the `count` largest numbers, largest first. */
export const largest = (values, count) =>
  range(values.length)
    .sort((one, other) => values.at(other) - values.at(one))
    .slice(0, count);

/** Terms with plus signs between them, and an ellipsis if there are `count` in all. */
export const sum = (terms, count) => [
  terms.map((term, index) => [index > 0 && " + ", term]),
  terms.length < count && " + …",
];

/** One term of a dot product. Each factor is [number, colour class]. */
export const product = ([left, leftClass = ""], [right, rightClass = ""]) =>
  h(
    "span.factors",
    h("span", { class: leftClass }, operand(left)),
    "×",
    h("span", { class: rightClass }, operand(right)),
  );

/** A box of working: its name, the sum, what it comes to, and a remark. For `sign`, see rounding.js. */
export const working = ({ name, sum, result, sign = "=", remark = null, lit, wide = false }) =>
  h(
    "div.working",
    { class: classes({ lit, wide }) },
    h("h3", name),
    h("p.maths", sum, " ", h("strong", `${sign} `, result)),
    remark && h("div.small.muted", remark),
  );

function dotProduct(view, { id, head, cell: { row, column }, rows, columns }) {
  const [q, k] = [head.q.at(row), head.k.at(column)];
  // Pointing at a dimension brings its term to the front.
  const first = view.local[id] < q.length ? view.local[id] : 0;
  const terms = range(Math.min(TERMS, q.length))
    .map((next) => (first + next) % q.length)
    .map((at) => product([q.at(at), "q"], [k.at(at), "k"]));
  const strip = (name, values, token) =>
    vector(view, { id, values, scale: name, height: 14, label: [h("i", { class: name }, name), " ", h("bdi", token)] });
  return {
    name: text("scores", { count: q.length }),
    sum: sum(terms, q.length),
    result: number(head.scores.at(row, column)),
    remark: [strip("q", q, rows[row]), strip("k", k, columns[column])],
    wide: true,
  };
}

function scaling({ head, cell: { row, column } }) {
  const divided = head.scaled.extent !== head.scores.extent;
  const [score, scaled, d_k] = [head.scores.at(row, column), head.scaled.at(row, column), head.q.shape[1]];
  return {
    name: text("scaled"),
    sum: [number(score), divided && ` ÷ √${d_k}`],
    sign: equals(printed(score) / (divided ? Math.sqrt(d_k) : 1), scaled),
    result: number(scaled),
    remark: !divided && h("span.off", text("unscaled")),
  };
}

function masking({ head, cell: { row, column } }) {
  const [before, after] = [head.scaled.at(row, column), head.masked.at(row, column)];
  // Some libraries stand the most negative float in for −∞.
  const kind = after < -1e30 ? "hidden" : after === before ? "open" : "bias";
  return {
    name: text(kind === "bias" ? "biased" : "masked"),
    sum: `${number(before)} + ${{ hidden: "(−∞)", open: "0", bias: operand(after - before) }[kind]}`,
    sign: kind === "bias" ? equals(printed(before) + printed(after - before), after) : "=",
    result: kind === "hidden" ? "−∞" : number(after),
    remark: text(kind),
  };
}

function softmax({ head, cell: { row, column } }) {
  const masked = head.masked.at(row);
  const power = (key) => [h("i", "e"), h("sup", masked.at(key) < -1e30 ? "−∞" : number(masked.at(key)))];
  const redone = 1 / masked.data.reduce((total, one) => total + Math.exp(printed(one) - printed(masked.at(column))), 0);
  const complete = masked.length <= TERMS && masked.at(column) > -1e30;
  return {
    sign: complete ? equals(redone, head.weights.at(row, column), 3) : "=",
    name: text("weights", { count: masked.length }),
    sum: h("span.fraction", h("span", power(column)), h("span", sum(largest(masked, TERMS).map(power), masked.length))),
    result: number(head.weights.at(row, column), 3),
    wide: true,
  };
}

/** head: one head's tensors { q (queries, d_k), k (keys, d_k), scores, scaled, masked, weights (queries, keys) }.
 *  cell: { row, column }. rows, columns: token labels. stage: "scores", "scaled" or "weights" outlines that box. */
export function arithmetic(view, given) {
  const options = { id: "term", ...given };
  const boxes = {
    scores: dotProduct(view, options),
    scaled: scaling(options),
    masked: masking(options),
    weights: softmax(options),
  };
  return h(
    "div.arithmetic",
    Object.entries(boxes).map(([stage, box]) => working({ ...box, lit: stage === options.stage })),
  );
}
