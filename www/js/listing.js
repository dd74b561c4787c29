// Shows source files; see panel.Listing. Lines become elements only as they are scrolled to.

import { element } from "./dom.js";

/**
 * @typedef {import("./panels.js").Place} Place
 * @typedef {{ number: number, margin?: string, heat?: number, place?: Place }} Line
 * @typedef {{ margin?: string, files: { name: string, text: string, lines?: Line[] }[] }} Listing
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

export class ListingView {
  #choice = element("select", { ariaLabel: "File", onchange: () => this.#open(this.#choice.selectedIndex) });
  #scroller = element("div", { className: "lines", tabIndex: 0, ariaLabel: "Source", onscroll: () => this.#fill() });
  #cursor = element("div", { className: "cursor", hidden: true });
  #file = 0;
  /** The line to scroll to once the listing has a size, or 0. */
  #start = 0;
  /** @type {string[]} */
  #text = [];
  /** By line number. @type {Map<number, Line[]>} */
  #known = new Map();
  /** @type {HTMLElement[]} */
  #chunks = [];
  /** @type {Position | undefined} */
  #marked;
  /** The entry that was last clicked. @type {Line | undefined} */
  #clicked;

  /**
   * @param {Listing} listing
   * @param {(place: Place) => void} reveal
   */
  constructor({ margin = "", files }, reveal) {
    this.files = files;
    this.reveal = reveal;
    this.#choice.append(...files.map(({ name }) => new Option(name)));
    const name = files.length > 1 ? this.#choice : element("strong", {}, files[0]?.name ?? "");
    this.elements = [element("header", {}, name, element("small", {}, margin && `In the margin: ${margin}`)), this.#scroller];
    this.#scroller.style.lineHeight = this.#cursor.style.height = `${LINE_HEIGHT}px`;
    new ResizeObserver(() => this.#fill()).observe(this.#scroller);
    this.#open(0);
  }

  /** @param {number} index */
  #open(index) {
    const { text = "", lines = [] } = this.files[index] ?? {};
    this.#file = this.#choice.selectedIndex = index;
    this.#text = text.replace(/\r?\n$/, "").split(/\r?\n/);
    this.#known = Map.groupBy(lines, ({ number }) => number);
    this.#chunks = Array.from({ length: Math.ceil(this.#text.length / CHUNK) }, (_, i) => {
      const chunk = element("div");
      chunk.style.height = `${Math.min(CHUNK, this.#text.length - i * CHUNK) * LINE_HEIGHT}px`;
      return chunk;
    });
    const sheet = element("div", { className: "sheet" }, this.#cursor);
    for (const chunk of this.#chunks) sheet.append(chunk);
    const widest = lines.reduce((most, { margin = "" }) => Math.max(most, margin.length), 0);
    sheet.style.setProperty("--margin", `${widest && Math.min(widest, 20) + 1.5}ch`);
    sheet.style.setProperty("--digits", `${String(this.#text.length).length + 2}ch`);
    this.#scroller.replaceChildren(sheet);
    this.#start = lines.reduce((least, { number }) => Math.min(least, number), lines[0]?.number ?? 1);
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
    const known = this.#known.get(number) ?? [];
    const note = known.find(({ margin }) => margin)?.margin ?? "";
    const margin = element("span", { className: "margin", title: note }, note);
    margin.style.setProperty("--heat", `${60 * known.reduce((most, { heat = 0 }) => Math.max(most, heat), 0)}%`);
    const gutter = element("span", { className: "gutter" }, margin, element("span", { className: "number" }, String(number)));
    const code = element("code", {}, text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);
    const line = element("div", { className: "line" }, gutter, code);
    line.dataset.line = String(number);
    const leads = known.filter(({ place }) => place);
    if (leads.length === 0) return line;
    const follow = () => {
      this.#clicked = leads[this.#clicked ? (leads.indexOf(this.#clicked) + 1) % leads.length : 0];
      if (this.#clicked.place) this.reveal(this.#clicked.place);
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
    for (const [file, { lines = [] }] of this.files.entries()) {
      const found = lines.find(({ place }) => same(place, selection));
      if (found) return { file, line: found.number };
    }
    return undefined;
  }

  /**
   * Marks the selection's line, and scrolls to it if it is another than before.
   * @param {Place | null} selection
   * @param {Position} [at]
   */
  mark(selection, at) {
    const clicked = this.#clicked;
    // Several lines may lead to one place; the one under the pointer must not be scrolled away.
    const own = clicked && same(clicked.place, selection) && this.#known.get(clicked.number)?.includes(clicked);
    const position = own ? { file: this.#file, line: clicked.number } : (at ?? this.#find(selection));
    if (!own) this.#clicked = undefined;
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
