// Colour scales. Each runs one way in lightness, so it survives colour blindness and a washed-out projector.

import { theme } from "./theme.js";

const STOPS = {
  light: {
    weight: ["#f3f6fa", "#9ccbe6", "#4a9bcf", "#1f6cb0", "#12458a", "#0a2558"],
    signed: ["#8f3a00", "#e69a4a", "#f5f4f1", "#62a8d8", "#123f85"],
    q: ["#30343c", "#9a9ea8", "#f5f4f1", "#dd8cc6", "#8d1a70"],
    k: ["#30343c", "#9a9ea8", "#f5f4f1", "#f0ad5c", "#9c4a00"],
    v: ["#30343c", "#9a9ea8", "#f5f4f1", "#62c4a3", "#005f47"],
    blank: "#ddd9d0",
  },
  dark: {
    weight: ["#1e2633", "#1f5580", "#2a86b8", "#56b5dc", "#a5e0f2", "#f2fcff"],
    signed: ["#ffc680", "#b06a22", "#202733", "#2a7fb4", "#a5e0f7"],
    q: ["#c9cdd6", "#666d7a", "#202733", "#a03d88", "#ffa3e6"],
    k: ["#c9cdd6", "#666d7a", "#202733", "#a8681c", "#ffc670"],
    v: ["#c9cdd6", "#666d7a", "#202733", "#1c8a68", "#72f0c2"],
    blank: "#0b0e13",
  },
};

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
const tables = {};

// 255 steps, so that zero has a step of its own in a signed scale, and then the colour of −∞.
function table(scale) {
  return (tables[theme + scale] ??= Uint8ClampedArray.from({ length: 256 * 4 }, (_, index) => {
    const [step, channel, stops] = [index >> 2, index & 3, STOPS[theme][scale]];
    if (channel === 3) return 255;
    if (step === 255) return channels(STOPS[theme].blank)[channel];
    const along = (step / 254) * (stops.length - 1);
    const below = Math.min(Math.floor(along), stops.length - 2);
    const [from, to] = [channels(stops[below])[channel], channels(stops[below + 1])[channel]];
    return from + (to - from) * (along - below);
  }));
}

/** A scale's steps as a line: the step of zero, and the steps that a value of 1 adds. */
const lineOf = (scale, max) => (scale === "weight" ? [0, 254 / (max || 1)] : [127, 254 / (2 * max || 1)]);

function stepOf(value, zero, slope) {
  if (!Number.isFinite(value)) return 255;
  const step = zero + value * slope;
  return step <= 0 ? 0 : step >= 254 ? 254 : (step + 0.5) | 0;
}

/** "weight" runs from 0 to max; "signed", "q", "k" and "v" from −max to max. */
export function shade(value, scale = "weight", max = 1) {
  const [red, green, blue] = table(scale).subarray(4 * stepOf(value, ...lineOf(scale, max)));
  const light = 0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2 > 0.18;
  return { background: `rgb(${red} ${green} ${blue})`, color: light ? "#000" : "#fff" };
}

/** Each number's colour, as the four bytes of a pixel. */
export function colours(data, scale, max) {
  const [pixels, steps] = [new Uint32Array(data.length), new Uint32Array(table(scale).buffer)];
  const [zero, slope] = lineOf(scale, max);
  for (let index = 0; index < pixels.length; index++) pixels[index] = steps[stepOf(data[index], zero, slope)];
  return pixels;
}

/** One pixel a number. CSS enlarges it. */
export function paint(canvas, values, scale, max) {
  const [rows, columns] = values.shape.length === 1 ? [1, values.length] : values.shape;
  if (!rows || !columns) return;
  putPixels(canvas, colours(values.data, scale, max), columns, rows);
}

export function putPixels(canvas, pixels, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const picture = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(picture, 0, 0);
}

/** A variable of theme.css, such as "accent", as a colour that Plotly or a canvas understands. */
export function resolve(name) {
  return (tables[`${theme}--${name}`] ??= (() => {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = `var(--${name})`;
    const colour = getComputedStyle(probe).color;
    probe.remove();
    return colour;
  })());
}
