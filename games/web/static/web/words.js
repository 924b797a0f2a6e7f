// Puts numbers and cards into words.

export const SUIT_NAMES = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const CONTRACT_NAMES = { ...SUIT_NAMES, NT: "no trumps", misere: "misère" };
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;
export const oneOf = (suit) => SUIT_NAMES[suit].slice(0, -1);
export const contractName = (contract) => CONTRACT_NAMES[contract];
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const signed = (number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

/** Format a score. Penalty points are never negative, so they have no sign. */
export const points = (rules, number) => (rules.scoring === "penalty" ? String(number) : signed(number));

/** Conjugate a verb for its subject: "You win" but "Ada wins". */
export const does = (name, verb) =>
  name === "You" ? `You ${verb}` : `${name} ${verb}${verb.endsWith("s") ? "es" : "s"}`;
export const whom = (name) => (name === "You" ? "you" : name);
