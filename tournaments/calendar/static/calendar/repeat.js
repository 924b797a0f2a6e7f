// Lists the dates that the form for repeating a night would give, as it is filled in.

import { api } from "../web/api.js";
import { el, morph, on } from "../web/dom.js";
import { documentOf } from "../web/fields.js";
import { count } from "../web/words.js";

const TYPING_MS = 500;
const WHY_LEFT_OUT = { holiday: "Holiday", planned: "Has a night already" };

let latest = 0;

function row({ label, left_out }) {
  const skip = { type: "button", class: "small", value: label, "data-skip": true, "aria-label": `Skip ${label}` };
  return el(
    "li",
    { "data-key": label },
    el(left_out ? "s" : "span", {}, label),
    left_out ? el("small", {}, WHY_LEFT_OUT[left_out]) : el("button", skip, "Skip"),
  );
}

function listing({ dates }) {
  const made = dates.filter((each) => !each.left_out).length;
  return [
    el("p", { role: "status" }, el("b", {}, `This plans ${count(made, "night")}.`)),
    el("ul", { class: "listing" }, dates.map(row)),
  ];
}

async function describe(form) {
  if (!form.elements.until.value) return [];
  const path = form.dataset.api.split(" ")[1];
  return api("POST", path, { ...documentOf(form.elements), dry_run: true }).then(listing, (refusal) =>
    el("p", { class: "bad", role: "status" }, refusal.message),
  );
}

function preview(form) {
  const request = ++latest;
  setTimeout(async () => {
    const shown = request === latest && (await describe(form));
    if (request === latest) morph(form.querySelector("[data-dates]"), shown);
  }, TYPING_MS);
}

on("input", "#repeat", preview);

on("click", "#repeat [data-skip]", ({ form, value }) => {
  const holidays = form.elements.skip;
  holidays.value = `${holidays.value.trim()}\n${value}`.trim();
  holidays.dispatchEvent(new Event("input", { bubbles: true }));
});
