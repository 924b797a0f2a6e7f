// Shows a hint: the suggested choice, and the expected score of each choice.

import { chips } from "../cards.js";
import { FOR_THE_MATCH, isForTheMatch, valueFor } from "../review/words.js";
import { el } from "../../web/dom.js";
import { cardName, contractName, listed, points } from "../../web/words.js";

const MOST_SETS_SHOWN = 4;
const CALL_NAMES = { trump: contractName, bid: String, meez: String };

const spoken = (choice, { type }) => listed(choice.map(CALL_NAMES[type] ?? cardName)) || "no cards";
const shown = (choice, decision) =>
  decision.type in CALL_NAMES || !choice.length ? spoken(choice, decision) : chips(choice);

/** Format a value in the match's own points. The API gives penalty points as negative. */
function figure(worth, rules) {
  const tenths = Math.round((rules.scoring === "penalty" ? -worth : worth) * 10);
  return points(rules, tenths / 10 || 0) + (tenths % 10 ? "" : ".0");
}

/**
 * Return the choices to list. Sets of cards take room, so only the best few and the suggested one are shown.
 */
const rows = ({ choice, values }, { max }) =>
  values.filter(
    (row, i) => max === 1 || i < MOST_SETS_SHOWN || String(row.choice.toSorted()) === String(choice.toSorted()),
  );

function lead(advice, { decision, rules }) {
  if (!advice.values.length) return decision.options.length === 1 || !decision.max ? "You have no other choice." : "";
  const heading = `Likely ${rules.scoring === "penalty" ? "penalty" : "score"} this round:`;
  return isForTheMatch(valueFor(advice, advice.choice), advice.values[0]) ? `${FOR_THE_MATCH} ${heading}` : heading;
}

export function adviceText(advice, view) {
  const { decision, rules } = view;
  const worths = rows(advice, decision).map(
    ({ choice, worth }) => `${spoken(choice, decision)}, ${figure(worth, rules)}.`,
  );
  return [`Try ${spoken(advice.choice, decision)}.`, lead(advice, view), ...worths].join(" ");
}

export function adviceList(advice, view) {
  const { decision, rules } = view;
  const row = ({ choice, worth }) => el("li", {}, shown(choice, decision), " ", el("b", {}, figure(worth, rules)));
  return el(
    "div",
    { id: "advice" },
    el("p", {}, "Try ", shown(advice.choice, decision), ". ", lead(advice, view)),
    el("ul", { class: "worths" }, rows(advice, decision).map(row)),
  );
}
