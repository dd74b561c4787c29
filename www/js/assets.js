// The programs and samples: beside the page on a site, inside it in the single file.

/**
 * Assets are gzip under a name that no host takes for gzip, so they arrive small
 * and unchanged whatever the host's configuration.
 * @param {string} name
 */
export async function fetchAsset(name) {
  const inline = document.getElementById(`asset:${name}`);
  const url = inline ? `data:application/octet-stream;base64,${inline.textContent}` : BUILD.assets[name];
  if (!inline && location.protocol === "file:") {
    throw new Error("this copy needs a web server; from a disk, open stagelight.html instead");
  }
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${name} could not be fetched (${response.status})`);
  return response.body.pipeThrough(new DecompressionStream("gzip"));
}

/** @param {string} name */
export async function compileAsset(name) {
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(await fetchAsset(name), { headers }));
}
