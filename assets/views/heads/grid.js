// Every head as a thumbnail, and one large. Hovering previews a head and a click locks it.

import { classes, h, range } from "../core/dom.js";
import { style } from "../core/style.js";
import { percent, plain, rich } from "../core/text.js";
import { choice } from "../parts/controls.js";
import { lines } from "../parts/lines.js";
import { attentionAxes, hovered, matrix, matrixTable } from "../parts/matrix.js";
import { legend, pixels } from "../parts/pixels.js";
import { chips } from "../parts/tokens.js";

await style(import.meta.url);

const LONG = 32;

const allHeads = (view) =>
  view.memo("heads", [], () =>
    view.data.groups.flatMap((group) =>
      group.layers.flatMap(({ site, weights, habits }, layer) => habits.map((habit, number) => ({ id: `${site}.${number}`, group, layer, number, habit, weights: weights.at(number) }))),
    ),
  );

function locked(view) {
  const heads = allHeads(view);
  const id = view.option("head", heads.map(({ id }) => id), view.data.opening);
  return heads.find((head) => head.id === id);
}

export const headName = ({ group, layer, number }) => plain("shell.head", { kind: plain(`shell.kinds.${group.kind}`), layer: layer + 1, head: number + 1 });
const habitName = ({ habit }) => plain(`heads.habits.${habit.name}.name`);

function thumbnails(view, group, chosen, size) {
  const thumbnail = (head) => {
    const off = view.data.off.includes(head.id);
    const props = {
      class: classes({ silenced: off }),
      style: { "grid-area": `${head.number + 2} / ${head.layer + 2}` },
      "aria-label": `${headName(head)}: ${off ? view.plain("is_off") : habitName(head)}`,
      "aria-pressed": head === chosen,
      "data-head": head.id,
      onpointerenter: (event) => event.pointerType === "mouse" && view.update({ preview: head.id }),
      onclick: () => view.set({ head: head.id }),
    };
    // Each thumbnail has its own scale, or a head that spreads its weight would look empty.
    return h("button.thumbnail", props, pixels(head.weights, { max: head.weights.extent }), h("span", off ? view.t("is_off") : plain(`heads.habits.${head.habit.name}.short`)));
  };
  const heads = allHeads(view).filter((head) => head.group === group);
  return h(
    "div",
    h("h3", rich(`shell.kinds.${group.kind}`)),
    h(
      "div.thumbnails",
      { style: { "--size": `${size}px` }, onpointerleave: () => view.update({ preview: null }) },
      group.layers.map((_, layer) => h("span.axis", { style: { "grid-area": `1 / ${layer + 2}` } }, plain("shell.layer", { layer: layer + 1 }))),
      range(group.layers[0].habits.length).map((number) => h("span.axis", { style: { "grid-area": `${number + 2} / 1` } }, number + 1)),
      heads.map(thumbnail),
    ),
  );
}

function headSwitch(view, head) {
  const { off, probability, normal_probability: normal, changed } = view.data;
  const isOff = off.includes(head.id);
  const flip = () => view.ask({ off: (isOff ? off.filter((id) => id !== head.id) : [...off, head.id]).join(",") || null });
  return h(
    "div.row",
    h("div.controls", h("button.button", { onclick: flip, "data-control": "off" }, view.t(isOff ? "switch_on" : "switch_off"))),
    h("p.small.probability", view.t("probability"), " ", h("strong.number", percent(normal, 1), changed && [" → ", h("span.off", percent(probability, 1))])),
  );
}

export default function (view) {
  const { groups } = view.data;
  const chosen = locked(view);
  const head = allHeads(view).find(({ id }) => id === view.local.preview) ?? chosen;
  const { rows, columns } = head.group;
  const beside = view.width > 900;
  const gridWidth = beside ? Math.round(view.width * 0.54) : view.width;
  const layers = groups.map((group) => group.layers.length);
  const across = view.narrow ? (gridWidth - 16) / Math.max(...layers) : (gridWidth - 28 * groups.length) / layers.reduce((sum, count) => sum + count);
  const size = Math.min(76, Math.floor(across) - 4);
  const large = { values: head.weights, rows, columns, width: beside ? view.width - gridWidth - 28 : view.width, height: 410 };
  const cell = hovered(view, "cell");
  const grid = view.memo("grid", [chosen], () => h("div.groups", groups.map((group) => thumbnails(view, group, chosen, size))));

  return [
    h(
      "div.split",
      h(
        "div.stack",
        { style: { width: `${gridWidth}px`, order: view.narrow ? 1 : 0 } },
        grid,
        h("p.well.habit", h("strong", habitName(head)), " ", rich(`heads.habits.${head.habit.name}.means`, { share: head.habit.share })),
        headSwitch(view, chosen),
      ),
      h(
        "div.stack",
        { style: { width: `${large.width}px`, gap: "4px" } },
        h("div.row", { style: { "justify-content": "space-between" } }, h("strong.head-name", headName(head)), h("div.controls", choice(view, { name: "as", options: ["matrix", "lines"].map((kind) => [kind, view.t(kind)]) }))),
        view.option("as", ["matrix", "lines"]) === "lines" ? lines(view, large) : [matrix(view, { ...large, ...attentionAxes() }), legend({ label: view.t("weight") })],
      ),
    ),
    // A long sentence's cells are too small to label, so the row under the pointer is spelled out.
    columns.length > LONG && [h("h3", view.t("row", { query: rows[cell?.row] ?? rows[0] })), chips(columns, { weights: head.weights.at(cell?.row < rows.length ? cell.row : 0) })],
  ];
}

export function table(view) {
  const { weights, group } = locked(view);
  return matrixTable(weights, group.rows, group.columns);
}
