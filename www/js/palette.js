// The command palette: short commands with an argument, and every action by name.

import { actions, goToBookmark, open } from "./actions.js";
import { fail, state } from "./documents.js";
import { byId, element } from "./dom.js";
import * as engine from "./engine.js";
import { recent, recentSource } from "./recent.js";
import { choose, settings } from "./settings.js";
import * as sidebar from "./sidebar.js";

const MOST_REMEMBERED = 20;

const dialog = /** @type {HTMLDialogElement} */ (byId("palette"));
const input = /** @type {HTMLInputElement} */ (byId("palette-input"));

/** @param {string} text */
function goToTime(text) {
  const time = Number(text.replaceAll(",", ""));
  if (Number.isFinite(time) && state.current) engine.ask("goTo", time);
  else fail(state.current ? `"${text}" is not a number` : "no document is open");
}

/** @type {Record<string, [title: string, run: (argument: string) => void]>} */
const commands = {
  j: ["Go to op", (id) => sidebar.ask({ name: "op", values: { id } })],
  jr: ["Go to retire id", (id) => sidebar.ask({ name: "retired", values: { id } })],
  c: ["Go to cycle or time", goToTime],
  f: ["Find", (pattern) => sidebar.ask({ name: "search", values: { pattern } })],
};

/** @returns {import("./actions.js").Action[]} what the text may mean */
function matches() {
  const [, word = "", argument] = /^\s*(\S+)(?:\s+(.+))?/.exec(input.value) ?? [];
  if (argument && Object.hasOwn(commands, word)) {
    const [title, run] = commands[word];
    return [{ title: `${title} ${argument}`, run: () => run(argument) }];
  }
  if (word === "l" && !argument) return [actions.open];
  const bookmarks = Object.entries(settings.bookmarks).map(([key, view]) => ({
    title: `Bookmark ${key}: row ${Math.round(view?.firstRow)}, from ${Math.round(view?.start)}`,
    key,
    run: () => goToBookmark(key),
  }));
  const files = recent.map((handle) => ({
    title: `Open recent: ${handle.name}`,
    run: () => open(Promise.all([recentSource(handle)])),
  }));
  const words = input.value.toLowerCase().split(/\s+/);
  return [...Object.values(actions), ...files, ...bookmarks].filter(
    ({ title }) => title && words.every((each) => title.toLowerCase().includes(each)),
  );
}

/** From 0 up, a place in the list; below that, one in the history. */
let chosen = 0;

/** @param {import("./actions.js").Action | undefined} action */
function run(action) {
  const typed = input.value.trim();
  if (!action) return;
  if (typed) choose({ history: [typed, ...settings.history.filter((old) => old !== typed)].slice(0, MOST_REMEMBERED) });
  dialog.close();
  action.run();
}

function render() {
  const options = matches().map((action, index) =>
    element(
      "div",
      { id: `option-${index}`, role: "option", ariaSelected: String(index === Math.max(chosen, 0)), onclick: () => run(action) },
      action.title ?? "",
      element("small", {}, action.key ?? ""),
    ),
  );
  byId("palette-list").replaceChildren(...options);
  input.setAttribute("aria-activedescendant", `option-${Math.max(chosen, 0)}`);
  options[chosen]?.scrollIntoView({ block: "nearest" });
}

input.oninput = () => {
  chosen = 0;
  render();
};

input.onkeydown = (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (event.key === "Enter") run(matches()[Math.max(chosen, 0)]);
  else if (!step) return;
  else {
    const before = chosen;
    chosen = Math.max(Math.min(chosen + step, Math.max(matches().length - 1, 0)), -settings.history.length);
    if (Math.min(before, chosen) < 0) input.value = settings.history[-chosen - 1] ?? "";
    render();
  }
  event.preventDefault();
};

dialog.onclick = ({ target }) => {
  if (target === dialog) dialog.close();
};

export function show() {
  input.value = "";
  chosen = 0;
  render();
  dialog.showModal();
}
