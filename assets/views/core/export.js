// A figure as a file: PNG or SVG for slides, CSV for its numbers.

import { snapshot } from "./snapshot.js";

// A spreadsheet would run these as formulas, or turn them into numbers, dates or truth values.
const NOT_READ_AS_TEXT = /^\s*([=+\-@'\d.($#]|(true|false)\s*$)/i;

function csvCell(value) {
  if (typeof value === "number")
    return Number.isFinite(value)
      ? String(Number.isInteger(value) ? value : +value.toPrecision(9))
      : value < 0
        ? "−∞"
        : "∞";
  const text = String(value ?? "");
  return `"${NOT_READ_AS_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

const MAKERS = {
  csv(view) {
    const { columns, rows } = view.module.table(view);
    const lines = [columns, ...rows].map((row) => `${[...row].map(csvCell).join(",")}\r\n`);
    return new Blob(["\ufeff", ...lines], { type: "text/csv" }); // Excel needs the mark to read UTF-8.
  },
  svg: async (view) => new Blob([await snapshot(view.root.querySelector("figure"))], { type: "image/svg+xml" }),
  async png(view) {
    const picture = Object.assign(new Image(), { src: URL.createObjectURL(await MAKERS.svg(view)) });
    await picture.decode();
    const scale = Math.min(2400 / picture.width, 12000 / picture.height);
    const canvas = new OffscreenCanvas(picture.width * scale, picture.height * scale);
    canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(picture.src);
    return canvas.convertToBlob();
  },
};

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const save = async (view, kind) =>
  download(await MAKERS[kind](view), `glassformer-${view.key.replaceAll(".", "-")}.${kind}`);
