/** Where learning opens: at the start, unless the link sets a rule for stopping, whose effect shows at the end. */
export const openingStep = (view) =>
  view.read("size", null) || view.read("least", null) ? view.data.steps.length - 1 : 0;

export const learningStep = (view) => view.index("step", view.data.steps.length, openingStep(view));
