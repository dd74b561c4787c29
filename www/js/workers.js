// Runs loads in workers. A worker serves one document and is then ended, which is the
// only way to get its memory back. Fresh ones stand by, so a load starts at once.

import { compileAsset } from "./assets.js";
import { messageOf, unwrap } from "./go.js";
import { lend } from "./loans.js";

/** A reader, a parser and a sealer. */
const TEAM = 3;
/** After a failure, the sealer is stopped only once all that was on its way has arrived. */
const GRACE_MILLISECONDS = 2000;

/** The error of a job whose worker can take no other. */
export class Crash extends Error {}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Promise<Worker>[]} */
const spare = [];

// Only a classic worker from a blob can start on a page opened from a disk.
const script = URL.createObjectURL(new Blob([BUILD.worker], { type: "text/javascript" }));

/**
 * @param {Worker} worker
 * @param {import("./protocol.js").ToWorker} message
 */
function tell(worker, message) {
  const ports = Object.values(message).filter((value) => value instanceof MessagePort);
  worker.postMessage(message, message.type === "lend" ? [message.bytes.buffer] : ports);
}

async function spawn() {
  compiled ??= compileAsset("worker");
  const worker = new Worker(script);
  tell(worker, { type: "start", module: await compiled });
  return worker;
}

/** A page may hold many embeds, so they compile the program but keep no idle workers. */
export function standBy() {
  compiled ??= compileAsset("worker");
  if (parent !== window) return compiled;
  while (spare.length < TEAM) spare.push(spawn());
  return Promise.all(spare);
}

/**
 * @typedef {object} Listener
 * @property {(batch: import("./protocol.js").Batch) => unknown} batch may promise to take it; the next then waits
 * @property {(share: number) => void} progress
 * @property {(groups: import("./protocol.js").Group[]) => void} [planned] the first is the one being loaded
 * @property {(other: boolean) => Uint8Array[]} [blobs] that the worker may borrow
 * @property {AbortSignal} stop ends the job early; a load still makes a document of what it has read
 * @property {AbortSignal} abandon gives the job up at once
 */

/**
 * @param {MessagePort} port takes the bytes, or the reason why there are none
 * @param {Blob} blob
 */
function readFor(port, blob) {
  blob.arrayBuffer().then(
    (bytes) => port.postMessage(bytes, [bytes]),
    (error) => port.postMessage(messageOf(error)),
  );
}

/**
 * Gives a worker a job, and waits until it is done.
 * @param {Worker} worker
 * @param {import("./protocol.js").ToWorker} job
 * @param {Listener} listener
 * @returns {Promise<any>}
 */
export function run(worker, job, listener) {
  const ended = new AbortController();
  return new Promise((resolve, reject) => {
    const { signal } = ended;
    listener.abandon.throwIfAborted();
    listener.abandon.addEventListener("abort", () => reject(listener.abandon.reason), { signal });
    listener.stop.addEventListener("abort", () => tell(worker, { type: "stop" }), { signal });
    /** @type {Promise<unknown>} */
    let taken = Promise.resolve();
    const inTurn = (/** @type {() => unknown} */ step) => {
      taken = taken.then(() => signal.aborted || step()).catch(reject);
    };
    worker.addEventListener("error", (event) => inTurn(() => reject(new Crash(event.message))), { signal });
    const receive = (/** @type {MessageEvent<import("./protocol.js").FromWorker>} */ { data, ports }) => {
      try {
        if (data.type === "batch") inTurn(() => listener.batch(data.batch));
        else if (data.type === "progress") listener.progress(data.share);
        else if (data.type === "planned") listener.planned?.(data.groups);
        else if (data.type === "borrow") tell(worker, { type: "lend", ...lend(listener.blobs?.(data.other) ?? [], data) });
        else if (data.type === "slice") readFor(ports[0], data.blob);
        else if (data.type === "done") inTurn(() => resolve({ ...unwrap(data.answer), file: data.file }));
        else inTurn(() => reject(data.type === "crashed" ? new Crash(data.reason) : new Error(data.reason)));
      } catch (error) {
        reject(error);
      }
    };
    worker.addEventListener("message", receive, { signal });
    tell(worker, job);
  }).finally(() => ended.abort());
}

function take() {
  return spare.pop() ?? spawn();
}

/**
 * @param {import("./protocol.js").Source[]} sources
 * @param {Listener} listener
 * @param {string[]} wants of the open document
 * @returns {Promise<{ loaded: import("./protocol.js").Loaded, resident?: Worker }>}
 */
export async function load(sources, listener, wants = []) {
  sources = sources.map(({ handle: _, ...source }) => source); // A page on a disk may not send them.
  const team = await Promise.all(Array.from({ length: TEAM }, take));
  const [reader, parser, sealer] = team;
  const [files, chunks] = [new MessageChannel(), new MessageChannel()];
  const [over, cutOff] = [new AbortController(), new AbortController()];
  const jobs = { ...listener, abandon: AbortSignal.any([listener.abandon, over.signal]) };
  /** @type {Worker | undefined} */
  let resident;
  try {
    const reading = run(reader, { type: "read", sources, requests: files.port1 }, jobs);
    const parsing = run(parser, { type: "parse", sources, wants, requests: files.port2, output: chunks.port1 }, jobs);
    const sealing = run(sealer, { type: "seal", input: chunks.port2 }, { ...jobs, stop: cutOff.signal });
    const [loaded] = await Promise.race([reading, Promise.all([parsing, sealing])]).catch(async (error) => {
      // What has been parsed still reaches the page. A parser ends its pipe if it can.
      setTimeout(() => cutOff.abort(), GRACE_MILLISECONDS);
      await sealing.catch(() => {});
      throw error;
    });
    if (!loaded.onlyCompanions && !loaded.joins) resident = parser;
    return { loaded, resident };
  } finally {
    over.abort();
    for (const worker of team) if (worker !== resident) worker.terminate();
  }
}
