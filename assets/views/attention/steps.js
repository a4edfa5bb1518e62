// One query through the six steps, from top to bottom. Each key has a column.

import { shade } from "../core/colour.js";
import { clamp, classes, h, range } from "../core/dom.js";
import { number, percent } from "../core/numbers.js";
import { style } from "../core/style.js";
import { plain } from "../core/text.js";
import { stepper } from "../parts/controls.js";
import { headPicker, lend } from "../parts/layer.js";
import { widest } from "../parts/measure.js";
import { pixels } from "../parts/pixels.js";
import { equals, printed } from "../parts/rounding.js";
import { chips } from "../parts/tokens.js";
import { scalingState, selection } from "./selection.js";
import { strips } from "./strips.js";

style(import.meta.url);

const STEPS = ["project", "dot", "scale", "softmax", "weigh", "sum"];
const NAMES_WIDTH = 196;
const LETTERS_WIDTH = 18;
const NARROWEST_COLUMN = 56;
const FUNNEL_HEIGHT = 34;
const TALLEST_PILLAR = 38;

/** The keys that get a column: all of them, or else the query, the chosen key and the heaviest others. */
function shownKeys({ head, query, key }, room) {
  const weights = head.weights.at(query);
  const ranked = range(weights.length).sort(
    (one, other) => weights.at(other) - weights.at(one) || Math.abs(one - query) - Math.abs(other - query),
  );
  return [...new Set([query, key, ...ranked])].slice(0, room).sort((one, other) => one - other);
}

/** The weighted values and their sum share one colour scale. A head that is off has no sum to go by. */
const outputScale = (head, query) => head.heads.at(query).extent || head.v.extent;
const brief = (value) => number(value, Math.abs(value) >= 1000 ? 0 : 1);

/** What each step but the last shows in one key's column. */
function cellMakers({ head, query }) {
  const [scores, masked, weights] = [head.scores, head.masked, head.weights].map((tensor) => tensor.at(query));
  // Both rows of scores share one scale, so that dividing is seen to shrink them.
  const tile = (values, key) =>
    h("span.tile.number", { style: shade(values.at(key), "signed", scores.extent) }, brief(values.at(key)));
  const pillar = (weight) =>
    h("span.pillar", { style: { height: `${1 + (TALLEST_PILLAR * weight) / Math.max(0.5, weights.extent)}px` } });
  return {
    project: (key) => key === query && h("span.asking"),
    dot: (key) => tile(scores, key),
    scale: (key) => tile(masked, key),
    softmax: (key) => h("div.share", h("span.number", percent(weights.at(key))), pillar(weights.at(key))),
    weigh: () => h("span"),
  };
}

/** The vectors that lie over a step's columns. */
function stripsOf(name, { head, query }, keys) {
  const own = (part, tokens = keys) => strips(head[part], tokens, part === "input" ? "signed" : part);
  if (name === "project") return ["input", "q", "k", "v"].map((part) => own(part));
  if (name === "dot") return [own("q", Array(keys.length).fill(query)), own("k")];
  return (
    name === "weigh" && strips(head.v, keys, "v", { max: outputScale(head, query), weights: head.weights.at(query) })
  );
}

/** @param {ViewOf<"attention/steps">} view */
function funnel(view, { head, query }, keys, width) {
  const pitch = width / keys.length;
  const stream = (key, column) => {
    const [weight, x] = [head.weights.at(query, key), (column + 0.5) * pitch];
    const d = `M${x} 0C${x} ${FUNNEL_HEIGHT * 0.7} ${width / 2} ${FUNNEL_HEIGHT * 0.2} ${width / 2} ${FUNNEL_HEIGHT}`;
    return weight > 0 && h("path", { d, "stroke-width": 0.6 + 10 * weight, "stroke-opacity": 0.3 + 0.6 * weight });
  };
  return h(
    "div.funnel",
    h("svg", { width, height: FUNNEL_HEIGHT, "aria-hidden": true }, keys.map(stream)),
    h(
      "div.result",
      h("span", view.t("output", { query: view.data.labels[query] })),
      pixels(head.heads.at(query), { scale: "v", max: outputScale(head, query) }),
    ),
  );
}

const pickQuery = (view, query) => view.set({ query, key: null });

/** @param {ViewOf<"attention/steps">} view */
function tokenRow(view, { query }, keys) {
  const token = (key) => {
    const props = {
      class: classes({ chosen: key === query }),
      "aria-pressed": key === query,
      title: view.data.labels[key],
      onclick: () => pickQuery(view, key),
    };
    return h("button.chip", props, h("bdi", { dir: "ltr" }, view.data.labels[key]));
  };
  return h(
    "div.band.tokens",
    h("strong.k.small", plain("shell.axes.keys")),
    h("span"),
    h("div.columns", keys.map(token)),
  );
}

/** @param {ViewOf<"attention/steps">} view */
function caption(view, { head, query }, key, step) {
  const { labels, switches, kind, off } = view.data;
  const [d_k, at] = [head.q.shape[1], (name) => head[name].at(query, key)];
  const values = { query: labels[query], key: labels[key], d_k, d_model: head.input.shape[1], count: labels.length };
  const [hidden, silenced] = [at("masked") === -Infinity && "hidden", off.includes(head.number) && "silenced"];
  const variants = {
    scale: hidden || (!switches.scale && "unscaled"),
    sum: silenced,
    all: silenced || hidden,
  };
  const name = STEPS[step - 1] ?? "all";
  const says = view.t(`says.${variants[name] || name}`, {
    ...values,
    score: at("scores"),
    scaled: at("scaled"),
    equals: equals(printed(at("scores"), 1) / Math.sqrt(d_k), at("scaled"), 1),
    weight: at("weights"),
  });
  return h("p.well.caption", { "aria-live": "polite" }, says, " ", maskRemark(view, kind, switches));
}

/** @param {ViewOf<"attention/steps">} view */
function maskRemark(view, kind, { mask }) {
  if (kind === "decoder") return h("span", { class: mask ? "muted" : "off" }, view.t(mask ? "mask_on" : "mask_off"));
  const toDecoder = () => view.ask({ head: view.data.openings.decoder, query: null, key: null });
  return !mask && h("span.off", view.t("no_mask"), " ", h("button.link", { onclick: toDecoder }, view.t("to_decoder")));
}

export default function (view) {
  const layer = lend(view);
  const { labels, switches } = layer;
  const chosen = selection(view, layer);
  const step = view.index("step", STEPS.length + 1);
  const width = view.width - LETTERS_WIDTH - (view.narrow ? 0 : NAMES_WIDTH);
  const pitch = view.narrow ? clamp(widest(labels, 13) + 8, NARROWEST_COLUMN, width / 4) : NARROWEST_COLUMN;
  const keys = shownKeys(chosen, Math.floor(width / pitch));
  const focus = keys.includes(view.local.key) ? view.local.key : chosen.key;
  const weights = chosen.head.weights.at(chosen.query);
  const cells = cellMakers(chosen);
  const letters = { project: ["x", "q", "k", "v"], dot: ["q", "k"] };

  const column = (name) => (key) => {
    const props = {
      class: classes({ focus: key === focus }),
      onpointerenter: () => view.update({ key }),
      onclick: () => view.set({ key }),
    };
    // One row of buttons is enough for the keyboard.
    if (name !== "softmax") return h("div.cell", props, cells[name](key));
    const label = `${labels[key]}: ${percent(weights.at(key))}`;
    return h("button.cell", { ...props, "aria-label": label, "aria-pressed": key === chosen.key }, cells[name](key));
  };
  const formula = (name) =>
    view.t(`formulas.${name === "scale" ? scalingState(layer) : name}`, { d_k: chosen.head.q.shape[1] });
  const band = (name, index) =>
    h(
      "div.band",
      { class: classes({ [name]: true, current: step === index + 1, later: step > 0 && step <= index }) },
      h(
        "button.stage",
        {
          "aria-pressed": step === index + 1,
          onclick: () => view.set({ step: step === index + 1 ? null : index + 1 }),
        },
        h("span.badge", index + 1),
        h("strong", view.t(`names.${name}`)),
        h("span", { class: name === "scale" && !switches.scale ? "off" : "muted" }, formula(name)),
      ),
      h(
        "div.letters",
        letters[name]?.map((letter) => h("i", { class: letter }, letter)),
      ),
      name === "sum"
        ? funnel(view, chosen, keys, width)
        : h("div.columns", keys.map(column(name)), h("div.strips", stripsOf(name, chosen, keys))),
    );

  const format = (at) => (at ? `${at} / ${STEPS.length}` : view.plain("all"));
  return [
    h("div.controls", headPicker(view, layer), stepper(view, { count: STEPS.length + 1, format, milliseconds: 2500 })),
    keys.length < labels.length && [
      h(
        "div.six-queries",
        chips(labels, {
          chosen: chosen.query,
          colour: "q",
          weights,
          max: weights.extent,
          onpick: (query) => pickQuery(view, query),
        }),
      ),
      h("p.small.muted", view.t("some", { shown: keys.length, count: labels.length })),
    ],
    h(
      "div.six",
      {
        class: classes({ narrow: view.narrow, tight: width / keys.length < 84 }),
        style: { "--names": `${NAMES_WIDTH}px`, "--letters": `${LETTERS_WIDTH}px` },
        onpointerleave: () => view.update({ key: null }),
      },
      tokenRow(view, chosen, keys),
      STEPS.map(band),
      caption(view, chosen, focus, step),
    ),
  ];
}

/** @param {ViewOf<"attention/steps">} view */
export function table(view) {
  const { head, query } = selection(view, view.data);
  const stages = ["scores", "scaled", "masked", "weights"];
  const { labels } = view.data;
  return {
    columns: ["query", "key", ...stages].map((name) => view.plain(`columns.${name}`)),
    rows: labels.map((label, key) => [labels[query], label, ...stages.map((name) => head[name].at(query, key))]),
  };
}
