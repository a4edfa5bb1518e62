import { plain } from "../core/text.js";
import { toggle } from "../parts/controls.js";

/** A toggle for each part that `view.data.on` names. They are the shared switches, so the translation follows them. */
export const switches = (view) =>
  Object.entries(view.data.on).map(([name, value]) =>
    toggle(view, { name, value, label: plain(`shell.switches.${name}`), server: true }),
  );
