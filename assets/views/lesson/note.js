import { h } from "../core/dom.js";

export default (view) => h("p", view.t("note", view.data));
