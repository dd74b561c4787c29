// Runs loads in workers. A worker serves one load and is then ended, which is the
// only way to get its memory back. Fresh ones stand by, so a load starts at once.

import { compileAsset } from "./assets.js";

/** A reader, a parser and a sealer. */
const TEAM = 3;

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
  worker.postMessage(message, Object.values(message).filter((value) => value instanceof MessagePort));
}

async function spawn() {
  compiled ??= compileAsset("worker");
  const worker = new Worker(script);
  tell(worker, { type: "start", module: await compiled });
  return worker;
}

export function standBy() {
  while (spare.length < TEAM) spare.push(spawn());
  return Promise.all(spare);
}

/**
 * @typedef {object} Listener
 * @property {(batch: import("./protocol.js").Batch) => void} batch
 * @property {(share: number) => void} progress
 * @property {AbortSignal} stop ends the input early; what was read still makes a document
 * @property {AbortSignal} abandon ends the load at once
 */

/**
 * @param {import("./protocol.js").Source} source
 * @param {Listener} listener
 * @returns {Promise<import("./protocol.js").Loaded>}
 */
export async function load(source, listener) {
  const workers = await Promise.all(Array.from({ length: TEAM }, () => spare.pop() ?? spawn()));
  const [reader, parser, sealer] = workers;
  try {
    listener.abandon.throwIfAborted();
    return await new Promise((resolve, reject) => {
      /** @type {import("./protocol.js").Loaded | undefined} */
      let loaded;
      let sealed = false;
      for (const worker of workers) {
        worker.onerror = (event) => reject(new Error(`${source.name}: the reader failed: ${event.message}`));
        worker.onmessage = (/** @type {MessageEvent<import("./protocol.js").FromWorker>} */ { data }) => {
          try {
            if (data.type === "batch") listener.batch(data.batch);
            else if (data.type === "progress") listener.progress(data.share);
            else if (data.type === "loaded") loaded = data.loaded;
            else if (data.type === "sealed") sealed = true;
            else reject(new Error(data.reason));
            if (loaded && sealed) resolve(loaded);
          } catch (error) {
            reject(error);
          }
        };
      }
      listener.stop.onabort = () => tell(parser, { type: "stop" });
      listener.abandon.onabort = () => reject(listener.abandon.reason);
      const [text, chunks] = [new MessageChannel(), new MessageChannel()];
      tell(reader, { type: "read", source, output: text.port1 });
      tell(parser, { type: "parse", name: source.name, input: text.port2, output: chunks.port1 });
      tell(sealer, { type: "seal", input: chunks.port2 });
    });
  } finally {
    for (const worker of workers) {
      worker.onmessage = null;
      worker.terminate();
    }
  }
}
