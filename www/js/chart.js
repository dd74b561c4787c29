// Shows a line chart; see panel.Chart.

/**
 * @typedef {{ x: number, y: number, mark?: string, current?: boolean, ask?: import("./panels.js").Row["ask"] }} Point
 * @typedef {{ x: string, y: string, points: Point[] }} Chart
 */

const [WIDTH, HEIGHT, TOP, RIGHT, BOTTOM] = [360, 180, 24, 12, 34];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

const number = (/** @type {number} */ value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });

/**
 * @param {number} high
 * @returns {number[]} a few round numbers from 0 to at least high
 */
function ticksTo(high) {
  const power = 10 ** Math.floor(Math.log10(high / 4));
  const step = power * ([1, 2, 5].find((factor) => 4 * factor * power >= high) ?? 10);
  return Array.from({ length: Math.ceil(high / step) + 1 }, (_, i) => i * step);
}

/**
 * @param {Chart} chart
 * @param {import("./panels.js").Handlers["submit"]} submit
 */
export function renderChart({ x: xCaption, y: yCaption, points }, submit) {
  const ticks = ticksTo(Math.max(0, ...points.map(({ y }) => y)) || 1);
  const [first, last, high] = [points[0]?.x ?? 0, points.at(-1)?.x ?? 0, ticks[ticks.length - 1]];
  const left = 10 + 6.5 * Math.max(...ticks.map((tick) => number(tick).length));
  const x = (/** @type {number} */ value) => left + 8 + ((WIDTH - RIGHT - left - 8) * (value - first)) / (last - first || 1);
  const y = (/** @type {number} */ value) => HEIGHT - BOTTOM - ((HEIGHT - BOTTOM - TOP) * value) / high;
  const chart = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${yCaption} against ${xCaption}` },
    shape("text", { x: 0, y: 11 }, yCaption),
    shape("text", { x: WIDTH - RIGHT, y: HEIGHT - 3, "text-anchor": "end" }, xCaption),
    ...ticks.flatMap((tick) => [
      shape("path", { class: "rule", d: `M${left} ${y(tick)}H${WIDTH}` }),
      shape("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, number(tick)),
    ]),
    shape("polyline", { points: points.map((point) => `${x(point.x)},${y(point.y)}`).join(" ") }),
  );
  let labelled = -Infinity;
  for (const { x: across, y: up, mark, current, ask } of points) {
    const [cx, cy] = [x(across), y(up)];
    if (cx - labelled > 10 + 6.5 * number(across).length) {
      chart.append(shape("text", { x: cx, y: HEIGHT - BOTTOM + 15, "text-anchor": "middle" }, number(across)));
      labelled = cx;
    }
    const title = shape("title", {}, `${xCaption} ${number(across)}: ${number(up)}`);
    const dot = shape("g", { class: "point" }, title, shape("circle", { class: "reach", cx, cy, r: 9 }));
    if (current) dot.append(shape("circle", { class: "current", cx, cy, r: 7 }));
    dot.append(shape("circle", { class: mark ? "marked" : "", cx, cy, r: mark ? 4.5 : 2.5 }));
    if (ask) dot.addEventListener("click", () => submit(ask.name, ask.values ?? {}));
    dot.classList.toggle("asks", Boolean(ask));
    chart.append(dot);
    const anchor = cx + 6 * (mark?.length ?? 0) > WIDTH ? "end" : "start";
    if (mark) chart.append(shape("text", { class: "marked", x: cx, y: cy - 12, "text-anchor": anchor }, mark));
  }
  return chart;
}
