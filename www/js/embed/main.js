// <stagelight-view>: the viewer in a frame that is made only when the element is scrolled near.

import { compileResponse, fetchSiteAsset } from "../compile.js";
import { themeOf, watchTheme } from "./theme.js";

/** Browsers allow a page about sixteen WebGL contexts. Frames past this number paint in 2D, or sleep while far away. */
const MOST_AWAKE = 8;
const NEAR = "400px";
const PATIENCE_MILLISECONDS = 2000;

const script = document.currentScript;
const viewer = new URL("index.html", script instanceof HTMLScriptElement ? script.src : undefined);

const sheet = new CSSStyleSheet();
sheet.replaceSync(`
:host { display: block; }
:host([hidden]) { display: none; }
div {
  all: initial; display: grid; box-sizing: border-box; overflow: hidden; visibility: inherit;
  border: 1px solid light-dark(#d9dde5, #2b3240); border-radius: 8px;
  background: light-dark(#f7f8fa, #171b23); color: light-dark(#4a5264, #aab2c2); font: 13px/1.5 system-ui, sans-serif;
}
p, iframe { grid-area: 1 / 1; }
p { place-self: center; max-width: 46em; margin: 16px; text-align: center; overflow-wrap: anywhere; }
iframe { width: 100%; height: 100%; min-height: 0; border: 0; }`);

/** Those that have a frame, the longest awake first. @type {Set<StagelightView>} */
const awake = new Set();
/** @type {Map<string, Promise<WebAssembly.Module>>} */
const programs = new Map();

/**
 * Frames of the host's own origin call this, so that all share one download and one compilation.
 * @param {string} url
 */
function compileShared(url) {
  const program = programs.get(url) ?? fetchSiteAsset(url).then(compileResponse);
  programs.set(url, program);
  program.catch(() => programs.delete(url));
  return program;
}

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (target instanceof StagelightView) target.near = isIntersecting;
    for (const { target } of entries) if (target instanceof StagelightView && target.near) target.wake();
  },
  { rootMargin: NEAR },
);

const PROPERTIES = ["src", "sample", "view", "height", "theme"];

class StagelightView extends HTMLElement {
  static observedAttributes = [...PROPERTIES, "title"];

  near = false;
  #box = document.createElement("div");
  #note = document.createElement("p");
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  #listening = false;
  #webGL = false;
  /** Where the reader has gone since the author's view. @type {string | undefined} */
  #moved;
  /** The attributes that have changed in this turn. @type {Set<string>} */
  #changed = new Set();

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#box);
    this.#box.append(this.#note);
  }

  connectedCallback() {
    // What was set before this script ran hides the accessor.
    for (const name of PROPERTIES.filter((each) => Object.hasOwn(this, each))) {
      this.setAttribute(name, String(Reflect.get(this, name)));
      Reflect.deleteProperty(this, name);
    }
    this.restyle();
    this.#note.textContent = "Stagelight";
    nearness.observe(this);
    addEventListener("message", this.#hear);
    watchTheme(this.restyle, true);
  }

  disconnectedCallback() {
    nearness.unobserve(this);
    removeEventListener("message", this.#hear);
    watchTheme(this.restyle, false);
    this.#sleep();
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} value
   */
  attributeChangedCallback(name, before, value) {
    if (!this.isConnected || (before === value && name !== "view")) return;
    if (this.#changed.size === 0) queueMicrotask(() => this.#update());
    this.#changed.add(name);
  }

  #update() {
    const [files, view] = [this.#changed.has("src") || this.#changed.has("sample"), this.#changed.has("view")];
    this.#changed.clear();
    this.restyle();
    if (files || view) this.#moved = undefined;
    if (files && (!this.#frame || this.#obstacle())) {
      this.#sleep();
      if (this.near) this.wake();
    } else if (files) this.#open();
    else if (view) this.#post({ stagelight: "view", view: this.getAttribute("view") ?? "" });
  }

  restyle = () => {
    const height =
      this.getAttribute("height")
        ?.trim()
        .replace(/^[\d.]+$/, "$&px") ?? "";
    const theme = themeOf(this);
    Object.assign(this.#box.style, { height: CSS.supports("height", height) ? height : "360px", colorScheme: theme });
    if (this.#frame) this.#frame.title = this.title || `Stagelight: ${this.getAttribute("src") ?? this.getAttribute("sample")}`;
    this.#post({ stagelight: "theme", theme });
  };

  /** Blanks separate addresses, and so do commas outside a query. */
  #addresses() {
    const words = (this.getAttribute("src") ?? "")
      .split(/\s+/)
      .flatMap((word) => (word.includes("?") ? word.replace(/,$/, "") : word.split(",")));
    return words
      .filter(Boolean)
      .map((word) => (URL.canParse(word, document.baseURI) ? new URL(word, document.baseURI).href : word));
  }

  /** @returns {string} why nothing can be shown, or nothing */
  #obstacle() {
    const addresses = this.#addresses();
    if (addresses.length === 0 && !this.hasAttribute("sample")) return "This Stagelight view has no src.";
    if (![viewer.href, ...addresses].some((address) => address.startsWith("file:"))) return "";
    return (
      "This trace cannot be shown while the page is opened from a disk (file://), where browsers block fetch. " +
      "Serve the folder over HTTP, or write a page with “stagelight html -o trace.html TRACE” and put that in an <iframe>, which works from a disk too."
    );
  }

  wake() {
    if (this.#frame) return;
    const obstacle = this.#obstacle();
    if (obstacle) return this.#fail(obstacle);
    for (const other of awake) if (awake.size >= MOST_AWAKE && !other.near) other.#sleep();
    this.#webGL = [...awake].filter((other) => other.#webGL).length < MOST_AWAKE;
    const frame = Object.assign(document.createElement("iframe"), {
      src: `${viewer}#theme=${themeOf(this)}${this.#webGL ? "" : "&flat"}`,
      allow: "clipboard-write",
      compileShared,
    });
    frame.onload = () =>
      setTimeout(() => {
        if (this.#frame !== frame || this.#listening) return;
        this.#sleep();
        this.#fail(`The viewer did not start. ${viewer} must be Stagelight's page, with the rest of its site beside it.`);
      }, PATIENCE_MILLISECONDS);
    this.#note.textContent = "Loading…";
    this.#frame = frame;
    awake.add(this);
    this.restyle();
    this.#box.append(frame);
  }

  #sleep() {
    this.#frame?.remove();
    this.#frame = undefined;
    this.#listening = this.#note.hidden = false;
    awake.delete(this);
  }

  /** @param {string} message */
  #fail(message) {
    if (this.#note.textContent !== message) this.dispatchEvent(new CustomEvent("error", { detail: { message } }));
    this.#note.textContent = message;
  }

  #open() {
    const view = this.#moved ?? this.getAttribute("view") ?? "";
    this.#post({
      stagelight: "open",
      src: this.#addresses(),
      sample: this.getAttribute("sample") ?? undefined,
      view,
      events: true,
    });
  }

  /** @param {import("../protocol.js").FromHost} message */
  #post(message) {
    if (this.#listening) this.#frame?.contentWindow?.postMessage(message, viewer.origin);
  }

  /** @param {MessageEvent} event */
  #hear = ({ source, origin, data }) => {
    if (!source || source !== this.#frame?.contentWindow || origin !== viewer.origin) return;
    const { stagelight: kind, ...detail } = data ?? {};
    if (kind === "listening") {
      this.#listening = this.#note.hidden = true;
      this.restyle();
      this.#open();
    } else if (kind === "view") this.#moved = detail.view;
    // An error that bubbled would reach the host's window.onerror.
    else if (["ready", "selection", "error"].includes(kind))
      this.dispatchEvent(new CustomEvent(kind, { detail, bubbles: kind !== "error" }));
  };
}

for (const name of PROPERTIES) {
  Object.defineProperty(StagelightView.prototype, name, {
    get() {
      return this.getAttribute(name) ?? "";
    },
    set(value) {
      this.setAttribute(name, value);
    },
  });
}

if (!customElements.get("stagelight-view")) customElements.define("stagelight-view", StagelightView);
