// The page's Go program, which holds the views. wasm/page/calls.go is the other side.

import { compileAsset } from "./assets.js";
import * as flat from "./flat.js";
import * as frames from "./frames.js";
import { startGo, unwrap } from "./go.js";

/** @type {import("./go.js").Exports | undefined} */
let program;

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

/**
 * @param {string} name
 * @param {unknown[]} args
 */
function invoke(name, ...args) {
  if (!program) throw new Error("the viewer is not running");
  return unwrap(program[name](...args));
}

/**
 * @param {string} name
 * @param {unknown} argument
 */
export function ask(name, argument = {}) {
  return invoke(name, JSON.stringify(argument));
}

/**
 * @param {number} id of a document
 * @param {import("./protocol.js").Batch} stream all that a sink has received; the batch is added to it
 * @param {import("./protocol.js").Batch} batch
 */
export function apply(id, stream, batch) {
  for (const blob of batch.blobs) stream.blobs.push(blob);
  for (const record of batch.records) stream.records.push(record);
  invoke("apply", id, stream.blobs, batch.records);
}

/**
 * @param {number} id of a document
 * @param {import("./protocol.js").Batch} stream one that an earlier program has had
 */
export function replay(id, stream) {
  invoke("apply", id, stream.blobs, stream.records);
}

/** @param {number} id of a document */
export function close(id) {
  if (program) ask("close", id);
}
