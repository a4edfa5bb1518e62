import assert from "node:assert/strict";
import { test } from "node:test";

import { Tensor } from "../../assets/views/core/tensor.js";

Object.assign(globalThis, {
  matchMedia: () => ({ addEventListener() {} }),
  document: { documentElement: { dataset: {} } },
});
const { colours } = await import("../../assets/views/core/colour.js");
const { tilePixels } = await import("../../assets/views/parts/tiles.js");

test("each tile lies in its own square, on its own scale, with nothing between", () => {
  const [low, high] = colours([0, 1], "weight", 1);
  const tiles = [
    { row: 0, column: 0, values: Tensor.of([[1, 0]]) },
    { row: 1, column: 1, values: Tensor.of([[0], [0.25]]) },
  ];
  const { pixels, width, height } = tilePixels(tiles, 2, 1);
  const drawn = Array.from(pixels, (pixel) => ({ [low]: "-", [high]: "#", 0: " " })[pixel]).join("");
  assert.deepEqual([width, height, drawn.match(/.{5}/g)], [5, 5, ["#-   ", "#-   ", "     ", "   --", "   ##"]]);
});
