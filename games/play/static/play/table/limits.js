// Explains why a card may not be chosen. Legality comes from the referee's options, never from rules here.

import { count, oneOf, SUIT_NAMES } from "../../web/words.js";

/** Return the exchange in which this seat is handing a card back, or giving cards back. */
export const openExchange = ({ exchanges, decision, seat }) =>
  exchanges.find(({ from, to }) => from === decision.to && to === seat);

function whyNotBack(view, code) {
  if (code === openExchange(view).given.at(-1)) return "You cannot hand back the card that you just pulled.";
  const held = count(view.hand.filter(([, suit]) => suit === code[1]).length, oneOf(code[1]));
  return `You have only ${held}, and must keep ${view.rules.pull_keep} of the suit that you hand back.`;
}

/** Explain why a card in the hand is not among the decision's options. */
export function whyNot(view, code) {
  const { type, options } = view.decision;
  if (type === "return") return whyNotBack(view, code);
  const led = view.trick.cards[0][1];
  const ofItsSuit = ([, suit]) => suit === code[1];
  if (options.every(ofItsSuit))
    return `You must beat the winning card when you can, so play a higher ${oneOf(code[1])}.`;
  if (options.some(ofItsSuit)) return "A trump must beat the winning card, so play a higher one, or another suit.";
  if (options[0][1] === led)
    return `You must follow suit: ${SUIT_NAMES[led]} were led, so play one of your ${SUIT_NAMES[led]}.`;
  return `You have no ${SUIT_NAMES[led]}, so you must play a trump (${SUIT_NAMES[view.trump]}).`;
}

/** Return which duties beyond following suit are narrowing this turn's options. */
export function dutiesNow({ hand, trick, decision: { options } }) {
  const barred = hand.filter((code) => !options.includes(code));
  const isOffered = ([, suit]) => options.some((option) => option[1] === suit);
  return {
    beat: barred.some(isOffered),
    trump: options[0][1] !== trick.cards[0][1] && !barred.every(isOffered),
  };
}
