// Shows panels, which Go describes as data; see model/panel.

import { element } from "./dom.js";
import { renderForm } from "./forms.js";
import { renderGrid, renderTable } from "./tables.js";

/**
 * @typedef {{ row: number, item: number, start?: number, end?: number }} Place
 *
 * @typedef {object} Row
 * @property {string[]} cells
 * @property {number[]} [keys]
 * @property {string} [swatch]
 * @property {string} [note]
 * @property {number} [bar]
 * @property {Place} [place]
 *
 * @typedef {object} Block
 * @property {"text" | "code" | "facts" | "table" | "form" | "grid"} kind
 * @property {string} [title]
 * @property {string} [text]
 * @property {{ name: string, numeric?: boolean }[]} [columns]
 * @property {Row[]} [rows]
 * @property {boolean} [sortable]
 * @property {import("./forms.js").Form} [form]
 * @property {import("./tables.js").Grid} [grid]
 *
 * @typedef {{ title: string, blocks: Block[], query?: string, open?: boolean }} Panel
 *
 * @typedef {object} Handlers
 * @property {(place: Place) => void} reveal
 * @property {(query: string, values: Record<string, string>) => void} submit
 */

/** @type {Handlers} */
const INERT = { reveal() {}, submit() {} };

/**
 * @param {Panel} panel
 * @param {Handlers} handlers
 */
export function renderBlocks(panel, handlers = INERT) {
  return panel.blocks.map((block) => {
    const section = element("section", { className: `block ${block.kind}` });
    if (block.title) section.append(element("h3", {}, block.title));
    if (block.text) section.append(element(block.kind === "code" ? "pre" : "p", {}, block.text));
    if (block.rows) section.append(...renderTable(block, handlers.reveal));
    if (block.form) section.append(renderForm(block.form, handlers.submit));
    if (block.grid) section.append(renderGrid(block.grid, handlers.reveal));
    return section;
  });
}

/** @param {Panel} panel */
export function renderTitle(panel) {
  return element("h2", { className: "panel-title" }, panel.title);
}
