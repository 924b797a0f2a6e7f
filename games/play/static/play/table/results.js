// The panels shown at the end of a round and of a match, and the running score of rematches.

import { el } from "../../web/dom.js";
import { listed, points } from "../../web/words.js";
import { SEATS } from "./felt.js";
import { verdict } from "./narration.js";

function bySeat(names, headings, cellsOf) {
  const number = (tag) => (content) => el(tag, { class: "number" }, content);
  const row = (seat) => el("tr", {}, el("th", { scope: "row" }, names[seat]), cellsOf(seat).map(number("td")));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("th", {}, "Player"), headings.map(number("th")))),
    el("tbody", {}, SEATS.map(row)),
  );
}

const resultTable = (view, result, names) =>
  bySeat(names, ["Tricks", `Round ${result.round}`, "Total"], (seat) => [
    `${result.tricks_won[seat]} of ${result.targets[seat]}`,
    points(view.rules, result.scores[seat]),
    el("b", {}, points(view.rules, view.totals[seat])),
  ]);

export function roundSlate({ frame: { view, summary }, names }) {
  return el(
    "div",
    { id: "summary", class: "slate" },
    el("h2", {}, `Round ${summary.round} is over`),
    resultTable(view, summary, names),
    el("button", { id: "carry-on", class: "primary" }, "Next round"),
  );
}

export function runningScore({ series, names, match }) {
  if (!series?.matches) return null;
  const cells = (seat) => [series.wins[seat], points(match.rules, series.totals[seat])];
  return [
    el("h2", {}, `Running score, after ${series.matches} ${series.matches === 1 ? "match" : "matches"}`),
    bySeat(names, ["Won", "Points"], cells),
  ];
}

/** Describe the rematch on offer, for the end screen. */
export function offerText({ series, names, seat, match }) {
  const offer = series?.offer;
  if (!offer) return "";
  if (offer.status === "playing") return "The rematch has begun.";
  if (offer.declined) return "You declined the rematch, but your seat is still open.";
  if (offer.accepted[seat]) return "The rematch is waiting for the others.";
  const keen = SEATS.filter((each) => offer.accepted[each] && match.seats[each].player.kind !== "house");
  return `${listed(keen.map((each) => names[each]))} ${keen.length === 1 ? "offers" : "offer"} a rematch.`;
}

export const isInvited = ({ series, seat }) =>
  Boolean(series?.offer) && !series.offer.accepted[seat] && !series.offer.declined;

const declineForm = ({ match }) =>
  el(
    "form",
    { id: "decline", method: "post", "data-api": `POST matches/${match}/leave/`, "data-next": "/" },
    el("button", {}, "No, thank you"),
  );

/** Draw the end screen. Its links and buttons come from the page's `afterwards` template. */
export function matchSlate(table) {
  const { frame, names, match, series, seat } = table;
  const finished = match.status === "finished";
  const ways = document.getElementById("afterwards").content.cloneNode(true);
  for (const way of ways.querySelectorAll(finished ? "[data-needs-no-record]" : "[data-needs-record]")) way.remove();
  const rematch = ways.querySelector("#rematch button");
  if (rematch && series?.offer)
    rematch.textContent = series.offer.accepted[seat] ? "Go to the rematch" : "Accept the rematch";
  if (isInvited(table)) rematch?.form.after(declineForm(series.offer));
  return el(
    "div",
    { id: "ending", class: "slate" },
    el("h2", { id: "verdict", tabindex: -1 }, verdict(table)),
    finished && resultTable(frame.view, frame.view.history.at(-1), names),
    series?.matches > 1 && el("div", { id: "so-far" }, runningScore(table)),
    series?.offer && el("p", { id: "offer" }, offerText(table)),
    ways,
  );
}
