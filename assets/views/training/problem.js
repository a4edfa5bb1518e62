import { h } from "../core/dom.js";
import { say } from "../core/text.js";

export default ({ data }) => h("p.problem", { role: "alert" }, say(data.problem));
