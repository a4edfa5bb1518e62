// The token and the dimension that a lesson's figures and its worked formula share through the URL.

/** Opens on the second token, since the first stands at position 0, where little happens. */
export const chosenToken = (view, count) => view.index("token", count, Math.min(1, count - 1));

export const chosenDimension = (view, count) => view.index("dimension", count, 2);
