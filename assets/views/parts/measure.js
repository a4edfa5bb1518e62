// Text sizes, for labels drawn in SVG.

const pen = document.createElement("canvas").getContext("2d");
pen.font = `100px ${getComputedStyle(document.documentElement).getPropertyValue("--sans")}`;
const widths = new Map();

export function textWidth(text, size = 14) {
  if (!widths.has(text)) widths.set(text, pen.measureText(text).width / 100);
  return widths.get(text) * size;
}

export const widest = (labels, size) =>
  labels.reduce((most, label) => Math.max(most, textWidth(String(label), size)), 0);

/** Shortened with an ellipsis, between whole characters. */
export function fitted(label, room, size) {
  const text = String(label);
  if (textWidth(text, size) <= room) return text;
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  while (characters.length > 1 && textWidth(`${characters.join("")}…`, size) > room) characters.pop();
  return `${characters.join("")}…`;
}
