// Reads a file or a URL in blocks.

/** @typedef {import("./pipe.js").Block} Block */

/** Enough to tell whether a file is compressed. */
export const MAGIC_SIZE = 4;

/**
 * @param {Blob | string} contents
 * @param {(share: number) => void} progress
 * @returns a function that gives what has arrived, or null at the end, and one that stops reading
 */
export async function openSource(contents, progress) {
  const { stream, size } = await open(contents);
  const reader = stream.getReader({ mode: "byob" });
  let read = 0;
  /** @param {Block} buffer */
  const fill = async (buffer) => {
    // The first rows should come early, and a download's as it arrives.
    const min = read === 0 || typeof contents === "string" ? MAGIC_SIZE : buffer.length;
    const { value } = await reader.read(buffer, { min });
    if (!value?.length) return null;
    read += value.length;
    if (read <= size) progress(read / size);
    return value;
  };
  return { fill, close: () => reader.cancel().catch(() => {}) };
}

/** @param {Blob | string} contents */
async function open(contents) {
  if (typeof contents !== "string") return { stream: contents.stream(), size: contents.size };
  const response = await fetch(contents).catch(() => {
    throw new Error("it could not be fetched: the server is out of reach, or does not let other sites read it (CORS)");
  });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  return { stream: response.body ?? new Blob().stream(), size: Number(response.headers.get("Content-Length")) };
}

/** @param {Blob | string} contents of a small file */
export async function openWhole(contents) {
  return new Uint8Array(await new Response((await open(contents)).stream).arrayBuffer());
}
