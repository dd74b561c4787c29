// Connects buttons, keys, pickers and dropped files to the actions.

import { actions, goToBookmark, open, setBookmark } from "./actions.js";
import { onSite, parsed, sampleSource } from "./assets.js";
import { changes, state } from "./documents.js";
import { byId, element } from "./dom.js";
import { droppedSources, fileSource } from "./files.js";
import * as palette from "./palette.js";
import { recent, recentSource, restore } from "./recent.js";
import * as sidebar from "./sidebar.js";
import * as stage from "./stage.js";

/** @param {MouseEvent} event */
function onClick({ target }) {
  const { action, command } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (action === "palette") palette.show();
  else if (action) actions[action].run();
  if (command) stage.send({ type: "command", key: command });
}

/**
 * @param {string} chord such as "Ctrl+Shift+P"
 * @returns {(() => void) | undefined}
 */
function actionOf(chord) {
  const [, ctrl, digit] = /^(Ctrl\+)?(?:Shift\+)?(\d)$/.exec(chord) ?? [];
  if (digit && state.current) return () => (ctrl ? setBookmark : goToBookmark)(digit);
  if (chord === "F1" || chord === "Ctrl+Shift+P") return palette.show;
  return Object.values(actions).find(({ key }) => key === chord || (key === "?" && chord === "Shift+?"))?.run;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // A dialog that has closed keeps the focus until the next frame.
  const target = event.target instanceof Element && !event.target.closest("dialog:not([open])") ? event.target : document.body;
  if (target.closest("dialog") || event.defaultPrevented) return;
  const letter = event.key.length === 1;
  const mod = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") {
    state.current?.server?.cancel();
    sidebar.hideSearch();
  }
  const typing = target.closest("input, select, textarea");
  if (typing && !mod && !/^F\d/.test(event.key)) return;
  const chord = (mod ? "Ctrl+" : "") + (event.shiftKey ? "Shift+" : "") + (letter ? event.key.toUpperCase() : event.key);
  const action = !event.altKey && actionOf(chord);
  if (action) action();
  const own = typing || (target.closest("#panel") && /^(Arrow|Page|Home|End)/.test(event.key));
  if (action || (!own && stage.send({ type: "key", key: letter ? event.key.toLowerCase() : event.key }, event)))
    event.preventDefault();
}

function listenForDrops() {
  const highlight = (/** @type {boolean} */ on) => document.documentElement.classList.toggle("dragging", on);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    highlight(false);
    open(droppedSources(event.dataTransfer));
  });
}

function offerFiles() {
  for (const { file, title, hint } of BUILD.samples) {
    const onclick = () => open(Promise.all([sampleSource(file)]));
    byId("samples").append(element("button", { onclick }, element("strong", {}, title), element("span", {}, hint)));
  }
  changes.addEventListener("recent", () => {
    const button = (/** @type {FileSystemFileHandle} */ handle) =>
      element("button", { title: "Open again", onclick: () => open(Promise.all([recentSource(handle)])) }, handle.name);
    byId("recent").replaceChildren(...recent.map(button));
  });
  restore();
  parsed.then(() => byId("embeds").toggleAttribute("hidden", !onSite()));
}

export function listen() {
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  for (const id of ["open-files", "open-folder"]) {
    const input = /** @type {HTMLInputElement} */ (byId(id));
    input.addEventListener("change", () => {
      open(Array.from(input.files ?? [], fileSource));
      input.value = "";
    });
  }
  listenForDrops();
  offerFiles();
}
