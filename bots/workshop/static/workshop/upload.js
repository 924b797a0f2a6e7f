// A `data-upload` form sends the file that was dropped or chosen, or else what is in its editor.

import { on, toast } from "../web/dom.js";
import { showErrors } from "../web/fields.js";
import "./editor.js";

const FORM = "form[data-upload]";

function redraw(form) {
  const { file } = form.elements;
  const [chosen] = file.files;
  const most = Number(file.dataset.mostBytes);
  form.toggleAttribute("data-has-file", Boolean(chosen));
  file.setCustomValidity(chosen?.size > most ? `The file is over the limit of ${most / 2 ** 20} MB.` : "");
}

function choose(form, files) {
  if (files) form.elements.file.files = files;
  else form.elements.file.value = "";
  showErrors(form, []);
  redraw(form);
}

on("sending", FORM, (form, { detail: body }) => {
  const [chosen] = form.elements.file.files;
  body.file = chosen ?? new File([body.source ?? ""], `main.${body.language}`);
  if (chosen) delete body.edits_version;
  delete body.source;
  delete body.language;
});

on("answered", FORM, (form, { detail: { number, check } }) => {
  form.elements.label.value = form.elements.label.defaultValue = "";
  choose(form, null);
  const verdict = { true: "passed its check", false: "failed its check", null: "is being checked" };
  const same = number < Number(form.dataset.nextVersion) ? `That is the same code as version ${number}. It` : `Version ${number}`;
  toast(`${same} ${verdict[check.passed]}${check.warnings.length ? ", with a warning" : ""}.`);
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

document.querySelectorAll(FORM).forEach(redraw);
