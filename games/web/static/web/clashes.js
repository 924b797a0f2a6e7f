// Handles a clash: someone else has saved a different value in a field that the visitor has edited.
//
// Fields with the same `data-part`, on themselves or an ancestor, are compared and chosen together.
// `data-caption` is the word that goes before a field's value.

import { el } from "./dom.js";
import { fieldsOf, inWords, isEdited, served, shown } from "./edits.js";

const partOf = (field) => field.closest("[data-part]")?.dataset.part;

export const clashes = (field, edit) =>
  Boolean(edit) && edit.over !== served(field) && isEdited(field) && field.matches(":enabled");

/**
 * Return the parts of a form that have a clash. Each has its `name`, if any, and its `fields` as [key, field]
 * pairs.
 */
export function clashingParts(form, edits) {
  const parts = new Map();
  for (const [key, field] of fieldsOf(form)) {
    const name = partOf(field);
    if (!parts.has(name ?? field)) parts.set(name ?? field, { name, fields: [] });
    parts.get(name ?? field).fields.push([key, field]);
  }
  return [...parts.values()].filter(({ fields }) => fields.some(([key, field]) => clashes(field, edits[key])));
}

function describe(fields, read) {
  const words = fields.map((field) => `${field.dataset.caption ?? ""} ${inWords(field, read(field))}`.trim());
  return words.join(", ");
}

function comparison({ name, fields }) {
  const isRelevant = (field) => isEdited(field) || (field.type !== "checkbox" && shown(field) !== "");
  const relevant = fields.map(([, field]) => field).filter(isRelevant);
  const own = relevant.filter((field) => field.matches(":enabled"));
  const title = name ?? fields[0][1].labels[0]?.firstChild.textContent.trim();
  return el(
    "div",
    {},
    title && el("b", {}, title),
    el("div", {}, `Theirs: ${describe(relevant, served)}`),
    el("div", {}, `Yours: ${describe(own, shown)}`),
  );
}

/**
 * Build a note that shows both versions of each part, and asks which to keep. A `clashing` listener may add
 * to `detail.choices`.
 */
export function clashNote(form, parts) {
  const choices = [
    ["theirs", "Keep theirs"],
    ["mine", "Keep mine"],
  ];
  form.dispatchEvent(new CustomEvent("clashing", { bubbles: true, detail: { parts, choices } }));
  const button = ([keep, text]) => el("button", { type: "button", class: "small", "data-choice": keep }, text);
  return el(
    "div",
    { class: "notice stack tight clash-note", tabindex: -1 },
    el("p", {}, "Someone else has saved something different where you have typed. Which is right?"),
    parts.map(comparison),
    el("div", { class: "row" }, choices.map(button)),
  );
}

/** Return the edits that remain after the visitor chooses "theirs" or "mine" for these parts. */
export function editsAfter(choice, parts, edits) {
  const left = { ...edits };
  for (const [key, field] of parts.flatMap(({ fields }) => fields)) {
    if (choice === "theirs") delete left[key];
    else if (left[key]) left[key] = { ...left[key], over: served(field) };
  }
  return left;
}
