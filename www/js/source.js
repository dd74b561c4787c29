// Reads a file or a URL in blocks.

/** @typedef {import("./pipe.js").Block} Block */

/** Enough to tell whether a file is compressed. */
export const MAGIC_SIZE = 4;
const GATHER_MILLISECONDS = 20;

/** Chromium collects a stream that only its own pending read refers to, and that read then never ends. */
const inUse = new Set();

/**
 * @param {Blob | string} contents
 * @param {(share: number) => void} progress
 * @returns a function that fills a buffer with what has arrived (null at the end), and one that stops reading
 */
export async function openSource(contents, progress) {
  const { stream, size } = await openStream(contents);
  const reader = contents instanceof Blob && "ReadableStreamBYOBReader" in globalThis ? inPlace(stream, size) : copying(stream);
  inUse.add(reader).add(stream);
  let read = 0;
  /** @param {Block} buffer */
  const fill = async (buffer) => {
    const block = await reader.fill(buffer, read);
    if (!block?.length) return null;
    read += block.length;
    if (read <= size) progress(read / size);
    return block;
  };
  const close = () => {
    inUse.delete(reader);
    inUse.delete(stream);
    reader.cancel().catch(() => {});
  };
  return { fill, close };
}

/**
 * Has the browser write straight into the buffer. Fresh blocks would pile up by the hundred megabytes.
 * @param {ReadableStream<Block>} stream
 * @param {number} size
 */
function inPlace(stream, size) {
  const reader = stream.getReader({ mode: "byob" });
  return {
    cancel: () => reader.cancel(),
    async fill(/** @type {Block} */ buffer, /** @type {number} */ read) {
      const min = Math.min(read === 0 ? MAGIC_SIZE : buffer.length, size - read); // The first rows should come early.
      return min > 0 ? (await reader.read(buffer, { min })).value : undefined;
    },
  };
}

/**
 * Gathers the network's many small pieces into one block, but hands on what it has when they pause.
 * @param {ReadableStream<Block>} stream
 */
function copying(stream) {
  const reader = stream.getReader();
  /** @type {Block | undefined} */
  let rest;
  /** @type {Promise<ReadableStreamReadResult<Block>> | undefined} */
  let pending;
  return {
    cancel: () => reader.cancel(),
    async fill(/** @type {Block} */ buffer, /** @type {number} */ read) {
      /** @type {Promise<undefined>} */
      const patience = new Promise((resolve) => setTimeout(resolve, read === 0 ? 0 : GATHER_MILLISECONDS));
      let filled = 0;
      while (filled < buffer.length) {
        if (!rest?.length) {
          pending ??= reader.read();
          // A failure waits for the next call, so that what came before it is not lost.
          const result = await (filled === 0 || read + filled < MAGIC_SIZE
            ? pending
            : Promise.race([pending.catch(() => undefined), patience]));
          if (!result || result.done) break;
          [rest, pending] = [result.value, undefined];
        }
        const part = rest.subarray(0, buffer.length - filled);
        buffer.set(part, filled);
        filled += part.length;
        rest = rest.subarray(part.length);
      }
      return buffer.subarray(0, filled);
    },
  };
}

/**
 * Browsers tell a page nothing of why a fetch failed.
 * @param {URL} url
 */
function likelyCause(url) {
  if (origin.startsWith("https:") && url.protocol === "http:") return "browsers let no https page fetch from http";
  if (url.origin === origin) return "the server is out of reach, or leads to another site that refuses (CORS)";
  return `${url.host} does not let other sites read it (CORS: it must send Access-Control-Allow-Origin), or is out of reach`;
}

/** @param {Blob | string} contents */
export async function openStream(contents) {
  if (typeof contents !== "string") return { stream: contents.stream(), size: contents.size };
  const response = await fetch(contents, { credentials: "same-origin", referrerPolicy: "same-origin" }).catch(() => {
    throw new Error(`it could not be fetched: ${likelyCause(new URL(contents))}`);
  });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  const size = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  return { stream: response.body ?? new Blob().stream(), size };
}

/** @param {Blob | string} contents of a small file */
export async function openWhole(contents) {
  return new Uint8Array(await new Response((await openStream(contents)).stream).arrayBuffer());
}
