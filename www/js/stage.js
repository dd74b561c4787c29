// The element over the canvas. It passes size and input to Go, because the
// canvas's own listeners would swallow every key and wheel event.

import { state } from "./documents.js";
import { byId } from "./dom.js";
import * as engine from "./engine.js";
import { renderBlocks, renderTitle } from "./panels.js";
import * as settings from "./settings.js";
import * as sidebar from "./sidebar.js";

const stage = byId("stage");
const tooltip = byId("tooltip");

/** Pixels per unit of each WheelEvent.deltaMode: pixel, line, page. */
const WHEEL_UNITS = [1, 40, 400];

let size = "";

/**
 * Tells Go the stage's size in device pixels, if that has changed.
 * @param {boolean} anew whether Go has forgotten it
 */
export function measure(anew = false) {
  if (anew) size = "";
  const { left, top, right, bottom } = stage.getBoundingClientRect();
  const scale = devicePixelRatio;
  const width = Math.round(right * scale) - Math.round(left * scale);
  const height = Math.round(bottom * scale) - Math.round(top * scale);
  const canvas = [Math.round(innerWidth * scale), Math.round(innerHeight * scale) - Math.round(top * scale)];
  const now = { width, height, scale, canvas };
  if (!engine.running() || size === JSON.stringify(now)) return;
  size = JSON.stringify(now);
  engine.ask("resize", now);
}

function watchPixelRatio() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, { once: true });
  measure();
}

/**
 * @param {import("./panels.js").Panel | null} panel
 * @param {MouseEvent} [at]
 */
function showTooltip(panel, at) {
  tooltip.hidden = !panel || !at;
  if (!panel || !at) return;
  tooltip.replaceChildren(renderTitle(panel), ...renderBlocks(panel));
  const beside = (/** @type {number} */ point, /** @type {number} */ extent, /** @type {number} */ limit) =>
    point + 16 + extent <= limit ? point + 16 : Math.max(point - 12 - extent, 0);
  const x = beside(at.clientX, tooltip.offsetWidth, innerWidth);
  tooltip.style.translate = `${Math.round(x)}px ${Math.round(beside(at.clientY, tooltip.offsetHeight, innerHeight))}px`;
}

/**
 * @param {object} input the fields of viewer.Event that the DOM event does not give
 * @param {MouseEvent | KeyboardEvent} [event]
 * @returns {boolean} whether the view took it
 */
export function send(input, event) {
  if (!state.current || !engine.running()) return false;
  const mouse = event instanceof MouseEvent ? event : undefined;
  const { left, top } = stage.getBoundingClientRect();
  const reply = engine.ask("input", {
    ...input,
    ...(mouse && { x: mouse.clientX - left, y: mouse.clientY - top }),
    ...(event && { mod: event.ctrlKey || event.metaKey, shift: event.shiftKey, alt: event.altKey }),
  });
  if (reply.selected) sidebar.selectionChanged();
  if (reply.range) sidebar.ask({ name: "range", place: reply.range });
  if (reply.labelWidth) settings.choose({ labelWidth: reply.labelWidth });
  if (mouse) stage.style.cursor = reply.cursor;
  showTooltip(reply.tooltip, mouse);
  return reply.handled;
}

/**
 * In a frame, the wheel and the finger scroll the host's page until the reader has clicked here.
 * @param {boolean} on
 */
function engage(on) {
  stage.classList.toggle("aloof", parent !== window && !on);
}

export function listen() {
  engage(false);
  addEventListener("click", () => engage(true), { capture: true });
  stage.addEventListener("focus", () => stage.matches(":focus-visible") && engage(true));
  addEventListener("blur", () => engage(false));
  new ResizeObserver(() => measure()).observe(stage);
  watchPixelRatio();
  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (event.isTrusted) stage.setPointerCapture(event.pointerId);
    send({ type: "down", pointer: event.pointerId }, event);
  });
  for (const type of /** @type {const} */ (["move", "up", "cancel"])) {
    stage.addEventListener(`pointer${type}`, (event) => send({ type, pointer: event.pointerId }, event));
  }
  stage.addEventListener("pointerleave", (event) => send({ type: "leave", pointer: -1 }, event));
  stage.addEventListener("dblclick", (event) => send({ type: "double" }, event));
  stage.addEventListener(
    "wheel",
    (event) => {
      if (stage.classList.contains("aloof") && !event.ctrlKey && !event.metaKey) return;
      const unit = WHEEL_UNITS[event.deltaMode];
      if (send({ type: "wheel", dx: event.deltaX * unit, dy: event.deltaY * unit }, event)) event.preventDefault();
    },
    { passive: false },
  );
}
