// Shows panels, which Go describes as data; see model/panel.

import { element } from "./dom.js";

/**
 * @typedef {object} Place a place in a view, which only Go looks into
 *
 * @typedef {object} Row
 * @property {string[]} cells
 * @property {string} [swatch]
 * @property {string} [note]
 * @property {Place} [place]
 *
 * @typedef {object} Block
 * @property {"text" | "code" | "facts" | "table"} kind
 * @property {string} [title]
 * @property {string} [text]
 * @property {{ name: string, numeric?: boolean }[]} [columns]
 * @property {Row[]} [rows]
 *
 * @typedef {{ title: string, blocks: Block[] }} Panel
 * @typedef {(place: Place) => void} Reveal
 */

const PAGE = 200;

/**
 * @param {Panel} panel
 * @param {Reveal} reveal
 */
export function renderBlocks(panel, reveal) {
  return panel.blocks.map((block) => {
    const section = element("section", { className: `block ${block.kind}` });
    if (block.title) section.append(element("h3", {}, block.title));
    if (block.text) section.append(element(block.kind === "code" ? "pre" : "p", {}, block.text));
    if (block.rows) section.append(...renderTable(block, block.rows, reveal));
    return section;
  });
}

/** @param {Panel} panel */
export function renderTitle(panel) {
  return element("h2", { className: "panel-title" }, panel.title);
}

/**
 * @param {Block} block
 * @param {Row[]} rows
 * @param {Reveal} reveal
 */
function renderTable({ columns = [] }, rows, reveal) {
  const align = (/** @type {number} */ index) => ({ className: columns[index]?.numeric ? "numeric" : "" });
  const head = element("tr", {}, ...columns.map(({ name }, index) => element("th", align(index), name)));
  const body = element("tbody");
  let shown = 0;
  const showMore = () => {
    for (const row of rows.slice(shown, shown + PAGE)) body.append(...renderRow(row, align, reveal));
    shown += PAGE;
    more.hidden = shown >= rows.length;
  };
  const more = element("button", { onclick: showMore }, "Show more");
  showMore();
  return [element("table", {}, element("thead", { hidden: columns.length === 0 }, head), body), more];
}

/**
 * @param {Row} row
 * @param {(index: number) => { className: string }} align
 * @param {Reveal} reveal
 */
function renderRow({ cells, swatch, note, place }, align, reveal) {
  const line = element("tr", {}, ...cells.map((text, index) => element("td", align(index), text)));
  if (swatch) {
    const chip = element("span", { className: "swatch" });
    chip.style.background = swatch;
    line.cells[0].prepend(chip);
  }
  if (place) {
    line.tabIndex = 0;
    line.onclick = () => {
      if (getSelection()?.type !== "Range") reveal(place);
    };
    line.onkeydown = (event) => {
      if (event.key === "Enter") reveal(place);
    };
  }
  if (!note) return [line];
  return [line, element("tr", { className: "note" }, element("td", { colSpan: cells.length }, element("pre", {}, note)))];
}
