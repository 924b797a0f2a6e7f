// Turns a form's fields into JSON, and shows the API's errors beside those fields.

import { el } from "./dom.js";
import { isEdited } from "./edits.js";

/** Return a local date and time with this browser's offset, so that the server knows which day is meant. */
function withOffset(text) {
  const minutes = -new Date(text).getTimezoneOffset();
  const clock = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${text}${minutes < 0 ? "-" : "+"}${clock}`;
}

const PARSERS = {
  json: JSON.parse,
  number: Number,
  // A comma separates items, except before a year, as in "Dec 24, 2026".
  lines: (text) => text.split(/[\n;]|,(?!\s*\d{4}(?![\d/-]))/).filter((line) => line.trim()),
  "datetime-local": withOffset,
  numbers: (text) =>
    /^[\d\s,/-]+$/.test(text) ? text.match(/\d+/g)?.map(Number) : text.trim().toLowerCase(),
};

/** Return a field's JSON value. An empty field is left out, unless `data-empty` gives the JSON to send. */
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

/**
 * Build the request body. Dotted names nest (`rules.rounds`), a final dot adds to a list, and spaces separate
 * several names.
 */
export function documentOf(fields) {
  const body = {};
  for (const field of fields) {
    const value = field.name ? valueOf(field) : undefined;
    if (value !== undefined) field.name.split(" ").forEach((name) => put(body, name, value));
  }
  return body;
}

const partsOf = (field) => field.name.split(" ").map((name) => name.split(".")[0]);

/**
 * Return the fields of each top-level key that has an edit. Buttons and hidden values are always included.
 */
export function changedAmong(fields) {
  const isConstant = (field) => field.matches("button, [type=hidden]") && field.value !== "";
  const changed = new Set(fields.filter((field) => isEdited(field) || isConstant(field)).flatMap(partsOf));
  return fields.filter((field) => partsOf(field).some((part) => changed.has(part)));
}

// The API's messages for these codes are worded for programs.
const EMPTY_FIELD_CODES = ["null", "required", "blank"];

let errorsShown = 0;

/** Show these errors in place of any others. */
export function showErrors(form, errors) {
  for (const error of form.querySelectorAll(".error")) error.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
  const visible = [...form.elements].filter(
    (field) => field.name && field.type !== "hidden" && !field.disabled,
  );
  for (const { code } of errors) {
    for (const part of form.querySelectorAll(`[data-offered-for~="${code}"]`)) part.classList.add("offered");
  }
  const said = new Set();
  for (const error of errors) {
    const field =
      visible.findLast(({ name }) => name === error.attr) ??
      visible.find(({ name }) => name.startsWith(`${error.attr}.`));
    const label = field?.closest("label:not(.check, .inline > *, td *, #pad-totals *)");
    const blank = label ? "Fill this in." : "Fill in what is missing.";
    const text = EMPTY_FIELD_CODES.includes(error.code) ? blank : error.detail;
    const message = el("p", { class: "error", role: "alert", id: `error-${++errorsShown}` }, text);
    field?.setAttribute("aria-invalid", "true");
    field?.closest("details")?.setAttribute("open", "");
    if (!label && said.has(text)) continue;
    if (!label) said.add(text);
    field?.setAttribute("aria-describedby", message.id);
    (label ?? form).append(message);
  }
}
