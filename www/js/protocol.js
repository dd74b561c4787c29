// The messages between the page and its workers, and from its host.

/** @typedef {import("./panels.js").Panel} Panel */
/** @typedef {import("./panels.js").Place} Place */

/**
 * @typedef {object} Source a file to read
 * @property {string} name
 * @property {Blob | string} contents the file itself, or its absolute URL
 * @property {boolean} [inFolder] the user chose its folder, not the file
 * @property {FileSystemFileHandle} [handle] lets it be read again after it has changed
 * @property {RequestCache} [cache] of a URL
 * @property {string[][]} [link] the keys and values that name it in a link, if any can
 * @property {boolean} [gzipped] it is a part of this page, and compressed for that
 */

/** @typedef {{ name: string, files: number[] }} Group the sources of one document */

/**
 * @typedef {object} Batch sealed data, as model.Sink receives it
 * @property {Uint8Array[]} blobs
 * @property {[kind: string, data: Uint8Array][]} records
 */

/** @typedef {{ kind: string, title: string, query?: string, textQuery?: string }} View see model.View */

/** @typedef {{ name: string, title: string, suffix: string, ranged: boolean, ofTimeline?: boolean }} Format see export.Format */

/**
 * @typedef {object} Loaded a document that has been read
 * @property {{ format: string, warnings: number }} summary
 * @property {Panel[]} panels
 * @property {Panel | null} warnings
 * @property {string[]} notices
 * @property {View[]} views
 * @property {Format[]} formats
 * @property {string[]} wants see parse.Result.Wants
 * @property {boolean} [joins] in place of all else: the open document wants these files
 * @property {string} [onlyCompanions] in place of all else: why the files make no document of their own
 */

/**
 * @typedef {object} Query see model.Query
 * @property {string} name
 * @property {Record<string, string>} [values]
 * @property {Place | null} [place]
 * @property {boolean} [partial]
 * @property {[name: string, bytes: Uint8Array][]} [files]
 * @property {Batch["records"]} [other] records of another stream
 * @property {Batch} [lend] that stream, whose blobs the worker may borrow
 * @property {boolean} [toggles] it is an edit although it has no values
 */

/** @typedef {{ query: string, share: number }} More see model.More */

/**
 * @typedef {object} Answer see model.Answer
 * @property {Panel[]} [panels]
 * @property {Place} [place]
 * @property {string} [text]
 * @property {string} [view]
 * @property {number} count
 * @property {number[]} [marks]
 * @property {More} [more]
 * @property {Loaded} [loaded]
 * @property {Blob} [file] of an export
 */

/**
 * @typedef {{ type: "start", module: WebAssembly.Module }
 *   | { type: "read", sources: Source[], requests: MessagePort }
 *   | { type: "parse", sources: Source[], wants: string[], requests: MessagePort, output: MessagePort }
 *   | { type: "seal", input: MessagePort }
 *   | { type: "query", query: Query }
 *   | { type: "lend" } & import("./loans.js").Loan
 *   | { type: "stop" }} ToWorker
 */

/**
 * @typedef {{ type: "planned", groups: Group[] }
 *   | { type: "batch", batch: Batch }
 *   | { type: "progress", share: number }
 *   | { type: "borrow", other: boolean } & import("./loans.js").Request
 *   | { type: "slice", blob: Blob }
 *   | { type: "done", answer: string, file?: Blob }
 *   | { type: "failed" | "crashed", reason: string }} FromWorker
 */

/**
 * @typedef {object} FromHost a message from the page that embeds this one; see docs/embedding.md
 * @property {"ping" | "open" | "view" | "theme"} stagelight
 * @property {(File | { name: string, data: BlobPart })[]} [files]
 * @property {string | string[]} [src]
 * @property {string} [sample]
 * @property {string} [view]
 * @property {string} [theme]
 * @property {boolean} [events]
 */

export {};
