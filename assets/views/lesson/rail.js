// The course, and the tools for a class.

import { dialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { advance, leave, listKeys, present } from "../core/presenter.js";
import { style } from "../core/style.js";
import { plain } from "../core/text.js";
import { current, ROOT, to } from "../core/url.js";

style(import.meta.url);

const LOGO = new URL("logo.svg", import.meta.url).href;
const logo = h("img", { src: LOGO, width: 24, height: 24, alt: "" });
document.querySelector('link[rel~="icon"]').href = LOGO; // st.set_page_config would set it anew on every rerun.

function share(view) {
  const link = current();
  link.searchParams.set("lang", view.language);
  for (const name of ["present", "slide"]) link.searchParams.delete(name);
  const local = ["localhost", "127.0.0.1"].includes(link.hostname);
  if (local && view.data.classroom) link.host = new URL(view.data.classroom).host;
  const copy = (event) => {
    // The clipboard API is withheld from plain http, which is what a classroom has.
    event.target.previousSibling.select();
    document.execCommand("copy");
    show(content({ copied: true }));
  };
  const content = ({ copied, tooLong }) => [
    tooLong
      ? h("p.problem", view.t("too_long"))
      : h("img.qr", {
          src: `${ROOT}glass/qr.svg?${new URLSearchParams({ link })}`,
          alt: view.plain("qr"),
          onerror: () => show(content({ tooLong: true })),
        }),
    h(
      "div.control",
      h("input.link", { type: "text", readonly: "", value: link.href, "aria-label": view.plain("link") }),
      h("button.button.primary", { onclick: copy }, view.t(copied ? "copied" : "copy")),
    ),
    local && !view.data.classroom && h("p.small.muted.hint", view.t("local")),
  ];
  const show = dialog(view.plain("share"), content({}));
}

export default function (view) {
  const { lessons, current } = view.data;
  const centre = (link) => link.closest("nav").scrollTo({ left: link.offsetLeft - 120 });
  const item = ({ name, path, part }, index) => [
    part !== lessons[index - 1]?.part && index > 0 && h("div.part", view.t(`parts.${part}`)),
    h(
      "a",
      { ...to(path), "aria-current": name === current && "page", effect: name === current && centre, deps: [current] },
      h("span.place", index + 1),
      plain(`${name}.name`),
    ),
  ];
  const action = (name, onclick) =>
    h("button.action", { onclick, "aria-label": view.plain(name) }, icon(name), h("span", view.t(name)));
  const remote = (name, label, onclick) =>
    h("button.tool", { "aria-label": plain(label), onclick }, name === "keys" ? "?" : icon(name));
  return [
    h(
      "div.rail",
      h("a.brand", to(""), logo, "Glassformer"),
      h("nav", { "aria-label": view.plain("lessons") }, lessons.map(item)),
      h(
        "div.actions",
        action("present", () => present()),
        action("share", () => share(view)),
      ),
    ),
    view.flag("present", false) &&
      h(
        "div.remote",
        remote("back", "shell.stepper.back", () => advance(-1)),
        remote("forward", "shell.stepper.forward", () => advance(1)),
        remote("share", "shell.rail.share", () => share(view)),
        remote("keys", "shell.keys.title", listKeys),
        remote("close", "shell.rail.leave", leave),
      ),
  ];
}
