// The forms that edit the settings.

import * as engine from "./engine.js";
import { choose, settings } from "./settings.js";

/** @typedef {import("./forms.js").Field} Field */
/** @typedef {import("./panels.js").Block} Block */

/**
 * @param {keyof typeof settings} key
 * @param {string} label
 * @param {Partial<Field>} more
 * @returns {Field}
 */
function field(key, label, more = {}) {
  const value = settings[key];
  if (typeof value === "boolean") return { key, label, input: "checkbox", value: String(Number(value)), ...more };
  return { key, label, input: more.choices ? "select" : "number", value: String(value), ...more };
}

/**
 * @param {string} query
 * @param {Field[]} fields
 * @param {string} [title]
 * @returns {Block}
 */
function form(query, fields, title) {
  return { kind: "form", title, form: { query, fields } };
}

/** @returns {import("./panels.js").Panel} */
export function optionsPanel() {
  /** @type {Field[]} */
  const colors = engine.running() ? engine.ask("colors") : [];
  const general = [
    field("theme", "Theme", { choices: ["system", "light", "dark"] }),
    field("zoomSteps", "Zoom steps", { choices: ["4", "2", "1"], note: "per doubling" }),
    field("webGL", "Paint with WebGL"),
  ];
  if (colors.length === 0) return { title: "View", blocks: [form("settings", general)] };
  const detail = { group: "Row height from which to draw", note: "px" };
  const ops = [
    field("scheme", "Colours", { choices: ["unique", "depth", "thread", "orange", "royal blue", "custom"] }),
    field("arrows", "Arrows", { choices: ["straight", "curves at the left", "off"] }),
    field("splitLanes", "Split lanes"),
    field("fixHeight", "Fix op height", { note: "when split" }),
    field("textFrom", "Text", detail),
    field("arrowsFrom", "Arrows", detail),
    field("bordersFrom", "Borders", detail),
    field("stagesFrom", "Stages", detail),
  ];
  colors.push({ key: "default", label: "Other stages", input: "color", value: settings.colors.default ?? "#aab1bf" });
  return { title: "View", blocks: [form("settings", [...general, ...ops]), form("colors", colors, "Custom colours")] };
}

export function compareForm() {
  return form("settings", [
    field("compare", "Show", { choices: ["overlay", "side by side", "A", "B"] }),
    field("compareOpacity", "Opacity of B", { input: "range", note: "A is blue, B orange" }),
  ]);
}

/**
 * @param {string} query
 * @param {Record<string, string>} values
 * @returns {boolean} whether the form is one of these
 */
export function applyOptions(query, values) {
  if (query === "colors") choose({ scheme: "custom", colors: { ...settings.colors, ...values } });
  if (query !== "settings") return query === "colors";
  const typed = Object.entries(values).map(([key, text]) => {
    const type = typeof Reflect.get(settings, key);
    return [key, type === "boolean" ? text === "1" : type === "number" ? Number(text) || 0 : text];
  });
  choose(Object.fromEntries(typed));
  return true;
}
