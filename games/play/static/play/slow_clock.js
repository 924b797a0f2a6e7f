// Says how long a match on a slow clock may last, and offers a short one.

import { on } from "../web/dom.js";
import { count } from "../web/words.js";

const SLOW_SECONDS = 600;
const MOVES_A_ROUND = 50;
const USUAL_ROUNDS = 9;
const UNITS = { month: 30 * 86400, week: 7 * 86400, day: 86400, hour: 3600 };

function roughly(seconds) {
  const [unit, length] = Object.entries(UNITS).find(([, length]) => seconds >= 2 * length);
  return count(Math.round(seconds / length), unit);
}

function advise(form) {
  const box = form.querySelector("[data-slow-clock]");
  const seconds = Number(form.elements.seconds_per_move.value);
  const rounds = Number(form.elements["rules.rounds"].value) || USUAL_ROUNDS;
  // Paper has no clock, and an arena's is never slow.
  box.hidden = seconds < SLOW_SECONDS || (form.elements.kind?.value ?? "online") !== "online";
  if (box.hidden) return;
  for (const offer of box.querySelectorAll("button")) offer.hidden = rounds === Number(offer.value);
  const longest = (length) => roughly(length * MOVES_A_ROUND * seconds);
  box.querySelector("p").textContent =
    `On this clock, ${count(rounds, "round")} can take up to ${longest(rounds)}` +
    (rounds === 1 ? "." : `, and one round up to ${longest(1)}.`);
}

on("input", "form:has([data-slow-clock])", advise);

on("click", "[data-slow-clock] button", ({ form, value }) => {
  const rounds = form.elements["rules.rounds"];
  rounds.value = value;
  for (const type of ["input", "change"]) rounds.dispatchEvent(new Event(type, { bubbles: true }));
  form.querySelector("button.primary")?.focus();
});
