// Describes the cards moved by the exchange and the kitty. A line is a list of parts, each text or a list of
// cards.

import { cardName, count, does, listed, whom } from "../../web/words.js";

/** Return how many cards had to be returned as the highest of their suits. */
export function forcedReturns({ given }, { rules, trump }) {
  if (rules.exchange === "free") return 0;
  return given.filter(([, suit]) => rules.exchange === "highest" || suit !== trump).length;
}

const exchangeIsOver = (view) =>
  [view.shown, view.drawn, view.discards, view.tricks, view.trick.cards].some((cards) => cards.length > 0) ||
  ["discard", "bid", "meez", "play"].includes(view.decision?.type);

/** Return the view without its exchanges once the first trick is over, since the hands have changed again. */
export const stillCurrent = (view) => (view.tricks.length ? { ...view, exchanges: [] } : view);

function pullLine({ from, to, count: owed, given, returned }, view, names) {
  const pulls = exchangeIsOver(view) ? `${names[to]} pulled` : does(names[to], "pull");
  if (!given?.length) return [`${pulls} ${count(owed, "card")} from ${whom(names[from])}`];
  return given.flatMap((code, i) => [
    i ? ", then" : `From ${whom(names[from])}, ${whom(names[to])} pulled`,
    [code],
    ...(returned[i] ? [i ? " for" : " and handed back", [returned[i]]] : []),
  ]);
}

function exchangeLine(exchange, view, names) {
  if (view.rules.exchange === "pull") return pullLine(exchange, view, names);
  const { from, to, count: owed, given, returned } = exchange;
  const [giver, receiver] = [names[from], whom(names[to])];
  if (owed === 0) return [`${giver} gave ${receiver} nothing`];
  if (!given?.length) {
    if (exchangeIsOver(view)) return [`${giver} gave ${receiver} ${count(owed, "card")}`];
    if (view.rules.exchange === "highest-optional")
      return [`${giver} may give ${receiver} up to ${count(owed, "card")}`];
    return [`${does(giver, "give")} ${receiver} ${count(owed, "card")}`];
  }
  const gift = [`${giver}${to === view.seat ? ", over target last round," : ""} gave ${receiver}`, given];
  if (!returned.length) return gift;
  if (to !== view.seat || returned.length > forcedReturns(exchange, view))
    return [...gift, " and got back", returned];
  return [...gift, ` and took your highest in ${returned.length > 1 ? "those suits" : "that suit"}:`, returned];
}

/** Return the lines for what this view knows. `ownOnly` leaves out what passed between the other two. */
export function dealingLines(view, names, ownOnly = false) {
  const exchanges = view.exchanges.filter(({ from, to }) => !ownOnly || [from, to].includes(view.seat));
  return [
    ...exchanges.map((exchange) => exchangeLine(exchange, view, names)),
    view.shown.length > 0 && view.kitty_taker !== view.seat && ["Shown from the kitty:", view.shown],
    view.discards.length > 0 && ["You discarded", view.discards],
    view.drawn.length > 0 && ["From the kitty you drew", view.drawn],
  ].filter(Boolean);
}

const sentence = (line) =>
  `${line.map((part) => (Array.isArray(part) ? ` the ${listed(part.map(cardName))}` : part)).join("")}.`;

/** Return, as spoken text, the lines that `earlier` did not have. */
export function newDealings(view, earlier, names) {
  const said = earlier?.round === view.round ? dealingLines(earlier, names).map(sentence) : [];
  return dealingLines(view, names)
    .map(sentence)
    .filter((text) => !said.includes(text));
}
