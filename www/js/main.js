// Starts the page. The shell works at once; files opened meanwhile wait for the programs.

import "./pristine.js";
import { api } from "./api.js";
import { keepOffline } from "./assets.js";
import * as controls from "./controls.js";
import * as documents from "./documents.js";
import * as engine from "./engine.js";
import { messageOf } from "./go.js";
import * as guest from "./guest.js";
import * as history from "./history.js";
import { loadAfter } from "./loading.js";
import { restartViewer } from "./recovery.js";
import { rehearse } from "./rehearsal.js";
import * as settings from "./settings.js";
import "./shell.js";
import * as stage from "./stage.js";
import * as workers from "./workers.js";

async function start() {
  let started = false;
  const viewer = engine.start((reason) => started && restartViewer(reason));
  await Promise.all([viewer, workers.standBy()]);
  started = true;
  performance.mark("started");
  settings.apply();
  stage.listen();
  keepOffline();
  if (documents.state.docs.length > 0 || parent !== window) return;
  const interrupted = new AbortController();
  documents.changes.addEventListener("change", () => interrupted.abort(), { once: true });
  await rehearse(interrupted.signal);
}

globalThis.stagelight = api;
settings.apply();
controls.listen();
loadAfter(start().catch((error) => documents.fail(`Stagelight cannot start: ${messageOf(error)}.`)));
guest.listen();
history.listen();
