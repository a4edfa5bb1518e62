/**
 * What Python says of the course. It is filled in before any view is drawn.
 * @typedef {{ name: string, path: string, part: string, bar: "sentence" | "switches" | "none", short: string[], full: boolean }} Lesson
 * @type {{ lessons: Lesson[], languages: Record<string, string>, examples: Record<string, string[]>,
 *   classroom: string | null, room: boolean, exported: boolean }}
 */
export const course = { lessons: [], languages: {}, examples: {}, classroom: null, room: false, exported: false };

export const BAR_SWITCHES = ["mask", "scale", "positions"];

/** A switch that is on is left out of the link. */
export const isOn = (typed) => typed?.toLowerCase() !== "false";
