// window.stagelight, for scripts and tests.

import * as documents from "./documents.js";
import * as engine from "./engine.js";
import { make } from "./exports.js";
import { fileSource, urlSource } from "./files.js";
import { drawn } from "./frames.js";
import * as history from "./history.js";
import * as loading from "./loading.js";
import * as sidebar from "./sidebar.js";
import * as stage from "./stage.js";

async function settled() {
  await loading.settled();
  await history.settled();
}

async function idle() {
  await settled();
  await Promise.all(documents.state.docs.map((doc) => doc.server?.settled()));
  stage.measure();
  await drawn();
}

/** @param {import("./documents.js").Doc | undefined} doc */
function summaryOf(doc) {
  if (!doc?.loaded) throw new Error(doc ? `${doc.name} was not read to its end` : "no document is open");
  return structuredClone(doc.loaded.summary);
}

/** @typedef {Blob | string | URL} Input */

/** @param {Input} input */
function sourceOf(input) {
  return input instanceof Blob ? fileSource(input) : urlSource(input, true);
}

export const api = {
  /** @param {Input | Iterable<Input>} inputs */
  async open(inputs) {
    let sources;
    try {
      sources = typeof inputs === "object" && Symbol.iterator in inputs ? Array.from(inputs, sourceOf) : [sourceOf(inputs)];
    } catch (error) {
      documents.fail(error);
      throw error;
    }
    return summaryOf(await loading.open(sources, { joins: true, arrive: history.opened }));
  },

  async summary() {
    await settled();
    return summaryOf(documents.state.current);
  },

  async getView() {
    stage.measure();
    return engine.ask("getView");
  },

  /** @param {{ start?: number, end?: number, firstRow?: number, rows?: number }} wanted */
  async setView(wanted) {
    const given = Object.entries(wanted).filter(([, value]) => value !== undefined);
    const wrong = given.find(([, value]) => !Number.isFinite(value));
    if (wrong) throw new TypeError(`setView: ${wrong[0]} must be a number`);
    const now = await api.getView();
    const view = { ...now, ...Object.fromEntries(given) };
    // One edge that passes the other takes it along.
    if (wanted.end === undefined && view.start >= now.end) view.end = view.start + now.end - now.start;
    if (wanted.start === undefined && view.end <= now.start) view.start = view.end - now.end + now.start;
    engine.ask("setView", view);
    await drawn();
    return api.getView();
  },

  /** @param {string | RegExp} pattern */
  async search(pattern) {
    await settled();
    const text = pattern instanceof RegExp ? (pattern.ignoreCase ? "(?i)" : "") + pattern.source : String(pattern);
    return { count: (await sidebar.submit({ name: "search", values: { pattern: text } })).count };
  },

  async link() {
    await settled();
    return history.address();
  },

  /** @param {{ to: string, range?: string }} wanted */
  async export({ to, range = "" }) {
    await settled();
    const doc = documents.state.current;
    if (!doc) throw new Error("no document is open");
    return make(doc, to, range);
  },

  idle,
};
