// Reads a file or a URL in blocks.

/** @typedef {import("./pipe.js").Block} Block */

/** @typedef {import("./protocol.js").Source} Source */

/** Enough to tell whether a file is compressed. */
export const MAGIC_SIZE = 4;
/** While a download answers within this time, each read waits for more of it. */
const PROMPT_MILLISECONDS = 20;

/** Chromium collects a stream that only its own pending read refers to, and that read then never ends. */
const inUse = new Set();

/**
 * @param {Source} source
 * @param {(share: number) => void} progress
 * @param {(blob: Blob) => ReadableStream<Block>} [streamOf]
 * @returns a function that fills a buffer with what has arrived (null at the end), and one that stops reading
 */
export async function openSource(source, progress, streamOf) {
  const { stream, size } = await openStream(source, streamOf);
  let reader;
  try {
    reader = inPlace(stream, source.contents instanceof Blob ? size : Number.POSITIVE_INFINITY);
  } catch {
    reader = copying(stream); // It is no stream of bytes, as in Safari before 26.4.
  }
  inUse.add(reader).add(stream);
  let read = 0;
  /** @param {Block} buffer */
  const fill = async (buffer) => {
    let [rest, filled] = [buffer, 0];
    do {
      const part = await reader.fill(rest, read);
      if (part) rest = new Uint8Array(part.buffer, filled + part.length);
      if (!part?.length) break;
      filled += part.length;
      read += part.length;
    } while (read < MAGIC_SIZE);
    if (filled === 0) return null;
    if (read <= size) progress(read / size);
    return new Uint8Array(rest.buffer, 0, filled);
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
 * @param {number} size of a file; infinite for a download, which may pause at any time
 */
function inPlace(stream, size) {
  const reader = stream.getReader({ mode: "byob" });
  let least = 1; // The first rows should come early. Safari always returns what it has.
  return {
    cancel: () => reader.cancel(),
    async fill(/** @type {Block} */ buffer, /** @type {number} */ read) {
      if (read >= size) return undefined;
      const [asked, room] = [performance.now(), buffer.length];
      const { value } = await reader.read(buffer, { min: Math.min(least, size - read) });
      if (Number.isFinite(size)) least = room;
      else least = performance.now() - asked < PROMPT_MILLISECONDS ? Math.min(2 * (value?.length ?? 0) + 1, room / 2) : 1;
      return value;
    },
  };
}

/** @param {ReadableStream<Block>} stream */
function copying(stream) {
  const reader = stream.getReader();
  /** @type {Block | undefined} */
  let rest = new Uint8Array();
  return {
    cancel: () => reader.cancel(),
    async fill(/** @type {Block} */ buffer) {
      while (rest?.length === 0) rest = (await reader.read()).value;
      const part = rest?.subarray(0, buffer.length) ?? new Uint8Array();
      buffer.set(part);
      rest = rest?.subarray(part.length);
      return buffer.subarray(0, part.length);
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

/**
 * @param {Source} source
 * @param {(blob: Blob) => ReadableStream<Block>} streamOf
 */
export async function openStream({ contents, cache }, streamOf = (blob) => blob.stream()) {
  if (typeof contents !== "string") return { stream: streamOf(contents), size: contents.size };
  const response = await fetch(contents, { cache, credentials: "same-origin", referrerPolicy: "same-origin" }).catch(() => {
    throw new Error(`it could not be fetched: ${likelyCause(new URL(contents))}`);
  });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  const size = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  return { stream: response.body ?? new Blob().stream(), size };
}

/** @param {Source} source a small file */
export async function openWhole(source) {
  return new Uint8Array(await new Response((await openStream(source)).stream).arrayBuffer());
}
