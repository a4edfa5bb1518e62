// The formula with the toy's numbers put in, for the word that matches best.

import { h } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { entry } from "../core/text.js";
import { operand, sum } from "../parts/arithmetic.js";
import { borrow } from "../parts/layer.js";
import { share } from "../parts/rounding.js";
import { lookUp, pair } from "./query.js";

export default function (view) {
  const toy = borrow(view, "idea.lookup");
  if (!toy) return null;
  const { query, scores, percents, blend, best } = lookUp(view, toy);
  const [word] = best;
  const products = query.map((along, axis) => [
    h("span.q", operand(along, 1)),
    " × ",
    h("span.k", operand(toy.keys.at(word, axis), 1)),
  ]);
  const power = (score) => [h("i", "e"), h("sup", number(score))];
  const parts = percents
    .map((percent, index) => percent > 0 && [`${percent}%\u00a0×\u00a0`, h("span.v", pair(toy.values.at(index)))])
    .filter(Boolean);
  const line = (name, ...maths) =>
    h(
      "div",
      h("p.small", view.t(name, { word: entry("idea.lookup.words")[word] })),
      h("p.maths", { "data-reading": name }, maths),
    );
  return h(
    "div.stack",
    line("score", sum(products, 2), " = ", h("strong", number(scores[word]))),
    line(
      "weight",
      power(scores[word]),
      " ÷ (",
      sum(scores.map(power), scores.length),
      ") ≈ ",
      h("strong", share(percents[word])),
    ),
    line("blend", sum(parts, percents.length), " ≈ ", h("strong", pair(blend))),
    h("p.small.muted", view.t("note")),
  );
}
