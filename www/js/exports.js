// Makes a file of the document on screen. A file is whole before the browser is given it to save.

import { changed } from "./documents.js";
import * as engine from "./engine.js";
import * as flat from "./flat.js";
import { viewOf } from "./link.js";
import { publish, query } from "./queries.js";
import { writePage } from "./saved.js";

/** @typedef {import("./documents.js").Doc} Doc */
/** @typedef {import("./protocol.js").Format} Format */

/** The range that stands for what is on screen. */
export const SCREEN = "screen";

/**
 * @param {Doc} doc
 * @returns {Format[]}
 */
export function formatsOf(doc) {
  const timed = doc.streams.has("timeline") || doc.loaded?.views.some(({ kind }) => kind === "timeline");
  const own = doc.loaded?.formats.filter(({ ofTimeline }) => timed || !ofTimeline) ?? [];
  return [
    {
      name: "html",
      title: "HTML: the viewer with the files, for a bug report",
      suffix: ".html",
      ranged: own.some(({ name }) => name === "kanata"),
    },
    { name: "svg", title: "SVG figure", suffix: ".svg", ranged: true },
    { name: "png", title: "PNG figure", suffix: ".png", ranged: true },
    ...own,
  ];
}

/** @param {string} range */
export function timesOf(range) {
  if (range !== SCREEN) return range.replace(/[,_ ]/g, "");
  const { start, end } = engine.ask("getView");
  const unit = Math.min(10 ** Math.floor(Math.log10((end - start) / 10)), 1);
  return [Math.floor(start / unit), Math.ceil(end / unit)].map((steps) => steps / Math.round(1 / unit)).join("..");
}

/** @param {Doc} doc */
export function baseName(doc) {
  return doc.name.split("/").findLast(Boolean) ?? doc.name;
}

/** @param {Doc} doc */
export function allOf({ sources }) {
  const names = sources.map(({ name }) => name);
  return `all of ${names.length > 5 ? `${names.slice(0, 4).join(", ")} and ${names.length - 4} more files` : names.join(", ")}`;
}

/**
 * @param {Doc} doc
 * @param {string} to
 * @param {string} range
 */
async function written(doc, to, range) {
  const timeline = doc.loaded?.views.find(({ kind }) => kind === "timeline");
  if (timeline) await publish(doc, timeline);
  const lend = doc.streams.get("timeline");
  const other = lend?.records.filter(([kind]) => kind === "timeline");
  const { file = new Blob(), count } = await query(doc, { name: "export", values: { to, range }, lend, other });
  return { file, count };
}

/**
 * @param {Doc} doc
 * @param {string} range
 */
async function page(doc, range) {
  const view = viewOf(doc);
  const times = timesOf(range);
  const closed = times && !/^\.\.|\.\.$/.test(times);
  if (closed && range !== SCREEN) view.set("t", times);
  if (!range || !formatsOf(doc)[0].ranged) return writePage(doc.sources, allOf(doc), view);
  const { file, count } = await written(doc, "kanata", times);
  const contents = `${count.toLocaleString("en")} op${count === 1 ? "" : "s"} of ${baseName(doc)}, those that touch cycles ${times}`;
  // Rows, the selection and filters are those of the whole trace, and may tell of other ops.
  const shown = new URLSearchParams({ t: closed ? (view.get("t") ?? "") : "" });
  if (view.has("marks")) shown.set("marks", view.get("marks") ?? "");
  return writePage([{ name: baseName(doc), contents: file }], contents, shown);
}

/**
 * @param {Doc} doc
 * @param {string} to
 * @param {string} range
 * @returns {Promise<Blob>}
 */
async function figure(doc, to, range) {
  const { svg, leftOut } = engine.ask("figure", {
    title: baseName(doc),
    onScreen: range === SCREEN,
    range,
    pixels: to === "png",
  });
  if (leftOut > 0) {
    doc.notices.push(`The figure has no room for the last ${leftOut.toLocaleString("en")} rows.`);
    changed();
  }
  return svg ? new Blob([svg], { type: "image/svg+xml" }) : flat.takeFigure();
}

/**
 * @param {Doc} doc the one on screen
 * @param {string} to the name of a format
 * @param {string} range START..END, SCREEN, or empty for everything
 * @returns {Promise<Blob>}
 */
export async function make(doc, to, range) {
  if (to === "svg" || to === "png") return figure(doc, to, range);
  if (to === "html") return page(doc, range);
  return (await written(doc, to, timesOf(range))).file;
}

/**
 * @param {Doc} doc
 * @param {import("./panels.js").Block} table
 */
export async function makeTable(doc, { kind, columns, rows }) {
  const table = JSON.stringify({ kind, columns, rows: rows?.map(({ cells, note }) => ({ cells, note })) });
  return (await query(doc, { name: "table", values: { table } })).file ?? new Blob();
}
