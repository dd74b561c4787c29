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
 * @typedef {{ name: string, type: string, value: string, checked?: boolean }} Control
 * @typedef {{ query: string, submit?: string, fields: Field[] }} Form
 */

/**
 * @param {Field} field
 * @returns {HTMLElement & Control}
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
  /** @type {Control[]} */
  const inputs = [];
  fields.forEach((field, index) => {
    const input = renderInput(field);
    if (field.group && field.group !== fields[index - 1]?.group) form.append(element("h3", {}, field.group));
    const label = element("label", {}, element("span", {}, field.label));
    label.append(input, element("small", {}, field.note ?? ""));
    form.append(label);
    inputs.push(input);
  });
  const send = () => {
    const pairs = inputs.map(({ name, type, value, checked }) => [name, type === "checkbox" ? String(Number(checked)) : value]);
    submit(query, Object.fromEntries(pairs));
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (button) send();
  };
  if (button) form.append(element("button", { type: "submit" }, button));
  else form.onchange = send;
  return form;
}
