// A toy example of two tokens, small enough to check by hand.

import { h } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { style } from "../core/style.js";
import { say } from "../core/text.js";
import { choice, field } from "../parts/controls.js";
import { equals, printed } from "../parts/rounding.js";

style(import.meta.url);

const TOKENS = [0, 1];
const PLOT = 250;

/** As it would be written by hand: no trailing zeros. */
const short = (value, digits = 3) => number(value, digits).replace(/\.?0+$/, "");
/** A power of e is never 0, however small. */
const positive = (value) => (value < 0.0005 ? "0.000…" : short(value));
const factor = (value) => (value < 0 ? `(${short(value)})` : short(value));
const pair = (values) => `(${values.map((value) => short(value, 2)).join(", ")})`;

/**
 * For each token: the sum, what it comes to, and the sign between them.
 * @param {ViewOf<"attention/paper">} view
 */
function lines(view) {
  const { vectors, scores, scaled, shifted, powers, total, weights, weighted, d_k, scale } = view.data;
  const [q, keys, values] = [vectors.at(0), [vectors.at(1), vectors.at(2)], [vectors.at(3), vectors.at(4)]];
  const term = (token, at) => [h("span.q", factor(q.at(at))), "×", h("span.k", factor(keys[token].at(at)))];
  const power = (token) => [h("i", "e"), h("sup", short(shifted.at(token)))];
  const read = (tensor, at) => printed(tensor.at(at), 3);
  const weighs = (token, at) => equals(read(weights, token) * printed(values[token].at(at)), weighted.at(token, at));
  return {
    dot: (token) => [
      [term(token, 0), " + ", term(token, 1)],
      short(scores.at(token)),
      equals(read(q, 0) * read(keys[token], 0) + read(q, 1) * read(keys[token], 1), scores.at(token), 3),
    ],
    scale: (token) => [
      [short(scores.at(token)), scale ? ` ÷ √${d_k}` : h("span.off", view.t("unscaled"))],
      short(scaled.at(token)),
      equals(read(scores, token) / (scale ? Math.sqrt(d_k) : 1), scaled.at(token), 3),
    ],
    power: (token) => [
      power(token),
      positive(powers.at(token)),
      equals(Math.exp(read(shifted, token)), powers.at(token), 3),
    ],
    softmax: (token) => [
      `${positive(powers.at(token))} ÷ ${short(total)}`,
      number(weights.at(token)),
      equals(read(powers, token) / printed(total, 3), weights.at(token)),
    ],
    weigh: (token) => [
      [positive(weights.at(token)), " × ", h("span.v", pair(values[token]))],
      pair(weighted.at(token)),
      weighs(token, 0) === "=" ? weighs(token, 1) : "≈",
    ],
  };
}

/** @param {ViewOf<"attention/paper">} view */
function sheet(view) {
  const { weighted } = view.data;
  // As on paper, the last line adds up what is written above it.
  const output = [0, 1].map((at) => printed(weighted.at(0, at)) + printed(weighted.at(1, at)));
  const name = (line) => h("th", { scope: "row" }, view.t(`lines.${line}`));
  /** @type {(...given: any[]) => any} */
  const cell = ([sum, result, sign = "="], props = {}) =>
    h("td.maths", props, sum, " ", h("strong", `${sign} `, result));
  return h(
    "table.sheet",
    h(
      "thead",
      h(
        "tr",
        h("td"),
        TOKENS.map((token) => h("th", { scope: "col" }, view.t("token", { number: token + 1 }))),
      ),
    ),
    h(
      "tbody",
      Object.entries(lines(view)).map(([line, make]) =>
        h(
          "tr",
          { "data-line": line },
          name(line),
          TOKENS.map((token) => cell(make(token))),
        ),
      ),
      h(
        "tr",
        { "data-line": "sum" },
        name("sum"),
        cell([weighted.map(pair).join(" + "), h("span.v", pair(output))], { colspan: 2 }),
      ),
    ),
  );
}

/**
 * The two values as arrows. The output lies on the line between their tips.
 * @param {ViewOf<"attention/paper">} view
 */
function plot(view) {
  const { vectors, output } = view.data;
  const points = [vectors.at(3), vectors.at(4), output];
  const [xs, ys] = [0, 1].map((axis) => [0, ...points.map((point) => point.at(axis))]);
  const middle = (list) => (Math.min(...list) + Math.max(...list)) / 2;
  const unit = (PLOT - 70) / (Math.max(...[xs, ys].map((list) => Math.max(...list) - Math.min(...list))) || 1);
  const [origin, one, two, out] = xs.map((x, index) => [
    PLOT / 2 + (x - middle(xs)) * unit,
    PLOT / 2 - (ys[index] - middle(ys)) * unit,
  ]);
  const line = (className, from, to) => h("path", { class: className, d: `M${from}L${to}` });
  /** @type {(...given: any[]) => any} */
  const dot = ([cx, cy], r, className) => h("circle", { cx, cy, r, class: className });
  /** @type {(...given: any[]) => any} */
  const label = ([x, y], dy, className, text) =>
    h("text", { x, y, dy, class: className, "text-anchor": "middle" }, text);
  return h(
    "svg.blend",
    { width: PLOT, height: PLOT, role: "img", "aria-label": view.plain("plot") },
    line("axis", [0, origin[1]], [PLOT, origin[1]]),
    line("axis", [origin[0], 0], [origin[0], PLOT]),
    line("between", one, two),
    [one, two].map((tip, index) => [
      line("value", origin, tip),
      dot(tip, 5, "value"),
      label(tip, 22, "v", `v${"₁₂"[index]}`),
    ]),
    line("output", origin, out),
    dot(out, 6, "output"),
    label(out, -13, null, view.plain("output")),
  );
}

/** @param {ViewOf<"attention/paper">} view */
export default function (view) {
  const { defaults, widths, d_k, problem } = view.data;
  const label = (name) => h("span", { class: name[0] }, h("i", name[0]), h("sub", name[1]));
  const note = h("p.small.muted", view.t("note", { zeros: d_k - 2, d_k }));
  const fields = Object.entries(defaults).map(([name, value]) => field(view, { name, value, label: label(name) }));
  return [
    h(
      "div.controls.paper-fields",
      fields,
      choice(view, { name: "d_k", label: view.plain("width"), options: widths, value: d_k, server: true }),
    ),
    problem
      ? h("p.problem", { role: "alert" }, say(problem))
      : h("div.split", h("div.grow.stack", sheet(view), note), plot(view)),
  ];
}

/** @param {ViewOf<"attention/paper">} view */
export function table(view) {
  const { scores, scaled, powers, weights, weighted, output, problem } = view.data;
  const numbers = { dot: scores, scale: scaled, power: powers, softmax: weights };
  const rows = problem ? [] : Object.entries({ ...numbers, weigh: weighted.map(pair), sum: [pair(output), ""] });
  return {
    columns: [view.plain("step"), ...TOKENS.map((token) => view.plain("token", { number: token + 1 }))],
    rows: rows.map(([line, values]) => [view.plain(`lines.${line}`), ...values]),
  };
}
