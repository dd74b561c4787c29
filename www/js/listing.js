// Shows source files; see panel.Listing. Lines become elements only as they are scrolled to.

import { element } from "./dom.js";

/**
 * @typedef {import("./panels.js").Place} Place
 * @typedef {{ steps: number[], margins: string[], heats: number[] }} Lines
 * @typedef {{ margin?: string, files: { name: string, text: string, lines?: Lines }[] }} Listing
 * @typedef {{ file: number, line: number }} Position
 */

const LINE_HEIGHT = 18;
const CHUNK = 50;
/** Characters of a line that are shown. */
const LONGEST = 2000;

/**
 * @param {Place | null | undefined} a
 * @param {Place | null | undefined} b
 */
function same(a, b) {
  if (!a || !b) return false;
  return a.node && b.node ? a.node === b.node : a.row === b.row && a.item === b.item;
}

/** What is known of the lines of a file; see panel.Lines. An entry is an index of its lists. */
class Known {
  /** For each entry: its line, and the row, item and node of its place. */
  #values;
  /** The entries of a line as a chain: the first by line, the next by entry, and -1 at the end. */
  #first;
  #next;

  /** @param {Lines} [lines] */
  constructor({ steps, margins, heats } = { steps: [], margins: [], heats: [] }) {
    this.margins = margins;
    this.heats = heats;
    const values = new Int32Array(steps);
    let last = 0;
    for (let i = 0; i < values.length; i++) {
      if (i >= 4) values[i] += values[i - 4];
      if (i % 4 === 0) last = Math.max(last, values[i]);
    }
    this.#values = values;
    this.#first = new Int32Array(last + 1).fill(-1);
    this.#next = new Int32Array(values.length / 4);
    for (let entry = this.#next.length - 1; entry >= 0; entry--) {
      this.#next[entry] = this.#first[this.line(entry)] ?? -1;
      this.#first[this.line(entry)] = entry;
    }
    /** The first line that has an entry. */
    this.start = Math.max(
      this.#first.findIndex((entry) => entry >= 0),
      1,
    );
  }

  /** @param {number} entry */
  line(entry) {
    return this.#values[4 * entry];
  }

  /**
   * @param {number} entry
   * @returns {Place | undefined}
   */
  place(entry) {
    const node = this.#values[4 * entry + 3];
    return node ? { row: this.#values[4 * entry + 1], item: this.#values[4 * entry + 2], node } : undefined;
  }

  /** @param {number} line */
  entries(line) {
    const entries = [];
    for (let entry = this.#first[line] ?? -1; entry >= 0; entry = this.#next[entry]) entries.push(entry);
    return entries;
  }

  /**
   * Returns the first entry that leads to a place, or -1.
   * @param {Place | null} place
   */
  find(place) {
    return place ? this.#next.findIndex((_, entry) => same(this.place(entry), place)) : -1;
  }
}

export class ListingView {
  #choice = element("select", { ariaLabel: "File", onchange: () => this.#open(this.#choice.selectedIndex) });
  #scroller = element("div", { className: "lines", tabIndex: 0, ariaLabel: "Source", onscroll: () => this.#fill() });
  #cursor = element("div", { className: "cursor", hidden: true });
  #file = 0;
  /** The line to scroll to once the listing has a size, or 0. */
  #start = 0;
  /** @type {string[]} */
  #text = [];
  /** By file. @type {Known[]} */
  #known = [];
  /** @type {HTMLElement[]} */
  #chunks = [];
  /** @type {Position | undefined} */
  #marked;
  /** The entry of the open file that was last clicked, or -1. */
  #clicked = -1;

  /**
   * @param {Listing} listing
   * @param {(place: Place) => void} reveal
   */
  constructor({ margin = "", files }, reveal) {
    this.files = files;
    this.reveal = reveal;
    this.#known = files.map(({ lines }) => new Known(lines));
    this.#choice.append(...files.map(({ name }) => new Option(name)));
    const name = files.length > 1 ? this.#choice : element("strong", {}, files[0]?.name ?? "");
    this.elements = [element("header", {}, name, element("small", {}, margin && `In the margin: ${margin}`)), this.#scroller];
    this.#scroller.style.lineHeight = this.#cursor.style.height = `${LINE_HEIGHT}px`;
    new ResizeObserver(() => this.#fill()).observe(this.#scroller);
    this.#open(0);
  }

  /** @param {number} index */
  #open(index) {
    const text = this.files[index]?.text ?? "";
    const known = this.#known[index] ?? new Known();
    this.#clicked = -1;
    this.#file = this.#choice.selectedIndex = index;
    this.#text = text.replace(/\r?\n$/, "").split(/\r?\n/);
    this.#chunks = Array.from({ length: Math.ceil(this.#text.length / CHUNK) }, (_, i) => {
      const chunk = element("div");
      chunk.style.height = `${Math.min(CHUNK, this.#text.length - i * CHUNK) * LINE_HEIGHT}px`;
      return chunk;
    });
    const sheet = element("div", { className: "sheet" }, this.#cursor);
    for (const chunk of this.#chunks) sheet.append(chunk);
    const widest = known.margins.reduce((most, margin) => Math.max(most, margin.length), 0);
    sheet.style.setProperty("--margin", `${widest && Math.min(widest, 20) + 1.5}ch`);
    sheet.style.setProperty("--digits", `${String(this.#text.length).length + 2}ch`);
    this.#scroller.replaceChildren(sheet);
    this.#start = known.start;
    this.#placeCursor();
    this.#fill();
  }

  #fill() {
    const { clientHeight } = this.#scroller;
    if (this.#start && clientHeight > 0) {
      // A file opens past its licence and includes, at the first line that anything is known of.
      const top = this.#start * LINE_HEIGHT;
      this.#scroller.scrollTo(0, top > clientHeight / 2 ? top - 5 * LINE_HEIGHT : 0);
      this.#start = 0;
    }
    const { scrollTop } = this.#scroller;
    const last = Math.min((scrollTop + clientHeight) / LINE_HEIGHT / CHUNK + 1, this.#chunks.length);
    for (let i = Math.max(Math.floor(scrollTop / LINE_HEIGHT / CHUNK) - 1, 0); i < last; i++) {
      if (this.#chunks[i].hasChildNodes()) continue;
      const texts = this.#text.slice(i * CHUNK, (i + 1) * CHUNK);
      this.#chunks[i].append(...texts.map((text, offset) => this.#renderLine(i * CHUNK + offset + 1, text)));
    }
  }

  /**
   * @param {number} number
   * @param {string} text
   */
  #renderLine(number, text) {
    const known = this.#known[this.#file] ?? new Known();
    const entries = known.entries(number);
    const note = entries.map((entry) => known.margins[entry]).find(Boolean) ?? "";
    const margin = element("span", { className: "margin", title: note }, note);
    margin.style.setProperty("--heat", `${60 * entries.reduce((most, entry) => Math.max(most, known.heats[entry] ?? 0), 0)}%`);
    const gutter = element("span", { className: "gutter" }, margin, element("span", { className: "number" }, String(number)));
    const code = element("code", {}, text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);
    const line = element("div", { className: "line" }, gutter, code);
    line.dataset.line = String(number);
    const leads = entries.filter((entry) => known.place(entry));
    if (leads.length === 0) return line;
    const follow = () => {
      this.#clicked = leads[(leads.indexOf(this.#clicked) + 1) % leads.length];
      const place = known.place(this.#clicked);
      if (place) this.reveal(place);
    };
    line.tabIndex = 0;
    line.onclick = () => (getSelection()?.type === "Range" ? undefined : follow());
    line.onkeydown = ({ key }) => (key === "Enter" ? follow() : undefined);
    return line;
  }

  #placeCursor() {
    this.#cursor.hidden = this.#marked?.file !== this.#file;
    this.#cursor.dataset.marks = String(this.#marked?.line ?? "");
    this.#cursor.style.top = `${((this.#marked?.line ?? 1) - 1) * LINE_HEIGHT}px`;
  }

  /**
   * @param {Place | null} selection
   * @returns {Position | undefined}
   */
  #find(selection) {
    for (const [file, known] of this.#known.entries()) {
      const entry = known.find(selection);
      if (entry >= 0) return { file, line: known.line(entry) };
    }
    return undefined;
  }

  /**
   * Marks the selection's line, and scrolls to it if it is another than before.
   * @param {Place | null} selection
   * @param {Position} [at]
   */
  mark(selection, at) {
    const known = this.#known[this.#file];
    // Several lines may lead to one place; the one under the pointer must not be scrolled away.
    const own = this.#clicked >= 0 && same(known.place(this.#clicked), selection);
    const position = own ? { file: this.#file, line: known.line(this.#clicked) } : (at ?? this.#find(selection));
    if (!own) this.#clicked = -1;
    if (position?.file === this.#marked?.file && position?.line === this.#marked?.line) return;
    this.#marked = position;
    if (position && position.file !== this.#file) this.#open(position.file);
    this.#placeCursor();
    if (!position) return;
    this.#start = 0;
    const top = (position.line - 1) * LINE_HEIGHT;
    const { scrollTop, clientHeight } = this.#scroller;
    if (top < scrollTop || top + LINE_HEIGHT > scrollTop + clientHeight) this.#scroller.scrollTop = top - clientHeight / 3;
    this.#fill();
  }
}
