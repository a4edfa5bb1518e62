// A row of answers to choose from. Once `right` is known, it and a wrong choice are marked.

import { classes, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { style } from "../core/style.js";

style(import.meta.url);

/** `options` holds [value, label]. */
export function answers(options, { chosen, right, onpick }) {
  const known = right != null;
  const answer = ([value, label]) => {
    const [isRight, isWrong] = [known && value === right, known && value === chosen && value !== right];
    const props = {
      class: classes({ right: isRight, wrong: isWrong }),
      "aria-pressed": value === chosen,
      "aria-disabled": known,
      onclick: () => known || onpick(value),
    };
    return h("button.answer", props, isRight ? icon("check") : isWrong && icon("close"), h("bdi", label));
  };
  return h("div.answers", options.map(answer));
}
