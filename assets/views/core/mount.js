// The entry point: Streamlit calls mount() for a view whenever it has new data or the theme changes.

import { readTheme } from "./colour.js";
import "./draft.js";
import "./glossary.js";
import { refit, showSlide } from "./presenter.js";
import { style, styled } from "./style.js";
import { unpack } from "./tensor.js";
import { useLanguage } from "./text.js";
import { View, views } from "./view.js";

for (const name of ["theme", "shell", "parts", "presenter"]) style(new URL(`${name}.css`, import.meta.url));
const ready = styled().then(() => {
  readTheme();
  document.documentElement.classList.add("styled");
});

const sizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const width = Math.floor(contentRect.width);
    if (!width || width === target.view.outerWidth) continue;
    target.view.outerWidth = width;
    requestAnimationFrame(() => (target.view.refresh(), refit()));
  }
});

const sight = new IntersectionObserver((entries) =>
  entries.forEach(({ target, isIntersecting }) => (target.view.offScreen = !isIntersecting)),
);

function same(before, after) {
  if (before?.length !== after.length) return false;
  const [old, fresh] = [new Uint32Array(before.buffer), new Uint32Array(after.buffer)];
  for (let index = 0; index < old.length; index++) if (old[index] !== fresh[index]) return false;
  return true;
}

const modules = {}; // Importing again would wait for a new task, and so perhaps for another frame.
let versions = 0;

/** A view's module, once its style sheets have come, and whatever its `prepare` fetches. */
async function load(name) {
  const module = await import(`../${name}.js`);
  await Promise.all([ready, styled(), module.prepare?.()]);
  return module;
}

export async function mount({ parentElement, data, setTriggerValue }) {
  if (!parentElement.view) {
    const root = parentElement.appendChild(Object.assign(document.createElement("div"), { className: "glass" }));
    parentElement.view = root.view = new View(root);
  }
  const view = parentElement.view;
  const bytes = new Uint8Array(data); // A copy, which is aligned for typed arrays.
  view.send = (event) => setTriggerValue("event", event);
  if (!same(view.bytes, bytes)) {
    view.bytes = bytes;
    const { module, language, ...given } = unpack(bytes);
    const [loaded] = await Promise.all([(modules[module] ??= load(module)), useLanguage(language)]);
    if (view.bytes === bytes && view.root.isConnected)
      show(view, { ...given, language, module: loaded, version: String(++versions) });
  } else if (view.key === "shell.rail" && readTheme()) views.forEach((other) => other.refresh());
  return () => view.root.isConnected || unmount(view);
}

function show(view, given) {
  Object.assign(view, given);
  if (!views.has(view)) {
    views.add(view);
    view.root.dataset.view = view.key;
    view.outerWidth = view.root.clientWidth || 1000;
    sizes.observe(view.root);
    sight.observe(view.root);
  }
  view.refresh();
  showSlide();
}

function unmount(view) {
  views.delete(view);
  sizes.unobserve(view.root);
  sight.unobserve(view.root);
  clearInterval(view.local.playing);
  view.root.querySelectorAll(".js-plotly-plot").forEach((chart) => window.Plotly.purge(chart));
}
