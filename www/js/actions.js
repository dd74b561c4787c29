// All that a button, a key or the palette can do.

import * as crosshair from "./crosshair.js";
import * as documents from "./documents.js";
import { byId } from "./dom.js";
import * as engine from "./engine.js";
import * as exportDialog from "./exportdialog.js";
import { handleSource } from "./files.js";
import { openInFull } from "./guest.js";
import * as history from "./history.js";
import * as loading from "./loading.js";
import * as recent from "./recent.js";
import { choose, settings, toggleTheme } from "./settings.js";
import * as sidebar from "./sidebar.js";
import * as stage from "./stage.js";

/** @param {import("./protocol.js").Source[] | Promise<import("./protocol.js").Source[]>} promised */
export async function open(promised) {
  // A list is opened at once, so that the page is "loading" by the time its event has been handled.
  const sources = Array.isArray(promised) ? promised : await promised.catch((error) => void documents.fail(error));
  if (!sources?.length) return;
  await loading.open(sources, { joins: !sources[0].link, arrive: history.opened }).catch(() => {}); // Failures are on the page already.
  for (const doc of documents.state.docs) if (sources.includes(doc.sources[0])) await recent.remember(doc);
}

/** Only this picker gives handles, with which a file can be reloaded and remembered. */
async function pick() {
  try {
    const handles = await globalThis.showOpenFilePicker?.({ multiple: true });
    if (handles) return open(Promise.all(handles.map(handleSource)));
  } catch (error) {
    if (documents.wasCancelled(error)) return;
  }
  byId("open-files").click();
}

/** @param {string} digit */
export function setBookmark(digit) {
  if (documents.state.current) choose({ bookmarks: { ...settings.bookmarks, [digit]: engine.ask("getView") } });
}

/** @param {string} digit */
export function goToBookmark(digit) {
  if (documents.state.current && settings.bookmarks[digit]) engine.ask("setView", settings.bookmarks[digit]);
}

/**
 * @typedef {object} Action
 * @property {() => void} run
 * @property {string} [title] lists it in the palette
 * @property {string} [key]
 */

/**
 * @param {string} title
 * @param {string} name of a viewer's command, which has its own key
 * @returns {Action}
 */
const command = (title, name) => ({ title, run: () => stage.send({ type: "command", key: name }) });

/** @param {string} name */
const asking = (name) => () => documents.state.current && sidebar.ask({ name, toggles: true });

/** By the data-action of a button. @type {Record<string, Action>} */
export const actions = {
  open: { title: "Open files", key: "Ctrl+O", run: pick },
  folder: { title: "Open a folder", run: () => byId("open-folder").click() },
  reload: { title: "Reload the file", key: "Shift+R", run: () => recent.reload().catch(documents.fail) },
  close: { title: "Close the tab", run: () => documents.state.current && documents.close(documents.state.current) },
  link: { title: "Copy link", run: history.copyLink },
  export: { title: "Export a figure or data", key: "E", run: () => exportDialog.show() },
  html: { title: "Save as HTML", key: "Ctrl+S", run: () => exportDialog.show("html") },
  search: { title: "Search", key: "Ctrl+F", run: () => sidebar.show("Search", true) },
  next: { title: "Next hit", key: "F3", run: asking("next") },
  previous: { title: "Previous hit", key: "Shift+F3", run: asking("previous") },
  hideFlushed: { title: "Hide or show flushed ops", key: "H", run: asking("hide-flushed") },
  counters: { title: "Show or hide counters", key: "C", run: asking("counters") },
  lanes: { title: "Split or overlay lanes", key: "L", run: () => choose({ splitLanes: !settings.splitLanes }) },
  point: { title: "Point and click with the keyboard", run: () => documents.state.current && crosshair.show() },
  fit: command("Zoom to fit", "fit"),
  adjust: command("Adjust position", "adjust"),
  reset: command("Reset the view", "reset"),
  sidebar: { title: "Show or hide the side bar", key: "I", run: sidebar.toggle },
  options: { title: "Colours, arrows and other settings", run: () => sidebar.show("View") },
  theme: {
    title: "Light or dark theme",
    run() {
      toggleTheme();
      sidebar.selectionChanged(false);
    },
  },
  help: { title: "Keys and licences", key: "?", run: () => /** @type {HTMLDialogElement} */ (byId("help")).showModal() },
  forget: { title: "Forget recent files", run: recent.forget },
  full: { run: openInFull },
  notices: { run: () => byId("notices").setAttribute("aria-expanded", String(byId("notices").ariaExpanded !== "true")) },
  cancel: { run: documents.cancel },
  warnings: { run: () => sidebar.show("Warnings") },
  copy: { run: sidebar.copy },
};
