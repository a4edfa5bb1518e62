// The learner's own pairs, as text that they can paste over or mend.

import { h } from "../core/dom.js";
import { say } from "../core/text.js";

export default function (view) {
  const { text, header_line, problem, counts, sample, limits } = view.data;
  const send = (header) => {
    const typed = view.root.querySelector("textarea").value;
    view.update({ tooLarge: typed.length > limits.text });
    if (view.local.tooLarge) return;
    view.set({ at: null });
    view.send({ text: typed, header });
  };
  const refusal = view.local.tooLarge
    ? say(["training.errors.too_large", { limit: limits.text }])
    : problem && say(problem);
  const box = h("textarea", {
    value: text,
    rows: 7,
    spellcheck: "false",
    wrap: "off",
    "aria-label": view.plain("title"),
    style: { "font-family": "var(--mono)" },
  });
  return h(
    "section.card.prose",
    h("h2", view.t("title")),
    h(
      "div.split",
      h("div.control.wide", box),
      h(
        "div.stack.grow",
        h("p.muted", view.t("how", limits)),
        h(
          "div.row",
          h("button.button.primary", { onclick: () => send(null) }, view.t("use")),
          h(
            "label.control",
            h("input", { type: "checkbox", checked: header_line > 0, onchange: (event) => send(event.target.checked) }),
            view.t("header"),
          ),
        ),
        refusal && h("p.problem", { role: "alert" }, refusal),
        h(
          "p",
          { role: "status" },
          h(
            "span",
            view.t(refusal ? "kept" : "read", counts),
            " ",
            header_line > 0 && [view.t("skipped", { line: header_line }), " "],
          ),
          sample.map(([source, target]) => [h("span.token", h("bdi", source), " → ", h("bdi", target)), " "]),
        ),
      ),
    ),
  );
}
