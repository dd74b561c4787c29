// Runs loads in workers. A worker serves one load and is then ended, which is the
// only way to get its memory back. Fresh ones stand by, so a load starts at once.

import { compileAsset } from "./assets.js";

const STANDING_BY = 2;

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
  worker.postMessage(message, "port" in message ? [message.port] : []);
}

async function spawn() {
  compiled ??= compileAsset("worker");
  const worker = new Worker(script);
  tell(worker, { type: "start", module: await compiled });
  return worker;
}

export function standBy() {
  while (spare.length < STANDING_BY) spare.push(spawn());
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
  const workers = await Promise.all([spare.pop() ?? spawn(), spare.pop() ?? spawn()]);
  const [reader, parser] = workers;
  try {
    listener.abandon.throwIfAborted();
    return await new Promise((resolve, reject) => {
      for (const worker of workers) {
        worker.onerror = (event) => reject(new Error(`${source.name}: the reader failed: ${event.message}`));
        worker.onmessage = (/** @type {MessageEvent<import("./protocol.js").FromWorker>} */ { data }) => {
          try {
            if (data.type === "batch") listener.batch(data.batch);
            else if (data.type === "progress") listener.progress(data.share);
            else if (data.type === "loaded") resolve(data.loaded);
            else reject(new Error(data.reason));
          } catch (error) {
            reject(error);
          }
        };
      }
      listener.stop.onabort = () => tell(parser, { type: "stop" });
      listener.abandon.onabort = () => reject(listener.abandon.reason);
      const { port1, port2 } = new MessageChannel();
      tell(reader, { type: "read", source, port: port1 });
      tell(parser, { type: "parse", name: source.name, port: port2 });
    });
  } finally {
    for (const worker of workers) {
      worker.onmessage = null;
      worker.terminate();
    }
  }
}
