// Lesson text: look-up, blanks and light markup. Markup is read before the blanks are filled, so values stay text.

import { h } from "./dom.js";
import { ROOT, to } from "./url.js";

const catalogues = {};
let catalogue;

export const fetchText = (language) =>
  (catalogues[language] ??= fetch(`${ROOT}glass/text/${language}.json`).then((reply) => reply.json()));

export async function useLanguage(language) {
  catalogue = await fetchText(language);
  const tag = language === "zh" ? "zh-Hans" : language;
  if (document.documentElement.lang !== tag) document.documentElement.lang = tag;
}

export function entry(key) {
  const found = key.split(".").reduce((table, part) => table?.[part], catalogue);
  if (found === undefined) throw new Error(`no text for ${key}`);
  return found;
}

/** A number as a lesson prints it: a true minus sign, ∞, and powers of ten for the very large. */
export function number(value, digits = 2) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value < 0 ? "−∞" : "∞";
  const text = Math.abs(value) >= 1e6 ? value.toExponential(1).replace("e+", "e") : value.toFixed(digits);
  return (Number(text) === 0 ? text.replace("-", "") : text).replace("-", "−");
}

const RAISED = { "-": "⁻", ...[..."⁰¹²³⁴⁵⁶⁷⁸⁹"] };

export const powerOfTen = (power) => `10${String(power).replace(/./g, (sign) => RAISED[sign])}`;

/** 2.5×10⁻⁷ */
export function scientific(value, digits) {
  const [factor, power] = value.toExponential(digits).split("e");
  return +power ? `${number(+factor, digits)}×${powerOfTen(+power)}` : number(+factor, digits);
}

export function percent(share, digits = 0) {
  const least = 10 ** -digits;
  if (share > 0 && share * 100 < least / 2) return `<${number(least, digits)}%`;
  if (share < 1 && share * 100 >= 100 - least / 2) return `>${number(100 - least, digits)}%`;
  return `${number(share * 100, digits)}%`;
}

const isPhrase = (value) => Array.isArray(value) && typeof value[0] === "string" && value[1]?.constructor === Object;

// The blanks are Python's: {name}, {name:.2f}, {name:.0%}, {name:.1e} and {name:,}. A value may be a phrase.
function fill(template, values) {
  return template.replace(/\{(\w+)(?::(,)|:\.(\d)([fe%]))?\}/g, (_, name, comma, digits, kind) => {
    const value = values[name];
    if (value === undefined) throw new Error(`no value for {${name}} in: ${template}`);
    if (isPhrase(value)) return plain(...value);
    if (comma) return value.toLocaleString("en");
    if (kind === "e") return scientific(value, +digits);
    return kind ? (kind === "%" ? percent : number)(value, +digits) : value;
  });
}

const MARKUP = /\*\*(.+?)\*\*|\*(.+?)\*|`(.+?)`|~(.+?)~|\^(.+?)\^|\[([^\]]+)\]\(([^)]+)\)/;
const TAGS = ["strong", "i", "bdi.token", "sub", "sup"];

function parse(template, values) {
  const match = MARKUP.exec(template);
  if (!match) return [fill(template, values)];
  const kind = match.slice(1).findIndex((group) => group !== undefined);
  const inner = TAGS[kind] === "bdi.token" ? fill(match[3], values) : parse(match[kind + 1], values);
  const node = TAGS[kind] ? h(TAGS[kind], inner) : linked(match[7], inner);
  return [
    fill(template.slice(0, match.index), values),
    node,
    ...parse(template.slice(match.index + match[0].length), values),
  ];
}

function linked(target, inner) {
  if (target.startsWith("/")) return h("a", to(target.slice(1)), inner);
  if (!target.startsWith("#")) return h(`span.${target}`, inner); // [query](q) takes the colour of Q.
  entry(`terms.${target.slice(1)}`);
  return h("a.term", { ...to("", { term: target.slice(1) }), "data-term": target.slice(1) }, inner);
}

/** **bold**, *variable*, `token`, d~k~, x^2^, [word](#term), [words](/lesson), [query](q). */
export const rich = (key, values = {}) => parse(entry(key), values);

const strip = (node) =>
  node.tag ? (node.tag === "sub" ? "_" : node.tag === "sup" ? "^" : "") + node.children.map(strip).join("") : node;

/** The same without markup, for attributes, SVG and charts. */
export const plain = (key, values) => rich(key, values).map(strip).join("");

/** A phrase from Python, or any other value as it is. */
export const say = (value) => (isPhrase(value) ? rich(...value) : value);
