import { h, patch } from "./dom.js";
import { icon } from "./icons.js";
import { plain } from "./text.js";

/** Opens a modal dialog. Returns a function that replaces its content. */
export function dialog(title, content) {
  const box = document.body.appendChild(
    Object.assign(document.createElement("dialog"), { className: "glass", ariaLabel: title }),
  );
  const close = h("button.tool", { "aria-label": plain("shell.close"), onclick: () => box.close() }, icon("close"));
  const show = (nodes) => patch(box, h("div", h("header", h("h2", title), close), nodes));
  box.onclose = () => box.remove();
  box.onclick = (event) => event.target === box && box.close();
  show(content);
  box.showModal();
  return show;
}
