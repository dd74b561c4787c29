// Asks a document a question, and takes in the answer.

import { refresh, state } from "./documents.js";
import * as engine from "./engine.js";

/** @typedef {import("./documents.js").Doc} Doc */

/**
 * @param {Doc} doc
 * @param {import("./protocol.js").Query} q its place is the selection, unless it has one
 * @returns {Promise<import("./protocol.js").Answer>}
 */
export async function query(doc, q) {
  if (!doc.server) throw new Error(`${doc.name} is not fully loaded`);
  let asked = q;
  return doc.server.query(
    () => {
      asked = { place: doc === state.current ? engine.ask("selection") : null, ...q };
      return asked;
    },
    async (answer, batches) => {
      const stream = { blobs: [], records: [] };
      for (const batch of batches) await doc.apply(stream, batch);
      if (answer.loaded) doc.revise(answer.loaded);
      if (answer.loaded) doc.edited(asked);
      if (answer.view) doc.view = answer.view;
      if (batches.length > 0 || answer.loaded) refresh(doc);
      return answer;
    },
  );
}

/**
 * @param {Doc} doc
 * @param {import("./protocol.js").View} view
 */
export async function publish(doc, view) {
  if (view.query && !doc.streams.has(view.kind)) await query(doc, { name: view.query });
}

/**
 * @param {Doc} doc
 * @param {import("./protocol.js").View} view
 */
export async function showView(doc, view) {
  await publish(doc, view);
  doc.view = view.kind;
  refresh(doc);
}
