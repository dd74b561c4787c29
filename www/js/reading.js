// The reading worker: it opens the files that the parser asks for, and unpacks them into pipes.

import { messageOf, unwrap } from "./go.js";
import { PipeWriter } from "./pipe.js";
import { MAGIC_SIZE, openSource } from "./source.js";

/**
 * Plain bytes go on as they are; only compressed ones pass through Go.
 * @param {import("./go.js").Exports} go
 * @param {import("./protocol.js").Source} source
 * @param {PipeWriter} output
 * @param {(share: number) => void} progress
 */
async function read(go, source, output, progress) {
  const { fill, close } = await openSource(source, progress);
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
