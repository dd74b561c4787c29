// The site's service worker. It keeps one release of the site's own files, and never sees to a trace.
// Pages come from the network while there is one, so a visit gets the newest release.

import { fetchSiteAsset } from "./compile.js";

const PATIENCE_MILLISECONDS = 4000;

const worker = /** @type {ServiceWorkerScope} */ (/** @type {unknown} */ (globalThis));
const { scope } = worker.registration;
const prefix = `stagelight ${scope} `;
const cacheName = prefix + SITE.release;
const [pages, assets] = [SITE.pages, SITE.assets].map((paths) => paths.map((path) => new URL(path, scope).href));

worker.addEventListener("install", (event) => {
  const fill = async () => {
    const cache = await caches.open(cacheName);
    const keep = async (/** @type {string} */ url) => {
      const response = await (assets.includes(url)
        ? ((await caches.match(url)) ?? fetchSiteAsset(url))
        : fetch(url, { cache: "no-cache" }));
      if (!response.ok) throw new Error(`${url}: ${response.status}`);
      // A copy, since a navigation cannot be answered with a response that was redirected.
      await cache.put(url, new Response(response.body, response));
    };
    await Promise.all([...pages, ...assets].map(keep));
    await worker.skipWaiting();
  };
  event.waitUntil(fill());
});

worker.addEventListener("activate", (event) => {
  const tidy = async () => {
    for (const name of await caches.keys()) if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(tidy());
});

/**
 * @param {Request} request
 * @param {string} url of the copy that is kept
 */
async function answer(request, url) {
  const kept = await caches.match(url, { cacheName, ignoreVary: true });
  if (!kept) return fetch(request);
  if (assets.includes(url)) return kept;
  const fresh = fetch(request.url, { cache: "no-cache", redirect: request.redirect }).then(
    (response) => (response.status >= 500 ? kept : response),
    () => kept,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, kept))]);
}

worker.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method === "GET" && [...pages, ...assets].includes(url)) event.respondWith(answer(event.request, url));
});
