// Shows the state of the documents: tabs, progress, messages and the attributes that scripts read.

import { changed, changes, close, show, state } from "./documents.js";
import { byId, closeButton, element, tabButton } from "./dom.js";

const root = document.documentElement;

/** @param {import("./documents.js").Doc} doc */
function renderTab(doc) {
  const select = () => {
    state.errors = [];
    if (doc.viewable) show(doc);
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
  if (rendered.get(id) !== key) byId(id).replaceChildren(...make());
  rendered.set(id, key);
}

function render() {
  const { docs, current, errors } = state;
  const loading = docs.find((doc) => doc.loading);
  root.classList.toggle("has-document", current !== undefined);
  document.title = current ? `${current.name} – Stagelight` : "Stagelight";

  update("tabs", [current?.id, docs.map(({ id, name }) => [id, name])], () => docs.map(renderTab));
  const notices = current?.notices ?? [];
  update("messages", [current?.id, errors, notices], () => [
    ...renderMessages(notices, "status"),
    ...renderMessages(errors, "alert"),
  ]);

  byId("loading").hidden = !loading;
  byId("progress").setAttribute("value", String(loading?.progress ?? 0));
  const warnings = current?.loaded?.summary.warnings ?? 0;
  byId("warnings").hidden = warnings === 0;
  byId("warnings").textContent = `${warnings.toLocaleString("en")} warning${warnings === 1 ? "" : "s"}`;

  root.dataset.rows = String(current?.rows ?? 0);
  if (loading) root.dataset.state = "loading";
  else if (errors.length > 0) root.dataset.state = "error";
  else root.dataset.state = current ? "ready" : "empty";
}

changes.addEventListener("change", render);
