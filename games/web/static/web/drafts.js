// Keeps each form's draft: what has been typed and not yet saved. It survives a refresh, a closed tab and a
// sign-in.
//
// A form with edits has `data-unsaved`, and a `data-discard` button in it drops them. `data-draft` tells apart
// forms that share an id and a route. A `data-read-only` form shows only what is stored, and lists any edits below.

import { clashes, clashingParts, clashNote, editsAfter } from "./clashes.js";
import { el, morph, on } from "./dom.js";
import { DraftStore } from "./draft_store.js";
import { editsOf, fieldsOf, inWords, isEdited, applyEdits } from "./edits.js";
import { showErrors } from "./fields.js";

const FORMS = "form[data-api]";
const { visitor, formerGuest } = document.querySelector("main").dataset;
const storeOf = (player) => new DraftStore(() => (player ? localStorage : sessionStorage), player, location.pathname);
const store = storeOf(visitor);
const signOuts = new BroadcastChannel(`sign-outs ${visitor}`);

const drafts = new Map();
// Each form's markup as the server last sent it. A refresh leaves a form alone if this has not changed.
const markup = new WeakMap();

function formsIn(root) {
  const forms = new Map();
  for (const form of root.querySelectorAll(FORMS)) {
    const route = form.dataset.api || form.querySelector("[data-api]")?.dataset.api;
    let key = [form.getAttribute("id"), route, form.dataset.draft].join(" ");
    while (forms.has(key)) key += "+";
    forms.set(key, form);
    form.dataset.key = key;
  }
  return forms;
}

/**
 * Return a form's draft. Its `aside` holds the entries of a `data-queue` form that the server has not yet
 * accepted, and its `errors` holds the last API errors.
 */
export function draftOf(form) {
  if (!form.dataset.key) formsIn(document);
  const { key } = form.dataset;
  if (!drafts.has(key)) drafts.set(key, { key, edits: {}, aside: [], errors: [] });
  return drafts.get(key);
}

/** Return the form that shows a draft now, if any. A refresh may have replaced the one that was sent. */
export const formOf = (draft) => formsIn(document).get(draft.key);

let isStoreDue = false;

// Store the drafts once for a whole refresh, however many forms the page has.
function storeSoon() {
  if (isStoreDue) return;
  isStoreDue = true;
  queueMicrotask(() => {
    isStoreDue = false;
    for (const draft of drafts.values()) store.write(draft);
  });
}

const button = (text, attributes) => el("button", { type: "button", class: "small", ...attributes }, text);
const note = (text, ...buttons) => el("p", { class: "notice row" }, el("span", {}, text), buttons);

function describeEdits(form, edits) {
  const typed = [...fieldsOf(form)].filter(([key, field]) => edits[key] && !("mode" in field.dataset));
  return typed.map(([key, field]) => inWords(field, edits[key].value)).join(", ");
}

function editsNote(form, { edits, restored }) {
  if ("readOnly" in form.dataset) {
    const text = `This can no longer be changed here. You had typed: ${describeEdits(form, edits)}.`;
    return Object.keys(edits).length > 0 && note(text, button("Dismiss", { "data-discard": true }));
  }
  for (const [key, field] of fieldsOf(form)) field.classList.toggle("clash", clashes(field, edits[key]));
  const parts = clashingParts(form, edits);
  if (parts.length) return clashNote(form, parts);
  const text = "You typed this earlier, and it is not saved yet.";
  return restored && note(text, button("Discard it", { "data-discard": true }));
}

function asideNote(form, { edits, refusal }, index) {
  if (!refusal) return el("p", { class: "soft" }, `Sending ${describeEdits(form, edits)}…`);
  const remedies = [...form.querySelectorAll("[data-remedy]")].filter((tick) =>
    tick.dataset.remedy.split(" ").includes(refusal.code),
  );
  const act = (text, action, value) => button(text, { "data-aside": index, "data-action": action, value });
  return note(
    `“${describeEdits(form, edits)}” is not saved. ${refusal.detail}`,
    refusal.isTemporary && act("Try again", "retry"),
    remedies.map((tick) => act(tick.labels[0].textContent.trim(), "retry", tick.name)),
    act("Change it", "change"),
    act("Dismiss", "dismiss"),
  );
}

/** Update a form's draft from its fields, and show any notice about it. */
export function noteEdits(form) {
  const draft = draftOf(form);
  if (!("readOnly" in form.dataset)) draft.edits = editsOf(form, draft.edits);
  const unsaved = [...form.elements].some((field) => field.matches(":enabled") && isEdited(field));
  form.toggleAttribute("data-unsaved", unsaved);
  draft.restored &&= unsaved;
  draft.awaitsChoice &&= unsaved;
  const notes = [editsNote(form, draft), ...draft.aside.map((each, at) => asideNote(form, each, at))];
  const box = form.querySelector(".draft-notes") ?? el("div", { class: "draft-notes", role: "status" });
  morph(box, notes.filter(Boolean));
  if (!box.hasChildNodes()) box.remove();
  else if (!box.isConnected) form.append(box);
  storeSoon();
}

/** Put edits in a form as if they had been typed, so that its scripts hear of them. */
export function retype(form, edits) {
  const fields = [...fieldsOf(form).values()];
  const before = fields.filter(isEdited);
  draftOf(form).edits = edits;
  applyEdits(form, "readOnly" in form.dataset ? {} : edits);
  for (const field of new Set([...before, ...fields.filter(isEdited)])) {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  }
  noteEdits(form);
}

/** If saving would overwrite someone else's edit, show both versions and return true. */
export function askAboutClash(form) {
  noteEdits(form);
  const question = form.querySelector(".clash-note");
  if (!question) return false;
  Object.assign(draftOf(form), { awaitsChoice: true, errors: [] });
  showErrors(form, []);
  question.focus({ preventScroll: true });
  question.scrollIntoView({ block: "center" });
  return true;
}

/** End a clash with these edits, and make the save that was waiting for the choice. */
export function settleClash(form, edits) {
  const draft = draftOf(form);
  retype(form, edits);
  if (draft.awaitsChoice) form.requestSubmit();
  draft.awaitsChoice = false;
  form.querySelector("button:not([type=button])")?.focus();
}

/** Have the next refresh draw this form afresh, even if its markup is the same. */
export const redrawNext = (form) => markup.delete(form);

function focusKeeper() {
  const focused = document.activeElement;
  if (!focused?.form?.hasAttribute("data-api")) return () => {};
  const draft = draftOf(focused.form);
  const [key] = [...fieldsOf(focused.form)].find(([, field]) => field === focused) ?? [];
  return () => {
    const form = formOf(draft);
    if (form) fieldsOf(form).get(key)?.focus({ preventScroll: true });
  };
}

/** Change `main` to match `fresh`, and then put each form's draft back into it. */
export function morphUnderDrafts(main, fresh) {
  const arriving = new Map([...formsIn(fresh)].map(([key, form]) => [key, form.outerHTML]));
  const restoreFocus = focusKeeper();
  const held = new Set();
  for (const [key, form] of formsIn(main)) {
    noteEdits(form);
    if (arriving.has(key) && (draftOf(form).inFlight || markup.get(form) === arriving.get(key))) held.add(form);
  }
  for (const form of held) form.toggleAttribute("data-held", true);
  morph(main, [...fresh.childNodes]);
  for (const form of held) form.removeAttribute("data-held");
  for (const [key, form] of formsIn(main)) {
    if (held.has(form) || form.closest("[data-keep]")) continue;
    markup.set(form, arriving.get(key));
    const draft = draftOf(form);
    applyEdits(form, "readOnly" in form.dataset ? {} : draft.edits);
    // If no edit differs from the fresh page, the unanswered save did arrive, so drop its error.
    if (draft.unanswered && !Object.keys(editsOf(form)).length) draft.errors = [];
    showErrors(form, draft.errors);
    form.dispatchEvent(new Event("redrawn", { bubbles: true }));
    noteEdits(form);
  }
  restoreFocus();
}

function dropDrafts() {
  drafts.clear();
  for (const form of formsIn(document).values()) retype(form, {});
  store.forget();
}

/** Erase all that the visitor has typed, in every tab, so that the device's next user finds none of it. */
export function forgetDrafts() {
  dropDrafts();
  signOuts.postMessage(null);
}

const UNANSWERED = { detail: "The page was left before the server answered.", isTemporary: true };

/** Start keeping drafts. Call it before any script changes a form. */
export function keepDrafts() {
  for (const form of formsIn(document).values()) markup.set(form, form.outerHTML);
  if (visitor) store.adopt(storeOf(""));
  if (formerGuest) store.adopt(storeOf(formerGuest));
  for (const { key, edits, aside } of store.read()) {
    for (const each of aside) each.refusal ??= UNANSWERED;
    drafts.set(key, { key, edits, aside, errors: [], restored: true });
  }
  // By DOMContentLoaded, every page's own script is listening.
  document.addEventListener("DOMContentLoaded", () => {
    for (const form of formsIn(document).values()) retype(form, { ...draftOf(form).edits, ...editsOf(form) });
    document.dispatchEvent(new Event("restored"));
  });
  on("input", FORMS, noteEdits);
  on("change", FORMS, noteEdits);
  on("click", "[data-discard]", ({ form, dataset }) => {
    if (dataset.confirm && !confirm(dataset.confirm)) return;
    draftOf(form).errors = [];
    showErrors(form, []);
    retype(form, {});
  });
  on("click", "[data-choice=theirs], [data-choice=mine]", ({ form, dataset }) => {
    const { edits } = draftOf(form);
    settleClash(form, editsAfter(dataset.choice, clashingParts(form, edits), edits));
  });
  on("submit", "[data-signs-out]:not([data-api])", (_, event) => {
    if (store.isEmpty() || confirm("Something that you typed is not saved. Erase it and sign out?")) forgetDrafts();
    else event.preventDefault();
  });
  signOuts.addEventListener("message", dropDrafts);
}
