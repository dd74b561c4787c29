// Decides when Ebitengine's loop runs. Left alone it would run at every refresh of
// the display, and keep the browser busy while nothing changes.

const requestAnimation = requestAnimationFrame.bind(globalThis);

/** The loop's next turn, while it is held back. @type {FrameRequestCallback | undefined} */
let held;
let wanted = false;

/** Who waits for the picture to come to rest; null while it is at rest. @type {(() => void)[] | null} */
let waiting = null;

/** What paints in Ebitengine's place, if anything does. @type {(() => void) | undefined} */
let substitute;
let scheduled = false;

function grant() {
  if (!(substitute ?? held) || !wanted || scheduled) return;
  scheduled = true;
  requestAnimation((time) => {
    const turn = substitute ?? held;
    if (!substitute) held = undefined;
    scheduled = false;
    wanted &&= !turn;
    turn?.(time);
  });
}

/** @param {(() => void) | undefined} paint takes the frames from now on; without it, Ebitengine does */
export function redirect(paint) {
  substitute = paint;
  request();
}

/**
 * Ebitengine takes its requestAnimationFrame from the window once, as it starts.
 * @template T
 * @param {() => Promise<T>} start
 */
export async function gated(start) {
  // Asked once for gamepads, the browser polls them from then on.
  Object.defineProperty(navigator, "getGamepads", { value: () => [], configurable: true });
  const original = globalThis.requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) => {
    held = callback;
    grant();
    return 0;
  };
  try {
    return await start();
  } finally {
    globalThis.requestAnimationFrame = original;
  }
}

export function request() {
  wanted = true;
  waiting ??= [];
  grant();
}

function release() {
  for (const resolve of waiting ?? []) resolve();
  waiting = null;
}

/**
 * @param {boolean} atRest
 * @param {number} milliseconds that Go spent on the frame
 */
export function finished(atRest, milliseconds) {
  dispatchEvent(new CustomEvent("stagelight-frame", { detail: { milliseconds } }));
  if (atRest && !wanted) release();
}

// A hidden page gets no frames.
document.addEventListener("visibilitychange", () => document.hidden && release());

/** @returns {Promise<void>} once all changes are on screen */
export function drawn() {
  return new Promise((resolve) => (waiting && !document.hidden ? waiting.push(resolve) : resolve()));
}
