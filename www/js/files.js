// Turns what the user picks, drops or links to into sources.

/** @typedef {import("./protocol.js").Source} Source */

/** @param {File | Blob} file */
export function fileSource(file) {
  return file instanceof File
    ? { name: file.webkitRelativePath || file.name, contents: file, inFolder: Boolean(file.webkitRelativePath) }
    : { name: "trace", contents: file };
}

/**
 * @param {string | URL} address
 * @param {boolean} byScript whether it may be the address of a blob
 * @returns {Source}
 */
export function urlSource(address, byScript) {
  if (!URL.canParse(address, location.href) || address === "") throw new Error(`"${address}" is not an address`);
  const url = new URL(address, location.href);
  if (url.protocol === "file:") throw new Error(`${address}: browsers let no page fetch a local file; drop it here instead`);
  if (url.protocol === "blob:" && byScript) return { name: "trace", contents: url.href };
  if (!["http:", "https:"].includes(url.protocol)) throw new Error(`${address}: only http and https can be fetched`);
  if (url.username || url.password) throw new Error(`${url.host}: an address may hold no user name or password`);
  const last = url.pathname.split("/").findLast(Boolean) ?? url.host;
  const name = new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? last;
  // The cache would slow a large trace down and keep a copy of it; but embeds may share one.
  return { name, contents: url.href, cache: parent === window ? "no-store" : "default", link: [["src", String(address)]] };
}

/**
 * @param {DataTransfer} transfer of a drop that is still being dispatched
 * @returns {Promise<Source[]>} its files, those in folders included
 */
export async function droppedSources(transfer) {
  const items = [...transfer.items].filter(({ kind }) => kind === "file");
  const lists = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    const handle = item.getAsFileSystemHandle?.().catch(() => null);
    if (!entry?.isDirectory) return file ? withHandle(fileSource(file), handle) : [];
    // Chromium refuses to read entries for a page on a disk, but gives it handles.
    return handle?.then((folder) => (folder ? walkHandle(folder, folder.name) : walk(entry))) ?? walk(entry);
  });
  return (await Promise.all(lists)).flat();
}

/**
 * @param {Source} source
 * @param {Promise<FileSystemHandle | null> | undefined} promised
 */
async function withHandle(source, promised) {
  const handle = await promised;
  return [handle?.kind === "file" ? { ...source, handle: /** @type {FileSystemFileHandle} */ (handle) } : source];
}

/**
 * @param {FileSystemFileHandle} handle
 * @returns {Promise<Source>} the file as it is now
 */
export async function handleSource(handle) {
  return { name: handle.name, contents: await handle.getFile(), handle };
}

/**
 * @param {FileSystemHandle} handle
 * @param {string} name
 * @returns {Promise<Source[]>}
 */
async function walkHandle(handle, name) {
  if (handle instanceof FileSystemFileHandle) return [{ name, contents: await handle.getFile(), inFolder: true, handle }];
  const found = [];
  for await (const child of /** @type {FileSystemDirectoryHandle} */ (handle).values()) {
    found.push(walkHandle(child, `${name}/${child.name}`));
  }
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Source[]>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const contents = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), contents, inFolder: true }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Source[][]} */
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(walk))));
  }
}
