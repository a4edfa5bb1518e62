// The head and the cell that the first figure and the formula follow.

import { headOf } from "../parts/layer.js";

/** Step 0 shows every row, and step n the first n. Until a key is picked, it is the token that the row must predict. */
export function selection(view, layer) {
  const count = layer.labels.length;
  const step = view.index("step", count + 1);
  const row = step ? step - 1 : layer.row;
  const picked = view.index("key", count, null);
  return { head: headOf(view, layer), step, row, picked, column: picked ?? Math.min(row + 1, count - 1) };
}
