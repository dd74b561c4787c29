// The messages between the page and its workers.

/**
 * @typedef {object} Source a file to read
 * @property {string} name
 * @property {Blob | string} contents the file itself, or its absolute URL
 */

/**
 * @typedef {object} Batch sealed data, as model.Sink receives it
 * @property {Uint8Array[]} blobs
 * @property {[kind: string, data: Uint8Array][]} records
 */

/**
 * @typedef {object} Loaded a document that has been read
 * @property {{ warnings: number }} summary
 * @property {import("./panels.js").Panel[]} panels
 * @property {import("./panels.js").Panel | null} warnings
 * @property {string[]} notices
 */

/**
 * @typedef {{ type: "start", module: WebAssembly.Module }
 *   | { type: "read", source: Source, output: MessagePort }
 *   | { type: "parse", name: string, input: MessagePort, output: MessagePort }
 *   | { type: "seal", input: MessagePort }
 *   | { type: "stop" }} ToWorker
 */

/**
 * @typedef {{ type: "batch", batch: Batch }
 *   | { type: "progress", share: number }
 *   | { type: "loaded", loaded: Loaded }
 *   | { type: "sealed" }
 *   | { type: "failed", reason: string }} FromWorker
 */

export {};
