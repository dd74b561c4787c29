// Connects the toolbar, the keys and dropped files to what they do.

import { sampleSource } from "./assets.js";
import * as documents from "./documents.js";
import { byId, element } from "./dom.js";
import { droppedSources, fileSource } from "./files.js";
import * as settings from "./settings.js";
import * as sidebar from "./sidebar.js";
import * as stage from "./stage.js";

const picker = /** @type {HTMLInputElement} */ (byId("open-files"));

/** By the data-action of a button. @type {Record<string, () => void>} */
const actions = {
  open: () => picker.click(),
  cancel: documents.cancel,
  warnings: () => sidebar.show("Warnings"),
  sidebar: sidebar.toggle,
  theme() {
    settings.toggleTheme();
    sidebar.render();
  },
  help: () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
};

/** @type {Record<string, string>} */
const keys = { "Mod+o": "open", i: "sidebar", "?": "help" };

/** @param {import("./protocol.js").Source[]} sources */
function open(sources) {
  // Failures are on the page already.
  if (sources.length > 0) documents.open(sources).catch(() => {});
}

/** @param {MouseEvent} event */
function onClick({ target }) {
  const { action, command } = (target instanceof Element && target.closest("button")?.dataset) || {};
  if (action) actions[action]();
  if (command) stage.send({ type: "command", key: command });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.closest("input, select, textarea, dialog")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = !event.altKey && keys[(event.ctrlKey || event.metaKey ? "Mod+" : "") + key];
  if (action) actions[action]();
  const scrollsPanel = target.closest("#panel") && /^(Arrow|Page|Home|End)/.test(key);
  if (action || (!scrollsPanel && stage.send({ type: "key", key }, event))) event.preventDefault();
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
    droppedSources(event.dataTransfer).then(open, documents.fail);
  });
}

function offerSamples() {
  for (const { file, title, hint } of BUILD.samples) {
    const onclick = () => sampleSource(file).then((source) => open([source]), documents.fail);
    byId("samples").append(element("button", { onclick }, element("strong", {}, title), element("span", {}, hint)));
  }
}

export function listen() {
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  picker.addEventListener("change", () => {
    open(Array.from(picker.files ?? [], fileSource));
    picker.value = "";
  });
  listenForDrops();
  offerSamples();
}
