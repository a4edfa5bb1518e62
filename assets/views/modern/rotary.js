// A real head's query and key as arrows that turn with their positions, beside the scores that do not move.

import { h } from "../core/dom.js";
import { number } from "../core/numbers.js";
import { stepper } from "../parts/controls.js";
import { promptBox, sourceLine, standIn } from "../parts/language.js";
import { attentionAxes, hovered, matrix, matrixTable } from "../parts/matrix.js";
import { legend } from "../parts/pixels.js";

const RADIUS = 52;

function dial(view, plane, q, k) {
  const longest = Math.max(Math.hypot(...q), Math.hypot(...k), 1e-9);
  const arrow = ([x, y], name) => {
    const [length, angle] = [(RADIUS * Math.hypot(x, y)) / longest, (-Math.atan2(y, x) * 180) / Math.PI];
    return h("path", {
      d: `M0 0H${length}m-7-4 7 4-7 4`,
      transform: `rotate(${angle})`,
      style: { fill: "none", stroke: `var(--${name})`, "stroke-width": 2.5, "stroke-linecap": "round" },
    });
  };
  return h(
    "div.small",
    { style: { "text-align": "center", width: "128px" }, "data-plane": plane },
    h(
      "svg",
      { width: 116, height: 116, viewBox: "-58 -58 116 116", "aria-hidden": true },
      h("circle", { r: RADIUS, style: { fill: "var(--well)", stroke: "var(--line)" } }),
      arrow(k, "k"),
      arrow(q, "q"),
    ),
    h("div.muted", view.t("speed", { degrees: view.data.speeds.at(plane) })),
    h("div.number", view.t("adds", { product: q[0] * k[0] + q[1] * k[1] })),
  );
}

/** @param {ViewOf<"modern/rotary">} view */
export default function (view) {
  const { labels, shifts, scores, arrows, pairs, moved, turning, layer, head, planes } = view.data;
  const shift = view.index("shift", shifts.length);
  const last = labels.length - 1;
  const picked = {
    row: Math.min(last, view.index("row", 1e3, Math.min(2, last))),
    column: Math.min(last, view.index("column", 1e3, Math.min(1, last))),
  };
  const { row, column } = hovered(view, "cell") ?? picked;
  const values = scores.at(shift);
  const pair = {
    query: labels[row],
    key: labels[column],
    m: row + shifts[shift],
    n: column + shifts[shift],
    score: values.at(row, column),
    planes,
  };
  const format = (step) => view.plain("shifted", { shift: shifts[step] });
  const dials = pairs.map((_, plane) =>
    dial(view, plane, [...arrows.q.at(shift, row, plane)], [...arrows.k.at(shift, column, plane)]),
  );
  return [
    h("div.controls", promptBox(view)),
    standIn(view),
    h(
      "div.split",
      h(
        "div.stack.grow",
        h("div.controls", stepper(view, { name: "shift", count: shifts.length, format })),
        h("p", view.t("pair", pair)),
        h("div.row", { style: { gap: "8px" } }, dials),
        h(
          "p.well.moved",
          view.t(turning ? (shift ? "still" : "unmoved") : "unturned", { ...pair, moved: number(moved.at(shift), 4) }),
        ),
      ),
      h(
        "div.stack",
        { style: { gap: "6px" } },
        h(
          "h3.keyed",
          view.t("scores", { layer: layer + 1, head: head + 1 }),
          " ",
          legend({ scale: "signed", max: scores.extent }),
        ),
        matrix(view, {
          values,
          scale: "signed",
          max: scores.extent,
          digits: 0,
          rows: labels,
          columns: labels,
          mark: picked,
          onpick: (cell) => view.set(cell),
          width: Math.min(400, view.width),
          height: 380,
          ...attentionAxes(),
        }),
      ),
    ),
    sourceLine(view, view.t("unmasked")),
  ];
}

/** @param {ViewOf<"modern/rotary">} view */
export function table(view) {
  const { scores, shifts, labels } = view.data;
  return matrixTable(scores.at(view.index("shift", shifts.length)), labels, labels);
}
