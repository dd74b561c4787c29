// The programs and samples: beside the page on a site, inside it in the single file.

import { compileResponse, fetchSiteAsset } from "./compile.js";

/** Settles once the whole file has been read. The script comes before the assets, so that the shell works at once. */
export const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

/** @param {Element} holder of base64 */
export function decode(holder) {
  return fetch(`data:application/octet-stream;base64,${holder.textContent}`);
}

/** @param {string} name */
async function fetchAsset(name) {
  await parsed;
  const inline = document.getElementById(`asset:${name}`);
  if (inline) return decode(inline);
  if (location.protocol === "file:") throw new Error("this copy needs a web server; from a disk, open stagelight.html instead");
  return fetchSiteAsset(BUILD.assets[name]);
}

/**
 * @param {string} name
 * @returns {Promise<import("./protocol.js").Source>}
 */
export async function sampleSource(name) {
  if (!BUILD.samples.some(({ file }) => file === name)) throw new Error(`there is no sample named ${name}`);
  return { name, contents: await (await fetchAsset(name)).blob(), link: [["sample", name]] };
}

/** @param {string} name */
export async function compileAsset(name) {
  const own = async () => compileResponse(await fetchAsset(name));
  return window.frameElement?.compileShared?.(new URL(BUILD.assets[name], location.href).href).catch(own) ?? own();
}

/** @returns {Promise<[string, Blob][]>} all that a single file holds */
export function inlineAssets() {
  return Promise.all(Object.keys(BUILD.assets).map(async (name) => [name, await (await fetchAsset(name)).blob()]));
}

/** @returns {boolean} once the file is parsed, whether it is a site's page and not the single file */
export function onSite() {
  return document.getElementById("asset:page") === null;
}

/** Has a site work offline from now on. An embed leaves nothing behind in its reader's browser. */
export function keepOffline() {
  if (parent !== window || !onSite()) return;
  navigator.serviceWorker?.register("stagelight-offline.js").catch(() => {}); // Storage may be blocked.
}
