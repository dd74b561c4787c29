/**
 * Like replaceChildren, but children that stay in order are not touched. An element
 * that leaves the page even for a moment loses its focus, its scrolling and any drag.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function setChildren(parent, children) {
  /** @type {Set<Element>} */
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Like Object.assign, but writes only what differs. Any write has the browser lay the element out again.
 * @param {HTMLElement} target
 * @param {Record<string, unknown>} properties
 */
export function assign(target, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (String(Reflect.get(target, name)) !== String(value)) Reflect.set(target, name, value);
  }
}
