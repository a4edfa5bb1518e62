// The same look-up in the translator: each token of the translation asks, and the learner's sentence answers.

import { clamp, classes, h, range } from "../core/dom.js";
import { style } from "../core/style.js";
import { Tensor } from "../core/tensor.js";
import { largest } from "../parts/arithmetic.js";
import { stepper, toggle } from "../parts/controls.js";
import { matrixTable } from "../parts/matrix.js";
import { fitted, textWidth, widest } from "../parts/measure.js";
import { share } from "../parts/rounding.js";
import { word } from "../parts/word.js";

style(import.meta.url);

/** The most tokens drawn on each side. */
const ROOM = 14;

/**
 * The source tokens to draw. Of a long sentence, the heaviest in their order, and then all others as one.
 * @param {ViewOf<"idea/real">} view
 */
function keysAt(view, step) {
  const { source, percents, favourites } = view.data;
  const row = percents.at(step);
  const heaviest = () => [...new Set([favourites[step], ...largest(row, ROOM)])].slice(0, ROOM - 1);
  const kept = source.length > ROOM ? heaviest().sort((one, other) => one - other) : range(source.length);
  const keys = kept.map((index) => ({ index, label: word(source[index]), percent: row.at(index) }));
  const others = { index: -1, percent: 100 - keys.reduce((sum, { percent }) => sum + percent, 0) };
  const count = source.length - kept.length;
  return count ? [...keys, { ...others, label: view.plain("others", { count }) }] : keys;
}

/** @param {ViewOf<"idea/real">} view */
function queriesAt(view, step) {
  const { written, instead } = view.data;
  const count = Math.min(ROOM, written.length);
  const first = clamp(step - ROOM / 2, 0, written.length - count);
  return range(count).map((offset) => {
    const index = first + offset;
    return { index, label: word(written[index]), instead: instead[index] && word(instead[index]) };
  });
}

/** Two rows of tokens if they fit, or else two columns. Each gets its box, its wire's end and a place for a note. */
function layOut(queries, keys, width) {
  const wide = ({ label, instead }) =>
    clamp(Math.max(textWidth(label, 17), textWidth(instead ?? "", 14)) + 22, 44, 150);
  const total = (tokens) => tokens.reduce((sum, token) => sum + wide(token), 0);
  if ([queries, keys].every((tokens) => total(tokens) + 6 * tokens.length <= width)) {
    const row = (tokens, y, end, note) => {
      const gap = Math.min(34, (width - total(tokens)) / tokens.length);
      let x = (width - total(tokens) - gap * (tokens.length - 1)) / 2;
      return tokens.map((token) => {
        const box = { x, y, width: wide(token), height: 34 };
        const centre = x + box.width / 2;
        x += box.width + gap;
        return { ...token, box, end: [centre, end], note: { x: centre, y: note, room: box.width + gap } };
      });
    };
    return { across: true, size: 17, height: 250, queries: row(queries, 22, 56, 10), keys: row(keys, 190, 190, 239) };
  }
  const room = (labels) => widest(labels, 14) + 12;
  const [pitch, side] = [29, clamp(room([...queries, ...keys].map(({ label }) => label)), 0.2 * width, 0.29 * width)];
  const margin = clamp(room(queries.map(({ instead }) => instead ?? "")), 0.14 * width, 0.24 * width);
  const height = pitch * Math.max(queries.length, keys.length);
  const column = (tokens, x, end, note) =>
    tokens.map((token, place) => {
      const y = height / 2 + (place - (tokens.length - 1) / 2) * pitch;
      return { ...token, box: { x, y: y - 12.5, width: side, height: 25 }, end: [end, y], note: { ...note, y } };
    });
  const right = 0.86 * width - side;
  return {
    across: false,
    size: 14,
    height,
    queries: column(queries, margin, margin + side, { x: margin / 2, room: margin - 2 }),
    keys: column(keys, right, right, { x: 0.93 * width, room: 0.14 * width }),
  };
}

/** @param {ViewOf<"idea/real">} view */
function drawing(view, step) {
  const { source, written, favourites, one } = view.data;
  const { across, size, height, queries, keys } = layOut(queriesAt(view, step), keysAt(view, step), view.width);
  const wire = ({ end: [x, y] }, { end: [toX, toY] }, props) => {
    const [midX, midY] = [(x + toX) / 2, (y + toY) / 2];
    const bends = across ? `${x} ${midY} ${toX} ${midY}` : `${midX} ${y} ${midX} ${toY}`;
    return h("path", { d: `M${x} ${y}C${bends} ${toX} ${toY}`, ...props });
  };
  const token = ({ box, label, note }, remark, props) =>
    h(
      "g.token-box",
      props,
      h("rect", { ...box, rx: 8 }),
      h(
        "text",
        { x: box.x + box.width / 2, y: box.y + box.height / 2, dy: "0.35em" },
        fitted(label, box.width - 6, size),
      ),
      remark && h("text.note", { x: note.x, y: note.y, dy: "0.35em" }, fitted(remark, note.room, 14)),
    );
  const asking = queries.find(({ index }) => index === step);
  const faint = (query) => {
    const key = keys.find(({ index }) => index === favourites[query.index]);
    return key && query !== asking && wire(query, key, { class: "faint" });
  };
  const drawn = { first: queries[0].index + 1, last: queries.at(-1).index + 1 };
  const thickest = across ? 26 : 18;
  const ribbon = (key) =>
    (key.percent > 0 || !one) &&
    wire(asking, key, {
      class: "ribbon",
      "stroke-width": 0.7 + (thickest * key.percent) / 100,
      "stroke-opacity": key.percent ? 0.75 : 0.35,
    });
  const picture = h(
    "svg",
    {
      width: view.width,
      height,
      role: "img",
      "aria-label": view.plain("title"),
      "text-anchor": "middle",
      style: { "font-size": `${size}px` },
    },
    queries.map(faint),
    keys.map(ribbon),
    queries.map((query) =>
      token(query, query.instead, {
        class: classes({ query: true, chosen: query === asking, changed: query.instead }),
        onclick: () => view.set({ step: query.index }),
      }),
    ),
    keys.map((key) =>
      token(key, share(key.percent, one), {
        class: classes({ key: true, chosen: key.index === favourites[step], slight: !key.percent }),
      }),
    ),
  );
  return h(
    "div.real-lookup",
    { class: !across && "down" },
    h("h3.q", view.t(written.length > ROOM ? "some_queries" : "queries", drawn)),
    picture,
    h("h3.k", view.t(source.length > ROOM ? "some_keys" : "keys")),
  );
}

/** @param {ViewOf<"idea/real">} view */
function caption(view, step) {
  const { source, written, percents, favourites, instead, one, silenced } = view.data;
  const percent = percents.at(step, favourites[step]);
  const values = {
    token: word(written[step]),
    source: word(source[favourites[step]]),
    share: share(percent),
    rest: share(100 - percent),
    other: word(instead[step] ?? ""),
  };
  const said = [
    one ? "picks" : "blends",
    silenced && "silenced",
    instead[step] ? "instead" : instead.some(Boolean) && "elsewhere",
    [...source, ...written, ...instead].includes("▁") && "space",
  ];
  return h(
    "p.well",
    said.filter(Boolean).map((name) => [view.t(name, values), " "]),
  );
}

/** @param {ViewOf<"idea/real">} view */
export default function (view) {
  const { written, opening, one } = view.data;
  const step = view.index("step", written.length, opening);
  return [
    h(
      "div.controls",
      stepper(view, { count: written.length, value: opening, milliseconds: 1100 }),
      toggle(view, { name: "one", label: view.t("one"), value: one, server: true }),
    ),
    drawing(view, step),
    caption(view, step),
  ];
}

/** @param {ViewOf<"idea/real">} view */
export function table({ data: { percents, written, source } }) {
  const weights = Tensor.of(percents.map((row) => row.map((percent) => percent / 100)));
  return matrixTable(weights, written.map(word), source.map(word));
}
