// The user's choices. They are kept where the browser allows it, and for the visit where it does not.

import * as engine from "./engine.js";

const KEY = "stagelight.settings";
const VERSION = 1;

const settings = {
  /** @type {"system" | "light" | "dark"} */
  theme: "system",
  labelWidth: 360,
};

try {
  const { version, ...stored } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  for (const [name, value] of Object.entries(settings)) {
    if (version === VERSION && typeof stored[name] === typeof value) Object.assign(settings, { [name]: stored[name] });
  }
} catch {
  // Storage is blocked, or holds something else.
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");
prefersDark.onchange = prefersStill.onchange = apply;

function dark() {
  return settings.theme === "system" ? prefersDark.matches : settings.theme === "dark";
}

export function apply() {
  document.documentElement.dataset.theme = dark() ? "dark" : "light";
  if (engine.running()) engine.ask("configure", { ...settings, dark: dark(), reducedMotion: prefersStill.matches });
}

/** @param {Partial<typeof settings>} choices */
export function choose(choices) {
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
  choose({ theme: prefersDark.matches === (other === "dark") ? "system" : other });
}
