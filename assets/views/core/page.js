// The page: the rail, the bar, the open lesson's sections and the way on.

import * as bar from "../lesson/bar.js";
import * as footer from "../lesson/footer.js";
import * as headline from "../lesson/headline.js";
import * as rail from "../lesson/rail.js";
import * as recap from "../lesson/recap.js";
import { BAR_SWITCHES, course, isOn } from "./course.js";
import { element, range } from "./dom.js";
import "./glossary.js";
import { indexOf } from "./exported.js";
import { Loader } from "./loader.js";
import { drop, dropUnusable, notice, showStatus } from "./notice.js";
import { currentSlide, isPresenting, refit, showSlide } from "./presenter.js";
import { isFolded, onProgress, unfold } from "./progress.js";
import "./keys.js";
import { nearest } from "./nearest.js";
import { untilItWorks } from "./retry.js";
import { announce, joinRoom, onRoom } from "./room.js";
import { send } from "./server.js";
import { store, stored } from "./stored.js";
import { style, styled } from "./style.js";
import { plain, useLanguage } from "./text.js";
import { onTheme } from "./theme.js";
import * as url from "./url.js";
import { View, views } from "./view.js";

for (const name of ["theme", "shell", "parts", "presenter"]) style(new URL(`${name}.css`, import.meta.url));

const FIRST_SCREEN = [0, 1, 2];
const GUESS_AFTER_MS = 300;

const page = element("div", { className: "page" });
const main = element("div", { className: "lesson", tabIndex: -1 });
const list = element("div");
const shell = {
  rail: new View(rail, "shell.rail", page),
  bar: new View(bar, "shell.bar", main),
  headline: new View(headline, "", main),
  recap: new View(recap, "shell.recap", main),
  footer: new View(footer, "shell.footer", main),
};
page.append(main);
shell.recap.root.before(list);

/** @type {(name: string) => Promise<any>} */
let load;
/** @type {Loader} */
let loader;
/** @type {import("./course.js").Lesson} */
let lesson;
/** @type {{ box: HTMLElement, views: Map<string, View>, drawn?: import("./sections.js").Section }[]} */
let places = [];
const inSight = new Set();
const modules = new Map(); // Importing again would wait for a new task, and so perhaps for another frame.

const sight = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) inSight[isIntersecting ? "add" : "delete"](target);
  if (entries.some(({ isIntersecting }) => isIntersecting) && wanted(loader.count).some(isNeglected)) update();
});

let asked = [];
const isNeglected = (index) => !loader.isCurrent(index) && !asked.includes(index);

function wanted(count) {
  if (!count) return FIRST_SCREEN;
  // Slides are counted through the whole lesson, and a link to a term leads to its last figure.
  const needsAll = isPresenting() || url.get("term") !== null || url.get("slide") !== null;
  const seen = range(count).filter((index) => inSight.has(places[index]?.box) || (needsAll && !places[index]?.drawn));
  const lenders = seen.flatMap((index) => [...(places[index]?.views.values() ?? [])].map((view) => view.lender));
  const lends = (index) => lenders.some((key) => places[index]?.views.has(key));
  const leading = (index) =>
    (index === 0 && lesson.bar === "sentence") || (!seen.length && FIRST_SCREEN.includes(index));
  return range(count).filter((index) => seen.includes(index) || lends(index) || leading(index));
}

function neighbours() {
  const link = url.params();
  const flipped = (part) => {
    const { [part]: typed, ...rest } = link;
    return isOn(typed) ? { ...rest, [part]: "false" } : rest;
  };
  // The mask comes last: without it no step's work can be kept, so that translation is by far the slowest.
  return lesson.bar === "none" ? [] : BAR_SWITCHES.toReversed().map(flipped);
}

/** The server never forgets a name by itself, unless it had to, or was restarted. */
function noteKept(names) {
  const before = stored(`kept-${lesson.name}`, []);
  if (before.some((name) => !names.includes(name))) notice("shell.status.dropped");
  if (before.join() !== names.join()) store(`kept-${lesson.name}`, names);
}

async function loadModule(name) {
  const module = await load(name);
  await Promise.all([styled(), module.prepare?.()]);
  return module;
}

/** @param {Loader} from */
async function draw(from) {
  const described = from.sections.flatMap((section) => section?.views ?? []);
  for (const { module } of described) if (!modules.has(module)) modules.set(module, loadModule(module));
  const loaded = new Map();
  for (const { module } of described) loaded.set(module, await modules.get(module));
  await ready;
  if (from !== loader) return;
  while (places.length < (from.count ?? 0)) {
    places.push({ box: list.appendChild(element("div", { className: "section pending" })), views: new Map() });
    sight.observe(places.at(-1).box);
  }
  places.forEach((place, index) => {
    const section = from.sections[index];
    if (section !== place.drawn && section?.views.every(({ module }) => loaded.has(module)))
      fill(place, section, loaded);
    for (const view of place.views.values()) view.root.classList.toggle("stale", !from.isCurrent(index));
  });
  const isBehind = (index) => !from.isCurrent(index) || places[index]?.drawn !== from.sections[index];
  const waiting = wanted(from.count).some(isBehind);
  showStatus(from.trouble ?? (waiting ? "working" : null));
  page.dataset.state = waiting ? "waiting" : range(from.count).some(isBehind) ? "shown" : "whole";
  showSlide();
  announce();
}

function fill(place, section, loaded) {
  place.drawn = section;
  place.box.classList.remove("pending");
  const isMain = ({ key }) => lesson.short.some((name) => key === `${lesson.name}.${name}`);
  place.box.classList.toggle("further", !section.views.some(isMain));
  for (const [key, view] of place.views) {
    if (section.views.some((next) => next.key === key && loaded.get(next.module) === view.module)) continue;
    view.remove();
    place.views.delete(key);
  }
  for (const { module, key, data, frame, within } of section.views) {
    const parent = within ? page.querySelector(`[data-slot="${within}"]`) : place.box;
    if (!place.views.has(key)) place.views.set(key, new View(loaded.get(module), key, parent, frame));
    place.views.get(key).used = section.used;
    place.views.get(key).show(data);
  }
  for (const name of section.stale) if (url.get(name) === section.used[name]) dropUnusable(name);
}

/** An export cannot answer every link. The page then moves to the nearest that it can, and says so. */
async function keepToExport(justAsked) {
  const opened = lesson;
  const sections = await untilItWorks(() => indexOf(opened.name));
  const changes = opened === lesson ? nearest(sections, url.params(), justAsked) : {};
  const names = Object.keys(changes);
  if (!names.length) return;
  url.set(changes);
  await ready;
  const refused = !justAsked.length || justAsked.some((name) => name in changes);
  notice(`shell.status.${refused ? "live_only" : "set_back"}`, { names: names.join(plain("shell.comma")) });
}

async function update(look = false, justAsked = []) {
  asked = wanted(loader.count);
  page.dataset.state = "waiting";
  if (course.exported) await keepToExport(justAsked);
  await loader.show(url.params(), look);
  asked = [];
}

let ready = Promise.resolve();
let language;

/** The link's language, or else the browser's. */
function chooseLanguage() {
  const codes = [url.get("lang"), navigator.language.toLowerCase().split("-")[0], ...Object.keys(course.languages)];
  return codes.find((code) => Object.hasOwn(course.languages, code));
}

function drawShell() {
  document.title = `${plain(`${lesson.name}.name`)} · Glassformer`;
  shell.headline.key = lesson.name;
  page.classList.toggle("folded", isFolded(lesson));
  for (const view of Object.values(shell)) view.show({ lesson });
}

let pointedAt = "";

/** A link, or the teacher whom one follows, may point at a part that the short way leaves out. */
function unfoldForLink(anyway = false) {
  const [before, part] = [pointedAt, url.get("term") ?? url.get("slide")];
  pointedAt = part === null ? "" : `${lesson?.name} ${part}`;
  if (anyway || (pointedAt && pointedAt !== before)) ready.then(() => unfold(lesson));
}

/** On opening, and whenever the address has moved as a whole. */
function arrive() {
  const next = course.lessons.find(({ path }) => path === url.path()) ?? course.lessons[0];
  const [typed, chosen] = [url.get("lang"), chooseLanguage()];
  // With the language and the sentence spelled out, the address shows the same to whoever opens it.
  url.set({
    lang: chosen,
    text: url.get("text") ?? course.examples[chosen]?.[0] ?? Object.values(course.examples)[0][0],
  });
  if (next !== lesson) {
    loader?.stop();
    for (const place of places) for (const view of place.views.values()) view.remove();
    sight.disconnect();
    inSight.clear();
    list.replaceChildren();
    [lesson, places, loader] = [next, [], new Loader(next.name, { wanted, draw, neighbours, noteKept })];
    ready = ready.then(drawShell);
  }
  unfoldForLink(url.get("tried") !== null);
  if (typed !== null && typed !== chosen) ready.then(() => drop("lang", chosen));
  return update(true);
}

function followLanguage() {
  if (language === chooseLanguage()) return;
  language = chooseLanguage();
  ready = Promise.all([useLanguage(language), styled()]).then(() => {
    if (lesson) drawShell();
    for (const view of views) view.refresh();
  });
}

function enterRoom() {
  joinRoom({ slide: currentSlide, polls: () => Object.assign({}, ...[...views].map((view) => view.polls)) });
  onRoom(() => {
    for (const view of views) if (view === shell.rail || Object.keys(view.polls).length) view.draw();
  });
}

/** @type {(parent: HTMLElement, given: typeof course, loadModule: typeof load) => void} */
export function open(parent, given, importModule) {
  if (page.parentElement !== parent) parent.append(page);
  if (load) return; // Streamlit calls again after each of its reruns.
  load = importModule;
  Object.assign(course, given);
  let guessing;
  url.connect({
    update,
    arrive,
    guess: (params) => loader.guess([{ ...url.params(), ...params }]),
    async act(action, { body, params, method, path = `lesson/${lesson.name}/${action}` }) {
      const refusal = await send(path, { ...url.params(), ...params }, body, method);
      if (!refusal) await update(true);
      return refusal;
    },
  });
  url.onChange(() => {
    followLanguage();
    unfoldForLink();
    if (isPresenting() && loader?.count && wanted(loader.count).some(isNeglected)) update();
    clearTimeout(guessing);
    guessing = setTimeout(() => page.dataset.state === "whole" && loader.guess(neighbours()), GUESS_AFTER_MS);
  });
  onTheme(() => views.forEach((view) => view.refresh()));
  onProgress(drawShell);
  View.onResize = refit;
  // Another tab may have trained or uploaded meanwhile.
  document.addEventListener("visibilitychange", () => document.hidden || update(true));
  if (course.room) enterRoom();
  followLanguage();
  arrive();
  // Streamlit has already replaced an unknown path with the first lesson's.
  const opened = url.path(new URL(url.OPENED));
  if (!course.lessons.some(({ path }) => path === opened)) ready.then(() => notice("shell.no_lesson"));
}
