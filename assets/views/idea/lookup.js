// Attention in two dimensions: drag the query, and the scores, the weights and the blend follow.

import { h } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { style } from "../core/style.js";
import { entry, plain } from "../core/text.js";
import { lend } from "../parts/layer.js";
import { share } from "../parts/rounding.js";
import { keyPlane, valuePlane } from "./planes.js";
import { lookUp, pair, QUESTIONS } from "./query.js";

style(import.meta.url);

/** How much further along one axis the blend must lie for the text to say so. */
const LEAN = 0.5;

function questions(view, query) {
  const all = Object.entries(QUESTIONS);
  const chosen = all.findIndex(([, point]) => String(point) === String(query));
  const ask = (point) => view.set({ qx: point[0], qy: point[1] });
  view.stepper = { move: (by) => Boolean(all[chosen + by]) && (ask(all[chosen + by][1]), true) };
  const button = ([name, point], index) =>
    h("button", { "aria-pressed": index === chosen, onclick: () => ask(point) }, view.t(`questions.${name}`));
  return h(
    "div.controls",
    h(
      "div.control",
      { role: "group", "aria-label": view.plain("ask") },
      h("span.name", view.t("ask")),
      h("div.segments", all.map(button)),
    ),
  );
}

function weights(view, { scores, percents }) {
  const row = (word, index) =>
    h(
      "tr",
      h("th.k", { scope: "row" }, word),
      h("td.number", number(scores[index])),
      h("td", h("div.track", h("div", { style: { width: `${percents[index]}%` } }))),
      h("td.number", h("strong", share(percents[index]))),
    );
  return h(
    "table.weights",
    h("thead", h("tr", h("td"), h("th.number", view.t("score")), h("th.number", { colspan: 2 }, view.t("weight")))),
    h("tbody", entry(`${view.key}.words`).map(row)),
    h("tfoot", h("tr", h("td.number.muted", { colspan: 4 }, view.t("total")))),
  );
}

function outcome(view, { best, percents, blend }) {
  const [x, y] = blend;
  const [words, meanings] = [entry(`${view.key}.words`), entry(`${view.key}.value_axes`)];
  const named = best.map((index) => words[index]).join(plain("shell.comma"));
  const match = best.length === 1 ? "best" : best.length === words.length ? "even" : "tie";
  return h(
    "p.well",
    { role: "status" },
    h("span", view.t(`outcomes.${match}`, { word: named, share: share(percents[best[0]]) })),
    " ",
    h("span", view.t(`outcomes.${Math.abs(x - y) < LEAN ? "torn" : "leans"}`, { meaning: meanings[Number(y > x)] })),
  );
}

/** @param {ViewOf<"idea/lookup">} view */
export default function (view) {
  const state = lookUp(view, lend(view));
  const across = view.width >= 720;
  const size = Math.floor(across ? Math.min(350, (view.width - 48) / 3) : Math.min(view.width, 400));
  const stage = (name, index, body) =>
    h("div.stage", h("h3", h("span.order", index), h("span", view.t(`stages.${name}.name`))), body);
  const explanation = (name) => h("p.small", view.t(`stages.${name}.does`));
  const stages = [
    stage("query", 1, keyPlane(view, state, across ? size : Math.min(size, 300))),
    stage("weights", 2, weights(view, state)),
    stage("blend", 3, valuePlane(view, state, size, across ? size : 216)),
  ];
  const explanations = ["query", "weights", "blend"].map(explanation);
  // On a phone the three pictures stay together, so that a drag shows in all of them.
  return [
    h("div.row.asking", h("p", view.t("sentence")), questions(view, state.query)),
    h(
      "div.soft-lookup",
      { class: across && "across", style: { "--size": `${size}px` } },
      stages,
      across && explanations,
    ),
    outcome(view, state),
    !across && explanations,
    h("p.small.muted", view.t("unlike")),
  ];
}

/** @param {ViewOf<"idea/lookup">} view */
export function table(view) {
  const { keys, values } = view.data;
  const { query, scores, percents, blend } = lookUp(view, view.data);
  const row = (word, index) => [
    word,
    ...[query, keys.at(index)].map(pair),
    scores[index],
    percents[index] / 100,
    ...[values.at(index), blend].map(pair),
  ];
  return { columns: entry(`${view.key}.columns`), rows: entry(`${view.key}.words`).map(row) };
}
