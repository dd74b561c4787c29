/** @param {string} id of an element that index.html has */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes an element. Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {boolean} selected
 * @param {() => void} onclick
 */
export function tabButton(text, selected, onclick) {
  return element("button", { role: "tab", ariaSelected: String(selected), title: text, onclick }, text);
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function closeButton(label, onclick) {
  return element("button", { className: "close", ariaLabel: label, onclick }, "×");
}
