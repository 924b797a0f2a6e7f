// A `data-upload` form sends the file that was dropped or chosen, or else what is in its editor.

import { on, toast } from "../web/dom.js";
import { showErrors } from "../web/fields.js";
import { indent, newLine } from "./indenting.js";

const FORM = "form[data-upload]";
const EDITOR = `${FORM} textarea`;

function redraw(form) {
  const { file, source } = form.elements;
  const [chosen] = file.files;
  const most = Number(file.dataset.mostBytes);
  form.toggleAttribute("data-has-file", Boolean(chosen));
  file.setCustomValidity(chosen?.size > most ? `The file is over the limit of ${most / 2 ** 20} MB.` : "");
  if (!source) return;
  const numbers = source.previousElementSibling;
  numbers.textContent = `${source.value.split("\n").map((_, index) => index + 1).join("\n")}\n\n`;
  numbers.scrollTop = source.scrollTop;
}

function choose(form, files) {
  if (files) form.elements.file.files = files;
  else form.elements.file.value = "";
  showErrors(form, []);
  redraw(form);
}

on("sending", FORM, (form, { detail: body }) => {
  body.file = form.elements.file.files[0] ?? new File([body.source ?? ""], "main.py");
  delete body.source;
});

on("answered", FORM, (form, { detail: { number, check } }) => {
  form.elements.label.value = form.elements.label.defaultValue = "";
  choose(form, null);
  const verdict = { true: "passed its check", false: "failed its check", null: "is being checked" };
  toast(`Version ${number} ${verdict[check.passed]}${check.warnings.length ? ", with a warning" : ""}.`);
});

on("settled", FORM, (form) => {
  redraw(form);
  document.querySelector("#check:has(.bad) li")?.scrollIntoView({ block: "nearest" });
});

for (const type of ["input", "change", "redrawn"]) on(type, FORM, redraw);
on("click", "[data-drop-file]", ({ form }) => choose(form, null));

// Accept a drop anywhere on the page. Otherwise a near miss would make the browser leave to show the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    const form = document.querySelector(FORM);
    if (!form || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    form.closest("details")?.setAttribute("open", "");
    const { files, items } = event.dataTransfer;
    if (files.length === 1 && !items[0].webkitGetAsEntry()?.isDirectory) choose(form, files);
    else showErrors(form, [{ attr: "file", detail: "Drop one file. For several, or a folder, make a zip first." }]);
  });
}

let escaped = false;

on("keydown", EDITOR, (editor, event) => {
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
  const edit = isPlain && { Enter: newLine, Tab: !escaped && indent }[event.key];
  if (event.key !== "Shift") escaped = event.key === "Escape";
  if (!edit) return;
  event.preventDefault();
  const wasRange = editor.selectionStart !== editor.selectionEnd;
  const { start, end, text } = edit(editor.value, editor.selectionStart, editor.selectionEnd, event.shiftKey);
  if (start === end && !text) return;
  editor.setSelectionRange(start, end);
  document.execCommand("insertText", false, text); // Unlike setting the value, this can be undone.
  if (edit === newLine) editor.scrollLeft = 0;
  if (wasRange && edit === indent) editor.setSelectionRange(start, start + text.length);
});

document.addEventListener("scroll", ({ target }) => target.matches?.(EDITOR) && redraw(target.form), true);
document.querySelectorAll(FORM).forEach(redraw);
