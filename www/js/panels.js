// Shows panels, which Go describes as data; see model/panel.

import { renderChart } from "./chart.js";
import { element } from "./dom.js";
import { FormView } from "./forms.js";
import { ListingView } from "./listing.js";
import { setChildren } from "./patch.js";
import { renderGrid, renderTable } from "./tables.js";

/**
 * @typedef {{ row: number, item: number, start?: number, end?: number, node?: number }} Place
 *
 * @typedef {object} Row
 * @property {string[]} cells
 * @property {number[]} [keys]
 * @property {string} [swatch]
 * @property {string} [note]
 * @property {number} [bar]
 * @property {Place} [place]
 * @property {{ name: string, values?: Record<string, string> }} [ask]
 *
 * @typedef {object} Block
 * @property {"text" | "code" | "facts" | "table" | "form" | "grid" | "chart" | "listing"} kind
 * @property {string} [title]
 * @property {string} [text]
 * @property {{ name: string, numeric?: boolean }[]} [columns]
 * @property {Row[]} [rows]
 * @property {boolean} [sortable]
 * @property {import("./forms.js").Form} [form]
 * @property {import("./tables.js").Grid} [grid]
 * @property {import("./chart.js").Chart} [chart]
 * @property {import("./listing.js").Listing} [listing]
 *
 * @typedef {{ title: string, blocks: Block[], query?: string, open?: boolean, for?: string, at?: import("./listing.js").Position }} Panel
 *
 * @typedef {object} Handlers
 * @property {(place: Place) => void} reveal
 * @property {(query: string, values: Record<string, string>, live?: boolean) => Promise<boolean>} submit says whether the values were taken
 */

/** @type {Handlers} */
const INERT = { reveal() {}, submit: async () => false };

/** @param {Block} table */
function saveButton(table) {
  const button = element("button", { className: "save", title: "Save as CSV" }, "CSV");
  button.onclick = () => button.dispatchEvent(new CustomEvent("stagelight-table", { bubbles: true, detail: table }));
  return button;
}

class BlockView {
  /**
   * @param {Block} block
   * @param {Handlers} handlers
   */
  constructor(block, handlers) {
    this.block = block;
    this.form = block.form && new FormView(block.form, handlers.submit);
    this.listing = block.listing && new ListingView(block.listing, handlers.reveal);
    const section = element("section", { className: `block ${block.kind}` });
    if (block.kind === "table" && block.rows && handlers !== INERT) section.append(saveButton(block));
    if (block.title) section.append(element("h3", {}, block.title));
    if (block.text) section.append(element(block.kind === "code" ? "pre" : "p", {}, block.text));
    if (block.rows) section.append(...renderTable(block, handlers));
    if (block.grid) section.append(renderGrid(block.grid, handlers.reveal));
    if (block.chart) section.append(renderChart(block.chart, handlers.submit));
    if (this.form) section.append(this.form.element);
    if (this.listing) section.append(...this.listing.elements);
    this.element = section;
  }

  /**
   * Shows another block, if that is the same one but for the fields of its form.
   * @param {Block} block
   */
  adopt(block) {
    const frame = (/** @type {Block} */ b) => JSON.stringify({ ...b, form: b.form && { ...b.form, fields: [] } });
    if (block === this.block) return true;
    if (block.kind !== this.block.kind || block.title !== this.block.title || frame(block) !== frame(this.block)) return false;
    this.block = block;
    if (block.form) this.form?.update(block.form.fields);
    return true;
  }
}

/** Blocks that change. What stays the same keeps its elements, and so its focus, scrolling and order of rows. */
export class PanelView {
  /** @type {BlockView[]} */
  #views = [];

  /**
   * @param {HTMLElement} element
   * @param {Handlers} handlers
   */
  constructor(element, handlers) {
    this.element = element;
    this.handlers = handlers;
  }

  /**
   * @param {Block[]} blocks
   * @param {HTMLElement[]} before
   */
  show(blocks, before = []) {
    let unused = this.#views;
    this.#views = blocks.map((block) => {
      const index = unused.findIndex((view) => view.adopt(block));
      const view = unused[index] ?? new BlockView(block, this.handlers);
      unused = unused.slice(index + 1);
      return view;
    });
    setChildren(this.element, [...before, ...this.#views.map((view) => view.element)]);
  }

  /** Has the next blocks start afresh. */
  forget() {
    this.#views = [];
  }

  get listing() {
    return this.#views.find((view) => view.listing)?.listing;
  }
}

/**
 * @param {Panel} panel
 * @param {Handlers} handlers
 */
export function renderBlocks(panel, handlers = INERT) {
  return panel.blocks.map((block) => new BlockView(block, handlers).element);
}

/** @param {Panel} panel */
export function renderTitle(panel) {
  return element("h2", { className: "panel-title" }, panel.title);
}
