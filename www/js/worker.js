// The script of a worker. It is told to be the reader, the parser or the sealer of one load.

import { messageOf, startGo, unwrap } from "./go.js";
import { PipeReader, PipeWriter } from "./pipe.js";
import { MAGIC_SIZE, openSource } from "./source.js";

const BATCH_MILLISECONDS = 40;

/**
 * @param {import("./protocol.js").FromWorker} message
 * @param {Transferable[]} transfer
 */
function tell(message, transfer = []) {
  postMessage(message, { transfer });
}

/** @type {import("./protocol.js").Batch} */
let batch = { blobs: [], records: [] };
let published = 0;

function flush() {
  if (batch.records.length === 0) return;
  const buffers = [...batch.blobs, ...batch.records.map(([, data]) => data)].map((bytes) => bytes.buffer);
  tell({ type: "batch", batch }, buffers);
  batch = { blobs: [], records: [] };
}

const host = {
  store(/** @type {Uint8Array} */ blob) {
    batch.blobs.push(blob);
  },
  publish(/** @type {string} */ kind, /** @type {Uint8Array} */ data) {
    batch.records.push([kind, data]);
    if (published++ === 0) flush();
    else if (batch.records.length === 1) setTimeout(flush, BATCH_MILLISECONDS);
  },
};

/** @type {Promise<import("./go.js").Exports>} */
let program;
/** @type {PipeReader | undefined} */
let input;

/**
 * Plain bytes go on as they are; only compressed ones pass through Go.
 * @param {import("./protocol.js").Source} source
 * @param {PipeWriter} output
 */
async function read(source, output) {
  try {
    const go = await program;
    const fill = await openSource(source.contents, (share) => tell({ type: "progress", share }));
    let block = await fill(await output.claim());
    if (block && go.packed(block.subarray(0, MAGIC_SIZE))) {
      const next = async () => {
        block &&= await fill(new Uint8Array(block.buffer));
        return block;
      };
      unwrap(await go.unpack(block, next, output));
    } else {
      for (; block; block = await fill(await output.claim())) output.send(block);
    }
    output.end("");
  } catch (error) {
    output.end(messageOf(error));
  }
}

/**
 * @param {string} name
 * @param {PipeReader} from
 * @param {PipeWriter} to
 */
async function parse(name, from, to) {
  tell({ type: "loaded", loaded: unwrap(await (await program).load(name, from.next, to)) });
  to.end("");
}

/** @param {PipeReader} from */
async function seal(from) {
  unwrap(await (await program).seal(from.next));
  flush();
  tell({ type: "sealed" });
}

/** @param {unknown} error */
function fail(error) {
  tell({ type: "failed", reason: messageOf(error) });
}

addEventListener("message", (/** @type {MessageEvent<import("./protocol.js").ToWorker>} */ { data }) => {
  switch (data.type) {
    case "start":
      program = startGo(data.module, host, fail);
      break;
    case "read":
      read(data.source, new PipeWriter(data.output));
      break;
    case "parse":
      input = new PipeReader(data.input);
      parse(data.name, input, new PipeWriter(data.output)).catch(fail);
      break;
    case "seal":
      seal(new PipeReader(data.input)).catch(fail);
      break;
    case "stop":
      input?.abort("loading was cancelled");
      break;
  }
});
