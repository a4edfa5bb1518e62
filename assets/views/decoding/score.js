// The model's translation and the learner's, each token under a bar as tall as its probability.

import { h } from "../core/dom.js";
import { style } from "../core/style.js";
import { entry, percent, say } from "../core/text.js";
import { field } from "../parts/controls.js";
import { likelihood } from "./likelihood.js";

await style(import.meta.url);

const present = (view) => ["own", "yours"].filter((whose) => view.data[whose]);

function scored(view, whose) {
  const { labels, each, score, best, places } = view.data[whose];
  const least = each.data.indexOf(Math.min(...each.data));
  const surprised = places.at(least) > 0;
  const column = (label, step) =>
    h(
      "div.column",
      { class: surprised && step === least && "least" },
      h("span.track", h("span", { style: { height: `${100 * each.at(step)}%` } })),
      h("bdi", { dir: "ltr" }, label),
      h("small.number", percent(each.at(step))),
    );
  const total = view.t("total", { probability: likelihood(score), each: Math.exp(score / labels.length) });
  return h(
    "div.scored",
    { class: whose },
    h("p", h("strong.whose", view.t(whose)), " ", total, " ", surprised && view.t("surprise", { token: labels[least], best: best[least] })),
    h("div.columns.scroll", { tabindex: labels.length > 12 && 0 }, labels.map(column)),
  );
}

export default function (view) {
  const { refusal, language } = view.data;
  return [
    h("div.controls", field(view, { name: "target", label: view.t("target"), value: "", placeholder: view.plain(`placeholder.${language}`) })),
    refusal && h("p.problem", { role: "alert" }, say(refusal)),
    present(view).map((whose) => scored(view, whose)),
    h("p.small.muted", view.t("note")),
  ];
}

export function table(view) {
  const rowsOf = (whose) => {
    const { labels, each, best } = view.data[whose];
    return labels.map((label, step) => [view.plain(whose), step + 1, label, each.at(step), best[step]]);
  };
  return { columns: entry(`${view.key}.columns`), rows: present(view).flatMap(rowsOf) };
}
