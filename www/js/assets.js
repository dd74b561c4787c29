// The programs and samples: beside the page on a site, inside it in the single file.

/**
 * Assets are gzip under a name that no host takes for gzip, so they arrive small
 * and unchanged whatever the host's configuration.
 * @param {string} name
 */
async function fetchAsset(name) {
  const inline = document.getElementById(`asset:${name}`);
  const url = inline ? `data:application/octet-stream;base64,${inline.textContent}` : BUILD.assets[name];
  if (!inline && location.protocol === "file:") {
    throw new Error("this copy needs a web server; from a disk, open stagelight.html instead");
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name} could not be fetched (${response.status})`);
  return response;
}

/** @param {string} name */
export async function sampleSource(name) {
  return { name, contents: await (await fetchAsset(name)).blob() };
}

/** @param {string} name */
export async function compileAsset(name) {
  const headers = { "Content-Type": "application/wasm" };
  const code = (await fetchAsset(name)).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(code, { headers }));
}
