// Draws the whole table for one frame.

import { card } from "../cards.js";
import { classes, el, morph } from "../../web/dom.js";
import { preference } from "../../web/preferences.js";
import { adviceList } from "./advice.js";
import { callButtons, confirmButton, hand, needsConfirming, question } from "./choosing.js";
import { stillCurrent } from "./dealings.js";
import { dealings, feltBar, plate, scoreTable, SEATS, trickOnTable } from "./felt.js";
import { afterRound, aim, reason } from "./reasons.js";
import { matchSlate, roundSlate, runningScore } from "./results.js";

const byId = (id) => document.getElementById(id);
const isAway = ({ match, frame }, seat) => frame.view.status === "playing" && match.seats[seat]?.away;

function middle(table) {
  const { frame, names } = table;
  const { view } = frame;
  if (frame.summary) return roundSlate(table);
  if (view.status !== "playing") return matchSlate(table);
  const focus = callButtons(view.decision, table.hinted) ?? trickOnTable(view, names);
  if (!focus) return dealings(view, names);
  // Bots lead at once, so the exchange and discards stay on show until the player plays a card.
  const yetToPlay = view.seat !== null && view.hand.length >= view.hand_size;
  // Show the discards only after a notice, when the stand-in may have chosen them for the player.
  const unchosen = table.notice ? view : { ...view, discards: [] };
  return [yetToPlay && dealings(unchosen, names, true), focus];
}

function situation(table) {
  const { view, summary, lesson } = table.frame;
  if (isAway(table, view.seat)) return "A stand-in is playing for you";
  if (view.decision) return question(view, table.names);
  if (lesson) return lesson.title;
  if (summary || view.to_move === null || view.to_move === view.seat) return "";
  return `Waiting for ${table.names[view.to_move]}`;
}

/** Return the line under the question: the lesson's text, or an explanation if the player has those on. */
export function explanation(table) {
  const { view, summary, lesson } = table.frame;
  if (table.inLesson) return lesson?.text ?? "";
  if (isAway(table, view.seat)) return "You left, or ran out of time three times running. Nobody waits for you.";
  if (!preference("explain") || view.status !== "playing") return "";
  if (summary) return afterRound(view);
  return view.decision ? reason(view, table.names) : aim(view);
}

function prompt(table) {
  const { view, lesson, summary } = table.frame;
  const { decision } = view;
  return el(
    "div",
    { id: "prompt", class: classes("prompt", (decision || lesson) && "yours") },
    el("p", { id: "question" }, situation(table)),
    isAway(table, view.seat) && el("button", { id: "come-back", class: "primary" }, "Take my seat back"),
    needsConfirming(decision) && confirmButton(decision, table.picked),
    lesson && !decision && !summary && el("button", { id: "carry-on", class: "primary" }, "Next"),
    decision && table.hints && el("button", { id: "hint", class: "small" }, "Hint"),
  );
}

/** Draw the problem, else the hint, else the explanation. Showing only one leaves room for the hand. */
function remark(table) {
  const { problem, signedOut, advice, notice, frame } = table;
  const signIn = signedOut && el("a", { href: `/sign-in/?next=${location.pathname}` }, "Sign in");
  const roomy = frame.view.seat !== null && (table.inLesson || preference("explain"));
  let content = el("p", { id: "why" }, notice && el("b", {}, notice, " "), explanation(table));
  if (advice) content = adviceList(advice, frame.view);
  if (problem) content = el("p", { id: "problem", class: "error", role: "alert" }, problem, " ", signIn);
  return el("div", { id: "remark", class: classes("remark", roomy && "roomy") }, content);
}

function lastTrick({ last_trick: trick }, names) {
  if (!trick) return el("p", { class: "soft" }, "No trick has been played yet.");
  const play = (code, i) => {
    const seat = (trick.leader + i) % 3;
    return el("li", {}, card(code), seat === trick.winner ? el("b", {}, `${names[seat]} won`) : names[seat]);
  };
  return el("ol", { class: "last-trick" }, trick.cards.map(play));
}

function drawPanels(table) {
  const { names } = table;
  const { view } = table.frame;
  morph(byId("scores"), scoreTable(view, names));
  morph(byId("last-trick"), lastTrick(view, names));
  const moved = dealings(stillCurrent(view), names);
  morph(byId("dealings"), moved);
  byId("dealings").parentElement.hidden = !moved;
  morph(byId("running-score"), view.status === "playing" && runningScore(table));
  if (view.status !== "playing") byId("leave")?.remove();
}

export function draw(table) {
  const { view } = table.frame;
  const playing = view.status === "playing";
  const plates = SEATS.map((seat) => plate(view, seat, table.names[seat], isAway(table, seat)));
  morph(
    byId("felt"),
    feltBar(view),
    el("div", { class: "seats" }, plates, el("div", { id: "middle", class: "middle" }, middle(table))),
    playing && prompt(table),
    (playing || table.problem) && remark(table),
    playing && view.seat !== null && hand(view, table.picked, table.hinted),
  );
  byId("felt").dataset.version = view.version;
  if (!table.inLesson) drawPanels(table);
}
