// The head, query and key that every view of this lesson follows.

import { largest } from "../parts/arithmetic.js";
import { borrow, headOf } from "../parts/layer.js";

export const borrowLayer = (view) => borrow(view, "attention.steps");

/** What happens between the scores and softmax, as the name of a text. */
export const scalingState = ({ switches, kind }) =>
  `${switches.scale ? "scaled" : "unscaled"}${kind === "decoder" && switches.mask ? "_masked" : ""}`;

/** Until a key is picked, it is the one that the query weighs most. */
export function selection(view, layer) {
  const head = headOf(view, layer);
  const query = view.index("query", layer.labels.length, layer.query);
  const key = view.index("key", layer.labels.length, largest(head.weights.at(query), 1)[0]);
  return { head, query, key };
}
