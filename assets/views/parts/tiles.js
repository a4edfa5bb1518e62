// Many thumbnails on one canvas. A browser makes a layer of each canvas, and hundreds take longer than the model.

import { colours, putPixels } from "../core/colour.js";
import { h, range } from "../core/dom.js";
import { theme } from "../core/theme.js";
import { shrunk } from "./shrunk.js";

const DIMMED = 0x59ffffff;

/** Each tile is { values, row, column, dimmed }, with a scale of its own. It fills a square of `size` pixels. */
export function tilePixels(tiles, size, gap) {
  const reach = (side) => (Math.max(...tiles.map((tile) => tile[side])) + 1) * (size + gap) - gap;
  const [width, height] = [reach("column"), reach("row")];
  const pixels = new Uint32Array(width * height);
  for (const { values, row, column, dimmed } of tiles) {
    const small = shrunk(values, size);
    const [down, across] = small.shape.map((count) => range(size).map((at) => Math.floor(((at + 0.5) * count) / size)));
    const cells = colours(small.data, "weight", small.extent);
    for (let y = 0; y < size; y++) {
      const [from, to] = [down[y] * small.shape[1], (row * (size + gap) + y) * width + column * (size + gap)];
      if (y && down[y] === down[y - 1]) pixels.copyWithin(to, to - width, to - width + size);
      else for (let x = 0; x < size; x++) pixels[to + x] = cells[from + across[x]] & (dimmed ? DIMMED : -1);
    }
  }
  return { pixels, width, height };
}

export const tiled = (tiles, size, gap) =>
  h("canvas.pixels.tiles", {
    "aria-hidden": true,
    deps: [size, theme, tiles.length, ...tiles.flatMap(({ values, dimmed }) => [values, dimmed])],
    effect(canvas) {
      const fine = devicePixelRatio > 1 ? 2 : 1;
      const { pixels, width, height } = tilePixels(tiles, size * fine, gap * fine);
      putPixels(canvas, pixels, width, height);
      Object.assign(canvas.style, { width: `${width / fine}px`, height: `${height / fine}px` });
    },
  });
