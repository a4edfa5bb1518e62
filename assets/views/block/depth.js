// Gradient size and the likeness of tokens by depth, with and without residuals and LayerNorm.

import { h } from "../core/dom.js";
import { entry, number } from "../core/text.js";
import { chart, series } from "../parts/chart.js";
import { choice } from "../parts/controls.js";
import { switches } from "./switches.js";

const AXES = {
  gradient: { type: "log", exponentformat: "power", hoverformat: ".1e" },
  likeness: { hoverformat: ".3f" },
};

const kinds = (view) => entry(`${view.key}.kinds`);

function times(value) {
  if (value === 0) return "0";
  return value >= 0.01 && value < 1000 ? number(value, value < 10 ? 2 : 0) : value.toExponential(0).replace("-", "−").replace("+", "");
}

function plot(view, measure) {
  const { profiles, on } = view.data;
  const trace = (profile, index) => {
    const running = profile.residual === on.residual && profile.norm === on.norm;
    return { y: profile[measure].map((value) => value || null), name: kinds(view)[index], line: { ...series(index), width: running ? 5 : 2 } };
  };
  const xaxis = { title: { text: view.plain("blocks") }, dtick: Math.ceil(profiles[0].gradient.length / 10) };
  return { traces: profiles.map(trace), layout: { xaxis, yaxis: AXES[measure], hovermode: "x unified", showlegend: view.narrow || measure === "gradient" } };
}

export default function (view) {
  const { profiles, fate, stack } = view.data;
  const [normed_with, normed_without, bare_with, bare_without] = profiles.map(({ gradient }) => times(gradient[0]));
  const [alike_with, alike_without] = profiles.map(({ likeness }) => likeness.at(-1));
  const values = { normed_with, normed_without, bare_with, bare_without, alike_with, alike_without };
  const widths = view.width < 900 ? [view.width, view.width] : [0.6, 0.4].map((share) => Math.floor(share * (view.width - 28)));
  const panel = (measure, index) =>
    h("div", h("h3", view.t(measure)), chart(view, { make: () => plot(view, measure), width: widths[index], height: view.narrow ? 290 : 250, label: view.plain(measure) }));
  const options = ["untrained", "trained"].map((name) => [name, view.t(name, view.data)]);
  return [
    h("div.controls", choice(view, { name: "stack", label: view.plain("stack"), options, value: stack, server: true }), switches(view)),
    h("div.split", Object.keys(AXES).map(panel)),
    h("p.well.finding", ["bare", "normed", fate, "alike"].map((name) => [view.t(name, values), " "])),
    h("p.small.muted", profiles.some(({ gradient }) => gradient[0] === 0) && [view.t("zero"), " "], view.t("note", view.data)),
  ];
}

export function table(view) {
  const { profiles } = view.data;
  const columns = Object.keys(AXES).flatMap((measure) => profiles.map((profile, index) => [`${view.plain(measure)} · ${kinds(view)[index]}`, profile[measure]]));
  return {
    columns: [view.plain("blocks"), ...columns.map(([name]) => name)],
    rows: profiles[0].gradient.map((_, depth) => [depth, ...columns.map(([, values]) => values[depth])]),
  };
}
