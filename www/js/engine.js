// The page's Go program, which holds the views. wasm/page/calls.go is the other side.

import { compileAsset } from "./assets.js";
import * as flat from "./flat.js";
import * as frames from "./frames.js";
import { startGo, unwrap } from "./go.js";

/** @type {import("./go.js").Exports | undefined} */
let program;

/** Ends each call that has yet to be answered. @type {Set<(error: Error) => void>} */
const pending = new Set();

let hasWebGL = true;

/** @param {boolean} wanted whether Ebitengine paints, where it can, or else the 2D canvas */
export function chooseWebGL(wanted) {
  if (flat.use(!(wanted && hasWebGL))) frames.redirect(wanted && hasWebGL ? undefined : () => ask("frame"));
}

// Ebitengine would reload the page, and so close every document.
addEventListener(
  "webglcontextlost",
  (event) => {
    event.stopPropagation();
    host.loseWebGL();
  },
  { capture: true },
);

const host = {
  requestFrame: frames.request,
  /**
   * @param {boolean} atRest
   * @param {number} milliseconds
   * @param {string} answer an error, if the view met one
   */
  drawn(atRest, milliseconds, answer) {
    frames.finished(atRest, milliseconds);
    if (JSON.parse(answer).error) console.error(answer);
  },
  /** A timer would wait for a second in a hidden tab. */
  pause: () =>
    new Promise((resume) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resume(port1.close());
      port2.postMessage(null);
    }),
  paintFlat: flat.paint,
  paintFigure: flat.paintFigure,
  mayUseWebGL: !new URLSearchParams(location.hash.slice(1)).has("flat"),
  loseWebGL() {
    hasWebGL = false;
    chooseWebGL(false);
  },
};

/** @param {(reason: string) => void} ended called if the program stops */
export async function start(ended) {
  const module = await compileAsset("page");
  const stopped = (/** @type {string} */ reason) => {
    program = undefined;
    for (const reject of pending) reject(new Error(reason));
    frames.finished(true, 0);
    ended(reason);
  };
  program = await frames.gated(() => startGo(module, host, stopped));
}

/**
 * Ebitengine cannot let go of its canvas or its loop, so the second program paints in 2D.
 * @param {(reason: string) => void} ended
 */
export async function restart(ended) {
  host.mayUseWebGL = false;
  await start(ended);
  for (const canvas of document.querySelectorAll("body > canvas:not(#flat)")) canvas.remove();
}

export function running() {
  return program !== undefined;
}

function started() {
  if (!program) throw new Error("the viewer is not running");
  return program;
}

/**
 * @param {string} name
 * @param {unknown} argument
 */
export function ask(name, argument = {}) {
  return unwrap(started()[name](JSON.stringify(argument)));
}

/**
 * @param {number} id of a document
 * @param {import("./protocol.js").Batch} stream all that a sink has received; the batch is added to it
 * @param {import("./protocol.js").Batch} batch
 */
export function apply(id, stream, batch) {
  for (const blob of batch.blobs) stream.blobs.push(blob);
  for (const record of batch.records) stream.records.push(record);
  return replay(id, { blobs: stream.blobs, records: batch.records });
}

/**
 * @param {number} id of a document
 * @param {import("./protocol.js").Batch} stream records, with all the blobs so far
 */
export async function replay(id, { blobs, records }) {
  const { promise, resolve, reject } = Promise.withResolvers();
  started().apply(id, blobs, records).then(resolve);
  pending.add(reject);
  unwrap(await promise.finally(() => pending.delete(reject)));
}

/** @param {number} id of a document */
export function close(id) {
  if (program) ask("close", id);
}
