// Links: what follows the # in an address. Users keep them, so a key never changes its meaning.

import { sampleSource } from "./assets.js";
import { fail, mention, show, state } from "./documents.js";
import * as engine from "./engine.js";
import { urlSource } from "./files.js";
import { messageOf } from "./go.js";
import * as loading from "./loading.js";
import { query, showView } from "./queries.js";
import * as sidebar from "./sidebar.js";
import * as stage from "./stage.js";

/** @typedef {import("./documents.js").Doc} Doc */

/** @param {URLSearchParams} link */
export function write(link) {
  return link.toString().replace(/%(2F|3A|2C)/g, decodeURIComponent);
}

/** @param {string} text with or without its # */
export function read(text) {
  return new URLSearchParams(text.trim().replace(/^#/, ""));
}

/**
 * @param {Doc} doc
 * @returns {boolean} whether a link can name all its files
 */
export function shareable(doc) {
  return doc.sources.every((source) => source.link);
}

/**
 * @param {Doc} doc the one on screen
 * @returns {URLSearchParams} its edits, its view and the user's position there
 */
export function viewOf(doc) {
  const { time, firstRow, rows, selection, markers, range } = engine.ask("getState");
  /** A millionth of the screen is close enough. */
  const short = (/** @type {number} */ value, /** @type {number} */ extent) =>
    Number(value.toFixed(Math.min(Math.max(Math.ceil(6 - Math.log10(extent)), 0), 100)));
  const link = new URLSearchParams();
  if (doc.view !== doc.loaded?.views[0].kind) link.set("view", doc.view);
  link.set("t", time.map((/** @type {number} */ edge) => short(edge, time[1] - time[0])).join(".."));
  link.set("row", String(short(firstRow, rows ?? 1000)));
  if (rows) link.set("rows", String(short(rows, rows)));
  if (selection) {
    const { row, item, start = 0, end = 0, node = 0 } = selection;
    link.set("sel", [row, item, ...(start || end || node ? [start, end, node] : [])].join(","));
  }
  if (markers) link.set("marks", markers.join(","));
  if (range) link.set("range", range.join(".."));
  for (const edit of editsOf(doc)) link.append("edit", edit);
  return link;
}

/** @param {Doc} doc */
function editsOf(doc) {
  return doc.edits.map(({ name, values }) => JSON.stringify([name, values ?? {}]));
}

/**
 * @param {Doc} doc
 * @param {URLSearchParams} link
 * @returns {boolean} whether the document has just the link's edits
 */
export function hasEdits(doc, link) {
  return editsOf(doc).join("\n") === link.getAll("edit").join("\n");
}

/**
 * @param {Doc} doc the one on screen
 * @returns {URLSearchParams} its files, or else its name, and its view
 */
export function linkOf(doc) {
  const files = shareable(doc) ? doc.sources.flatMap((source) => source.link ?? []) : [["file", doc.name]];
  return new URLSearchParams([...files, ...viewOf(doc)]);
}

/**
 * @param {URLSearchParams} link
 * @returns the state for Go; see viewer.State
 */
function stateOf(link) {
  /**
   * @param {string} key
   * @param {string} separator
   * @param {string} example has as many numbers as there must be at least
   */
  const numbers = (key, separator, example) => {
    const text = link.get(key);
    if (!text) return undefined;
    const values = text.split(separator).map((part) => (part.trim() ? Number(part.replaceAll(",", "")) : Number.NaN));
    if (!values.every(Number.isFinite) || values.length < example.split(separator).length) {
      throw new Error(`${key}=${text} should be like ${key}=${example}`);
    }
    return values;
  };
  const [row, item, start, end, node] = numbers("sel", ",", "800,2") ?? [];
  return {
    time: numbers("t", "..", "1200..1260")?.slice(0, 2),
    firstRow: numbers("row", "..", "800")?.[0],
    rows: numbers("rows", "..", "30")?.[0],
    selection: row === undefined ? undefined : { row, item, start, end, node },
    markers: numbers("marks", ",", "1210"),
    range: numbers("range", "..", "1200..1260")?.slice(0, 2),
  };
}

/**
 * Shows a document as a link has it. What of the link is wrong gets a message.
 * @param {Doc} doc
 * @param {URLSearchParams} link
 */
export async function showAt(doc, link) {
  try {
    show(doc);
    const view = doc.loaded?.views.find(({ kind, title }) =>
      [kind, title.toLowerCase()].includes(link.get("view")?.toLowerCase() ?? ""),
    );
    if (doc.loaded) await showView(doc, view ?? doc.loaded.views[0]);
    if (doc !== state.current) return;
    if (doc.loaded && link.get("view") && !view) mention(`${doc.name} has no view "${link.get("view")}", so its first is shown.`);
    const wanted = stateOf(link);
    const restore = () => {
      stage.measure();
      engine.ask("setState", wanted);
    };
    restore();
    sidebar.selectionChanged(parent === window);
    restore(); // The side bar may have taken some of the width.
  } catch (error) {
    fail(`The link's view cannot be shown: ${messageOf(error)}.`);
  }
}

/**
 * Makes a link's edits, and shows its view.
 * @param {Doc} doc as it was loaded
 * @param {URLSearchParams} link
 */
export async function arrive(doc, link) {
  for (const edit of hasEdits(doc, link) ? [] : link.getAll("edit")) {
    try {
      const [name, values] = JSON.parse(edit);
      await query(doc, { name, values, toggles: true });
    } catch (error) {
      fail(`An edit in the link cannot be made: ${messageOf(error)}.`);
    }
  }
  await showAt(doc, link);
}

/** @param {URLSearchParams} link */
export function hasView(link) {
  return ["view", "t", "row", "rows", "sel", "marks", "range", "edit"].some((key) => link.has(key));
}

/**
 * @param {URLSearchParams} link
 * @returns {string[][]} the keys and values that name files
 */
export function filesOf(link) {
  return [...link].filter(([key]) => key === "src" || key === "sample");
}

/** @param {URLSearchParams} link */
export function sourcesOf(link) {
  return Promise.all(filesOf(link).map(async ([key, value]) => (key === "src" ? urlSource(value, false) : sampleSource(value))));
}

/**
 * Goes where a link leads, in the tab that has its files if there is one.
 * @param {URLSearchParams} link one that names files
 */
export async function follow(link) {
  const same = (/** @type {unknown} */ a, /** @type {unknown} */ b) => JSON.stringify(a) === JSON.stringify(b);
  const open = state.docs.find(
    (doc) =>
      doc.loaded &&
      shareable(doc) &&
      same(
        doc.sources.flatMap((source) => source.link ?? []),
        filesOf(link),
      ) &&
      hasEdits(doc, link),
  );
  if (!open) return void (await loading.open(sourcesOf(link), { arrive: (doc) => arrive(doc, link) }));
  state.errors = [];
  await showAt(open, link);
}
