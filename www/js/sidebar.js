// The side bar: the selection's details, the document's panels, and the answers to its forms.

import { copyText } from "./clipboard.js";
import { comparePanel, compareWith } from "./compare.js";
import { changes, fail, state, wasCancelled } from "./documents.js";
import { byId, element, tabButton } from "./dom.js";
import * as engine from "./engine.js";
import { messageOf } from "./go.js";
import { applyOptions, optionsPanel } from "./options.js";
import { PanelView, renderTitle } from "./panels.js";
import { query } from "./queries.js";
import { compact } from "./settings.js";

/** @typedef {import("./panels.js").Panel} Panel */
/** @typedef {import("./protocol.js").Query} Query */

const DETAILS = "Details";
/** A frame that is lower than this has no overview, and opens no panel unasked. */
const ROOMY_PIXELS = 434;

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
  async submit(name, values, live) {
    if (!applyOptions(name, values)) return live ? askLatest({ name, values }) : ask({ name, values });
    describeSelection();
    if (chosen === "View") render();
    return true;
  },
};

const body = new PanelView(byId("panel"), handlers);
/** The details, under a listing. */
const footer = new PanelView(element("div", { id: "panel-details", hidden: true }), handlers);
body.element.after(footer.element);

/**
 * Asks the current document, and shows the answer.
 * @param {Query} q
 */
export async function submit(q) {
  const doc = state.current;
  if (!doc) throw new Error("no document is open");
  const answer = await (q.name === "compare" ? compareWith(doc, q.values?.other ?? "") : query(doc, q));
  doc.keep(answer.panels ?? []);
  if (answer.more) doc.server?.finish(answer.more, (step) => askQuietly(doc, step)).catch(showError);
  if (doc !== state.current) return answer;
  showError(null);
  if (q.name === "search") engine.ask("mark", answer.marks ?? []);
  if (answer.place) handlers.reveal(answer.place);
  const titles = answer.panels?.map(({ title }) => title) ?? [];
  if (titles.length > 0) show(titles.includes(chosen) ? chosen : titles[0], wantsFocus);
  return answer;
}

/**
 * Asks without turning to the answer, since the user may be busy elsewhere.
 * @param {import("./documents.js").Doc} doc
 * @param {Query} q
 */
async function askQuietly(doc, q) {
  const answer = await query(doc, q);
  doc.keep(answer.panels ?? []);
  if (doc === state.current && answer.marks) engine.ask("mark", answer.marks);
  if (answer.panels?.some(({ title }) => title === chosen)) render();
  return answer;
}

/**
 * Like submit, but for the user: the answer may come in parts, and a failure is shown too.
 * @param {Query} q
 * @returns {Promise<boolean>} whether it was answered
 */
export async function ask(q) {
  try {
    await submit(Object.assign(q, { partial: true }));
    return true;
  } catch (error) {
    if (!state.current) fail(error);
    open ||= state.current !== undefined;
    render();
    showError(error);
    return false;
  }
}

/** Queries of live forms that have no answer yet. @type {{ doc: unknown, q: Query, answered: Promise<boolean> }[]} */
const unanswered = [];

/**
 * Like ask, but a query that still waits behind another of its name takes the new values instead.
 * @param {Query} q
 */
function askLatest(q) {
  const last = unanswered.at(-1);
  if (last && unanswered.length > 1 && last.doc === state.current && last.q.name === q.name) {
    last.q.values = q.values;
    return last.answered;
  }
  const answered = ask(q).finally(() => unanswered.shift());
  unanswered.push({ doc: state.current, q, answered });
  return answered;
}

/** @returns {import("./panels.js").Place | null} */
function selection() {
  return state.current && engine.running() ? engine.ask("selection") : null;
}

/** Finds out about the selection: from its view, or else from the document. */
function describeSelection() {
  const doc = state.current;
  const asked = selection();
  const show = (/** @type {Panel | null} */ panel) => {
    details = panel;
    if (chosen === DETAILS || body.listing) render();
  };
  details = asked && engine.ask("details");
  if (details || !asked || !doc?.server) return show(details);
  query(doc, { name: "details", place: asked }).then(({ panels, place }) => {
    const now = doc === state.current && selection();
    if (!now || now.row !== asked.row || now.item !== asked.item || now.node !== asked.node) return;
    if (place && (now.node ? place.node === now.node : place.row === now.row && place.item === now.item))
      engine.ask("select", place);
    show(panels?.[0] ?? null);
  }, showError);
}

/** @param {import("./documents.js").Doc} doc */
function panelsOf(doc) {
  const compare = comparePanel(doc);
  const own = doc.panels.filter(({ title }) => title !== compare?.title);
  return [NOTHING_SELECTED, ...own, compare, optionsPanel(), doc.loaded?.warnings].filter((panel) => panel != null);
}

/** What is in the DOM, before the filter. */
let rendered = NOTHING_SELECTED;
/** The document and the tab that it belongs to. */
let renderedFor = "";
let renderedTabs = "";

/** @param {Panel} panel */
function isLive({ blocks }) {
  return blocks.some(({ form }) => form?.live);
}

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
  // Above a live form, tools that come and go would move the slider in the user's hand.
  const plain = panel !== details && !isLive(panel);
  byId("panel-tools").hidden = !plain || panel.blocks.flatMap(({ rows = [] }) => rows).length < many;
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
  // A spreadsheet would run a cell that starts like a formula.
  const cell = (/** @type {string} */ text) => text.replace(/\s+/g, " ").replace(/^(?=[=@"]|[+-]\D)/, "'");
  const lines = filtered(rendered).blocks.flatMap(({ title, text, columns, rows = [] }) => [
    [title ?? text ?? ""],
    ...(columns ? [columns.map(({ name }) => name)] : []),
    ...rows.map(({ cells, note }) => (note ? [...cells, note] : cells)),
  ]);
  copyText(lines.map((cells) => cells.map(cell).join("\t")).join("\n")).catch(showError);
}

export function render() {
  const doc = state.current;
  byId("sidebar").hidden = !open || !doc;
  if (!open || !doc) return;
  const all = panelsOf(doc);
  const tab = all.find(({ title }) => title === chosen) ?? all[1] ?? NOTHING_SELECTED;
  const tabs = JSON.stringify([tab.title, all.map(({ title }) => title)]);
  if (tabs !== renderedTabs)
    byId("panel-tabs").replaceChildren(...all.map(({ title }) => tabButton(title, title === tab.title, () => show(title))));
  renderedTabs = tabs;
  const panel = (tab === NOTHING_SELECTED && details) || tab;
  if (panel.query) {
    const name = panel.query;
    Object.assign(panel, { query: undefined, blocks: [{ kind: "text", text: "Working…" }] });
    submit({ name }).catch((error) => {
      panel.query = name;
      showError(error);
    });
  }
  if (renderedFor !== `${doc.id} ${tab.title}`) body.forget();
  renderedFor = `${doc.id} ${tab.title}`;
  rendered = panel;
  body.show(filtered(panel).blocks, panel === details ? [renderTitle(panel)] : []);
  // It stays while details are on their way, or the listing would grow and shrink again.
  footer.element.hidden = !body.listing || !selection();
  if (body.listing && details) footer.show(details.blocks, [renderTitle(details)]);
  body.listing?.mark(selection(), details?.at);
  const field = wantsFocus && body.element.querySelector("input");
  if (field) field.focus({ preventScroll: true });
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
  if (byUser && selection() && !(open && body.listing)) {
    open = true;
    chosen = DETAILS;
  }
  describeSelection();
}

/** What the side bar was last made from. Progress alone must not disturb it. @type {unknown[]} */
let seen = [];
/** @type {WeakSet<object>} */
const introduced = new WeakSet();

/** @type {WeakMap<object, string>} */
const lastViews = new WeakMap();

/** Turns to the panel that goes with a view just chosen. A listing stays, and details give way only to the view's controls. */
function followView() {
  const doc = state.current;
  if (!doc?.loaded) return;
  const before = lastViews.get(doc);
  lastViews.set(doc, doc.view);
  const own = doc.panels.find((panel) => panel.for === doc.view);
  if (!own || !open || !before || before === doc.view || body.listing) return;
  if (chosen !== DETAILS || !selection() || isLive(own)) show(own.title);
}

changes.addEventListener("change", () => {
  followView();
  const doc = state.current;
  const now = [doc, doc?.loaded, doc?.partner, state.docs.filter(({ loaded }) => loaded).length];
  if (now.every((part, index) => part === seen[index])) return;
  seen = now;
  if (doc?.loaded && !introduced.has(doc)) {
    introduced.add(doc);
    const first = doc.panels.find((panel) => panel.open);
    if (first && (!compact() || innerHeight >= ROOMY_PIXELS)) show(first.title);
  }
  describeSelection();
  render();
});
