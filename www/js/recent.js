// Recent files, reloading, and the notice that a file has changed. All but the
// reloading of a URL need file handles, which only Chromium gives.

import { changed, changes, close, show, state } from "./documents.js";
import { handleSource } from "./files.js";
import { arrive, viewOf } from "./link.js";
import { open } from "./loading.js";

const MOST = 5;
const STORE = "recent";
const VERSION = 1;

/** The latest first. @type {FileSystemFileHandle[]} */
export let recent = [];

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {(store: IDBObjectStore) => IDBRequest} act */
async function inStore(act) {
  try {
    const request = indexedDB.open("stagelight", VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    const database = await result(request);
    const value = await result(act(database.transaction(STORE, "readwrite").objectStore(STORE)));
    database.close();
    return value;
  } catch {
    return undefined; // Storage is blocked.
  }
}

/** @param {FileSystemFileHandle[]} handles */
function keep(handles) {
  recent = handles.slice(0, MOST);
  changes.dispatchEvent(new Event("recent"));
  return inStore((store) => store.put(recent, "files"));
}

export async function restore() {
  recent = [...recent, ...((await inStore((store) => store.get("files"))) ?? [])];
  changes.dispatchEvent(new Event("recent"));
}

export function forget() {
  keep([]);
}

/** @param {import("./documents.js").Doc} doc one that has opened */
export async function remember({ sources: [{ handle }, ...others] }) {
  if (!handle || others.length > 0) return;
  const same = await Promise.all(recent.map((other) => other.isSameEntry(handle)));
  await keep([handle, ...recent.filter((_, index) => !same[index])]);
}

/** @param {FileSystemFileHandle} handle */
export async function recentSource(handle) {
  if ((await handle.requestPermission()) !== "granted") throw new Error(`${handle.name}: the browser may not read it`);
  return handleSource(handle);
}

/**
 * Reads a document again, and shows the same place. A failure leaves the old tab.
 * @param {boolean} withEdits which would hide what has changed in the file
 * @returns {Promise<boolean>} whether it was replaced
 */
export async function reload(doc = state.current, withEdits = false) {
  if (!doc) return false;
  if (doc.view) show(doc);
  const view = doc.view ? viewOf(doc) : new URLSearchParams();
  if (!withEdits) view.delete("edit");
  const sources = doc.sources.map(async (source) =>
    source.handle ? { ...source, contents: await source.handle.getFile() } : source,
  );
  const fresh = await open(Promise.all(sources), { arrive: (each) => arrive(each, view) }).catch(() => doc);
  if (fresh !== doc) close(doc);
  return fresh !== doc;
}

async function noticeChanges() {
  const notice = "The file has changed on disk. Shift+R reloads it.";
  const doc = state.current;
  for (const { handle, contents } of doc?.sources ?? []) {
    const now = await handle?.getFile().catch(() => undefined);
    if (doc && now && contents instanceof File && now.lastModified !== contents.lastModified && !doc.notices.includes(notice)) {
      doc.notices.push(notice);
      changed();
    }
  }
}

addEventListener("focus", noticeChanges);
