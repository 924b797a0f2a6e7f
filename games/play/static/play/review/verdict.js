// Shows the expected score of each choice at one decision.

import { card, chips, contractLabel, sorted } from "../cards.js";
import { classes, el } from "../../web/dom.js";
import { capital, does } from "../../web/words.js";
import { sameChoice, signedTenths, valueFor, verdictSentence } from "./words.js";

export const CALLS = ["trump", "bid", "meez"];

export function choiceLabel(type, choice) {
  if (type === "trump") return contractLabel(choice[0]);
  if (CALLS.includes(type)) return capital(choice[0]);
  return choice.length ? chips(choice) : " nothing";
}

/** Describe a move in a sentence about the named player. */
export function describeMove({ type, choice }, name) {
  if (type === "meez") return choice[0] === "meez" ? `${does(name, "call")} Meez` : does(name, "pass");
  return [does(name, type === "trump" ? "name" : type), CALLS.includes(type) && " ", choiceLabel(type, choice)];
}

export const handOnShow = (hand) =>
  el(
    "ul",
    { class: "spread", "aria-label": "The hand" },
    sorted(hand).map((code) => el("li", {}, card(code))),
  );

function marks(decision, choice, tried) {
  const mark = (other, text, style) =>
    other && sameChoice(choice, other) && el("span", { class: classes("mark", style) }, text);
  return [
    mark(decision.best, "Best", "best"),
    mark(decision.choice, decision.type === "play" ? "Played" : "Chosen", "made"),
    mark(tried?.choice, "Your try"),
  ];
}

function valuedCards(decision, hand, tried) {
  const item = (code) => {
    const value = valueFor(decision, [code]);
    return el(
      "li",
      { class: !value && "idle" },
      card(code),
      value && el("b", { class: "worth" }, signedTenths(value.worth)),
      marks(decision, [code], tried),
    );
  };
  return el("ul", { class: "spread", "aria-label": "The hand" }, sorted(hand).map(item));
}

function valuedChoices(decision, tried) {
  const extra = tried && !valueFor(decision, tried.choice) ? [tried] : [];
  const row = ({ choice, worth }) =>
    el(
      "li",
      {},
      el("b", { class: "worth" }, signedTenths(worth)),
      el("span", {}, choiceLabel(decision.type, choice)),
      marks(decision, choice, tried),
    );
  const values = [...decision.values, ...extra].sort((a, b) => b.worth - a.worth);
  return el("ul", { class: "choices", "aria-label": "The choices" }, values.map(row));
}

/** Draw the hand with each choice's expected score. `tried` is the value of a second try. */
export function worths(decision, hand, rules, tried) {
  return [
    decision.type === "play"
      ? valuedCards(decision, hand, tried)
      : [handOnShow(hand), valuedChoices(decision, tried)],
    el(
      "small",
      {},
      "Each figure is the score to expect from the round, going by what the player could know.",
      rules.scoring === "penalty" && " Penalty points count as minus.",
    ),
  ];
}

export function verdictPanel(decision, asked, { rules }) {
  const isJudged = decision.values.length > 0;
  return [
    el(
      "div",
      { class: "row apart" },
      el("p", { class: decision.verdict === "mistake" && "bad" }, el("b", {}, verdictSentence(decision))),
      isJudged && el("button", { id: "try-again", class: "small" }, "Try it again"),
    ),
    decision.reason && el("p", {}, decision.reason),
    isJudged && worths(decision, asked.hand, rules),
  ];
}
