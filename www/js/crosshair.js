// A pointer that the keyboard moves, so that all that a mouse can do in any view needs no mouse.

import { byId } from "./dom.js";
import * as stage from "./stage.js";

const STEP = 12;
const FINE_STEP = 2;
const POINTER = -2;

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const area = byId("stage");
const mark = byId("crosshair");

/** In the window. @type {{ clientX: number, clientY: number } | undefined} */
let at;
let pressed = false;

/** @param {string} type */
function send(type) {
  stage.send({ type, pointer: POINTER }, new MouseEvent(type, at));
  pressed = type === "down" || (pressed && type === "move");
}

/**
 * @param {number} dx
 * @param {number} dy
 */
function move(dx, dy) {
  const { left, top, right, bottom } = area.getBoundingClientRect();
  const { clientX, clientY } = at ?? { clientX: (left + right) / 2, clientY: (top + bottom) / 2 };
  at = { clientX: Math.min(Math.max(clientX + dx, left), right - 1), clientY: Math.min(Math.max(clientY + dy, top), bottom - 1) };
  mark.style.translate = `${at.clientX}px ${at.clientY}px`;
  mark.hidden = false;
  send("move");
  const parts = document.querySelectorAll("#tooltip:not([hidden]) :is(h2, td, p)");
  byId("spoken").textContent = Array.from(parts, (part) => part.textContent).join(", ");
}

export function show() {
  area.focus({ preventScroll: true });
  move(0, 0);
}

function hide() {
  if (mark.hidden) return;
  send(pressed ? "cancel" : "leave");
  mark.hidden = true;
}

area.addEventListener("keydown", (event) => {
  const direction = DIRECTIONS[event.key];
  if (event.ctrlKey || event.metaKey) return;
  if (mark.hidden) {
    if (event.key !== "Enter") return;
    show();
  } else if (direction) {
    if (event.shiftKey && !pressed) send("down");
    const step = event.altKey ? FINE_STEP : STEP;
    move(direction[0] * step, direction[1] * step);
  } else if (event.key === "Enter" || event.key === " ") {
    send("down");
    send("up");
  } else if (event.key === "Escape") hide();
  else return;
  event.preventDefault();
});

area.addEventListener("keyup", ({ key }) => key === "Shift" && pressed && send("up"));
area.addEventListener("blur", hide);
area.addEventListener("pointerdown", hide);
