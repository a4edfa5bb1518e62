// What keeps a figure true to its numbers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Tensor } from "../../assets/views/core/tensor.js";
import { equals, printed } from "../../assets/views/parts/rounding.js";
import { shrunk } from "../../assets/views/parts/shrunk.js";

test("a sum says = only if its printed terms give its printed result", () => {
  const sign = (one, other) => equals(printed(one, 3) + printed(other, 3), one + other, 3);
  assert.deepEqual([sign(0.198, 0.802), sign(0.1976, 0.8016), sign(0.0001, -0.0002)], ["=", "≈", "="]);
});

test("a thumbnail keeps a stripe in any column, at any length", () => {
  for (let count = 1; count <= 160; count++) {
    for (const column of [0, count >> 1, count - 1]) {
      const weights = new Tensor(new Float32Array(count * count), [count, count]);
      for (const row of weights) row.data[column] = 1;
      const small = shrunk(weights, 56);
      assert.ok(Math.max(...small.shape) <= 56);
      for (const row of small) assert.equal(row.data.filter((weight) => weight === 1).length, 1);
    }
  }
});
