// Shows the state of the documents: tabs, progress, messages and the attributes that scripts read.

import { copyText } from "./clipboard.js";
import { changed, changes, close, fail, show, state } from "./documents.js";
import { byId, closeButton, element, tabButton } from "./dom.js";
import * as engine from "./engine.js";
import { query, showView } from "./queries.js";

const root = document.documentElement;

/** @param {import("./documents.js").Doc} doc */
function renderTab(doc) {
  const select = () => {
    state.errors = [];
    if (doc.view) show(doc);
  };
  const tab = element(
    "div",
    { className: "tab" },
    tabButton(doc.name, doc === state.current, select),
    closeButton(`Close ${doc.name}`, () => close(doc)),
  );
  tab.addEventListener("auxclick", (event) => event.button === 1 && close(doc));
  return tab;
}

/**
 * @param {string[]} list from which closing removes a message
 * @param {"alert" | "status"} role
 */
function renderMessages(list, role) {
  const most = 4;
  return list.slice(0, most).map((text, index) => {
    const dismiss = () => {
      list.splice(index, 1);
      changed();
    };
    return element("div", { className: "message", role }, element("span", {}, text), closeButton("Dismiss", dismiss));
  });
}

/**
 * @param {import("./documents.js").Doc} doc
 * @param {import("./protocol.js").View[]} views
 */
function renderViews(doc, views) {
  const buttons = views.map((view) =>
    element(
      "button",
      { ariaPressed: String(view.kind === doc.view), onclick: () => showView(doc, view).catch(fail) },
      view.title,
    ),
  );
  const name = views.find(({ kind }) => kind === doc.view)?.textQuery;
  if (!name) return buttons;
  const copy = element("button", { className: "apart" }, "Copy as text");
  copy.onclick = () => {
    const done = () => {
      copy.textContent = "Copied";
      setTimeout(() => copy.replaceChildren("Copy as text"), 1500);
    };
    copyText(query(doc, { name }).then((answer) => answer.text ?? "")).then(done, fail);
  };
  return [copy, ...buttons];
}

/** What each part was last made from. @type {Map<string, string>} */
const rendered = new Map();

/**
 * Replaces an element's children only if they would differ, so that a click or
 * the focus is not lost to a progress update.
 * @param {string} id
 * @param {unknown} from
 * @param {() => Node[]} make
 */
function update(id, from, make) {
  const key = JSON.stringify(from);
  if (rendered.get(id) === key) return false;
  byId(id).replaceChildren(...make());
  rendered.set(id, key);
  return true;
}

/** scrollIntoView would also scroll a page that embeds this one. */
function showCurrentTab() {
  const strip = byId("tabs");
  const [room, tab] = [strip, strip.querySelector(".tab:has([aria-selected=true])")].map((each) => each?.getBoundingClientRect());
  if (room && tab) strip.scrollLeft += Math.min(tab.left - room.left, Math.max(tab.right - room.right, 0));
}

function render() {
  const { current, errors } = state;
  const docs = state.docs.filter((doc) => doc.view || doc.slow);
  const loading = state.docs.find((doc) => doc.loading);
  root.classList.toggle("has-document", current !== undefined);

  const moved = update("tabs", [current?.id, docs.map(({ id, name }) => [id, name])], () => docs.map(renderTab));
  const views = current?.loaded?.views ?? [];
  update("views", [current?.id, current?.view, views], () => (current && views.length > 1 ? renderViews(current, views) : []));
  if (moved && docs.length > 1) showCurrentTab();
  const notices = current?.notices ?? [];
  update("messages", [current?.id, errors, notices, state.notices], () => [
    element("div", { className: "floating" }, ...renderMessages(state.notices, "status"), ...renderMessages(errors, "alert")),
    element("div", { className: "docked" }, ...renderMessages(notices, "status")),
  ]);

  byId("notices").hidden = notices.length === 0;
  byId("notices").textContent = `${notices.length} note${notices.length === 1 ? "" : "s"}`;

  const progress = loading?.slow ? (loading.progress ?? 0) : current?.server?.progress;
  byId("loading").hidden = progress === undefined;
  byId("progress").setAttribute("value", String(progress ?? 0));
  const warnings = current?.loaded?.summary.warnings ?? 0;
  byId("warnings").hidden = warnings === 0;
  byId("warnings").textContent = `${warnings.toLocaleString("en")} warning${warnings === 1 ? "" : "s"}`;

  root.dataset.rows = String(current && engine.running() ? engine.ask("rows") : 0);
  if (loading) root.dataset.state = "loading";
  else if (errors.length > 0) root.dataset.state = "error";
  else root.dataset.state = current ? "ready" : "empty";
}

changes.addEventListener("change", render);
