// Browsers compile WebAssembly and shaders as they are first used, which would
// cost the first real file half a second. So the empty page opens a sample out of
// sight, and gives that up as soon as the user brings a file.

import { sampleSource } from "./assets.js";
import * as engine from "./engine.js";
import { drawn } from "./frames.js";
import * as workers from "./workers.js";

/** No document has this id. */
const ID = -1;

/** @param {AbortSignal} abandon */
export async function rehearse(abandon) {
  try {
    const source = await sampleSource(BUILD.samples[0].file);
    abandon.throwIfAborted();
    const stream = { blobs: [], records: [] };
    const { resident } = await workers.load([source], {
      batch: (batch) => engine.apply(ID, stream, batch),
      progress() {},
      stop: abandon,
      abandon,
    });
    resident?.terminate();
    engine.ask("show", { id: ID });
    await drawn();
  } catch {
    // Nothing depends on it.
  }
  engine.close(ID);
  await workers.standBy();
}
