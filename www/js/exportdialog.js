// The Export dialog, and the saving of what it makes.

import { fail, state, wasCancelled } from "./documents.js";
import { byId, element } from "./dom.js";
import * as engine from "./engine.js";
import { allOf, baseName, formatsOf, make, makeTable, SCREEN, timesOf } from "./exports.js";
import { messageOf } from "./go.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("export"));
const format = /** @type {HTMLSelectElement} */ (byId("export-format"));
const part = /** @type {HTMLSelectElement} */ (byId("export-part"));
const range = /** @type {HTMLInputElement} */ (byId("export-range"));
const button = /** @type {HTMLButtonElement} */ (byId("export-save"));

/**
 * @param {import("./documents.js").Doc} doc
 * @param {string} suffix
 * @param {Blob} file
 */
function save(doc, suffix, file) {
  const stem = baseName(doc)
    .replace(/(\.(gz|zst|tar))*$/i, "")
    .replace(/\.\w{1,7}$/, "");
  const href = URL.createObjectURL(file.type ? file : new Blob([file], { type: "application/octet-stream" }));
  element("a", { href, download: stem + suffix }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function chosen() {
  const doc = state.current;
  const kind = doc && formatsOf(doc).find(({ name }) => name === format.value);
  return doc && kind && { doc, kind, span: kind.ranged ? ({ screen: SCREEN, range: range.value }[part.value] ?? "") : "" };
}

function describe() {
  const choice = chosen();
  if (!choice) return;
  const { doc, kind, span } = choice;
  part.disabled = !kind.ranged;
  partChosen &&= !part.disabled;
  if (part.disabled) part.value = "all";
  byId("export-times").hidden = part.value !== "range";
  const cut = `only the ops that touch cycles ${timesOf(span)}, and nothing of the others`;
  const holds = {
    html: `The page will hold the viewer, this view and ${span ? cut : allOf(doc)}.`,
    kanata: span && `The log will hold ${cut}.`,
  };
  Object.assign(byId("export-note"), { textContent: holds[/** @type {"html"} */ (kind.name)] ?? "", role: "status" });
}

/** Whether the user has chosen a part, which another format must not widen. */
let partChosen = false;

function suggestPart() {
  if (partChosen) return describe();
  const measured = engine.ask("getState").range;
  range.value = measured?.join("..") ?? timesOf(SCREEN);
  part.value = measured ? "range" : ["svg", "png"].includes(format.value) ? "screen" : "all";
  describe();
}

format.onchange = suggestPart;
part.onchange = range.oninput = () => {
  partChosen = true;
  describe();
};

/** Tells whether the user has closed the dialog since. */
let showings = 0;

dialog.onclose = () => {
  showings++;
  if (button.disabled) state.current?.server?.cancel();
};

byId("export-form").onsubmit = async (event) => {
  event.preventDefault();
  const [choice, showing] = [chosen(), showings];
  if (!choice) return;
  Object.assign(button, { disabled: true, textContent: "Writing…" });
  try {
    if (part.value === "range" && !range.value.trim()) throw new Error("give a range such as 1200..1260");
    const file = await make(choice.doc, choice.kind.name, choice.span);
    if (showing === showings) save(choice.doc, choice.kind.suffix, file);
    button.disabled = false;
    dialog.close();
  } catch (error) {
    if (!wasCancelled(error)) Object.assign(byId("export-note"), { textContent: messageOf(error), role: "alert" });
  }
  Object.assign(button, { disabled: false, textContent: "Save" });
};

addEventListener("stagelight-table", (event) => {
  const doc = state.current;
  if (!doc || !(event instanceof CustomEvent)) return;
  const name = String(event.detail.title ?? "table")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 40);
  makeTable(doc, event.detail).then((file) => save(doc, `-${name}.csv`, file), fail);
});

/** @param {string} name of the format to offer; by default the last one used */
export function show(name = format.value) {
  if (!state.current?.loaded) return;
  format.replaceChildren(...formatsOf(state.current).map((each) => new Option(each.title, each.name, false, each.name === name)));
  partChosen = false;
  suggestPart();
  dialog.showModal();
  format.focus();
}
