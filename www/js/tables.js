// Shows tables, lists of facts and heat maps.

import { element } from "./dom.js";

/** @typedef {import("./panels.js").Row} Row */
/** @typedef {import("./panels.js").Handlers} Handlers */

const PAGE = 200;

/**
 * @param {Row} row
 * @param {number} column
 */
function sortKey({ cells, keys }, column) {
  const number = keys?.[column] ?? Number.parseFloat(cells[column].replaceAll(",", ""));
  return Number.isNaN(number) ? -Infinity : number;
}

/**
 * @param {import("./panels.js").Block} block
 * @param {Handlers} handlers
 */
export function renderTable({ columns = [], rows = [], sortable }, handlers) {
  const align = (/** @type {number} */ index) => ({ className: columns[index]?.numeric ? "numeric" : "" });
  const body = element("tbody");
  let shown = 0;
  const showMore = () => {
    for (const row of rows.slice(shown, shown + PAGE)) body.append(...renderRow(row, align, handlers));
    shown += PAGE;
    more.hidden = shown >= rows.length;
  };
  const more = element("button", { onclick: showMore }, "Show more");
  const sortBy = (/** @type {number} */ index) => {
    const { numeric } = columns[index];
    const descending = heads[index].ariaSort ? heads[index].ariaSort === "ascending" : numeric;
    for (const head of heads) head.ariaSort = head !== heads[index] ? null : descending ? "descending" : "ascending";
    const compare = (/** @type {Row} */ a, /** @type {Row} */ b) =>
      numeric
        ? sortKey(a, index) - sortKey(b, index) || 0
        : a.cells[index].localeCompare(b.cells[index], "en", { numeric: true });
    rows = rows.toSorted((a, b) => (descending ? compare(b, a) : compare(a, b)));
    shown = 0;
    body.replaceChildren();
    showMore();
  };
  const heads = columns.map(({ name }, index) =>
    element("th", align(index), sortable ? element("button", { title: "Sort", onclick: () => sortBy(index) }, name) : name),
  );
  showMore();
  return [element("table", {}, element("thead", { hidden: heads.length === 0 }, element("tr", {}, ...heads)), body), more];
}

/**
 * @param {Row} row
 * @param {(index: number) => { className: string }} align
 * @param {Handlers} handlers
 */
function renderRow({ cells, swatch, note, bar, place, ask }, align, handlers) {
  const line = element("tr", {}, ...cells.map((text, index) => element("td", align(index), text)));
  if (swatch) {
    const chip = element("span", { className: "swatch" });
    chip.style.background = swatch;
    line.cells[0].prepend(chip);
  }
  if (bar) line.style.setProperty("--bar", `${bar * 100}%`);
  const follow = place ? () => handlers.reveal(place) : ask && (() => handlers.submit(ask.name, ask.values ?? {}));
  if (follow) {
    line.classList.toggle("asks", !place);
    line.tabIndex = 0;
    line.onclick = () => {
      if (getSelection()?.type !== "Range") follow();
    };
    line.onkeydown = (event) => {
      if (event.key === "Enter") follow();
    };
  }
  if (!note) return [line];
  return [line, element("tr", { className: "note" }, element("td", { colSpan: cells.length }, element("pre", {}, note)))];
}

/**
 * @typedef {object} Grid
 * @property {string[]} labels
 * @property {{ row: number, column: number, heat: number, text: string, place?: import("./panels.js").Place }[]} cells
 */

/**
 * @param {Grid} grid
 * @param {Handlers["reveal"]} reveal
 */
export function renderGrid({ labels, cells }, reveal) {
  const mostLabels = 14;
  const share = (/** @type {number} */ count) => `${(100 * count) / labels.length}%`;
  const map = element("div", { className: "heat-map" });
  const add = (/** @type {HTMLElement} */ child, /** @type {Partial<CSSStyleDeclaration>} */ style) => {
    Object.assign(child.style, style);
    map.append(child);
  };
  for (let i = 0; i < labels.length; i += Math.ceil(labels.length / mostLabels)) {
    add(element("span", { className: "row" }, labels[i]), { top: share(i + 0.5) });
    add(element("span", { className: "column" }, labels[i]), { left: share(i + 0.5) });
  }
  for (const { row, column, heat, text, place } of cells) {
    const cell = element("button", { title: text, ariaLabel: text, tabIndex: -1, onclick: () => place && reveal(place) });
    add(cell, {
      top: share(row),
      left: share(column),
      width: share(1),
      height: share(1),
      opacity: String(0.2 + 0.8 * Math.sqrt(heat)),
    });
  }
  return map;
}
