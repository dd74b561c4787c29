// The script of a worker. It is told to be the reader, the parser or the sealer of
// one load. A parser stays on to answer queries.

import { messageOf, startGo, unwrap } from "./go.js";
import { Borrower } from "./loans.js";
import { PipeReader, PipeWriter } from "./pipe.js";
import { serveSources } from "./reading.js";

const BATCH_MILLISECONDS = 40;
const CANCELLED = "it was cancelled";

/**
 * @param {import("./protocol.js").FromWorker} message
 * @param {Transferable[]} transfer
 */
function tell(message, transfer = []) {
  postMessage(message, { transfer });
}

/** @param {unknown} error */
function fail(error) {
  tell({ type: "failed", reason: messageOf(error) });
}

/** Why the program has stopped, if it has. */
let crashed = "";

/** @param {string} reason */
function crash(reason) {
  crashed = reason;
  output?.end(reason);
  tell({ type: "crashed", reason });
}

/** @type {import("./protocol.js").Batch} */
let batch = { blobs: [], records: [] };
let published = 0;
let stopped = false;
/** The export being written. The browser moves blobs to disk when they grow large. @type {Blob[]} */
const file = [];
/** What is being parsed or sealed. @type {PipeReader | undefined} */
let input;
/** To the sealer. @type {PipeWriter | undefined} */
let output;

function flush() {
  if (batch.records.length === 0) return;
  const buffers = [...batch.blobs, ...batch.records.map(([, data]) => data)].map((bytes) => bytes.buffer);
  tell({ type: "batch", batch }, buffers);
  batch = { blobs: [], records: [] };
}

/** Those who wait for a loan, in the order in which they asked. @type {((loan: import("./loans.js").Loan) => void)[]} */
const waiting = [];

/** @param {boolean} other whether it borrows from the document that this one is compared with */
function borrower(other) {
  return new Borrower((request) => {
    tell({ type: "borrow", other, ...request });
    return new Promise((resolve) => waiting.push(resolve));
  });
}

const borrowers = [borrower(false), borrower(true)];

const host = {
  borrow: (/** @type {boolean} */ other, /** @type {number} */ id) => borrowers[Number(other)].get(id),
  planned: (/** @type {string} */ answer) => tell({ type: "planned", groups: unwrap(answer) }),
  write: (/** @type {Uint8Array<ArrayBuffer>} */ bytes) => file.push(new Blob([bytes])),
  store: (/** @type {Uint8Array} */ blob) => batch.blobs.push(blob),
  publish(/** @type {string} */ kind, /** @type {Uint8Array} */ data) {
    batch.records.push([kind, data]);
    if (published++ === 0) flush();
    else if (batch.records.length === 1) setTimeout(flush, BATCH_MILLISECONDS);
  },
  async pause(/** @type {number} */ share) {
    tell({ type: "progress", share });
    await new Promise((resolve) => setTimeout(resolve));
    if (stopped) throw new Error(CANCELLED);
  },
};

/** @type {Promise<import("./go.js").Exports>} */
let program;

/**
 * @param {MessagePort} requests
 * @param {number} index of a source
 */
function openSource(requests, index) {
  const { port1, port2 } = new MessageChannel();
  requests.postMessage(index, [port1]);
  input = new PipeReader(port2);
  if (stopped) input.abort(CANCELLED);
  return input;
}

/** @param {Exclude<import("./protocol.js").ToWorker, { type: "start" | "stop" | "lend" }>} job */
async function work(job) {
  const go = await program;
  let answer;
  switch (job.type) {
    case "read":
      return serveSources(go, job.sources, job.requests, (share) => tell({ type: "progress", share }));
    case "parse": {
      output = new PipeWriter(job.output);
      const open = (/** @type {number} */ index) => openSource(job.requests, index);
      answer = await go.load(JSON.stringify(job.sources), open, output, JSON.stringify(job.wants));
      output.end("");
      break;
    }
    case "seal":
      input = new PipeReader(job.input);
      answer = await go.seal(input.next);
      break;
    case "query": {
      const { files, other, ...query } = job.query;
      borrowers[1] = borrower(true);
      answer = await go.query(JSON.stringify(query), files, other);
    }
  }
  flush();
  // As text, since the page parses that several times as fast as it takes a copy of objects.
  tell({ type: "done", answer, file: file.length > 0 ? new Blob(file.splice(0)) : undefined });
}

addEventListener("message", (/** @type {MessageEvent<import("./protocol.js").ToWorker>} */ { data }) => {
  if (data.type === "lend") return waiting.shift()?.(data);
  stopped = data.type === "stop";
  if (data.type === "start") program = startGo(data.module, host, crash);
  else if (data.type === "stop") input?.abort(CANCELLED);
  else if (crashed) crash(crashed);
  else {
    batch = { blobs: [], records: [] };
    work(data).catch(fail);
  }
});
