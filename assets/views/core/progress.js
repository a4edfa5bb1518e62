// What this browser has finished, and which way through the course it has chosen.

import { course } from "./course.js";
import { store, stored } from "./stored.js";

const listeners = new Set();
const state = { finished: stored("finished", []), short: stored("short", false) };

let unfolded = null;

export const onProgress = (listener) => listeners.add(listener);

function change(name, value) {
  state[name] = value;
  store(name, value);
  for (const listener of listeners) listener();
}

export const isFinished = (name) => state.finished.includes(name);
export const finish = (name) => isFinished(name) || change("finished", [...stored("finished", state.finished), name]);

export const isShort = () => state.short;
export const chooseShort = (short) => ((unfolded = null), change("short", short));

/** On the short way a lesson shows only its main parts, until the learner or a link asks for another. */
export const isFolded = (lesson) => state.short && lesson.short.length > 0 && lesson !== unfolded;

export function unfold(lesson) {
  unfolded = lesson;
  for (const listener of listeners) listener();
}

/** The lessons of the chosen way, and the open one wherever it lies. */
export const way = (open) => course.lessons.filter((lesson) => !state.short || lesson.short.length || lesson === open);
