// The messages between the page and its workers.

/** @typedef {import("./panels.js").Panel} Panel */
/** @typedef {import("./panels.js").Place} Place */

/**
 * @typedef {object} Source a file to read
 * @property {string} name
 * @property {Blob | string} contents the file itself, or its absolute URL
 * @property {boolean} [inFolder] the user chose its folder, not the file
 * @property {FileSystemFileHandle} [handle] lets it be read again after it has changed
 */

/** @typedef {{ name: string, files: number[] }} Group the sources of one document */

/**
 * @typedef {object} Batch sealed data, as model.Sink receives it
 * @property {Uint8Array[]} blobs
 * @property {[kind: string, data: Uint8Array][]} records
 */

/** @typedef {{ kind: string, title: string, query?: string, textQuery?: string }} View see model.View */

/**
 * @typedef {object} Loaded a document that has been read
 * @property {{ format: string, warnings: number }} summary
 * @property {Panel[]} panels
 * @property {Panel | null} warnings
 * @property {string[]} notices
 * @property {View[]} views
 * @property {string} [onlyCompanions] in place of all else: why the files make no document of their own
 */

/**
 * @typedef {object} Query see model.Query
 * @property {string} name
 * @property {Record<string, string>} [values]
 * @property {Place | null} [place]
 * @property {[name: string, bytes: Uint8Array][]} [files]
 * @property {Batch["records"]} [other] the records of a document to compare with
 */

/**
 * @typedef {object} Answer see model.Answer
 * @property {Panel[]} [panels]
 * @property {Place} [place]
 * @property {string} [text]
 * @property {string} [view]
 * @property {number} count
 * @property {number[]} [marks]
 * @property {Loaded} [loaded]
 */

/**
 * @typedef {{ type: "start", module: WebAssembly.Module }
 *   | { type: "read", sources: Source[], requests: MessagePort }
 *   | { type: "parse", sources: Source[], requests: MessagePort, output: MessagePort }
 *   | { type: "seal", input: MessagePort }
 *   | { type: "query", query: Query }
 *   | { type: "lend", blobs: Uint8Array[] }
 *   | { type: "stop" }} ToWorker
 */

/**
 * @typedef {{ type: "planned", groups: Group[] }
 *   | { type: "batch", batch: Batch }
 *   | { type: "progress", share: number }
 *   | { type: "borrow", other: boolean, first: number, inOrder: boolean }
 *   | { type: "done", value: any }
 *   | { type: "failed", reason: string }} FromWorker
 */

export {};
