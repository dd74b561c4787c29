// Sets one open document against another of its kind.

import { state } from "./documents.js";
import { query } from "./queries.js";

/** @typedef {import("./documents.js").Doc} Doc */

const TITLE = "Compare";
const NONE = "–";

/** What each document was last compared with. @type {WeakMap<Doc, Doc>} */
const partners = new WeakMap();

/**
 * @param {Doc} doc
 * @returns {Map<string, Doc>} by a name that is unique among the tabs
 */
function candidates(doc) {
  const alike = (/** @type {Doc} */ other) => other !== doc && other.loaded && other.loaded.resident === doc.loaded?.resident;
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
  const value = (result && [...others.keys()].find((name) => others.get(name) === partners.get(doc))) || NONE;
  /** @type {import("./forms.js").Field} */
  const field = { key: "other", label: "Compare with", input: "select", value, choices: [NONE, ...others.keys()] };
  const blocks = value === NONE ? [] : (result?.blocks ?? []);
  return { title: TITLE, blocks: [{ kind: "form", form: { query: "compare", fields: [field] } }, ...blocks] };
}

/**
 * @param {Doc} doc
 * @param {string} name of a candidate
 * @returns {Promise<import("./protocol.js").Answer>}
 */
export async function compareWith(doc, name) {
  const other = candidates(doc).get(name);
  partners.delete(doc);
  if (!other) return { count: 0, panels: [{ title: TITLE, blocks: [] }] };
  const { text = "" } = await query(other, { name: "profile" });
  partners.set(doc, other);
  return query(doc, { name: "compare", values: { name: other.name, profile: text } });
}
