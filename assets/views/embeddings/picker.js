// The sentence's tokens. The one that is picked is the same in every figure.

import { chips } from "../parts/tokens.js";

export const pickedToken = (view) => view.index("token", view.data.labels.length, view.data.opening);

export const picker = (view, options) =>
  chips(view.data.labels, {
    chosen: pickedToken(view),
    onpick: (token) => view.set({ token, near: null, word: null }),
    ...options,
  });
