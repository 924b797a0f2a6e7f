// Summarises one seat's match: its luck, the points that it lost, and its worst decisions.

import { el } from "../../web/dom.js";
import { count, listed, points } from "../../web/words.js";
import { describeMove } from "./verdict.js";
import { cardsSentence, gaveAway, scoreParts, signedTenths, tenths } from "./words.js";

const KINDS = {
  give: "the gift",
  return: "the return",
  discard: "the discard",
  trump: "trumps",
  bid: "the bid",
  meez: "Meez",
};

function moment(decision, name, handSize) {
  const { round, move, seat, type, position, loss } = decision;
  const when = type === "play" ? `trick ${handSize + 1 - position.hand.length}` : KINDS[type];
  const address = (step) => `?round=${round}&move=${step}&seat=${seat}`;
  return el(
    "li",
    { "data-key": `${round}-${move}` },
    el(
      "div",
      {},
      el("b", {}, `Round ${round}, ${when}`),
      " ",
      el("span", { class: "tag bad" }, `Cost ${tenths(loss)} points`),
      el("p", {}, describeMove(decision, name)),
    ),
    el(
      "p",
      { class: "row" },
      el("a", { class: "button small primary", href: `${address(move)}&try` }, "Try it again"),
      el("a", { class: "button small", href: `${address(move + 1)}#verdict` }, "See the answer"),
    ),
  );
}

const figure = (term, value) => el("div", {}, el("dt", {}, term), el("dd", {}, value));

function seatStory(review, seat, { names, rules, totals, you, steps }) {
  const summary = review.seats[seat];
  const name = seat === you ? "You" : names[seat];
  if (!summary.rounds.length) return el("p", { class: "empty" }, "A stand-in made every move for this seat.");
  const { cards, given, rest } = scoreParts(totals[seat], summary, rules);
  const others = review.seats
    .filter((other) => other !== summary && other.rounds.length)
    .map((other) => `${other.seat === you ? "you" : names[other.seat]} gave away ${gaveAway(other)}`);
  return [
    el(
      "dl",
      { class: "figures" },
      figure("From the cards", signedTenths(cards)),
      figure("Given away", signedTenths(given)),
      figure("Others’ play and chance", signedTenths(rest)),
      figure("Final score", `= ${points(rules, totals[seat])}`),
    ),
    el(
      "p",
      {},
      cardsSentence(summary.luck),
      ` ${name} gave away about ${gaveAway(summary)} points`,
      `, with ${count(summary.mistakes, "clear mistake")} in ${count(summary.judged, "decision")}.`,
      summary.unjudged > 0 && ` The review could not judge ${summary.unjudged} more.`,
      others.length > 0 && ` By comparison, ${listed(others)}.`,
    ),
    summary.costliest.length > 0 && [
      el("h2", {}, "The costliest moments"),
      el(
        "ol",
        { id: "moments", class: "moments" },
        summary.costliest.map((decision) => moment(decision, name, steps[0].view.hand_size)),
      ),
    ],
  ];
}

export function story(review, seat, setup) {
  if (review.status === "queued")
    return el(
      "p",
      { class: "soft", role: "status" },
      "The review is on its way, and will appear here. It takes a few seconds, or longer while the service is busy.",
    );
  if (review.status === "absent")
    return [
      el("p", { class: "soft" }, "A review shows where each player lost points. This match has none yet."),
      review.problem && el("p", { class: "error", role: "alert" }, review.problem),
      el("p", {}, el("button", { id: "ask-for-review", class: "primary" }, "Review this match")),
    ];
  const tab = (name, index) =>
    el("button", { class: "small", "data-seat": index, "aria-pressed": String(index === seat) }, name);
  return [
    el("div", { class: "row", role: "group", "aria-label": "Whose story" }, setup.names.map(tab)),
    seatStory(review, seat, setup),
    review.rough && el("p", { class: "notice" }, "This is a rough review, made on fewer guesses. It misses smaller mistakes."),
  ];
}
