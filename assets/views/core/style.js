/** Loads a style sheet. A module that has one of its own name says `await style(import.meta.url)`. */
export function style(url) {
  const sheet = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: String(url).replace(/\.js$/, ".css"),
  });
  return new Promise((loaded, failed) =>
    document.head.append(Object.assign(sheet, { onload: loaded, onerror: failed })),
  );
}
