// The course, and the tools for a class.

import { course } from "../core/course.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { listKeys } from "../core/keys.js";
import { advance, leave, present, shownView } from "../core/presenter.js";
import { chooseShort, isFinished, isShort, way } from "../core/progress.js";
import { follow, isFollowing, lead, room } from "../core/room.js";
import { collect } from "../core/slides.js";
import { style } from "../core/style.js";
import { plain, rich } from "../core/text.js";
import { flipTheme, theme } from "../core/theme.js";
import { to } from "../core/url.js";
import { share } from "./share.js";
import { listSlides } from "./slides.js";

style(import.meta.url);

const LOGO = new URL("logo.svg", import.meta.url).href;
const logo = h("img", { src: LOGO, width: 24, height: 24, alt: "" });
document.querySelector('link[rel~="icon"]').setAttribute("href", LOGO);

function roomButton() {
  if (room.may_lead && (room.leading || room.address === null || !isFollowing())) {
    const label = room.leading ? rich("shell.room.leading", { count: room.present }) : rich("shell.room.lead");
    return h(
      "button.button.room",
      { "aria-pressed": room.leading, onclick: () => lead(!room.leading) },
      icon("room"),
      label,
    );
  }
  const label = rich(`shell.room.${isFollowing() ? "following" : "follow"}`);
  const props = {
    class: !isFollowing() && "primary",
    "aria-pressed": isFollowing(),
    onclick: () => follow(!isFollowing()),
  };
  return room.address !== null && h("button.button.room", props, icon("room"), label);
}

export default function (view) {
  const [lessons, current] = [way(view.data.lesson), view.data.lesson.name];
  const centre = (link) => link.closest("nav").scrollTo({ left: link.offsetLeft - 160, top: link.offsetTop - 400 });
  const item = ({ name, path, part }, index) => [
    part !== lessons[index - 1]?.part && index > 0 && h("div.part", view.t(`parts.${part}`)),
    h(
      "a",
      { ...to(path), "aria-current": name === current && "page", effect: name === current && centre, deps: [current] },
      h("span.place", course.lessons.indexOf(lessons[index]) + 1),
      plain(`${name}.name`),
      isFinished(name) && h("span.finished", { role: "img", "aria-label": view.plain("finished") }, icon("check")),
    ),
  ];
  const action = (name, onclick) =>
    h("button.action", { onclick, "aria-label": view.plain(name) }, icon(name), h("span", view.t(name)));
  const language = ([lang, name]) =>
    h("button", { lang, "aria-pressed": lang === view.language, onclick: () => view.set({ lang }) }, name);
  const choice = (short) =>
    h(
      "button",
      { "aria-pressed": short === isShort(), onclick: () => chooseShort(short) },
      view.t(short ? "short" : "whole"),
    );
  const ways = h("div.segments.ways", choice(false), choice(true));
  const other = theme === "dark" ? "light" : "dark";
  const remote = (name, label, onclick) =>
    h("button.tool", { "aria-label": plain(label), onclick }, name === "keys" ? "?" : icon(name));
  return [
    h(
      "div.rail",
      h("a.brand", to(""), logo, "Glassformer"),
      h("nav", { "aria-label": view.plain("lessons") }, ways, lessons.map(item)),
      h(
        "div.actions",
        action("present", () => present()),
        action("slides", listSlides),
        action("share", share),
      ),
      h(
        "div.looks",
        h(
          "div.segments",
          { role: "group", "aria-label": "Language 语言" },
          Object.entries(course.languages).map(language),
        ),
        h("button.tool", { "aria-label": view.plain(`themes.${other}`), onclick: flipTheme }, icon(other)),
      ),
    ),
    roomButton(),
    view.flag("present", false) &&
      h(
        "div.remote",
        remote("back", "shell.stepper.back", () => advance(-1)),
        remote("forward", "shell.stepper.forward", () => advance(1)),
        remote("collect", "shell.tools.collect", () => shownView() && collect(shownView())),
        remote("share", "shell.rail.share", share),
        remote("keys", "shell.keys.title", listKeys),
        remote("close", "shell.rail.leave", leave),
      ),
  ];
}
