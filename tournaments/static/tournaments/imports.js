// A file is previewed as soon as it is chosen, and can be imported only once its preview is clean.

import { el, morph, on } from "../games/js/dom.js";
import { count } from "../games/js/words.js";

const COUNTS = {
  sittings_added: "Sittings added",
  tables_added: "Tables added",
  matches_added: "Matches added",
  matches_corrected: "Matches corrected",
  matches_unchanged: "Matches unchanged",
  byes_added: "Byes added",
  penalties_added: "Penalties added",
};

function change(person) {
  if (person.new) return "New";
  return [person.entered ? "Known" : "Entered already", person.email_changed && "new e-mail"]
    .filter(Boolean)
    .join(", ");
}

function preview(summary) {
  const row = (person) =>
    el(
      "tr",
      {},
      [person.row, person.name, person.number ?? "", change(person)].map((text) => el("td", {}, text)),
    );
  const headings = ["Row", "Name", "Number", "Status"].map((text) => el("th", {}, text));
  const counts = Object.entries(COUNTS).filter(([key]) => summary[key]);
  return [
    el(
      "b",
      {},
      summary.changed
        ? `${count(summary.people.length, "player")} found. Nothing is changed until you import.`
        : "This file holds nothing new.",
    ),
    counts.length > 0 && el("p", {}, counts.map(([key, label]) => `${label}: ${summary[key]}.`).join(" ")),
    summary.warnings.map(({ detail }) => el("p", { class: "notice" }, detail)),
    el(
      "div",
      { class: "scroll", tabindex: 0 },
      el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, summary.people.map(row))),
    ),
  ];
}

function show(form, summary) {
  const box = form.querySelector("[data-preview]");
  morph(box, summary && preview(summary));
  box.hidden = !summary;
  form.querySelector("[data-commit]").hidden = !summary?.changed;
}

on("change", "[data-import]", (form) => {
  show(form, null);
  if (form.elements.file.files.length) form.requestSubmit(form.elements.dry_run);
});
on("answered", "[data-import]", (form, { detail: summary }) => show(form, summary.dry_run ? summary : null));
on("refused", "[data-import]", (form) => show(form, null));
