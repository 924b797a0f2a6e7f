// A file is previewed as soon as it is chosen, and again after each choice. It can be imported once its
// preview is clean and has no question left.

import { api, Refusal } from "../web/api.js";
import { morph, on, toast } from "../web/dom.js";
import { refresh } from "../web/live.js";
import { count } from "../web/words.js";
import { choose, noChoices, queryOf } from "./imports/choices.js";
import { preview } from "./imports/preview.js";

const ROWS = /^\d{1,6}(-\d{1,6})?(,\d{1,6}(-\d{1,6})?)*$/;
const TYPING_MS = 700;

// Each form's state: its `file`, `choices` and last `outcome`, what it is `busy` with, and the number of its
// `latest` request.
const states = new WeakMap();

const part = (form, name) => form.querySelector(`[data-${name}]`);

function status({ busy, outcome: { reading, summary } }) {
  if (busy) return busy;
  if (reading?.questions.length) return `Answer ${count(reading.questions.length, "question")} above to go on.`;
  if (!summary) return "Nothing has been imported.";
  if (!summary.changed) return "This file holds nothing new.";
  return `${count(summary.people.length, "player")} found. Nothing is changed until you import.`;
}

function draw(form) {
  const state = states.get(form);
  part(form, "preview").hidden = !state;
  part(form, "import-options").hidden = !state;
  if (!state) return morph(part(form, "preview"));
  const { outcome, busy, choices } = state;
  if (!busy || !outcome.reading) {
    morph(part(form, "preview"), preview(outcome, form.dataset.noun !== "results"));
    for (const field of form.querySelectorAll("[data-value]")) field.value = field.dataset.value;
  }
  form.setAttribute("aria-busy", Boolean(busy));
  part(form, "status").textContent = status(state);
  part(form, "commit").disabled = Boolean(busy) || !outcome.summary?.changed;
  part(form, "retry").hidden = !outcome.isTemporary;
  part(form, "afresh").hidden = !queryOf(choices);
  const isDoubted = outcome.errors?.some(({ code }) => code === "near_match");
  part(form, "for").hidden = !isDoubted && !form.elements.accept_new_names.checked;
}

async function send(form, { dryRun }) {
  const state = states.get(form);
  const mine = ++state.latest;
  const { accept_new_names, reason, expires_at } = form.elements;
  const options = { accept_new_names: accept_new_names.checked, reason: reason?.value.trim() };
  if (expires_at?.value) options.expires_at = new Date(expires_at.value).toISOString();
  const query = queryOf({ ...state.choices, ...options, dry_run: dryRun, remember: true });
  const body = new FormData();
  state.busy = dryRun ? "Reading the file…" : "Importing…";
  draw(form);
  body.append("file", await state.file, "file");
  let outcome;
  try {
    const summary = await api("POST", `${form.dataset.import}?${query}`, body);
    outcome = { summary, reading: summary.reading };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { errors, reply } = error;
    // A temporary failure or a conflict is not the file's fault, so keep its menus and offer another try.
    const isTemporary = error.isTemporary || error.status === 409;
    outcome = { errors, isTemporary, reading: reply?.reading ?? state.outcome.reading };
  }
  if (states.get(form) !== state || mine !== state.latest) return;
  // A pasted list is taken to begin with a person, unless it begins with headings that we know.
  if (state.isPasted && outcome.errors?.[0].code === "unknown_headings") return decide(form, { header_row: "0" });
  Object.assign(state, { outcome, busy: null });
  if (!dryRun && outcome.summary) {
    form.reset();
    states.delete(form);
    form.removeAttribute("aria-busy");
    toast("Imported.");
    // Scroll back to the form, since removing the long preview would leave a phone far down the page.
    refresh().then(() => form.closest("section")?.scrollIntoView({ block: "nearest" }));
  }
  draw(form);
}

const isImporting = (form) => states.get(form)?.busy === "Importing…";

function previewAgain(form, change = (choices) => choices) {
  const state = states.get(form);
  if (!state || isImporting(form)) return;
  clearTimeout(state.typing);
  state.choices = change(state.choices);
  send(form, { dryRun: true });
}

const decide = (form, parameters) =>
  previewAgain(form, (choices) => choose(choices, parameters, { wholeTables: form.dataset.noun === "results" }));

function begin(form, source) {
  clearTimeout(states.get(form)?.typing);
  form.elements.accept_new_names.checked = false;
  if (source) states.set(form, { ...source, choices: noChoices(), outcome: {}, latest: 0 });
  else states.delete(form);
}

// Clear the field first, or choosing the same file again after mending it would fire no change event.
on("click", "[data-import] [type=file]", (field) => {
  field.value = "";
});

on("change", "[data-import]", (form, { target }) => {
  const { column, sets, tick } = target.dataset;
  if (tick) return;
  if (target.type === "file") {
    const [chosen] = target.files;
    if (!chosen) return;
    // Copy the file now, so that what is imported is what was previewed.
    const file = chosen.arrayBuffer().then(
      (bytes) => new Blob([bytes]),
      () => chosen,
    );
    if (form.elements.pasted) form.elements.pasted.value = "";
    begin(form, { file });
    previewAgain(form);
  } else if (column) {
    decide(form, { columns: `${column}:${target.value}` });
  } else if (sets === "leave_out") {
    const rows = target.value.replace(/\s*[-–]\s*/g, "-").trim().replace(/[\s,]+/g, ",");
    if (ROWS.test(rows)) decide(form, { leave_out: rows });
    else if (rows) toast("Give row numbers, such as 12, 20-25.");
  } else if (sets) {
    decide(form, { [sets]: target.value });
  } else if (target.type === "checkbox" || target.name === "expires_at") {
    previewAgain(form);
  }
});

// Typing changes what would be imported, so block importing until the new preview is shown.
on("input", "[data-import] :is([name=reason], [name=pasted])", ({ form, name, value }) => {
  if (isImporting(form)) return;
  if (name === "pasted") {
    form.elements.file.value = "";
    begin(form, value.trim() && { file: new Blob([value]), isPasted: true });
  }
  const state = states.get(form);
  if (state) {
    clearTimeout(state.typing);
    Object.assign(state, { busy: "Reading the file…", latest: state.latest + 1 });
    state.typing = setTimeout(() => previewAgain(form), TYPING_MS);
  }
  draw(form);
});

on("submit", "[data-import]", (form, event) => {
  event.preventDefault();
  previewAgain(form);
});
on("click", "[data-import] [data-choose]", ({ form, dataset }) => decide(form, JSON.parse(dataset.choose)));
on("click", "[data-import] [data-ticked]", (button) => {
  const rows = (state) => [...button.closest("fieldset").querySelectorAll(`[data-tick]${state}`)];
  const numbers = (state) => rows(state).map(({ dataset }) => dataset.tick);
  decide(button.form, { keep: numbers(":checked"), leave_out: numbers(":not(:checked)") });
});
on("click", "[data-import] [data-afresh]", ({ form }) => previewAgain(form, noChoices));
on("click", "[data-import] [data-commit]", ({ form }) => send(form, { dryRun: false }));
