// Browsers compile WebAssembly and shaders as they are first used, which would
// cost the first real file half a second. So the empty page opens samples out of
// sight, and gives that up as soon as the user brings a file.

import { sampleSource } from "./assets.js";
import { element } from "./dom.js";
import * as engine from "./engine.js";
import { drawn } from "./frames.js";
import { renderBlocks } from "./panels.js";
import * as workers from "./workers.js";

/** No document has this id. */
const ID = -1;
/** Both CPU formats, a diagram and a timeline, and how often each is repeated: only code that runs for long is optimised. */
const SAMPLES = { "out-of-order-core.kanata": 6, "gem5-o3.out": 8, "attention_mainloop.hpp": 20, "uneven.schedule.json": 1 };

/** @param {AbortSignal} abandon */
export async function rehearse(abandon) {
  for (const [file, copies] of Object.entries(SAMPLES)) if (!abandon.aborted) await play(file, copies, abandon);
}

/**
 * The first text in each font, and the first control of each kind, cost as much as compiling.
 * @param {import("./panels.js").Panel[]} panels
 */
function layOut(panels) {
  const unseen = element("div", { inert: true }, ...panels.flatMap((panel) => renderBlocks(panel)));
  Object.assign(unseen.style, { position: "fixed", width: "400px", visibility: "hidden" });
  document.body.append(unseen);
  unseen.getBoundingClientRect();
  unseen.remove();
}

/**
 * @param {string} file
 * @param {number} copies
 * @param {AbortSignal} abandon
 */
async function play(file, copies, abandon) {
  /** @type {Worker | undefined} */
  let resident;
  try {
    const source = { name: file, contents: new Blob(Array(copies).fill((await sampleSource(file)).contents)) };
    abandon.throwIfAborted();
    /** @type {import("./protocol.js").Batch} */
    const stream = { blobs: [], records: [] };
    /** @type {workers.Listener} */
    const listener = { batch: (batch) => engine.apply(ID, stream, batch), progress() {}, stop: abandon, abandon };
    const result = await workers.load([source], listener);
    resident = result.resident;
    layOut(result.loaded.panels);
    const blobs = () => stream.blobs;
    if (resident)
      await workers
        .run(resident, { type: "query", query: { name: "analyse" } }, { ...listener, blobs })
        .catch(() => abandon.throwIfAborted());
    engine.ask("show", { id: ID });
    await drawn();
  } catch {
    // Nothing depends on it.
  }
  resident?.terminate();
  engine.close(ID);
  await workers.standBy();
}
