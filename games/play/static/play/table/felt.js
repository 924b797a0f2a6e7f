// The parts of the table that play and replay share. `names` is by seat.

import { card, chips, contractLabel } from "../cards.js";
import { classes, el } from "../../web/dom.js";
import { points, SUIT_NAMES } from "../../web/words.js";
import { dealingLines } from "./dealings.js";

export const SEATS = [0, 1, 2];

/** Return where a seat is drawn. A spectator sits behind seat 0. */
const placeOf = (view, seat) => ["near", "left", "right"][(seat - (view.seat ?? 0) + 3) % 3];

export function feltBar(view) {
  const { trump, rules } = view;
  return el(
    "div",
    { class: "felt-bar" },
    el(
      "span",
      { id: "round" },
      `Round ${view.round}`,
      rules.rounds && ` of ${rules.rounds}`,
      rules.play_to && ` · to ${rules.play_to}`,
    ),
    el(
      "span",
      { id: "trumps" },
      trump ? [contractLabel(trump), trump in SUIT_NAMES && " are trumps"] : "Trumps to be named",
    ),
  );
}

function tally(won, target) {
  const marks = Array.from({ length: Math.max(won, target) }, (_, i) =>
    el("i", { class: classes(i < won && "won", i >= target && "over") }),
  );
  return el("div", { class: "tally", "aria-hidden": "true" }, marks);
}

export function plate(view, seat, name, away = false) {
  const toMove = view.to_move === seat;
  const [won, target] = [view.tricks_won[seat], view.targets[seat]];
  const yetToBid = view.rules.targets === "bid" && view.bids[seat] === null;
  const tags = [view.dealer === seat && "Dealer", view.meez[seat] && "Meez", away && "Away"].filter(Boolean);
  return el(
    "section",
    { class: classes("plate", placeOf(view, seat), toMove && "to-move"), "data-key": `seat-${seat}` },
    el(
      "div",
      { class: "name" },
      el("h2", { title: name }, name, toMove && el("span", { class: "unseen" }, ", to move")),
      toMove &&
        view.time_left_ms != null &&
        el("span", { id: "clock", class: "clock", role: "timer", "data-keep": true }),
    ),
    el(
      "p",
      {},
      el(
        "span",
        {},
        yetToBid
          ? "Yet to bid"
          : [
              el("b", {}, won),
              view.trump === "misere" ? ` of max ${target}` : ` of ${target}`,
              view.trump !== "misere" && el("small", {}, " tricks"),
            ],
      ),
      el("span", {}, el("b", {}, points(view.rules, view.totals[seat])), el("small", {}, " pts")),
    ),
    tally(won, yetToBid ? 0 : target),
    el(
      "div",
      { class: "tags" },
      tags.map((tag) => el("span", { class: "tag" }, tag)),
    ),
  );
}

/** Draw the trick in play. A finished one stays until the next is led. */
export function trickOnTable(view, names) {
  const trick = view.trick.cards.length ? view.trick : view.tricks.at(-1);
  if (!trick) return null;
  const played = trick.cards.map((code, i) => {
    const seat = (trick.leader + i) % 3;
    const wins = trick.winner === seat;
    return el(
      "div",
      { class: classes("played", placeOf(view, seat), wins && "winner"), "data-key": code },
      el("span", { class: "unseen" }, names[seat]),
      card(code),
      wins && el("span", { class: "tag" }, "Wins"),
    );
  });
  return el("div", { id: "trick", class: "trick", role: "group", "aria-label": "The trick" }, played);
}

/** Draw what the exchange and the kitty moved, as far as this view knows, or return null if nothing moved. */
export function dealings(view, names, ownOnly = false) {
  const drawn = (part) => (Array.isArray(part) ? chips(part) : part);
  const lines = dealingLines(view, names, ownOnly).map((line) => el("li", {}, line.map(drawn)));
  return lines.length ? el("ul", { class: "dealings", "data-key": "dealings" }, lines) : null;
}

export function scoreTable(view, names) {
  const cell = (...content) => el("td", { class: "number" }, content);
  const row = ({ round, trump, tricks_won, targets, scores }) =>
    el(
      "tr",
      {},
      el(
        "th",
        { scope: "row" },
        round,
        " ",
        el("small", {}, { S: "♠︎", H: "♥︎", D: "♦︎", C: "♣︎", NT: "NT", misere: "Mis" }[trump]),
      ),
      SEATS.map((seat) =>
        cell(el("small", {}, `${tricks_won[seat]}/${targets[seat]}`), " ", points(view.rules, scores[seat])),
      ),
    );
  return el(
    "table",
    { class: "scores" },
    el(
      "caption",
      {},
      `The ${view.rules.scoring === "penalty" ? "lowest" : "highest"} total wins`,
      view.rules.winning_tricks && `, or ${view.rules.winning_tricks} tricks in a round`,
      ".",
    ),
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("th", {}, "Round"),
        names.map((name) => el("th", { class: "number", scope: "col" }, name)),
      ),
    ),
    el("tbody", {}, view.history.map(row)),
    el(
      "tfoot",
      {},
      el(
        "tr",
        {},
        el("th", { scope: "row" }, "Total"),
        view.totals.map((total) => cell(points(view.rules, total))),
      ),
    ),
  );
}
