// Describes the table for screen readers.

import { cardName, contractName, count, does, listed, points } from "../../web/words.js";
import { question } from "./choosing.js";
import { newDealings } from "./dealings.js";
import { SEATS } from "./felt.js";

const dealsInTwo = ({ contracts, kitty }) => contracts || kitty === "none";

/** Return a winner's name, noting if the stand-in moved for it. */
function winnerName(match, names, seat) {
  const { player, stand_in_rounds } = match.seats[seat];
  if (!stand_in_rounds || player.kind !== "bot") return names[seat];
  return stand_in_rounds < match.round ? `${names[seat]}, helped by the stand-in,` : `The stand-in for ${names[seat]}`;
}

export function verdict({ match, names }) {
  if (match.status === "abandoned") return `Abandoned. ${match.end_reason}`;
  const winners = match.winners.map((seat) => winnerName(match, names, seat));
  const result = winners.length === 1 ? `${does(winners[0], "win")} the match` : `${listed(winners)} share the win`;
  const costs = match.seats
    .filter((seat) => seat.fault_points)
    .map((seat) => `. Faults cost ${names[seat.index]} ${Math.abs(seat.fault_points)} in the standings`);
  return result + costs.join("");
}

function roundResult(summary, rules, names) {
  const scores = SEATS.map(
    (seat) =>
      `${names[seat]} took ${count(summary.tricks_won[seat], "trick")} for ${points(rules, summary.scores[seat])}.`,
  );
  return `Round ${summary.round} is over. ${scores.join(" ")}`;
}

/** Describe what happened in a frame, and what is asked. `earlier` is the view before it. */
export function narration(table, earlier) {
  const { names } = table;
  const { view, play, endsTrick, summary } = table.frame;
  if (summary) return roundResult(summary, view.rules, names);
  if (view.status !== "playing") return verdict(table);
  const before = earlier?.round === view.round ? earlier : null;
  const newly = (key, seat) => view[key][seat] !== null && view[key][seat] !== before?.[key][seat];
  const newTrump = view.trump && view.trump !== before?.trump;
  return [
    !before && `Round ${view.round}. ${does(names[view.dealer], "deal")}.`,
    newTrump && `Trumps: ${contractName(view.trump)}.`,
    newTrump && before && dealsInTwo(view.rules) && view.seat !== null && "You now have the rest of your cards.",
    ...(view.tricks.length && !earlier ? [] : newDealings(view, before, names)),
    ...SEATS.map((seat) => newly("bids", seat) && `${does(names[seat], "bid")} ${view.bids[seat]}.`),
    ...SEATS.map((seat) => newly("meez", seat) && view.meez[seat] && `${does(names[seat], "call")} Meez.`),
    play && `${does(names[play.seat], "play")} the ${cardName(play.card)}.`,
    endsTrick && `${does(names[view.last_trick.winner], "win")} the trick.`,
    view.decision && question(view, names).replace(/[^?]$/, "$&."),
  ]
    .filter(Boolean)
    .join(" ");
}
