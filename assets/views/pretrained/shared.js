// What this lesson's views have in common.

import { h } from "../core/dom.js";
import { style } from "../core/style.js";
import { plain, say } from "../core/text.js";
import { to } from "../core/url.js";
import { field } from "../parts/controls.js";

style(import.meta.url);

export const nameOf = (key) => plain(`pretrained.models.${key}.name`);

/** Props for a link that opens a model, or the list of them, with the learner's sentence. */
export const opening = (view, model) => to("pretrained", { model, sentence: view.read("sentence", null) });

export const problem = (phrase) => phrase && h("p.problem", { role: "alert" }, say(phrase));

/** A cell of one sentence means nothing in the next. */
export const sentenceField = (view) =>
  field(view, {
    name: "sentence",
    label: plain("pretrained.sentence"),
    value: view.data.sentence,
    also: { row: null, column: null, write: null },
  });

/** The cell that the learner picked. At first it is `firstRow` and the key that it reads most. */
export function pickedCell(view, weights, firstRow) {
  // The choice outlives a look at a smaller matrix, so being out of range is no error.
  const index = (name, count, fallback) =>
    view.index(name, 1e4, fallback) < count ? view.index(name, 1e4, fallback) : fallback;
  const row = index("row", weights.length, firstRow);
  const { data, extent } = weights.at(row);
  return { row, column: index("column", data.length, Math.max(0, data.indexOf(extent))) };
}
