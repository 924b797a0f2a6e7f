// The whole table for one frame.

import { card } from "../cards.js";
import { classes, el, morph } from "../dom.js";
import { cardName, contractName, count, does, listed, points } from "../words.js";
import { callButtons, confirmButton, hand, needsConfirming, question } from "./choosing.js";
import { dealings, feltBar, plate, scoreTable, SEATS, trickOnTable } from "./felt.js";

const byId = (id) => document.getElementById(id);

function resultTable(view, result, names) {
  const number = (content, tag = "td") => el(tag, { class: "number" }, content);
  const row = (seat) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, names[seat]),
      number(`${result.tricks_won[seat]} of ${result.targets[seat]}`),
      number(points(view.rules, result.scores[seat])),
      number(el("b", {}, points(view.rules, view.totals[seat]))),
    );
  const headings = ["Tricks", `Round ${result.round}`, "Total"].map((text) => number(text, "th"));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("th", {}, "Player"), headings)),
    el("tbody", {}, SEATS.map(row)),
  );
}

function verdict({ match, names }) {
  if (match.status === "abandoned") return `Abandoned. ${match.end_reason}`;
  const winners = match.winners.map((seat) => names[seat]);
  return winners.length === 1 ? `${does(winners[0], "win")} the match` : `${listed(winners)} share the win`;
}

function middle(table) {
  const { frame, names, match } = table;
  const { view, summary } = frame;
  if (summary) {
    const carryOn = el("button", { id: "carry-on", class: "primary" }, "Next round");
    return el(
      "div",
      { id: "summary", class: "slate" },
      el("h2", {}, `Round ${summary.round} is over`),
      resultTable(view, summary, names),
      carryOn,
    );
  }
  if (view.status !== "playing") {
    const result = match.status === "finished" && resultTable(view, view.history.at(-1), names);
    const links = byId("afterwards").content.cloneNode(true);
    if (!result) links.querySelector("[data-needs-record]").remove();
    return el("div", { id: "ending", class: "slate" }, el("h2", {}, verdict(table)), result, links);
  }
  return callButtons(view.decision, table.hinted) ?? trickOnTable(view, names) ?? dealings(view, names);
}

function situation({ frame: { view, summary }, names }) {
  if (summary || view.status !== "playing" || view.to_move === null) return "";
  if (view.decision) return question(view, names);
  return view.to_move === view.seat ? "" : `Waiting for ${names[view.to_move]}`;
}

function prompt(table) {
  const { decision, seat, status } = table.frame.view;
  const away = status === "playing" && table.match.seats[seat]?.away;
  return el(
    "div",
    { id: "prompt", class: classes("prompt", decision && "yours") },
    el("p", { id: "question" }, away ? "A stand-in is playing for you" : situation(table)),
    away && el("button", { id: "come-back", class: "primary" }, "Take my seat back"),
    needsConfirming(decision) && confirmButton(decision, table.picked),
    decision && table.hints && el("button", { id: "hint", class: "small" }, "Hint"),
    table.problem && el("p", { class: "error", role: "alert" }, table.problem),
  );
}

function lastTrick({ last_trick: trick }, names) {
  if (!trick) return el("p", { class: "soft" }, "No trick has been played yet.");
  const play = (code, i) => {
    const seat = (trick.leader + i) % 3;
    return el("li", {}, card(code), seat === trick.winner ? el("b", {}, `${names[seat]} won`) : names[seat]);
  };
  return el("ol", { class: "last-trick" }, trick.cards.map(play));
}

export function draw(table) {
  const { names, match } = table;
  const { view } = table.frame;
  const plates = SEATS.map((seat) =>
    plate(view, seat, names[seat], view.status === "playing" && match.seats[seat].away),
  );
  morph(
    byId("felt"),
    feltBar(view),
    el("div", { class: "seats" }, plates, el("div", { id: "middle", class: "middle" }, middle(table))),
    view.status === "playing" && prompt(table),
    view.seat !== null && view.status === "playing" && hand(view, table.picked, table.hinted),
  );
  byId("felt").dataset.version = view.version;
  morph(byId("scores"), scoreTable(view, names));
  morph(byId("last-trick"), lastTrick(view, names));
  morph(
    byId("dealings"),
    dealings(view, names) ?? el("p", { class: "soft" }, "Nothing that you can see has changed hands."),
  );
  if (view.status !== "playing") byId("leave")?.remove();
}

/** What a screen reader is told of a frame. `earlier` is the view before it. */
export function narration(table, earlier) {
  const { names } = table;
  const { view, play, endsTrick, summary } = table.frame;
  if (summary) {
    const scores = SEATS.map(
      (seat) =>
        `${names[seat]} took ${count(summary.tricks_won[seat], "trick")} for ${points(view.rules, summary.scores[seat])}.`,
    );
    return `Round ${summary.round} is over. ${scores.join(" ")}`;
  }
  if (view.status !== "playing") return verdict(table);
  const newly = (key, seat) => view[key][seat] !== null && view[key][seat] !== earlier?.[key][seat];
  return [
    view.trump && view.trump !== earlier?.trump && `Trumps: ${contractName(view.trump)}.`,
    ...SEATS.map((seat) => newly("bids", seat) && `${does(names[seat], "bid")} ${view.bids[seat]}.`),
    ...SEATS.map((seat) => newly("meez", seat) && view.meez[seat] && `${does(names[seat], "call")} Meez.`),
    play && `${does(names[play.seat], "play")} the ${cardName(play.card)}.`,
    endsTrick && `${does(names[view.last_trick.winner], "win")} the trick.`,
    view.decision && `${question(view, names)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
