// The diagram's backdrop: the stacks of layers, and the arrows with the shapes that they carry.

import { classes, h, range } from "../core/dom.js";

const BEND = 8;
const HEAD = 6;

const towards = ([x, y], [toX, toY], distance) => [
  x + Math.sign(toX - x) * distance,
  y + Math.sign(toY - y) * distance,
];

function route(points) {
  const corner = (point, index) =>
    `L${towards(point, points[index], BEND / 2)}Q${point} ${towards(point, points[index + 2], BEND / 2)}`;
  return `M${points[0]}${points.slice(1, -1).map(corner).join("")}L${towards(points.at(-1), points.at(-2), HEAD - 1)}`;
}

function arrowhead(points) {
  const [[x, y], [baseX, baseY]] = [points.at(-1), towards(points.at(-1), points.at(-2), HEAD)];
  const [aside, above] = [(baseY - y) * 0.6, (baseX - x) * 0.6];
  return `M${x} ${y}L${baseX + aside} ${baseY + above}L${baseX - aside} ${baseY - above}z`;
}

/** One sheet for the layer that is drawn, and a hint of those behind it. */
function sheets({ side, x, y, width, height }, layers) {
  return range(Math.min(3, layers))
    .reverse()
    .map((depth) => h("rect.sheet", { class: side, x: x + 2.5 * depth, y: y - 2.5 * depth, width, height, rx: 11 }));
}

/** `label(wire)` gives what is written on a wire. A new `step` sends a pulse along the decoder's wires. */
export function backdrop(layout, { width, layers, residual, step, label }) {
  const wire = (one) => {
    const [x, y, anchor] = one.at ?? [];
    return h(
      "g.wire",
      {
        class: classes({
          [one.side]: true,
          residual: one.residual,
          cut: one.residual && !residual,
          [one.shape]: one.shape,
        }),
      },
      h("path.line", { d: route(one.points), key: one.side === "decoder" && step }),
      h("path.head", { d: arrowhead(one.points) }),
      one.shape && h("text", { x, y, "text-anchor": anchor }, label(one)),
    );
  };
  const wires = [...layout.lanes.flatMap((lane) => lane.wires), ...layout.wires];
  return h(
    "svg.backdrop",
    { width, height: layout.height, "aria-hidden": true },
    layout.lanes.map(({ stack }) => sheets(stack, layers[stack.side])),
    wires.map(wire),
  );
}
