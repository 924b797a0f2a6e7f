// Says how long a night will take, as its form is filled in. It follows week/length.py.

import { on } from "../web/dom.js";

function hours(minutes) {
  const quarters = Math.max(1, Math.round(minutes / 15));
  if (quarters < 4) return `${15 * quarters} minutes`;
  return `${Math.floor(quarters / 4)}${["", "¼", "½", "¾"][quarters % 4]} hour${quarters > 4 ? "s" : ""}`;
}

function estimate(fieldset) {
  const { round, change, usualRounds } = fieldset.dataset;
  const [sittings, rounds] = [...fieldset.querySelectorAll("input")].map((field) => Number(field.value));
  fieldset.querySelector("output").value = hours(sittings * ((rounds || usualRounds) * round + Number(change)));
}

on("input", "[data-length]", estimate);
on("redrawn", "form:has([data-length])", (form) => estimate(form.querySelector("[data-length]")));
document.querySelectorAll("[data-length]").forEach(estimate);
