// Every head of a model as a thumbnail, and one large. Hovering previews a head and a click locks it.
// A head is { id, group: { kind, rows, columns }, layer, number, habit, thumbnail }.

import { classes, h, range } from "../core/dom.js";
import { style } from "../core/style.js";
import { plain, rich } from "../core/text.js";
import { amongArrows, moveFocus } from "./arrows.js";
import { choice } from "./controls.js";
import { lines } from "./lines.js";
import { attentionAxes, hovered, matrix } from "./matrix.js";
import { legend, pixels } from "./pixels.js";
import { shrunk } from "./shrunk.js";
import { tiled } from "./tiles.js";
import { chips } from "./tokens.js";

style(import.meta.url);

export const LONG = 32;
const NOTES = 210;
const [BORDER, DENSE_GAP] = [1, 2];

const text = (name, values) => rich(`heads.grid.${name}`, values);
const headName = ({ group, layer, number }) =>
  plain("shell.head", { kind: plain(`shell.kinds.${group.kind}`), layer: layer + 1, head: number + 1 });

export function lockedHead(view, heads, fallback) {
  const id = view.option(
    "head",
    heads.map(({ id }) => id),
    fallback,
  );
  return heads.find((head) => head.id === id);
}

function thumbnails(view, options, heads, size) {
  const { chosen, off, habits, dense, onpick } = options;
  // Thirty layers do not fit across a phone, so there they run downwards.
  const turned = dense && view.narrow;
  const place = (layer, number) => (turned ? [layer, number] : [number, layer]);
  const area = (layer, number) => ({ "grid-area": place(layer + 2, number + 2).join(" / ") });
  const thumbnail = (head) => {
    const isOff = off.includes(head.id);
    const habit = plain(isOff ? "heads.grid.is_off" : `${habits}.${head.habit.name}.${dense ? "name" : "short"}`);
    const props = {
      class: classes({ silenced: isOff }),
      style: area(head.layer, head.number),
      "aria-label": `${headName(head)}: ${habit}`,
      ...amongArrows(head === chosen),
      "data-head": head.id,
      onpointerenter: (event) => event.pointerType === "mouse" && view.update({ preview: head.id }),
      onfocus: ({ target }) => target.matches(":focus-visible") && view.update({ preview: head.id }),
      onblur: () => view.update({ preview: null }),
      onclick: () => onpick(head),
    };
    if (dense) return h("button.thumbnail", props, isOff && "×");
    const small = view.memo(`small ${head.id}`, [head.thumbnail, size], () =>
      shrunk(head.thumbnail, size - 2 * BORDER),
    );
    // Each thumbnail has its own scale, or a head that spreads its weight would look empty.
    return h("button.thumbnail", props, pixels(small, { max: small.extent }), h("span", habit));
  };
  const tile = ({ id, layer, number, thumbnail: values }) => {
    const [row, column] = place(layer, number);
    return { values, row, column, dimmed: off.includes(id) };
  };
  const { group, layer: lastLayer, number: lastNumber } = heads.at(-1);
  const layerName = (layer) => (dense ? layer + 1 : plain("shell.layer", { layer: layer + 1 }));
  return h(
    "div",
    h(
      "h3",
      rich(`shell.kinds.${group.kind}`),
      dense &&
        group === options.heads[0].group &&
        h("span.muted", " · ", view.t(turned ? "layers_down" : "layers_across")),
    ),
    h(
      "div.thumbnails",
      { style: { "--size": `${size}px` }, onpointerleave: () => view.update({ preview: null }) },
      range(lastLayer + 1).map((layer) => h("span.axis", { style: area(layer, -1) }, layerName(layer))),
      range(lastNumber + 1).map((number) => h("span.axis", { style: area(-1, number) }, number + 1)),
      dense && tiled(heads.map(tile), size - 2 * BORDER, DENSE_GAP + 2 * BORDER),
      heads.map(thumbnail),
    ),
  );
}

/** How large a thumbnail is, how wide they all are, and whether that leaves a third column for the notes. */
function room(view, groups, { dense, height }) {
  const layers = groups.map((heads) => heads.at(-1).layer + 1);
  const [allLayers, down] = [layers.reduce((sum, count) => sum + count), groups[0].at(-1).number + 1];
  const beside = view.width > 900;
  const most = beside ? Math.round(view.width * (dense ? 0.58 : 0.54)) : view.width;
  const across = view.narrow
    ? dense
      ? (most - 18) / down
      : (most - 40) / Math.max(...layers)
    : (most - 28 * groups.length) / allLayers;
  if (!dense) return { size: Math.min(76, Math.floor(across) - 4), width: most };
  const pitch = Math.floor(Math.min(across, 48, view.narrow ? Infinity : (height + 24) / down));
  const width = beside ? allLayers * pitch + 28 * groups.length : most;
  return { size: pitch - DENSE_GAP, width, aside: view.width - width > height + NOTES + 56 };
}

/** The usual ways to draw one head, each given the options of a matrix. */
export const WAYS = {
  matrix: (view, large) => [
    matrix(view, { ...large, ...attentionAxes() }),
    legend({ label: text("weight"), max: large.max }),
  ],
  lines,
};

export function headSwitch(view, { chosen, off, parameter }) {
  const isOff = off.includes(chosen.id);
  const flip = () =>
    view.ask({ [parameter]: (isOff ? off.filter((id) => id !== chosen.id) : [...off, chosen.id]).join(",") || null });
  return h("button.button", { onclick: flip, "data-control": "off" }, text(isOff ? "switch_on" : "switch_off"));
}

/** heads, chosen, onpick(head). off: ids. habits: their table of text. dense: small thumbnails without captions.
 *  detail(head): options for its large matrix. ways: [name, label, draw] in place of WAYS. below: goes under the habit. */
export function headGrid(view, given) {
  const ways = Object.entries(WAYS).map(([name, draw]) => [name, text(name), draw]);
  const options = { habits: "heads.habits", height: 410, ways, spelled: true, ...given };
  const { heads, chosen, habits, dense } = options;
  const head = heads.find(({ id }) => id === view.local.preview) ?? chosen;
  const { rows, columns } = head.group;
  const groups = view.memo("groups", [], () =>
    [...new Set(heads.map(({ group }) => group))].map((group) => heads.filter((head) => head.group === group)),
  );
  const { size, width, aside } = room(view, groups, options);
  const rest = width < view.width ? view.width - width - 28 - (aside ? NOTES + 28 : 0) : view.width;
  const large = { rows, columns, width: rest, height: options.height, ...options.detail(head) };
  const habit = `${habits}.${head.habit.name}`;
  const notes = [
    h(
      "p.well.habit",
      { class: dense && "small" },
      h("strong", plain(`${habit}.name`)),
      " ",
      rich(`${habit}.means`, { share: head.habit.share }),
    ),
    options.below,
  ];
  const grid = view.memo("grid", [chosen], () =>
    h(
      "div.groups",
      { class: dense && "dense", onkeydown: moveFocus },
      groups.map((group) => thumbnails(view, options, group, size)),
    ),
  );
  const way = view.option(
    "as",
    options.ways.map(([name]) => name),
  );
  const row = hovered(view, "cell")?.row < rows.length ? hovered(view, "cell").row : 0;

  return [
    h(
      "div.split",
      h(
        "div.stack",
        { style: { width: `${width}px`, order: view.narrow ? 1 : 0, gap: dense && "8px" } },
        grid,
        !aside && notes,
      ),
      h(
        "div.stack",
        { style: { width: `${large.width}px`, gap: "4px" } },
        h(
          "div.row",
          { style: { "justify-content": "space-between" } },
          h("strong.head-name", headName(head)),
          h("div.controls", choice(view, { name: "as", options: options.ways })),
        ),
        options.ways.find(([name]) => name === way)[2](view, large, head),
      ),
      aside && h("div.stack.notes-aside", { style: { width: `${NOTES}px` } }, notes),
    ),
    // A long sentence's cells are too small to label, so the row under the pointer is spelled out.
    options.spelled &&
      columns.length > LONG && [
        h("h3", text("row", { query: rows[row] })),
        chips(columns, { weights: large.values.at(row) }),
      ],
  ];
}
