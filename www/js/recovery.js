// What happens when a Go program stops. The files and all that was sealed are JavaScript's, so little is lost.

import { changes, fail, show, state } from "./documents.js";
import * as engine from "./engine.js";
import { messageOf } from "./go.js";
import { showAt, viewOf } from "./link.js";
import { reload } from "./recent.js";
import * as settings from "./settings.js";
import * as stage from "./stage.js";

/** @typedef {import("./documents.js").Doc} Doc */

const REST_MILLISECONDS = 100;
/** A viewer that stops again so soon would go on doing that. */
const RELAPSE_MILLISECONDS = 10_000;

/** Where the user last was in each document. @type {WeakMap<Doc, URLSearchParams>} */
const views = new WeakMap();
let timer = 0;

addEventListener("stagelight-frame", () => {
  clearTimeout(timer);
  timer = setTimeout(
    () => state.current && engine.running() && views.set(state.current, viewOf(state.current)),
    REST_MILLISECONDS,
  );
});

let restarted = Number.NEGATIVE_INFINITY;

/** @param {string} reason why the page's program has stopped */
export async function restartViewer(reason) {
  if (performance.now() - restarted < RELAPSE_MILLISECONDS)
    return fail(`The viewer has stopped again: ${reason}. Reload the page.`);
  restarted = performance.now();
  const [current, docs] = [state.current, state.docs.filter(({ view }) => view)];
  try {
    await engine.restart(restartViewer);
    settings.apply();
    stage.measure(true);
    for (const doc of docs) await engine.replay(doc.id, doc.stream);
    for (const doc of docs) {
      if (doc.partner) engine.ask("pair", [doc.id, doc.partner.id]);
      for (const stream of new Set(doc.streams.values())) if (stream !== doc.stream) await engine.replay(doc.id, stream);
    }
    for (const doc of docs) await showAt(doc, views.get(doc) ?? new URLSearchParams());
    show(current);
    fail(`The viewer stopped: ${reason}. It has been started again, with all documents as they were.`);
  } catch (error) {
    fail(`The viewer has stopped: ${reason}. It could not be started again: ${messageOf(error)}.`);
  }
}

changes.addEventListener("crash", async (event) => {
  /** @type {{ doc: Doc, reason: string }} */
  const { doc, reason } = /** @type {CustomEvent} */ (event).detail;
  const outcome = (await reload(doc, true))
    ? "It has been read again, and shows the same view"
    : "It can still be viewed, but not searched or analysed";
  fail(`The worker for ${doc.name} stopped: ${reason}. ${outcome}.`);
});
