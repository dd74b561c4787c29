// Keeps the address in step with the page, and the page with the address. Another document, view or
// selection is a step that Back undoes; scrolling and zooming only amend the current step.

import { parsed } from "./assets.js";
import { copyText } from "./clipboard.js";
import { changed, changes, fail, mention, show, state } from "./documents.js";
import * as engine from "./engine.js";
import * as links from "./link.js";
import { savedPage } from "./saved.js";

const REST_MILLISECONDS = 400;

/** Tells this visit's entries from those before a reload, whose documents are gone. */
const visit = performance.timeOrigin;

/** What the current entry stands for. */
let recorded = { step: "", link: "" };
/** Settles once the page has caught up with the address. @type {Promise<unknown>} */
let following = parsed;
let behind = 0;
/** The view of a file that the user has yet to open. @type {URLSearchParams | undefined} */
let awaited;

function now() {
  const doc = state.current;
  if (!doc || !engine.running()) return { step: "", link: "" };
  const link = links.linkOf(doc);
  return { step: [doc.id, doc.view, link.get("sel")].join(), link: links.write(link) };
}

function record() {
  const doc = state.current;
  if (behind > 0 || doc?.loading) return;
  const entry = now();
  if (entry.link === recorded.link && entry.step === recorded.step) return;
  // The address of a local file's view would only mislead after a reload.
  const address = location.href.split("#")[0] + (doc && links.shareable(doc) ? `#${entry.link}` : "");
  history[entry.step === recorded.step ? "replaceState" : "pushState"]({ visit, id: doc?.id, link: entry.link }, "", address);
  recorded = entry;
  entitle();
}

/** Names the current entry. The browser repaints its own window for that, so it waits until the view is drawn. */
function entitle() {
  document.title = state.current ? `${state.current.name} – Stagelight` : "Stagelight";
}

/**
 * @param {{ visit: number, id?: number, link: string } | null} entry
 * @param {string} hash
 * @param {boolean} back whether the page has been somewhere else, as it has not at its start
 */
async function go(entry, hash, back) {
  const link = links.read(entry?.visit === visit ? entry.link : hash);
  const doc = state.docs.find(({ id }) => entry?.visit === visit && id === entry.id);
  awaited = undefined;
  if (doc) await links.showAt(doc, link);
  else if (links.filesOf(link).length > 0) await links.follow(link);
  else if (savedPage.there && !link.has("file")) await savedPage.show(link);
  else if (!links.hasView(link) && !link.has("file")) back && show(undefined);
  else if (state.current && !link.has("file")) await links.showAt(state.current, link);
  else await awaitFile(link);
}

/** @param {URLSearchParams} link */
async function awaitFile(link) {
  const open = state.docs.find((doc) => doc.loaded && doc.name === link.get("file"));
  if (open) return links.arrive(open, link);
  awaited = link;
  state.notices = [`This link is a view of ${link.get("file") ?? "a file"}, which it does not hold. Open that file to see it.`];
  changed();
}

/** @param {import("./documents.js").Doc} doc one that the user has just opened */
export async function opened(doc) {
  const link = awaited;
  if (!link || (link.get("file") ?? doc.name) !== doc.name) return;
  awaited = undefined;
  state.notices = [];
  await links.arrive(doc, link);
}

/** @param {Event} [event] */
function catchUp(event) {
  const [entry, hash] = [history.state, location.hash];
  behind++;
  following = following
    .then(() => go(entry, hash, event !== undefined))
    .catch(() => {}) // Failures are on the page already.
    .then(() => {
      behind--;
      recorded = now();
      entitle();
    });
}

export async function settled() {
  for (let seen; seen !== following; await seen) seen = following;
}

/** @returns {string} the whole address of what is on screen */
export function address() {
  if (!state.current) throw new Error("no document is open");
  return `${location.href.split("#")[0]}#${links.write(links.linkOf(state.current))}`;
}

export async function copyLink() {
  const doc = state.current;
  if (!doc) return;
  try {
    if (parent === window) record();
    await copyText(address());
    mention(
      links.shareable(doc)
        ? "The link is copied."
        : `The link is copied. It holds the view, but not ${doc.name}: to send both, export as HTML.`,
    );
  } catch {
    fail(`The browser keeps the page from its clipboard. The link is ${address()}`);
  }
}

export function listen() {
  addEventListener("popstate", catchUp);
  catchUp();
  if (parent !== window) return; // Its entries would be the host's.
  let timer = 0;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(record, REST_MILLISECONDS);
  };
  addEventListener("stagelight-frame", soon);
  addEventListener("pointerdown", record, { capture: true }); // so that quick clicks are a step each
  changes.addEventListener("change", soon);
}
