// The user's choices. They are kept where the browser allows it, and for the visit where it does not.

import * as engine from "./engine.js";

const KEY = "stagelight.settings";
const VERSION = 1;

/** @typedef {{ start: number, end: number, firstRow: number, rows: number }} Bookmark */

/** Those that Go needs are explained in viewer/settings.go. */
export const settings = {
  theme: "system",
  webGL: true,
  labelWidth: 360,
  zoomSteps: 2,
  scheme: "unique",
  /** @type {Record<string, string>} */
  colors: {},
  splitLanes: false,
  fixHeight: false,
  arrows: "straight",
  textFrom: 9,
  arrowsFrom: 7,
  bordersFrom: 6,
  stagesFrom: 1,
  compare: "overlay",
  compareOpacity: 50,
  /** By digit. @type {Record<string, Bookmark>} */
  bookmarks: {},
  /** What was typed into the palette, the latest first. @type {string[]} */
  history: [],
};

/** Takes what is stored, which another tab may have changed. */
function restore() {
  try {
    const { version, ...stored } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    for (const [name, value] of Object.entries(settings)) {
      if (version === VERSION && stored[name]?.constructor === value.constructor)
        Object.assign(settings, { [name]: stored[name] });
    }
  } catch {
    // Storage is blocked, or holds something else.
  }
}

restore();
addEventListener("storage", (event) => {
  if (event.key !== KEY) return;
  restore();
  apply();
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");
prefersDark.onchange = prefersStill.onchange = apply;

/** What a host has asked for. It lasts until the user chooses otherwise, and is not kept. @type {Partial<typeof settings>} */
const overrides = {};

/** @param {Partial<typeof settings>} choices */
export function override(choices) {
  if (Object.entries(choices).every(([name, value]) => Reflect.get(overrides, name) === value)) return;
  Object.assign(overrides, choices);
  apply();
}

export function compact() {
  return document.documentElement.classList.contains("compact");
}

function dark() {
  const theme = overrides.theme ?? settings.theme;
  return theme === "dark" || (theme !== "light" && prefersDark.matches);
}

export function apply() {
  document.documentElement.dataset.theme = dark() ? "dark" : "light";
  if (!engine.running()) return;
  const colors = Object.fromEntries(Object.entries(settings.colors).map(([key, color]) => [key, String(color)]));
  engine.ask("configure", {
    ...settings,
    ...overrides,
    colors,
    dark: dark(),
    compact: compact(),
    reducedMotion: prefersStill.matches,
  });
  engine.chooseWebGL(settings.webGL);
}

/** @param {Partial<typeof settings>} choices */
export function choose(choices) {
  for (const [name, value] of Object.entries(choices))
    if (Reflect.get(settings, name) !== value) Reflect.deleteProperty(overrides, name);
  Object.assign(settings, choices);
  apply();
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...settings }));
  } catch {
    // Storage is blocked or full.
  }
}

export function toggleTheme() {
  const other = dark() ? "light" : "dark";
  delete overrides.theme;
  choose({ theme: prefersDark.matches === (other === "dark") ? "system" : other });
}
