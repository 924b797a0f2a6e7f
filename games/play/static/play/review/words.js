// A review's numbers, as they are said. They are estimates, so a tenth of a point is fine enough.

export const tenths = (number) => Math.abs(number).toFixed(1);

export const signedTenths = (number) =>
  Number(tenths(number)) === 0 ? "0.0" : `${number > 0 ? "+" : "−"}${tenths(number)}`;

export const sameChoice = (one, other) =>
  one.length === other.length && one.every((item) => other.includes(item));

/** Noise can take a good player's total below nothing, which is not worth reporting as a gain. */
export const gaveAway = ({ points_lost }) => tenths(Math.max(0, points_lost));

export const valueFor = (decision, choice) => decision.values.find((value) => sameChoice(value.choice, choice));

export function cardsSentence(luck) {
  if (Math.abs(luck) < 0.5) return "The cards were about average.";
  const [quality, effect] = luck > 0 ? ["better", "brought"] : ["worse", "cost"];
  return `The cards were ${quality} than average, which ${effect} about ${tenths(luck)} points.`;
}

export function verdictSentence({ verdict, loss }) {
  if (verdict === "mistake") return `A mistake: it cost about ${tenths(loss)} points.`;
  if (verdict === "best") return "The best choice.";
  return verdict === "sound" ? "Sound: too close to the best to call a mistake." : "Not judged.";
}

const CLOSE_ENOUGH = 0.15;

/** How a second try, with its value, compares with the best choice and the one made. */
export function trySentence(decision, { choice, worth }) {
  if (sameChoice(choice, decision.choice)) return `That is what was chosen. ${verdictSentence(decision)}`;
  const behind = valueFor(decision, decision.best).worth - worth;
  const gain = worth - valueFor(decision, decision.choice).worth;
  if (behind <= 0) return "Yes: nothing was worth more.";
  if (behind < CLOSE_ENOUGH || (behind <= decision.noise && gain >= 0)) return "Good: that is close to the best.";
  const opening = gain >= CLOSE_ENOUGH ? "Better, but" : "No,";
  return `${opening} the best choice was worth about ${tenths(behind)} more.`;
}
