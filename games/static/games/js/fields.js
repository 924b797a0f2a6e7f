// A form's fields as JSON, and the API's errors back beside those fields.

import { el } from "./dom.js";

const PARSERS = {
  json: JSON.parse,
  number: Number,
  "datetime-local": (text) => new Date(text).toISOString(),
  numbers: (text) =>
    /^[\d\s,/-]+$/.test(text) ? text.match(/\d+/g)?.map(Number) : text.trim().toLowerCase(),
};

/** An empty field is left out, unless `data-empty` gives the JSON to send for it. */
function valueOf(field) {
  if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  if (["checkbox", "radio"].includes(field.type) && !field.checked) return undefined;
  if (field.value === "") return field.dataset.empty && JSON.parse(field.dataset.empty);
  return (PARSERS[field.dataset.type ?? field.type] ?? String)(field.value);
}

function put(body, name, value) {
  const path = name.split(".");
  const last = path.pop();
  const holder = path.reduce((at, key, i) => (at[key] ??= /^\d*$/.test(path[i + 1] ?? last) ? [] : {}), body);
  holder[last === "" ? holder.length : last] = value;
}

/** Dotted names nest (`rules.rounds`, `seats.0`), a final dot adds to a list, and spaces part several names. */
export function documentOf(fields) {
  const body = {};
  for (const field of fields) {
    const value = field.name ? valueOf(field) : undefined;
    if (value !== undefined) field.name.split(" ").forEach((name) => put(body, name, value));
  }
  return body;
}

export function clearErrors(form) {
  for (const error of form.querySelectorAll(".error")) error.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

let errorsShown = 0;

export function showErrors(form, errors) {
  const visible = [...form.elements].filter(
    (field) => field.name && field.type !== "hidden" && !field.disabled,
  );
  for (const { attr, detail } of errors) {
    const message = el("p", { class: "error", role: "alert", id: `error-${++errorsShown}` }, detail);
    const field =
      visible.findLast(({ name }) => name === attr) ??
      visible.find(({ name }) => name.startsWith(`${attr}.`));
    const label = field?.closest("label");
    field?.setAttribute("aria-invalid", "true");
    field?.setAttribute("aria-describedby", message.id);
    field?.closest("details")?.setAttribute("open", "");
    if (label && !label.matches(".check, .inline > *, td *")) label.append(message);
    else form.append(message);
  }
  form.querySelector("[aria-invalid]")?.focus();
}
