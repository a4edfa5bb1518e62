// The formula's numbers at the step that the first figure is on.

import { h } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { equals, printed } from "../parts/rounding.js";

/** @param {ViewOf<"decoding/formula">} view */
export default function (view) {
  const { writing, temperature, opening } = view.data;
  const { labels, logits, written } = writing.candidates;
  const step = view.index("step", labels.length, opening);
  const [place, best] = [written.at(step), logits.at(step, 0)];
  const values = {
    step: step + 1,
    token: labels[step][place],
    logit: logits.at(step, place),
    best,
    chance: writing.chances.at(step, place),
    tempered: writing.tempered.at(step, place),
    total: writing.total.at(step),
    kept: writing.kept.at(step),
  };
  const redone = Math.exp((printed(values.logit) - printed(best)) / (temperature || 1)) / printed(values.total, 3);
  values.equals = equals(redone, values.tempered, 3);
  const sum = { ...values, best: best < 0 ? `(${number(best)})` : number(best), temperature: temperature || 1 };
  return h(
    "div.stack",
    h("p", view.t("logit", values)),
    h("p.maths.well", view.t("sum", sum)),
    h("p", view.t(!temperature ? "greedy" : values.chance ? "sampled" : "cut", values)),
  );
}
