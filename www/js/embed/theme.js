// Whether the host is light or dark. Every documentation theme has its own switch, so this goes by colours.

/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let pixel;

/** @param {string} color in any notation of CSS */
function measure(color) {
  pixel ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return { opaque: false, light: false };
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = color;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
  return { opaque: alpha > 127, light: 0.3 * red + 0.59 * green + 0.11 * blue > 127 };
}

/** @param {Element} element */
export function themeOf(element) {
  const chosen = element.getAttribute("theme");
  if (chosen === "light" || chosen === "dark") return chosen;
  for (let around = element.parentElement; around; around = around.parentElement) {
    const { opaque, light } = measure(getComputedStyle(around).backgroundColor);
    if (opaque) return light ? "light" : "dark";
  }
  return measure(getComputedStyle(element.parentElement ?? element).color).light ? "dark" : "light";
}

/** @type {Set<() => void>} */
const watchers = new Set();
let timer = 0;

function soon() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    for (const watcher of watchers) watcher();
  }, 30);
}

const switches = new MutationObserver(soon);
const preference = matchMedia("(prefers-color-scheme: dark)");
preference.addEventListener("change", soon);
addEventListener("transitionend", ({ propertyName }) => propertyName.endsWith("color") && soon());
addEventListener("load", soon);

/**
 * @param {() => void} watcher is called when the theme may have changed
 * @param {boolean} on
 */
export function watchTheme(watcher, on) {
  watchers[on ? "add" : "delete"](watcher);
  switches.observe(document.head, { attributes: true, childList: true, subtree: true });
  for (const element of [document.documentElement, document.body]) if (element) switches.observe(element, { attributes: true });
}
