// Connects the toolbar, the keys and dropped files to what they do.

import { sampleSource } from "./assets.js";
import * as documents from "./documents.js";
import { byId, element } from "./dom.js";
import { droppedSources, fileSource } from "./files.js";
import * as loading from "./loading.js";
import * as settings from "./settings.js";
import * as sidebar from "./sidebar.js";
import * as stage from "./stage.js";

const picker = /** @type {HTMLInputElement} */ (byId("open-files"));

/** By the data-action of a button. @type {Record<string, () => void>} */
const actions = {
  open: () => picker.click(),
  folder: () => byId("open-folder").click(),
  cancel: documents.cancel,
  search: () => sidebar.show("Search", true),
  next: () => sidebar.ask({ name: "next" }),
  previous: () => sidebar.ask({ name: "previous" }),
  warnings: () => sidebar.show("Warnings"),
  sidebar: sidebar.toggle,
  theme() {
    settings.toggleTheme();
    sidebar.render();
  },
  help: () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
};

/** @type {Record<string, string>} */
const keys = { "Mod+o": "open", i: "sidebar", "?": "help", "Mod+f": "search", F3: "next", "Shift+F3": "previous" };

/** @param {import("./protocol.js").Source[]} sources */
function open(sources) {
  // Failures are on the page already.
  if (sources.length > 0) loading.open(sources).catch(() => {});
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
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const mod = event.ctrlKey || event.metaKey ? "Mod+" : "";
  if (key === "Escape") documents.state.current?.server?.cancel();
  const typing = target.closest("input, select, textarea");
  if (target.closest("dialog") || (typing && !mod && !/^F\d/.test(key))) return;
  const action = !event.altKey && ((event.shiftKey && keys[`${mod}Shift+${key}`]) || keys[mod + key]);
  if (action) actions[action]();
  const scrollsPanel = target.closest("#panel") && /^(Arrow|Page|Home|End)/.test(key);
  if (action || (!typing && !scrollsPanel && stage.send({ type: "key", key }, event))) event.preventDefault();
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
  for (const input of [picker, /** @type {HTMLInputElement} */ (byId("open-folder"))]) {
    input.addEventListener("change", () => {
      open(Array.from(input.files ?? [], fileSource));
      input.value = "";
    });
  }
  listenForDrops();
  offerSamples();
}
