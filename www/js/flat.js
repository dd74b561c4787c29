// Paints on a 2D canvas: where there is no WebGL 2, and for a PNG. viewer/flatpaint has the layout of a scene.

import { element } from "./dom.js";

const canvas = element("canvas", { id: "flat" });
const figure = element("canvas");
/** Ebitengine's canvas, while this one stands in its place. @type {Element | null} */
let replaced = null;

/**
 * @param {boolean} wanted
 * @returns {boolean} whether that is a change
 */
export function use(wanted) {
  if (wanted === canvas.isConnected) return false;
  if (wanted) {
    replaced = document.querySelector("body > canvas");
    replaced?.replaceWith(canvas);
  } else if (replaced) canvas.replaceWith(replaced);
  return true;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {Uint8Array} bytes
 * @param {string} joined
 */
function paintOn(canvas, width, height, bytes, joined) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: canvas === figure }));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.height = `${height / devicePixelRatio}px`;
  const n = new Float32Array(bytes.buffer);
  const texts = joined.split("\0").values();
  const family = getComputedStyle(document.body).getPropertyValue("--mono");
  let at = 0;
  let rgb = -1;
  let size = 0;
  /** Takes a shape's colour, and returns where its numbers start. */
  const next = (/** @type {number} */ numbers) => {
    at += numbers + 2;
    if (n[at - 2] !== rgb) context.fillStyle = context.strokeStyle = `#${n[at - 2].toString(16).padStart(6, "0")}`;
    rgb = n[at - 2];
    context.globalAlpha = n[at - 1];
    return at - numbers - 2;
  };
  while (at < n.length) {
    const [x0, y0, x1, y1, boxes, words, lines, triangles] = n.subarray(at, at + 8);
    at += 8;
    rgb = size = -1;
    context.save();
    context.beginPath();
    context.rect(x0, y0, x1 - x0, y1 - y0);
    context.clip();
    for (let k = 0; k < boxes; k++) {
      const i = next(4);
      context.fillRect(n[i], n[i + 1], n[i + 2] - n[i], n[i + 3] - n[i + 1]);
    }
    for (let k = 0; k < words; k++) {
      const i = next(4);
      if (n[i + 2] !== size) context.font = `${n[i + 2]}px ${family}`;
      size = n[i + 2];
      context.fillText(texts.next().value ?? "", n[i], n[i + 1] + Math.round(size * 0.35), n[i + 3] + 2);
    }
    for (let k = 0; k < lines + triangles; k++) {
      const i = next(k < lines ? 5 : 6);
      context.beginPath();
      context.moveTo(n[i], n[i + 1]);
      context.lineTo(n[i + 2], n[i + 3]);
      if (k < lines) {
        context.lineWidth = n[i + 4];
        context.stroke();
      } else {
        context.lineTo(n[i + 4], n[i + 5]);
        context.fill();
      }
    }
    context.restore();
  }
}

export const paint = paintOn.bind(null, canvas);
export const paintFigure = paintOn.bind(null, figure);

/** @returns {Promise<Blob>} the figure last painted, as PNG */
export async function takeFigure() {
  const made = new Promise((resolve) => figure.toBlob(resolve));
  figure.width = 0;
  return (await made) ?? Promise.reject(new Error("the figure is too large for this browser; choose a shorter range, or SVG"));
}
