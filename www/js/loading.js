// Turns sources into documents. One load runs at a time, which bounds memory.

import { changed, changes, close, Doc, fail, refresh, show, state } from "./documents.js";
import { drawn } from "./frames.js";
import { query } from "./queries.js";
import { Server } from "./server.js";
import { openWhole } from "./source.js";
import * as stage from "./stage.js";
import * as workers from "./workers.js";

/** @typedef {import("./protocol.js").Source} Source */

/** While a file loads, frames take processor time from the parser, so they are rationed. */
const PROGRESS_MILLISECONDS = 300;
const PROGRESS_STEPS_PER_FRAME = 5;
/** A load that is over by then shows nothing but its result. */
const INSTANT_MILLISECONDS = 150;
const SMALL_BYTES = 256 << 10;

/** Settles when all loads asked for so far have ended. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {Promise<unknown>} ready loads wait for this */
export function loadAfter(ready) {
  queue = ready.catch(() => {});
}

export async function settled() {
  for (let seen; seen !== queue; await seen) seen = queue;
}

/**
 * @typedef {object} Options
 * @property {(doc: Doc) => Promise<void>} [arrive] is called when a document is read, before it is ready
 * @property {boolean} [joins] whether the files may be ones that the document on screen lacks
 */

/**
 * Opens each document among the sources in a tab of its own. Every failure is shown.
 * @param {Source[] | Promise<Source[]>} promised
 * @param {Options} options
 * @returns {Promise<Doc>} the last that opened; it fails if none did
 */
export async function open(promised, options = {}) {
  state.errors = [];
  const sources = Array.isArray(promised) ? promised : await gather(promised);
  if (sources.length === 0) return gather(Promise.reject(new Error("there are no files to open")));
  /** @type {Promise<Doc>[]} */
  const loads = [];
  const enqueue = (/** @type {string} */ name, /** @type {Source[]} */ files) => {
    const doc = new Doc(name, files);
    const own = { ...options, joins: options.joins && loads.length === 0 };
    state.docs.push(doc);
    loads.push(queue.then(() => load(doc, enqueue, own)));
    queue = loads[loads.length - 1].catch(() => {});
    changed();
    setTimeout(() => {
      doc.slow = true;
      if (doc.loading) changed();
    }, INSTANT_MILLISECONDS);
  };
  enqueue(sources[0].name, sources);
  await Promise.allSettled(loads); // by the end of the first, it has added the others
  const results = await Promise.allSettled(loads);
  setTimeout(useIdleTime, PROGRESS_MILLISECONDS);
  const result = results.findLast(({ status }) => status === "fulfilled") ?? results[0];
  if (result.status === "rejected") throw result.reason;
  return result.value;
}

/**
 * @template T
 * @param {Promise<T>} promised sources, which count as work that is pending
 */
async function gather(promised) {
  queue = Promise.allSettled([queue, promised]);
  return promised.catch((error) => {
    fail(error);
    throw error;
  });
}

/** @param {Doc} doc */
function small({ sources }) {
  return sources.reduce((sum, { contents }) => sum + (contents instanceof Blob ? contents.size : SMALL_BYTES), 0) < SMALL_BYTES;
}

function useIdleTime() {
  if (state.docs.some((doc) => doc.loading)) return;
  if (parent === window) state.current?.server?.prepare();
  workers.standBy();
}

/**
 * @param {Doc} doc
 * @param {(name: string, sources: Source[]) => void} enqueue takes the other documents among its sources
 * @param {Options} options
 */
async function load(doc, enqueue, { arrive, joins }) {
  let steps = 0;
  const timer = setInterval(() => (++steps % PROGRESS_STEPS_PER_FRAME ? changed() : refresh(doc)), PROGRESS_MILLISECONDS);
  const { stream } = doc;
  const before = state.current;
  let hidden = false;
  const read = (/** @type {Source[]} */ sources, /** @type {string[] | undefined} */ wants) =>
    workers.load(
      sources,
      {
        planned(groups) {
          const [own, ...others] = groups.map(({ name, files }) => ({ name, sources: files.map((index) => sources[index]) }));
          Object.assign(doc, own);
          for (const other of others) enqueue(other.name, other.sources);
        },
        async batch(batch) {
          const first = !doc.view;
          await doc.apply(stream, batch);
          // A small document is drawn once, when it is whole and the side bar has taken its place.
          if (first && !small(doc)) show(doc);
          else hidden ||= first;
        },
        progress(share) {
          doc.progress = share;
        },
        stop: doc.stop.signal,
        abandon: doc.closed.signal,
      },
      wants,
    );
  try {
    doc.closed.signal.throwIfAborted();
    let { loaded, resident } = await read(doc.sources, joins ? before?.loaded?.wants : []);
    if (loaded.joins && before) {
      ({ loaded, resident } = await read([...before.sources, ...doc.sources], []));
      close(before);
    }
    if (loaded.onlyCompanions) return await attach(doc, loaded.onlyCompanions);
    const crashed = (/** @type {string} */ reason) =>
      changes.dispatchEvent(new CustomEvent("crash", { detail: { doc, reason } }));
    if (resident) doc.server = new Server(resident, doc.closed.signal, { progressed: changed, blobs: stream.blobs, crashed });
    doc.revise(loaded);
    if (hidden) show(doc);
    hidden = false;
    doc.stop.signal.throwIfAborted();
    await arrive?.(doc);
    return doc;
  } catch (error) {
    if (!doc.loaded)
      fail(
        error instanceof workers.Crash
          ? `${doc.name}: ${error.message}.${doc.view ? " All that was read before is shown." : ""}`
          : error,
      );
    throw error;
  } finally {
    clearInterval(timer);
    (hidden && !doc.closed.signal.aborted ? show : refresh)(doc);
    stage.measure();
    await drawn();
    doc.loading = false;
    if (doc.view) changed();
    else close(doc);
  }
}

/**
 * Gives files that are no document, such as an architecture, to the one on screen.
 * @param {Doc} files
 * @param {string} reason why they are none
 */
async function attach({ name, sources }, reason) {
  const doc = state.current;
  if (!doc?.server) throw new Error(`${name}: ${reason}`);
  /** @type {[string, Uint8Array][]} */
  const files = await Promise.all(sources.map(async (source) => [source.name, await openWhole(source)]));
  await query(doc, { name: "attach", files });
  doc.sources = [...doc.sources, ...sources];
  return doc;
}
