// Scores, mask, masked scores and weights in one decoder head, a target position at a time.

import { h } from "../core/dom.js";
import { percent } from "../core/numbers.js";
import { plain } from "../core/text.js";
import { choice, stepper } from "../parts/controls.js";
import { cellSize, headPicker, lend } from "../parts/layer.js";
import { hovered, matrix, matrixTable } from "../parts/matrix.js";
import { widest } from "../parts/measure.js";
import { chips } from "../parts/tokens.js";
import { selection } from "./selection.js";
import { describer, maskSwitch, region, verdict } from "./shared.js";

const STAGES = ["scaled", "mask", "masked", "weights"];
/** Less weight on the answer than this is no peek worth the name. */
const GLANCE = 0.1;

/** "on" and "off" are the model's own; "multiply" is the mistake. */
const stateOf = ({ switches, multiplied }) => (multiplied ? "multiply" : switches.mask ? "on" : "off");

function tensorsOf(layer, head) {
  const { multiplied } = layer;
  if (!multiplied)
    return {
      scaled: head.scaled,
      mask: layer.mask,
      masked: head.masked,
      weights: head.weights,
      future: layer.future.at(head.number),
    };
  const own = (name) => multiplied[name].at(head.number);
  return {
    scaled: head.scaled,
    mask: multiplied.mask,
    masked: own("masked"),
    weights: own("weights"),
    future: own("future"),
  };
}

const REGIONS = {
  on: { mask: "wall", masked: "wall", weights: "empty" },
  off: { mask: "empty", masked: "leak", weights: "leak" },
  multiply: { mask: "empty", masked: "empty", weights: "leak" },
};

/** @param {ViewOf<"masks/causal">} view */
function panels(view, tensors, { step, row, column }) {
  const { labels, switches } = view.data;
  const state = stateOf(view.data);
  const longest = Math.min(92, widest(labels));
  const gutter = longest + (view.narrow ? 9 : 29);
  const room = Math.min(
    250 - 0.82 * longest,
    view.narrow ? (view.width - gutter) / 2 - 16 : (view.width - gutter) / 4 - 22,
  );
  const cell = cellSize(room, labels.length);
  const signed = {
    scale: "signed",
    max: tensors.scaled.extent,
    digits: tensors.scaled.extent < 10 && cell >= 25 ? 1 : 0,
  };
  const looks = { scaled: signed, mask: { scale: "signed", max: 4, digits: 0 }, masked: signed, weights: {} };
  const panel = ([name, look], index) => {
    const leads = index % (view.narrow ? 2 : 4) === 0;
    const values = tensors[name];
    const kind = REGIONS[state][name];
    const picture = matrix(view, {
      ...look,
      id: name,
      values,
      cell,
      width: room + 20 + (leads ? gutter : 0),
      rows: leads ? labels : null,
      columns: labels,
      rowTitle: leads && !view.narrow && plain("shell.axes.queries"),
      columnTitle: index === 0 && plain("shell.axes.keys"),
      rowClass: "q",
      columnClass: "k",
      mark: { row, column },
      shownRows: step || undefined,
      overlay: kind && region(kind, values.shape, (query) => query + 1),
      onpick: (picked) => view.set({ step: picked.row + 1, key: picked.column }),
      describe: describer(values, labels),
    });
    const caption = name === "mask" ? `mask_${state}` : name === "scaled" && !switches.scale ? "unscaled" : name;
    return h(
      "div.panel",
      { "data-panel": name },
      picture,
      h("p", { style: { "padding-left": leads && `${gutter}px` } }, view.t(`panels.${caption}`)),
    );
  };
  return h("div.mask-panels", Object.entries(looks).map(panel));
}

/** @param {ViewOf<"masks/causal">} view */
function rowStory(view, { weights, future }, row) {
  const { labels, answers } = view.data;
  const state = stateOf(view.data);
  const last = row === labels.length - 1;
  const hidden = (key) => key > row && state === "on";
  const under = (key) => (hidden(key) ? view.t("hidden") : [key > row && "▸ ", percent(weights.at(row, key))]);
  const values = {
    query: labels[row],
    answer: answers[row],
    share: future.at(row),
    peek: last ? 0 : weights.at(row, row + 1),
  };
  return verdict(
    {
      leaking: state !== "on" && !last,
      amount: percent(future.at(row)),
      of: view.t("future"),
      says: view.t(`says.${last ? "last" : state === "off" && values.peek < GLANCE ? "off_little" : state}`, values),
    },
    chips(labels, {
      chosen: row,
      colour: "q",
      faded: hidden,
      under,
      onpick: (at) => view.set({ step: at + 1, key: null }),
    }),
  );
}

export default function (view) {
  const layer = lend(view);
  const count = layer.labels.length;
  const chosen = selection(view, layer);
  const tensors = tensorsOf(layer, chosen.head);
  const over = STAGES.map((name) => hovered(view, name)).find(
    (cell) => cell?.row < (chosen.step || count) && cell.column < count,
  );
  const format = (step) => (step ? `${step} / ${count}` : view.plain("all"));
  const ways = ["add", "multiply"].map((way) => [way, view.t(way)]);
  const controls = [
    maskSwitch(view, layer.switches.mask),
    headPicker(view, layer),
    stepper(view, { count: count + 1, format, milliseconds: 1200 }),
    h(
      "div",
      { style: { visibility: layer.switches.mask ? null : "hidden" } },
      choice(view, { name: "how", options: ways, server: true }),
    ),
  ];
  // On a phone they would fill the first screen, so there they follow the picture.
  return [
    !view.narrow && h("div.controls", controls),
    panels(view, tensors, { ...chosen, column: chosen.picked, ...over }),
    view.narrow && h("div.controls", controls),
    rowStory(view, tensors, over?.row ?? chosen.row),
  ];
}

/** @param {ViewOf<"masks/causal">} view */
export function table(view) {
  const { labels } = view.data;
  const tensors = tensorsOf(view.data, selection(view, view.data).head);
  const stage = (name) =>
    matrixTable(tensors[name], labels, labels).rows.map((row) => [view.plain(`stages.${name}`), ...row]);
  return { columns: [view.plain("stage"), plain("shell.axes.corner"), ...labels], rows: STAGES.flatMap(stage) };
}
