// The open documents, and the loading of new ones. Nothing here touches the DOM:
// the shell listens for changes and shows them.

import * as engine from "./engine.js";
import { drawn } from "./frames.js";
import { messageOf } from "./go.js";
import * as workers from "./workers.js";

/** While a file loads, frames take processor time from the parser, so they are rationed. */
const PROGRESS_MILLISECONDS = 300;
const PROGRESS_STEPS_PER_FRAME = 5;

let lastId = 0;

export class Doc {
  id = ++lastId;
  rows = 0;
  /** Whether it has anything to draw. */
  viewable = false;
  loading = true;
  /** The share that is read, if the size is known. @type {number | undefined} */
  progress;
  /** @type {import("./protocol.js").Loaded | undefined} */
  loaded;
  /** Notices that the user has not closed. @type {string[]} */
  notices = [];
  stop = new AbortController();
  abandon = new AbortController();

  /** @param {import("./protocol.js").Source} source */
  constructor(source) {
    this.source = source;
    this.name = source.name;
  }
}

export const state = {
  /** @type {Doc[]} */
  docs: [],
  /** @type {Doc | undefined} */
  current: undefined,
  /** What went wrong with the latest files. @type {string[]} */
  errors: [],
};

export const changes = new EventTarget();

export function changed() {
  changes.dispatchEvent(new Event("change"));
}

/** Settles when all loads asked for so far have ended. One runs at a time, to bound memory. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {Promise<unknown>} ready loads wait for this */
export function loadAfter(ready) {
  queue = ready.catch(() => {});
}

export async function settled() {
  for (let seen; seen !== queue; await seen) seen = queue;
}

/** @param {Doc | undefined} doc */
export function show(doc) {
  state.current = doc;
  if (engine.running()) engine.ask("show", doc?.id ?? 0);
  changed();
}

/** @param {Doc} doc */
export function close(doc) {
  const index = state.docs.indexOf(doc);
  if (index < 0) return;
  doc.abandon.abort(new DOMException(`${doc.name}: loading was cancelled`, "AbortError"));
  state.docs.splice(index, 1);
  engine.close(doc.id);
  if (doc !== state.current) return changed();
  show([...state.docs.slice(index), ...state.docs.slice(0, index).reverse()].find((other) => other.viewable));
}

/** Stops all loads. A document that has rows keeps them. */
export function cancel() {
  for (const doc of state.docs.filter((each) => each.loading)) {
    if (doc.viewable) doc.stop.abort(new DOMException(`${doc.name}: loading was cancelled`, "AbortError"));
    else close(doc);
  }
}

/** @param {unknown} error */
export function fail(error) {
  if (!(error instanceof DOMException && error.name === "AbortError")) state.errors.push(messageOf(error));
  changed();
}

/**
 * Opens each source in a tab of its own.
 * @param {import("./protocol.js").Source[]} sources
 * @returns {Promise<Doc>} the last that opened; it fails if none did
 */
export async function open(sources) {
  if (sources.length === 0) throw new Error("there are no files to open");
  state.errors = [];
  const loads = sources.map((source) => {
    const doc = new Doc(source);
    state.docs.push(doc);
    const loading = queue.then(() => load(doc));
    queue = loading.catch(() => {});
    return loading;
  });
  changed();
  const results = await Promise.allSettled(loads);
  setTimeout(() => state.docs.some((doc) => doc.loading) || workers.standBy(), PROGRESS_MILLISECONDS);
  const result = results.findLast(({ status }) => status === "fulfilled") ?? results[0];
  if (result.status === "rejected") throw result.reason;
  return result.value;
}

/** @param {Doc} doc */
async function load(doc) {
  const refresh = () => (doc === state.current ? show(doc) : changed());
  let steps = 0;
  const timer = setInterval(() => (++steps % PROGRESS_STEPS_PER_FRAME ? changed() : refresh()), PROGRESS_MILLISECONDS);
  try {
    doc.abandon.signal.throwIfAborted();
    doc.loaded = await workers.load(doc.source, {
      batch(batch) {
        doc.rows = engine.apply(doc.id, batch);
        if (doc.viewable) return;
        doc.viewable = true;
        show(doc);
      },
      progress(share) {
        doc.progress = share;
      },
      stop: doc.stop.signal,
      abandon: doc.abandon.signal,
    });
    doc.notices = [...doc.loaded.notices];
    doc.stop.signal.throwIfAborted();
    return doc;
  } catch (error) {
    if (!doc.viewable) close(doc);
    if (!doc.loaded) fail(error);
    throw error;
  } finally {
    clearInterval(timer);
    refresh();
    await drawn();
    doc.loading = false;
    changed();
  }
}
