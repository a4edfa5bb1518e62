// One toy query and key, scored by a dot product and by a small network.

import { h } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { plain } from "../core/text.js";
import { vector } from "../parts/pixels.js";
import { equals, printed } from "../parts/rounding.js";
import { chosenWidth, widthSlider } from "./chosen.js";

/** @param {ViewOf<"scaling/additive">} view */
export default function (view) {
  const { d_k, scaled, unscaled, additive, vectors, additive_parameters: parameters } = chosenWidth(view);
  const sign = equals(printed(unscaled.scores.at(0)) / Math.sqrt(d_k), scaled.scores.at(0));
  const strip = (name, scale) => vector(view, { label: view.t(name), values: vectors[name], scale });
  const fact = ([name, value]) => h("tr", h("th", { scope: "row" }, view.t(name)), h("td.number", value));
  const facts = (values) => h("table", h("tbody", Object.entries(values).map(fact)));
  const side = (name, strips, score, spread, count) =>
    h(
      "div.stack.grow",
      { "data-way": name, style: { gap: "6px", "justify-content": "space-between" } },
      h("p", h("strong", view.t(name))),
      strips.map((name) => strip(name)),
      h(
        "p.well.number",
        { style: { "margin-top": "auto" } },
        view.t(`${name}_score`, { raw: unscaled.scores.at(0), d_k, score, equals: sign }),
      ),
      facts({
        spread: h("strong", number(spread)),
        parameters: count.toLocaleString("en"),
        work: view.t(`${name}_work`, { d_k }),
      }),
    );
  return [
    h("div.controls", widthSlider(view)),
    h("div.stack", { style: { gap: "6px", "--label": "70px" } }, strip("q", "q"), strip("k", "k")),
    h(
      "div.split",
      { style: { "align-items": "stretch", "--label": "70px" } },
      side("dot", ["products"], scaled.scores.at(0), unscaled.spread, 0),
      side("add", ["hidden", "w"], additive.scores.at(0), additive.spread, parameters),
    ),
    h("p.small.muted", view.t("note")),
  ];
}

/** @param {ViewOf<"scaling/additive">} view */
export function table(view) {
  const ways = ["unscaled", "scaled", "additive"];
  const heading = (measure, way) => `${measure} · ${plain(`scaling.ways.${way}`)}`;
  return {
    columns: [
      "d_k",
      ...ways.map((way) => heading(plain("scaling.sweep.spread"), way)),
      heading(view.plain("parameters"), "additive"),
    ],
    rows: view.data.widths.map((width) => [
      width.d_k,
      ...ways.map((way) => width[way].spread),
      width.additive_parameters,
    ]),
  };
}
