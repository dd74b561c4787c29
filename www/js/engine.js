// The page's Go program, which holds the views. wasm/page/calls.go is the other side.

import { compileAsset } from "./assets.js";
import { startGo, unwrap } from "./go.js";

/** @type {import("./go.js").Exports | undefined} */
let program;

/** The sealed bytes of each document. They stay out of Go's heap, which never shrinks. @type {Map<number, Uint8Array[]>} */
const blobs = new Map();

/** Who waits for the picture to come to rest; null while it is at rest. @type {(() => void)[] | null} */
let waiting = null;

function release() {
  for (const resolve of waiting ?? []) resolve();
  waiting = null;
}

const host = {
  blob: (/** @type {number} */ id, /** @type {number} */ index) => blobs.get(id)?.[index],
  drawn(/** @type {boolean} */ atRest, /** @type {number} */ milliseconds) {
    dispatchEvent(new CustomEvent("stagelight-frame", { detail: { milliseconds } }));
    if (atRest) release();
  },
};

// A hidden page gets no frames.
document.addEventListener("visibilitychange", () => document.hidden && release());

/** @param {(reason: string) => void} ended called if the program stops */
export async function start(ended) {
  program = await startGo(await compileAsset("page"), host, (reason) => {
    program = undefined;
    release();
    ended(reason);
  });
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

/** Notes that the program has asked for a frame. */
export function expectFrame() {
  waiting ??= [];
}

/**
 * Makes a call after which the picture is drawn again.
 * @param {string} name
 * @param {unknown} argument
 */
export function change(name, argument) {
  const value = ask(name, argument);
  expectFrame();
  return value;
}

/** @returns {Promise<void>} once all changes are on screen */
export function drawn() {
  return new Promise((resolve) => (waiting && !document.hidden ? waiting.push(resolve) : resolve()));
}

/**
 * @param {number} id of a document
 * @param {import("./protocol.js").Batch} batch
 * @returns {number} its number of rows
 */
export function apply(id, batch) {
  const kept = blobs.get(id) ?? [];
  blobs.set(id, kept);
  for (const blob of batch.blobs) kept.push(blob);
  return invoke("apply", id, batch.records);
}

/** @param {number} id of a document */
export function close(id) {
  if (program) ask("close", id);
  blobs.delete(id);
}
