// Rounded numbers that still add up when a learner checks them on paper.

import { number } from "../core/numbers.js";

const MOST_DIGITS = 9;

/**
 * `terms` as text, with the fewest decimals from which `compute` gives `result` as it is printed with `digits`.
 * A negative term gets brackets.
 * @param {Record<string, number>} terms
 * @param {(terms: Record<string, number>) => number} compute
 */
export function printedTerms(terms, compute, result, digits = 3) {
  const each = (change) => Object.fromEntries(Object.entries(terms).map(([name, value]) => [name, change(value)]));
  const holds = (decimals) => {
    const computed = compute(each((value) => +value.toFixed(decimals)));
    // Strictly inside, since a result that ends on a 5 could be rounded either way.
    return Math.abs(computed - +result.toFixed(digits)) < 0.4999 * 10 ** -digits;
  };
  let decimals = digits;
  while (decimals < MOST_DIGITS && !holds(decimals)) decimals++;
  return each((value) => number(value, decimals).replace(/^−.*/, "($&)"));
}

/** A value as a reader sees it. */
export const printed = (value, digits = 2) => +value.toFixed(digits);

/** Where there is no room for more decimals: the sign before `result`.
 *  `redone` is the same sum, worked from its printed terms. */
export const equals = (redone, result, digits = 2) => (number(redone, digits) === number(result, digits) ? "=" : "≈");

/** One of a set of whole percents that add up to 100. Its 0 and 100 are rounded, unless they are `exact`. */
export const share = (percent, exact = false) =>
  exact || (percent > 0 && percent < 100) ? `${percent}%` : percent ? ">99%" : "<1%";
