// Shows a form; see panel.Form.

import { element } from "./dom.js";
import { assign, setChildren } from "./patch.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {"text" | "number" | "checkbox" | "select" | "color" | "range" | "hidden"} input
 * @property {string} value
 * @property {string[]} [choices]
 * @property {string} [group]
 * @property {string} [note]
 * @property {{ min: number, max: number, step: number }} [slider]
 *
 * @typedef {{ query: string, submit?: string, live?: boolean, fields: Field[] }} Form
 */

/** @param {Field} field */
function shapeOf({ key, input, choices, slider }) {
  return JSON.stringify([key, input, choices, Boolean(slider)]);
}

class FieldView {
  /** Whether it holds something that the document has not yet taken. */
  edited = false;
  heading = element("h3");
  #label = element("span");
  #note = element("small");
  #slider = element("input", { type: "range", tabIndex: -1 });

  /** @param {Field} field */
  constructor(field) {
    const { key: name, input: type, choices = [], slider } = field;
    this.field = field;
    this.input =
      type === "select"
        ? element("select", { name }, ...choices.map((choice) => new Option(choice, choice)))
        : element("input", { name, type, step: "any", autocomplete: "off" });
    const control = slider ? element("span", { className: "slid" }, this.input, this.#slider) : this.input;
    this.element = element("label", { hidden: type === "hidden" }, this.#label, control, this.#note);
    this.element.oninput = this.element.onchange = ({ target }) => {
      this.edited = true;
      if (target === this.#slider) this.input.value = this.#slider.value;
      else if (this.input.value) this.#slider.value = this.input.value;
    };
  }

  get value() {
    const { input } = this;
    return input instanceof HTMLInputElement && input.type === "checkbox" ? String(Number(input.checked)) : input.value;
  }

  /** @param {boolean} live */
  refresh(live) {
    const { input, field } = this;
    assign(this.#label, { textContent: field.label });
    assign(this.#slider, { ariaLabel: field.label });
    assign(this.#note, { textContent: field.note ?? "" });
    // A range that followed the value would run away under the pointer.
    const held = this.#slider.matches(":active");
    if (field.slider && !held) assign(this.#slider, field.slider);
    const typing = live && input === document.activeElement && (field.input === "text" || field.input === "number");
    if (this.edited || typing) return;
    assign(input, field.input === "checkbox" ? { checked: field.value === "1" } : { value: field.value });
    if (field.slider && !held) assign(this.#slider, { value: field.value });
  }
}

export class FormView {
  /** By shape. @type {Map<string, FieldView>} */
  #fields = new Map();
  /** The latest values that were sent, until something else changes them. @type {Record<string, string> | undefined} */
  #sent;

  /**
   * @param {Form} form
   * @param {import("./panels.js").Handlers["submit"]} submit
   */
  constructor(form, submit) {
    this.form = form;
    this.submit = submit;
    this.buttons = form.submit ? [element("button", { type: "submit" }, form.submit)] : [];
    this.element = element("form", { noValidate: true, className: form.live ? "live" : "" });
    this.element.onsubmit = (event) => {
      event.preventDefault();
      if (form.submit) this.#send();
    };
    if (!form.submit) this.element.onchange = () => this.#send();
    if (form.live) {
      this.element.oninput = () => this.#send();
      this.element.addEventListener("focusout", () => this.#refresh());
    }
    this.update(form.fields);
  }

  /** @param {Field[]} fields */
  update(fields) {
    const before = this.#fields;
    this.#fields = new Map();
    const rows = fields.flatMap((field, index) => {
      const view = before.get(shapeOf(field)) ?? new FieldView(field);
      view.field = field;
      this.#fields.set(shapeOf(field), view);
      const heading = field.group !== fields[index - 1]?.group && field.group;
      assign(view.heading, { textContent: heading || "" });
      return heading ? [view.heading, view.element] : [view.element];
    });
    setChildren(this.element, [...rows, ...this.buttons]);
    this.#refresh();
  }

  #values() {
    return Object.fromEntries(Array.from(this.#fields.values(), ({ field, value }) => [field.key, value]));
  }

  #unchanged() {
    return JSON.stringify(this.#values()) === JSON.stringify(this.#sent);
  }

  #refresh() {
    for (const view of this.#fields.values()) view.refresh(Boolean(this.form.live));
    if (!this.#unchanged()) this.#sent = undefined;
  }

  async #send() {
    const { query, live } = this.form;
    if (live && this.#unchanged()) {
      // The change event that ends an edit repeats its last input event.
      for (const view of this.#fields.values()) view.edited &&= view.value !== view.field.value;
      return;
    }
    const [values, before] = [this.#values(), this.#fields];
    this.#sent = values;
    const taken = await this.submit(query, values, live);
    for (const view of this.#fields.values()) {
      if (view.value !== values[view.field.key]) continue;
      view.edited &&= !taken;
      assign(view.input, { ariaInvalid: view.edited && view.value !== view.field.value ? "true" : null });
    }
    if (this.#fields !== before) this.#refresh();
  }
}
