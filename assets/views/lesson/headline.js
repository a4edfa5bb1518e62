import { h } from "../core/dom.js";

export default (view) =>
  h("header.headline.slide", h("h1", view.t("title")), h("p", { style: { "margin-top": "4px" } }, view.t("intro")));
