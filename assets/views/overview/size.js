// The size calculator: settings on one side, and on the other the parameters that they add up to.

import { h } from "../core/dom.js";
import { style } from "../core/style.js";
import { entry } from "../core/text.js";
import { slider } from "../parts/controls.js";
import { share } from "../parts/rounding.js";

style(import.meta.url);

const grouped = (count) => count.toLocaleString("en");
const rough = (value) => value.toLocaleString("en", { maximumSignificantDigits: 2 });

/** @param {ViewOf<"overview/size">} view */
function settings(view) {
  const { config, options, presets } = view.data;
  const isChosen = (preset) => Object.keys(options).every((name) => preset[name] === config[name]);
  const presetButton = ([name, preset]) =>
    h("button", { "aria-pressed": isChosen(preset), onclick: () => view.ask(preset) }, view.t(`presets.${name}`));
  const setting = (name) =>
    slider(view, {
      name,
      label: view.t(`settings.${name}`),
      options: options[name],
      value: config[name],
      format: grouped,
      server: true,
    });
  const starts = h(
    "div.segments",
    { role: "group", "aria-label": view.plain("start") },
    Object.entries(presets).map(presetButton),
  );
  return h("div.controls.settings", starts, Object.keys(options).map(setting));
}

/** @param {ViewOf<"overview/size">} view */
function counts(view) {
  const { config, size, percents, times, megabytes, d_k } = view.data;
  const part = ({ name, copies, total }, index) =>
    h(
      "div.part",
      h(
        "span",
        h("strong", view.t(`parts.${name}.name`)),
        " ",
        h("span.muted.small", view.t(`parts.${name}.sum`, { ...config, copies })),
      ),
      h("span.number", grouped(total), h("span.muted.small.share", share(percents.at(index)))),
      h(
        "span.track",
        h("span", {
          style: { width: `${(100 * total) / size.total}%`, background: `var(--series-${[0, 2, 1, 5][index]})` },
        }),
      ),
    );
  return h(
    "div.stack.grow",
    h("p", { role: "status" }, h("strong.count", grouped(size.layers)), " ", view.t("layers")),
    size.parts.map(part),
    h("p", view.t("total", { total: size.total, times: rough(times), megabytes: rough(megabytes) })),
    d_k ? h("p.small.muted", view.t("width", { ...config, d_k })) : h("p.problem", view.t("uneven", config)),
  );
}

export default (view) => h("div.split.calculator", settings(view), counts(view));

/** @param {ViewOf<"overview/size">} view */
export const table = (view) => ({
  columns: entry(`${view.key}.columns`),
  rows: view.data.size.parts.map(({ name, copies, each, total }) => [
    view.plain(`parts.${name}.name`),
    copies,
    each,
    total,
  ]),
});
