// Tracks a visitor's edits to a form. A field's default holds what the server sent (`served`), and the field
// is edited if its current value (`shown`) differs.

import { el } from "./dom.js";

const EDITABLE = "select, textarea, input:not([type=hidden], [type=file], [type=submit], [readonly])";

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
export const shown = (field) => (isTick(field) ? field.checked : field.value);

export function served(field) {
  if (isTick(field)) return field.defaultChecked;
  if (field.options) return ([...field.options].findLast((each) => each.defaultSelected) ?? field[0])?.value ?? "";
  if (field.type === "textarea") return field.defaultValue;
  // A new field normalises a date or an e-mail address just as this one did.
  return el("input", { type: field.type, value: field.defaultValue }).value;
}

export const isEdited = (field) => field.matches(EDITABLE) && shown(field) !== served(field);

/** Return a form's editable fields, by keys that stay the same when the page is refreshed. */
export function fieldsOf(form) {
  const fields = new Map();
  for (const field of form.querySelectorAll(EDITABLE)) {
    let key = `${field.name || field.id}=${isTick(field) ? field.value : ""}`;
    while (fields.has(key)) key += "+";
    fields.set(key, field);
  }
  return fields;
}

export const valuesOf = (form) => new Map([...fieldsOf(form)].map(([key, field]) => [key, shown(field)]));

/**
 * Return a form's edits by field key. Each has its `value`, and in `over` the served value that it replaced.
 *
 * A `data-mode` field decides which of the others count, so it is recorded along with any edit.
 */
export function editsOf(form, earlier = {}) {
  const edits = {};
  const fields = fieldsOf(form);
  const hasEdits = [...fields.values()].some(isEdited);
  for (const [key, field] of fields) {
    if (!isEdited(field) && !(hasEdits && "mode" in field.dataset)) continue;
    edits[key] = { value: shown(field), over: earlier[key]?.over ?? served(field) };
    if (field.type === "password") edits[key].secret = true;
  }
  return edits;
}

function show(field, value) {
  if (shown(field) === value) return; // Setting the same value would move the caret.
  field[isTick(field) ? "checked" : "value"] = value;
  if (field.selectedIndex === -1) field.value = served(field);
  if (field === document.activeElement) field.select?.();
}

/** Show what the server sent, and these edits on top. */
export function applyEdits(form, edits) {
  const fields = [...fieldsOf(form)];
  for (const [key, field] of fields) if (!edits[key]) show(field, served(field));
  for (const [key, field] of fields) if (edits[key]) show(field, edits[key].value);
}

/** Empty the fields that still hold what was `sent`. Whatever has been typed since stays. */
export function clearSent(form, sent) {
  for (const [key, field] of fieldsOf(form)) if (shown(field) === sent.get(key)) show(field, served(field));
  for (const upload of form.querySelectorAll("[type=file]")) upload.value = "";
}

/** Make what was `sent` the fields' defaults, so that only what has been typed since counts as an edit. */
export function adoptSent(form, sent) {
  const now = valuesOf(form);
  for (const [key, field] of fieldsOf(form)) {
    if (!sent.has(key) || field.type === "password") continue;
    if (field.options) for (const each of field.options) each.defaultSelected = each.value === sent.get(key);
    else field[isTick(field) ? "defaultChecked" : "defaultValue"] = sent.get(key);
  }
  for (const [key, field] of fieldsOf(form)) show(field, now.get(key));
}

/** Return a field's value as a person would say it. */
export function inWords(field, value) {
  if (isTick(field)) return `${field.labels[0]?.textContent.trim() ?? "Ticked"}: ${value ? "yes" : "no"}`;
  const option = [...(field.options ?? [])].find((each) => each.value === value);
  return option?.text || value || "nothing";
}
