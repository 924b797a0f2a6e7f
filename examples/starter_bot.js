// The simplest bot in JavaScript. Upload it as it is: sgtmajor submit starter_bot.js --name NAME --server URL

const RANKS = "23456789TJQKA";

// Any `min` to `max` of the options are legal. This plays its highest card, and parts with its lowest.
export function choose({ decision, hand, trump }) {
  const { type, options } = decision;
  if (type === "trump") {
    const length = (suit) => hand.filter((card) => card[1] === suit).length;
    return [options.reduce((best, suit) => (length(suit) > length(best) ? suit : best))];
  }
  if (type === "bid") return ["5"];
  if (type === "meez") return ["pass"];
  const strength = (card) => RANKS.indexOf(card[0]) + (card[1] === trump ? RANKS.length : 0);
  if (type === "play") return [options.reduce((best, card) => (strength(card) < strength(best) ? best : card))];
  return options.toSorted((one, other) => strength(one) - strength(other)).slice(0, decision.min);
}
