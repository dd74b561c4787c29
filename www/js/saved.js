// Saved pages: the single file, and after it a manifest and the user's files, gzipped, in pieces of
// base64. cmd/stagelight/savedpage.go writes the same.

import { decode, inlineAssets, parsed } from "./assets.js";
import { state } from "./documents.js";
import * as links from "./link.js";
import * as loading from "./loading.js";
import { pristine } from "./pristine.js";
import { openStream } from "./source.js";

/** @typedef {import("./protocol.js").Source} Source */
/** @typedef {{ version: 1, contents: string, view: string, files: { name: string, inFolder: boolean }[] }} Manifest */

const PIECE_BYTES = 4 << 20;

/** @type {Promise<Source[]> | undefined} */
let sources;

/** @returns {Manifest} */
function manifest() {
  return JSON.parse(document.getElementById("saved")?.textContent ?? "");
}

async function readFiles() {
  const { files } = manifest();
  /** @type {Blob[][]} */
  const pieces = files.map(() => []);
  for (const piece of document.querySelectorAll("script[data-file]")) {
    pieces[Number(piece.getAttribute("data-file"))].push(await (await decode(piece)).blob());
    piece.remove();
  }
  return files.map((file, index) => ({ ...file, contents: new Blob(pieces[index]), gzipped: true, link: [] }));
}

export const savedPage = {
  get there() {
    return document.getElementById("saved") !== null;
  },

  /** @param {URLSearchParams} link a view, which takes the place of the saved one */
  async show(link) {
    const saved = manifest();
    const view = links.hasView(link) ? link : links.read(saved.view);
    const open = state.docs.findLast((doc) => doc.sources[0].gzipped);
    if (open && links.hasEdits(open, view)) return links.showAt(open, view);
    sources ??= readFiles();
    const arrive = (/** @type {import("./documents.js").Doc} */ doc) => {
      doc.notices.unshift(`This page holds ${saved.contents}.`);
      return links.arrive(doc, view);
    };
    await loading.open(sources, { arrive });
  },
};

// A saved page has no reason to reach any server.
parsed.then(() => {
  if (!savedPage.there) return;
  const policy = { httpEquiv: "Content-Security-Policy", content: "connect-src data: blob:" };
  document.head.append(Object.assign(document.createElement("meta"), policy));
});

/**
 * @param {Blob} data
 * @param {string} attribute
 */
async function encode(data, attribute) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(new Blob([data])));
  const text = String(reader.result);
  return new Blob([
    `<script type="application/octet-stream" ${attribute}>`,
    data.size ? text.slice(text.indexOf(",") + 1) : "",
    "</script>\n",
  ]);
}

/**
 * @param {Source[]} files
 * @param {string} contents says what they are
 * @param {URLSearchParams} view
 */
export async function writePage(files, contents, view) {
  /** @type {BlobPart[]} */
  const parts = [pristine];
  for (const [name, data] of await inlineAssets()) parts.push(await encode(data, `id="asset:${name}"`));
  /** @type {Manifest} */
  const head = {
    version: 1,
    contents,
    view: links.write(view),
    files: files.map(({ name, inFolder = false }) => ({ name, inFolder })),
  };
  parts.push(`<script type="application/json" id="saved">${JSON.stringify(head).replaceAll("<", "\\u003c")}</script>\n`);
  for (const [index, file] of files.entries()) {
    const { stream } = await openStream(file);
    const packed = await new Response(file.gzipped ? stream : stream.pipeThrough(new CompressionStream("gzip"))).blob();
    for (let at = 0; at < packed.size; at += PIECE_BYTES)
      parts.push(await encode(packed.slice(at, at + PIECE_BYTES), `data-file="${index}"`));
  }
  return new Blob(parts, { type: "text/html" });
}
