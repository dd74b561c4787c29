// Sets one open document against another of its kind.

import { changes, fail, refresh, state } from "./documents.js";
import * as engine from "./engine.js";
import { compareForm } from "./options.js";
import { query } from "./queries.js";

/** @typedef {import("./documents.js").Doc} Doc */

const TITLE = "Compare";
const NONE = "–";

/**
 * @param {Doc} doc
 * @returns {Map<string, Doc>} by a name that is unique among the tabs
 */
function candidates(doc) {
  const alike = (/** @type {Doc} */ other) =>
    other !== doc && other.server && other.loaded?.views[0].kind === doc.loaded?.views[0].kind;
  return new Map(state.docs.flatMap((other, index) => (alike(other) ? [[`${index + 1}. ${other.name}`, other]] : [])));
}

/**
 * @param {Doc} doc
 * @returns {import("./panels.js").Panel | undefined} the choice of a partner, and the latest result
 */
export function comparePanel(doc) {
  const others = candidates(doc);
  if (others.size === 0) return undefined;
  const result = doc.panels.find(({ title }) => title === TITLE);
  const value = (result && [...others.keys()].find((name) => others.get(name) === doc.partner)) || NONE;
  /** @type {import("./forms.js").Field} */
  const field = { key: "other", label: "Compare this (A) with B", input: "select", value, choices: [NONE, ...others.keys()] };
  const blocks = value === NONE ? [] : [...(doc.streams.has("compared") ? [compareForm()] : []), ...(result?.blocks ?? [])];
  return { title: TITLE, blocks: [{ kind: "form", form: { query: "compare", fields: [field] } }, ...blocks] };
}

/**
 * @param {Doc} doc
 * @param {string} name of a candidate
 * @returns {Promise<import("./protocol.js").Answer>}
 */
export async function compareWith(doc, name) {
  const other = candidates(doc).get(name);
  if (!other) return uncompare(doc);
  const { text = "" } = await query(other, { name: "profile" });
  doc.partner = other;
  engine.ask("pair", [doc.id, other.id]);
  return query(doc, {
    name: "compare",
    values: { name: other.name, profile: text },
    lend: other.stream,
    other: other.stream.records,
  });
}

/** @param {Doc} doc */
async function uncompare(doc) {
  doc.partner = undefined;
  doc.view = doc.loaded?.views[0].kind ?? doc.view;
  refresh(doc);
  return { ...(await query(doc, { name: "uncompare" })), panels: [{ title: TITLE, blocks: [] }] };
}

changes.addEventListener("orphan", (event) => event instanceof CustomEvent && uncompare(event.detail).catch(fail));
