// Shows a form; see panel.Form.

import { element } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {"text" | "number" | "checkbox" | "select" | "color" | "range"} input
 * @property {string} value
 * @property {string[]} [choices]
 * @property {string} [group]
 * @property {string} [note]
 *
 * @typedef {{ query: string, submit?: string, fields: Field[] }} Form
 */

/**
 * @param {Field} field
 * @returns {HTMLInputElement | HTMLSelectElement}
 */
function renderInput({ key: name, input: type, value, choices = [] }) {
  if (type === "select") {
    const select = document.createElement("select");
    select.name = name;
    select.append(...choices.map((choice) => new Option(choice, choice, false, choice === value)));
    return select;
  }
  const input = element("input", {
    name,
    type,
    step: "any",
    value,
    checked: value === "1",
    spellcheck: false,
    autocomplete: "off",
  });
  return input;
}

/**
 * @param {Form} form
 * @param {(query: string, values: Record<string, string>) => void} submit
 */
export function renderForm({ query, submit: button, fields }, submit) {
  const form = element("form", { noValidate: true });
  const inputs = fields.map((field, index) => {
    const input = renderInput(field);
    if (field.group && field.group !== fields[index - 1]?.group) form.append(element("h3", {}, field.group));
    form.append(element("label", {}, element("span", {}, field.label), input, element("small", {}, field.note ?? "")));
    return input;
  });
  const read = (/** @type {HTMLInputElement | HTMLSelectElement} */ input) =>
    input instanceof HTMLInputElement && input.type === "checkbox" ? String(Number(input.checked)) : input.value;
  const send = () => submit(query, Object.fromEntries(inputs.map((input) => [input.name, read(input)])));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (button) send();
  };
  if (button) form.append(element("button", { type: "submit" }, button));
  else form.onchange = send;
  return form;
}
