// The side bar: the selection's details, the document's panels, and the answers to its forms.

import { comparePanel, compareWith } from "./compare.js";
import { changes, fail, state, wasCancelled } from "./documents.js";
import { byId, tabButton } from "./dom.js";
import * as engine from "./engine.js";
import { messageOf } from "./go.js";
import { applyOptions, optionsPanel } from "./options.js";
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
  submit(name, values) {
    if (!applyOptions(name, values)) return ask({ name, values });
    describeSelection();
    if (chosen === "View") render();
  },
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
    if (!state.current) return fail(error);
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
  return [NOTHING_SELECTED, ...own, compare, optionsPanel(), doc.loaded?.warnings].filter((panel) => panel != null);
}

/** What is in the DOM. @type {string | undefined} */
let rendered;

const filterField = /** @type {HTMLInputElement} */ (byId("panel-filter"));
let filter = "";
filterField.oninput = () => {
  filter = filterField.value;
  render();
};

/**
 * @param {Panel} panel
 * @returns {Panel} with the rows that match the filter
 */
function filtered(panel) {
  const many = 12;
  byId("panel-tools").hidden = panel === details || panel.blocks.flatMap(({ rows = [] }) => rows).length < many;
  if (!filter || byId("panel-tools").hidden) return panel;
  try {
    const pattern = new RegExp(filter, "i");
    showError(null);
    const matches = (/** @type {import("./panels.js").Row} */ row) => pattern.test([...row.cells, row.note].join(" "));
    const blocks = panel.blocks.map((block) => ({ ...block, rows: block.rows?.filter(matches) }));
    return { ...panel, blocks: blocks.filter(({ rows }) => rows?.length) };
  } catch (error) {
    showError(error);
    return panel;
  }
}

/** Copies the panel's text, all rows included, with tabs between the cells. */
export function copy() {
  /** @type {[Panel]} */
  const [panel] = JSON.parse(rendered ?? "[]");
  // A spreadsheet would run a cell that starts like a formula.
  const cell = (/** @type {string} */ text) => text.replace(/\s+/g, " ").replace(/^(?=[=@"]|[+-]\D)/, "'");
  const lines = filtered(panel).blocks.flatMap(({ title, text, columns, rows = [] }) => [
    [title ?? text ?? ""],
    ...(columns ? [columns.map(({ name }) => name)] : []),
    ...rows.map(({ cells, note }) => (note ? [...cells, note] : cells)),
  ]);
  navigator.clipboard.writeText(lines.map((cells) => cells.map(cell).join("\t")).join("\n")).catch(showError);
}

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
  const contents = JSON.stringify([panel, filter]);
  if (contents === rendered) return;
  rendered = contents;
  const body = byId("panel");
  const focused = body.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  body.replaceChildren(...(panel === details ? [renderTitle(panel)] : []), ...renderBlocks(filtered(panel), handlers));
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
    filter = filterField.value = "";
    byId("panel").scrollTop = 0;
  }
  if (focus) rendered = undefined;
  open = true;
  chosen = title;
  wantsFocus = focus;
  render();
}

export function hideSearch() {
  if (!state.current) return;
  engine.ask("mark", []);
  if (chosen === "Search") open = false;
  render();
}

export function toggle() {
  open = !open;
  render();
}

/** @param {boolean} byUser whether to bring the details up */
export function selectionChanged(byUser = true) {
  if (byUser && engine.ask("selection")) {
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
  const now = [doc, doc?.loaded, doc?.partner, state.docs.filter(({ loaded }) => loaded).length];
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
