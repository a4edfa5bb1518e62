import { h } from "../core/dom.js";
import "./shared.js";

export default (view) =>
  h(
    "div.listen",
    h("strong", view.t("name")),
    h("audio", { controls: true, src: view.data.address, "aria-label": view.plain("name") }),
  );
