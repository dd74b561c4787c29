// Fetches and compiles a program, for the page and for the embed alike.

/**
 * An asset's name holds its hash, so any copy that the browser has will do.
 * @param {string} url
 */
export async function fetchSiteAsset(url) {
  const response = await fetch(url, { cache: "force-cache" });
  if (response.ok) return response;
  const retried = await fetch(url, { cache: "reload" }); // The cache keeps failures too.
  if (!retried.ok) throw new Error(`${url} could not be fetched (${retried.status})`);
  return retried;
}

/**
 * Assets are gzip under a name that no host takes for gzip, so they arrive small and unchanged
 * whatever the host's configuration.
 * @param {Response} response
 */
export function compileResponse({ body }) {
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body?.pipeThrough(new DecompressionStream("gzip")), { headers }));
}
