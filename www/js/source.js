// Reads a file or a URL in blocks.

const BLOCK = 2 << 20;
const FIRST_BLOCK = 256 << 10;

/**
 * @param {Blob | string} contents
 * @param {(share: number) => void} progress
 * @returns {AsyncGenerator<import("./pipe.js").Block, null>} the first block has at least four bytes, if the file has
 */
export async function* blocksOf(contents, progress) {
  const { stream, size } = await open(contents);
  const reader = stream.getReader({ mode: "byob" });
  let read = 0;
  for (;;) {
    // Blocks grow, so the first rows come early. A download is passed on as it arrives.
    const block = new Uint8Array(Math.min(FIRST_BLOCK + read, BLOCK));
    const min = typeof contents === "string" ? 4 : block.length;
    const { value, done } = await reader.read(block, { min });
    if (value?.length) {
      read += value.length;
      if (read <= size) progress(read / size);
      yield value;
    }
    if (done) return null;
  }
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
