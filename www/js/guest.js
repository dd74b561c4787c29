// The page as another page's guest, in a frame or in a window that it opened. Only that page is heard.
// It is told of a document only if it asks, and only of one that it could have read by itself.

import { changes, close, fail, state } from "./documents.js";
import * as engine from "./engine.js";
import { messageOf } from "./go.js";
import * as history from "./history.js";
import * as links from "./link.js";
import * as loading from "./loading.js";
import * as settings from "./settings.js";

/** @typedef {import("./protocol.js").Source} Source */
/** @typedef {import("./protocol.js").FromHost} FromHost */

/** @type {Window[]} */
const hosts = [parent, opener].filter((host) => host && host !== window);

/**
 * @typedef {object} Order
 * @property {FromHost} message
 * @property {string} origin
 * @property {boolean} trusted whether the host could have read the files by itself
 * @property {Source[]} sources
 * @property {URLSearchParams} link
 * @property {(kind: string, detail?: object) => void} tell
 */

/** The latest "open". @type {Order | undefined} */
let order;

/** Whether the host has acted since the reader last did. Even a bare event would then tell it whether its filter matches. */
let steered = true;

/** @param {import("./documents.js").Doc | undefined} doc */
function ordered(doc) {
  return doc?.sources.every((source) => order?.sources.includes(source)) ? doc : undefined;
}

/**
 * @param {URLSearchParams} link
 * @param {string} origin
 * @returns {boolean} whether a page of that origin may learn what is in the link's files
 */
function mayRead(link, origin) {
  const own = (/** @type {string} */ address) =>
    URL.canParse(address, location.href) && new URL(address, location.href).origin === origin;
  return (origin !== "null" && origin === location.origin) || link.getAll("src").every((src) => origin !== "null" && own(src));
}

/**
 * @param {FromHost} message
 * @param {Window} host
 * @param {string} origin
 */
async function open(message, host, origin) {
  const { files = [], src = [], sample, view = "", events } = message;
  for (const doc of state.docs.filter(({ sources }) => order?.sources.includes(sources[0]))) close(doc);
  const named = [...[src].flat().map((address) => ["src", String(address)]), ...(sample ? [["sample", sample]] : [])];
  const trusted = mayRead(new URLSearchParams(named), origin);
  const own = {
    message,
    origin,
    trusted,
    /** @type {Source[]} */
    sources: [],
    link: links.read(String(view)),
    tell(/** @type {string} */ kind, detail = {}) {
      if (events && order === own)
        host.postMessage({ stagelight: kind, ...(trusted && detail) }, origin === "null" ? "*" : origin);
    },
  };
  order = own;
  told = { selection: "null", view: "" };
  const gather = async () => {
    const posted = files.map((file) => ({
      name: String(file.name ?? "trace"),
      contents: file instanceof Blob ? file : new Blob([file.data]),
    }));
    own.sources = [...posted, ...(await links.sourcesOf(new URLSearchParams(named)))];
    if (order !== own) throw new DOMException("another trace has been asked for", "AbortError");
    return own.sources;
  };
  let shown = own.link;
  const arrive = (/** @type {import("./documents.js").Doc} */ doc) => {
    shown = own.link;
    return links.arrive(doc, shown);
  };
  try {
    const doc = await loading.open(gather(), { arrive });
    if (order === own && shown !== own.link) await steer(own.link, host);
    own.tell("ready", { summary: ordered(doc)?.loaded?.summary });
    for (const message of trusted ? state.errors : []) own.tell("error", { message });
  } catch (error) {
    own.tell("error", { message: messageOf(error) });
  }
}

/** What the host last heard. */
let told = { selection: "null", view: "" };

function report() {
  const doc = ordered(state.current);
  // A file of the reader's shows in a comparison, and in a document before it is listed among the sources.
  if (!order || !doc || doc.partner || state.docs.some((each) => each.loading) || !engine.running()) return;
  const selection = engine.ask("selection");
  const now = {
    selection: JSON.stringify(selection && [selection.row, selection.item, selection.node]),
    view: links.write(links.viewOf(doc)),
  };
  if (order.trusted || !steered) {
    if (now.view !== told.view) order.tell("view", { view: now.view });
    if (now.selection !== told.selection) order.tell("selection", { selection, view: now.view });
  }
  told = now;
}

/**
 * @param {URLSearchParams} link
 * @param {Window} host
 */
async function steer(link, host) {
  if (order) order.link = link;
  const doc = state.current;
  if (!doc || doc.loading) return;
  // An edit cannot be undone but by reading the files again.
  if (order && ordered(doc) && !links.hasEdits(doc, link))
    await open({ ...order.message, view: links.write(link) }, host, order.origin);
  else await links.showAt(doc, link);
}

/** @param {MessageEvent<FromHost | null>} event */
function hear({ data, source, origin }) {
  const host = hosts.find((each) => each === source);
  if (!host || !data) return;
  if (data.stagelight === "ping") host.postMessage({ stagelight: "listening" }, "*");
  if (data.stagelight === "theme") settings.override({ theme: String(data.theme) });
  steered ||= data.stagelight === "open" || data.stagelight === "view";
  if (data.stagelight === "open") open(data, host, origin);
  // An opener may have gone to another site since it gave its order.
  if (data.stagelight === "view" && origin === (order?.origin ?? origin)) steer(links.read(String(data.view)), host);
}

/** Opens the whole page in a new tab, on the same view. */
export function openInFull() {
  const doc = state.current;
  const address = doc && links.shareable(doc) ? history.address() : location.href.split("#")[0];
  if (!doc || links.shareable(doc)) return void window.open(address, "_blank", "noopener");
  const files = doc.sources.map(({ name, contents }) => ({ name, data: contents })).filter(({ data }) => data instanceof Blob);
  const message = { stagelight: "open", files, view: links.write(links.viewOf(doc)) };
  const tab = window.open(address);
  if (!tab) return fail("The browser has blocked the new tab.");
  const done = new AbortController();
  const hand = (/** @type {MessageEvent} */ { source, data }) => {
    if (source !== tab || data?.stagelight !== "listening") return;
    tab.postMessage(message, location.protocol === "file:" ? "*" : "/");
    done.abort();
  };
  addEventListener("message", hand, { signal: done.signal });
}

export function listen() {
  if (hosts.length === 0) return;
  const options = links.read(location.hash);
  if (parent !== window && !options.has("full")) {
    document.documentElement.classList.add("compact");
    settings.override({ labelWidth: 290 });
  }
  if (options.has("theme")) settings.override({ theme: options.get("theme") ?? "" });
  addEventListener("message", hear);
  const yieldToReader = () => {
    steered = false;
  };
  for (const type of ["pointerdown", "keydown", "wheel"]) addEventListener(type, yieldToReader, { capture: true, passive: true });
  addEventListener("stagelight-frame", () => queueMicrotask(report));
  changes.addEventListener("change", () => queueMicrotask(report));
  for (const host of hosts) host.postMessage({ stagelight: "listening" }, "*");
}
