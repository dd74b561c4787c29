// The side bar: the selection's details, then the document's own panels.

import { changes, state } from "./documents.js";
import { byId, tabButton } from "./dom.js";
import * as engine from "./engine.js";
import { renderBlocks, renderTitle } from "./panels.js";

const DETAILS = "Details";

/** @type {import("./panels.js").Panel} */
const NOTHING_SELECTED = { title: DETAILS, blocks: [{ kind: "text", text: "Click something in the view to see it here." }] };

let open = false;
let chosen = "Summary";

/** @param {import("./panels.js").Place} place */
function reveal(place) {
  engine.ask("reveal", place);
  if (chosen === DETAILS) render();
}

export function render() {
  const doc = state.current;
  byId("sidebar").hidden = !open || !doc;
  if (!open || !doc) return;
  const { panels = [], warnings } = doc.loaded ?? {};
  const all = [NOTHING_SELECTED, ...panels, ...(warnings ? [warnings] : [])];
  const shown = all.find(({ title }) => title === chosen) ?? NOTHING_SELECTED;
  byId("panel-tabs").replaceChildren(...all.map((panel) => tabButton(panel.title, panel === shown, () => show(panel.title))));
  /** @type {import("./panels.js").Panel | null} */
  const details = shown === NOTHING_SELECTED && engine.running() ? engine.ask("details") : null;
  byId("panel").replaceChildren(...(details ? [renderTitle(details)] : []), ...renderBlocks(details ?? shown, reveal));
}

/** @param {string} title of a panel */
export function show(title) {
  open = true;
  chosen = title;
  render();
}

export function toggle() {
  open = !open;
  render();
}

export function selectionChanged() {
  if (engine.ask("details")) show(DETAILS);
  else if (chosen === DETAILS) render();
}

/** What was last rendered. Progress alone must not disturb text that the user is selecting. @type {unknown[]} */
let rendered = [];

changes.addEventListener("change", () => {
  const now = [state.current, state.current?.loaded];
  if (now.some((part, index) => part !== rendered[index])) render();
  rendered = now;
});
