// Put an input to the trained model, and take the model home.

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { say } from "../core/text.js";
import { field } from "../parts/controls.js";
import { matrix, matrixTable } from "../parts/matrix.js";
import { readingAxes } from "../parts/runs.js";

async function download({ bytes }, step) {
  (await import("../core/export.js")).download(new Blob([bytes.data]), `glassformer-toy-step-${step}.safetensors`);
}

export default function (view) {
  const { typed, answer, problem, refused, uploaded, recorded, step, file } = view.data;
  const width = view.narrow ? view.width : Math.floor(view.width / 2);
  const height = answer && Math.max(...answer.attention.shape) > 14 ? 460 : 300;
  const effect = () => file && download(file, step);
  return h(
    "div.split",
    h(
      "div.stack.grow",
      h("div.controls", field(view, { name: "input", label: view.plain("input"), value: typed })),
      problem && h("p.problem", { role: "alert" }, say(problem)),
      answer &&
        h(
          "div.well",
          { role: "status" },
          h("h3", view.t("writes", { typed })),
          h("bdi.toy-sample", { "data-reading": "answer", style: { "font-size": "30px" } }, answer.text || "∅"),
          !answer.finished && h("p.small.muted", view.t("unfinished")),
        ),
      h("p.muted", view.t(uploaded ? "uploaded" : recorded ? "recorded" : "yours", { step, file: uploaded })),
      refused && h("p.problem", { role: "alert" }, say(refused)),
      h(
        "div.controls",
        { effect, deps: [file?.at] },
        h("button.button", { onclick: () => view.send("save") }, icon("save"), view.t("save")),
      ),
    ),
    answer &&
      h(
        "div",
        { style: { width: `${width}px` } },
        matrix(view, { values: answer.attention, ...readingAxes(answer), width, height }),
      ),
  );
}

export const table = ({ data: { answer } }) =>
  answer ? matrixTable(answer.attention, answer.rows, answer.columns) : { columns: [], rows: [] };
