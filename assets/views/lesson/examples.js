import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";

export default function (view) {
  const example = (language) => (text) => {
    const onclick = (event) => (event.target.closest("dialog").close(), view.ask({ text }));
    return h("button.file", { lang: language, onclick }, text);
  };
  const lists = Object.entries(view.data.examples).map(([language, texts]) =>
    h("div.files.grow", texts.map(example(language))),
  );
  const onclick = () =>
    dialog(view.plain("title"), h("div.split.scroll", { style: { width: "min(760px, 80vw)" } }, lists));
  return h(
    "button.button",
    { onclick, "aria-label": view.plain("name"), style: { padding: "3px 8px", "white-space": "nowrap" } },
    h("span", view.t("name")),
    icon("down"),
  );
}
