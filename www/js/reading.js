// The reading worker: it opens the files that the parser asks for, and unpacks them into pipes.

import { messageOf, unwrap } from "./go.js";
import { PipeWriter } from "./pipe.js";
import { MAGIC_SIZE, openSource } from "./source.js";

const SLICE_BYTES = 1 << 20;

/** WebKit lets no worker of a page on a disk read a blob. */
const readsBlobs = new Blob(["?"]).text().catch(() => "");

/** @param {Blob} blob */
function streamThroughPage(blob) {
  let at = 0;
  /** @param {ReadableStreamDefaultController<import("./pipe.js").Block>} controller */
  const pull = async (controller) => {
    if (at >= blob.size) return controller.close();
    const { port1, port2 } = new MessageChannel();
    postMessage({ type: "slice", blob: blob.slice(at, at + SLICE_BYTES) }, { transfer: [port2] });
    at += SLICE_BYTES;
    const { data } = await new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
    port1.close();
    if (typeof data === "string") throw new Error(data);
    controller.enqueue(new Uint8Array(data));
  };
  return new ReadableStream({ pull }, { highWaterMark: 4 });
}

/**
 * Plain bytes go on as they are; only compressed ones pass through Go.
 * @param {import("./go.js").Exports} go
 * @param {import("./protocol.js").Source} source
 * @param {PipeWriter} output
 * @param {(share: number) => void} progress
 */
async function read(go, source, output, progress) {
  const { fill, close } = await openSource(source, progress, (await readsBlobs) ? undefined : streamThroughPage);
  try {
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
  } finally {
    close();
  }
}

/**
 * @param {import("./go.js").Exports} go
 * @param {import("./protocol.js").Source[]} sources
 * @param {MessagePort} requests each has the index of a source, and a port for its bytes
 * @param {(share: number) => void} progress
 */
export function serveSources(go, sources, requests, progress) {
  const sizes = sources.map(({ contents }) => (contents instanceof Blob ? contents.size : 1));
  const total = sizes.reduce((sum, size) => sum + size, 0) || 1;
  const shares = sizes.map(() => 0);
  let done = 0;
  requests.onmessage = ({ data: index, ports }) => {
    const output = new PipeWriter(ports[0]);
    const advance = (/** @type {number} */ share) => {
      done += (share - shares[index]) * sizes[index];
      shares[index] = share;
      progress(done / total);
    };
    read(go, sources[index], output, advance).then(
      () => output.end(""),
      (error) => output.end(messageOf(error)),
    );
  };
}
