// The open documents. Nothing here touches the DOM: the shell listens for changes and shows them.

import * as engine from "./engine.js";
import { messageOf } from "./go.js";

/** @typedef {import("./protocol.js").Batch} Batch */

let lastId = 0;

export class Doc {
  id = ++lastId;
  loading = true;
  /** Whether the load has taken long enough to show a tab and a progress bar for it. */
  slow = false;
  /** The share that is read, if the size is known. @type {number | undefined} */
  progress;
  /** @type {import("./protocol.js").Loaded | undefined} */
  loaded;
  /** Those of the loaded document, and what queries have added. @type {import("./panels.js").Panel[]} */
  panels = [];
  /** Notices that the user has not closed. @type {string[]} */
  notices = [];
  /** The sealed bytes behind each view. They stay out of Go's heap, which never shrinks. @type {Map<string, Batch>} */
  streams = new Map();
  /** What the load itself sealed. @type {Batch} */
  stream = { blobs: [], records: [] };
  /** The queries that make it what it is, from its files. @type {import("./protocol.js").Query[]} */
  edits = [];
  /** The document that this one is compared with. @type {Doc | undefined} */
  partner;
  /** The kind of the view in use; empty until there is anything to draw. */
  view = "";
  /** @type {import("./server.js").Server | undefined} */
  server;
  stop = new AbortController();
  closed = new AbortController();

  /**
   * @param {string} name
   * @param {import("./protocol.js").Source[]} sources
   */
  constructor(name, sources) {
    this.name = name;
    this.sources = sources;
  }

  /**
   * Adds a batch to a stream, which replaces any other behind the same views.
   * @param {Batch} stream
   * @param {Batch} batch
   */
  async apply(stream, batch) {
    const { signal } = this.closed;
    signal.throwIfAborted();
    await engine.apply(this.id, stream, batch).finally(() => signal.throwIfAborted());
    const before = [...this.streams.values()];
    for (const [kind] of batch.records) this.streams.set(kind, stream);
    this.view ||= batch.records[0][0];
    for (const old of before) if (![...this.streams.values()].includes(old)) release(old);
  }

  /** @param {import("./protocol.js").Query} q one that has revised the document */
  edited({ name, values = {}, toggles, lend, files }) {
    const absolute = Object.keys(values).length > 0;
    if (files) {
      // A file has set what a form had; replaying the form must not undo that.
      const forms = this.panels.flatMap(({ blocks }) => blocks.flatMap(({ form }) => form ?? []));
      for (const edit of this.edits) {
        const form = forms.find(({ query }) => query === edit.name);
        if (form) edit.values = Object.fromEntries(form.fields.map(({ key, value }) => [key, value]));
      }
    } else if (absolute && !lend) this.edits = [...this.edits.filter((edit) => edit.name !== name), { name, values }];
    else if (toggles) this.edits.push({ name });
  }

  /** @param {import("./panels.js").Panel[]} panels each replaces the one of its title */
  keep(panels) {
    for (const panel of panels) {
      const index = this.panels.findIndex(({ title }) => title === panel.title);
      this.panels[index < 0 ? this.panels.length : index] = panel;
    }
  }

  /** @param {import("./protocol.js").Loaded} loaded */
  revise(loaded) {
    const seen = this.loaded?.notices ?? [];
    this.notices = loaded.notices.filter((notice) => this.notices.includes(notice) || !seen.includes(notice));
    // Earlier answers hold for as long as the times do.
    const same = JSON.stringify(loaded.summary) === JSON.stringify(this.loaded?.summary);
    const answers = this.panels.filter((panel) => same && !this.loaded?.panels.some(({ title }) => title === panel.title));
    this.panels = [...loaded.panels, ...(same ? answers : [{ title: "Search", blocks: [], query: "search-form" }])];
    this.loaded = loaded;
    if (!loaded.views.some(({ kind }) => kind === this.view)) this.view = loaded.views[0].kind;
  }
}

/**
 * Go holds on to a stream until its collector happens to run.
 * @param {Batch} stream
 */
function release(stream) {
  stream.blobs.length = stream.records.length = 0;
}

export const state = {
  /** @type {Doc[]} */
  docs: [],
  /** @type {Doc | undefined} */
  current: undefined,
  /** What went wrong with the latest files. @type {string[]} */
  errors: [],
  /** What the user should know, whatever the document. @type {string[]} */
  notices: [],
};

export const changes = new EventTarget();

export function changed() {
  changes.dispatchEvent(new Event("change"));
}

/** @param {Doc | undefined} doc */
export function show(doc) {
  state.current = doc;
  if (engine.running()) engine.ask("show", { id: doc?.id ?? 0, view: doc?.view ?? "" });
  changed();
}

/** @param {Doc} doc */
export function refresh(doc) {
  if (doc === state.current) show(doc);
  else changed();
}

/** @param {Doc} doc */
function cancelled(doc) {
  return new DOMException(`${doc.name}: loading was cancelled`, "AbortError");
}

/** @param {Doc} doc */
export function close(doc) {
  const index = state.docs.indexOf(doc);
  if (index < 0) return;
  doc.closed.abort(cancelled(doc));
  state.docs.splice(index, 1);
  engine.close(doc.id);
  doc.streams.forEach(release);
  for (const other of state.docs) if (other.partner === doc) changes.dispatchEvent(new CustomEvent("orphan", { detail: other }));
  if (doc !== state.current) return changed();
  show([...state.docs.slice(index), ...state.docs.slice(0, index).reverse()].find((other) => other.view));
}

/** Stops all loads and queries. A document that has rows keeps them. */
export function cancel() {
  for (const doc of [...state.docs]) {
    if (!doc.loading) doc.server?.cancel();
    else if (doc.view) doc.stop.abort(cancelled(doc));
    else close(doc);
  }
}

/** @param {string} notice is shown for as long as it takes to read */
export function mention(notice) {
  state.notices.push(notice);
  changed();
  setTimeout(
    () => {
      state.notices = state.notices.filter((other) => other !== notice);
      changed();
    },
    1000 + 60 * notice.length,
  );
}

/** @param {unknown} error */
export function wasCancelled(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/** @param {unknown} error */
export function fail(error) {
  if (!wasCancelled(error)) state.errors.push(messageOf(error));
  changed();
}
