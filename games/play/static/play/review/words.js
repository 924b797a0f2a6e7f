// Formats a review's numbers. They are estimates, so they are rounded to a tenth of a point.

export const tenths = (number) => Math.abs(number).toFixed(1);

export const signedTenths = (number) =>
  Number(tenths(number)) === 0 ? "0.0" : `${number > 0 ? "+" : "−"}${tenths(number)}`;

export const sameChoice = (one, other) =>
  one.length === other.length && one.every((item) => other.includes(item));

/** Format the points lost. Noise can make a good player's total negative, which is shown as 0. */
export const gaveAway = ({ points_lost }) => tenths(Math.max(0, points_lost));

/** Split a score into the cards' worth, the points given away and the rest. They add up as they are shown. */
export function scoreParts(total, { luck, points_lost }, rules) {
  const sign = rules.scoring === "penalty" ? -1 : 1;
  const cards = sign * Math.sign(luck) * Number(tenths(luck));
  const given = -sign * Number(gaveAway({ points_lost }));
  return { cards, given, rest: total - cards - given };
}

export const valueFor = (decision, choice) => decision.values.find((value) => sameChoice(value.choice, choice));

export function cardsSentence(luck) {
  if (Math.abs(luck) < 0.5) return "The cards were about average.";
  const [quality, effect] = luck > 0 ? ["better", "brought"] : ["worse", "cost"];
  return `The cards were ${quality} than average, which ${effect} about ${tenths(luck)} points.`;
}

export function verdictSentence({ verdict, loss, reason }) {
  if (verdict === "mistake") return `A mistake: it cost about ${tenths(loss)} points.`;
  if (verdict === "best") return "The best choice.";
  if (verdict === "sound" && reason) return "Sound: a play for the match.";
  return verdict === "sound" ? "Sound: too close to the best to call a mistake." : "Not judged.";
}

const CLOSE_ENOUGH = 0.15;
export const FOR_THE_MATCH = "It scores less this round, but gives a better chance of winning the match.";

/** Return whether a valued choice scores clearly less than its rival, but wins the match more often. */
export const isForTheMatch = (value, rival) => rival.worth - value.worth >= CLOSE_ENOUGH && value.chance > rival.chance;

/** Say how a second try compares with the best choice and with the one that was made. */
export function trySentence(decision, { choice, worth, chance }) {
  if (sameChoice(choice, decision.choice)) return `That is what was chosen. ${verdictSentence(decision)}`;
  const best = valueFor(decision, decision.best);
  const behind = best.worth - worth;
  const gain = worth - valueFor(decision, decision.choice).worth;
  if (behind <= 0) return "Yes: nothing was worth more.";
  if (isForTheMatch({ worth, chance }, best)) return `Good. ${FOR_THE_MATCH}`;
  if (behind < CLOSE_ENOUGH || (behind <= decision.noise && gain >= 0)) return "Good: that is close to the best.";
  const opening = gain >= CLOSE_ENOUGH ? "Better, but" : "No,";
  return `${opening} the best choice was worth about ${tenths(behind)} more.`;
}
