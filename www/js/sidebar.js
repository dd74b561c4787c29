// The side bar: the selection's details, the document's panels, and the answers to its forms.

import { comparePanel, compareWith } from "./compare.js";
import { changes, state, wasCancelled } from "./documents.js";
import { byId, tabButton } from "./dom.js";
import * as engine from "./engine.js";
import { messageOf } from "./go.js";
import { renderBlocks, renderTitle } from "./panels.js";
import { query } from "./queries.js";

/** @typedef {import("./panels.js").Panel} Panel */
/** @typedef {import("./protocol.js").Query} Query */

const DETAILS = "Details";

/** @type {Panel} */
const NOTHING_SELECTED = { title: DETAILS, blocks: [{ kind: "text", text: "Click something in the view to see it here." }] };

let open = false;
let chosen = "Summary";
let wantsFocus = false;
/** The details of the current selection, once known. @type {Panel | null} */
let details = null;

/** @param {unknown} error */
function showError(error) {
  byId("panel-error").textContent = error ? messageOf(error) : "";
  byId("panel-error").hidden = !error || wasCancelled(error);
}

/** @type {import("./panels.js").Handlers} */
const handlers = {
  reveal(place) {
    engine.ask("reveal", place);
    describeSelection();
  },
  submit: (name, values) => ask({ name, values }),
};

/**
 * Asks the current document, and shows the answer.
 * @param {Query} q
 */
export async function submit(q) {
  const doc = state.current;
  if (!doc) throw new Error("no document is open");
  showError(null);
  const answer = await (q.name === "compare" ? compareWith(doc, q.values?.other ?? "") : query(doc, q));
  for (const panel of answer.panels ?? []) {
    const index = doc.panels.findIndex(({ title }) => title === panel.title);
    doc.panels[index < 0 ? doc.panels.length : index] = panel;
  }
  if (doc !== state.current) return answer;
  if (q.name === "search") engine.ask("mark", answer.marks ?? []);
  if (answer.place) handlers.reveal(answer.place);
  const titles = answer.panels?.map(({ title }) => title) ?? [];
  if (titles.length > 0) show(titles.includes(chosen) ? chosen : titles[0], wantsFocus);
  return answer;
}

/**
 * Like submit, but a failure is shown too.
 * @param {Query} q
 */
export function ask(q) {
  submit(q).catch((error) => {
    open = true;
    render();
    showError(error);
  });
}

/** Finds out about the selection: from its view, or else from the document. */
function describeSelection() {
  const doc = state.current;
  details = doc && engine.running() ? engine.ask("details") : null;
  if (!details && doc?.server && engine.ask("selection")) {
    query(doc, { name: "details" }).then(({ panels, place }) => {
      const now = doc === state.current && engine.ask("selection");
      if (!now || !place || now.row !== place.row) return;
      if (now.item === place.item) engine.ask("select", place);
      details = panels?.[0] ?? null;
      if (chosen === DETAILS) render();
    }, showError);
  } else if (chosen === DETAILS) render();
}

/** @param {import("./documents.js").Doc} doc */
function panelsOf(doc) {
  const compare = comparePanel(doc);
  const own = doc.panels.filter(({ title }) => title !== compare?.title);
  return [NOTHING_SELECTED, ...own, compare, doc.loaded?.warnings].filter((panel) => panel != null);
}

/** The panel that is in the DOM. @type {Panel | undefined} */
let rendered;

export function render() {
  const doc = state.current;
  byId("sidebar").hidden = !open || !doc;
  if (!open || !doc) return;
  const all = panelsOf(doc);
  const tab = all.find(({ title }) => title === chosen) ?? all[1] ?? NOTHING_SELECTED;
  byId("panel-tabs").replaceChildren(...all.map((each) => tabButton(each.title, each === tab, () => show(each.title))));
  const panel = (tab === NOTHING_SELECTED && details) || tab;
  if (panel.query) {
    const name = panel.query;
    Object.assign(panel, { query: undefined, blocks: [{ kind: "text", text: "Working…" }] });
    submit({ name }).catch((error) => {
      panel.query = name;
      showError(error);
    });
  }
  if (panel === rendered) return;
  rendered = panel;
  const body = byId("panel");
  const focused = body.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  body.replaceChildren(...(panel === details ? [renderTitle(panel)] : []), ...renderBlocks(panel, handlers));
  const field = body.querySelector(focused ? `[name="${CSS.escape(focused)}"]` : "input");
  if (field instanceof HTMLElement && (focused || wantsFocus)) field.focus({ preventScroll: true });
  wantsFocus &&= !field;
}

/**
 * @param {string} title of a panel
 * @param {boolean} focus whether its first field takes the keyboard
 */
export function show(title, focus = false) {
  if (title !== chosen) {
    showError(null);
    byId("panel").scrollTop = 0;
  }
  if (focus) rendered = undefined;
  open = true;
  chosen = title;
  wantsFocus = focus;
  render();
}

export function toggle() {
  open = !open;
  render();
}

export function selectionChanged() {
  if (engine.ask("selection")) {
    open = true;
    chosen = DETAILS;
  }
  describeSelection();
}

/** What the side bar was last made from. Progress alone must not disturb it. @type {unknown[]} */
let seen = [];
/** @type {WeakSet<object>} */
const introduced = new WeakSet();

changes.addEventListener("change", () => {
  const doc = state.current;
  const now = [doc, doc?.loaded, state.docs.filter(({ loaded }) => loaded).length];
  if (now.every((part, index) => part === seen[index])) return;
  seen = now;
  if (doc?.loaded && !introduced.has(doc)) {
    introduced.add(doc);
    const first = doc.panels.find((panel) => panel.open);
    if (first) show(first.title);
  }
  describeSelection();
  render();
});
