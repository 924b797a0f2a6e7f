// Shows frames at a human pace, and handles touches and keys. Matches and the lesson both use it.

import { sleep } from "../../web/api.js";
import { el, embedded, on } from "../../web/dom.js";
import { preference } from "../../web/preferences.js";
import { cardName } from "../../web/words.js";
import { needsConfirming } from "./choosing.js";
import { whyNot } from "./limits.js";
import { narration } from "./narration.js";
import { draw, explanation } from "./scene.js";

const CARD_MS = 450;
const TRICK_MS = 1300;
const SUMMARY_MS = 5000;
const HURRY_UNDER_MS = 10_000;
const MOST_FRAMES_BEHIND = 60;
const DOUBLE_PRESS_MS = 600;
const NOTICING_MS = 250;

/** The state that is drawn. The page's script supplies `choose` and `carryOn`, and updates `deadline`. */
export const table = {
  ...embedded("setup"),
  frame: null,
  picked: new Set(),
  hinted: [],
  deadline: null,
  choose: () => {},
  carryOn: () => {},
};

const byId = (id) => document.getElementById(id);
const frames = [];
let showing = false;
let endPause = () => {};

// Animation must never make a player run out of time.
const timeToSpare = () =>
  frames.at(-1)?.view.decision && table.deadline !== null
    ? Math.max(0, table.deadline - performance.now() - HURRY_UNDER_MS)
    : Infinity;

export function queue(more) {
  if (frames.length > MOST_FRAMES_BEHIND) frames.length = 0;
  frames.push(...more);
  if (timeToSpare() === 0) endPause();
  showFrames();
}

function pauseAfter({ play, endsTrick, summary }) {
  const waitsForPlayer = summary && table.seat !== null && table.match.seconds_per_move === null;
  if (summary) return waitsForPlayer ? Infinity : SUMMARY_MS;
  // The trick stays on the table anyway while the player thinks.
  if (!play || (frames.length === 1 && frames[0].view.decision)) return 0;
  return (endsTrick ? TRICK_MS : CARD_MS) * preference("pace");
}

async function showFrames() {
  if (showing) return;
  showing = true;
  while (frames.length) {
    show(frames.shift());
    const ms = Math.min(pauseAfter(table.frame), timeToSpare());
    if (ms) {
      await new Promise((resolve) => {
        endPause = resolve;
        if (ms < Infinity) sleep(ms).then(resolve);
      });
    }
  }
  showing = false;
}

let pressedAt = -Infinity;
let settlingTimer;

const isSettling = () => byId("felt").hasAttribute("data-settling");
const endSettling = () => byId("felt").removeAttribute("data-settling");

/** Ignore presses for a moment after a new frame appears, since they were meant for the previous one. */
function settle() {
  byId("felt").toggleAttribute("data-settling", true);
  clearTimeout(settlingTimer);
  settlingTimer = setTimeout(endSettling, Math.max(NOTICING_MS, pressedAt + DOUBLE_PRESS_MS - performance.now()));
}

function show(frame) {
  const earlier = table.frame?.view;
  const { decision } = frame.view;
  Object.assign(table, { frame, picked: new Set(), hinted: frame.lesson?.marked ?? [], advice: null });
  if (!table.signedOut) table.problem = "";
  if (earlier) settle();
  redraw();
  say(narration(table, earlier));
  // The reason for playing a card is much the same each time, so it is spoken only in the first trick.
  if (frame.lesson || (decision && (decision.type !== "play" || !frame.view.tricks.length)))
    say(explanation(table));
  document.title = document.title.replace(/^(Your turn · )?/, decision ? "Your turn · " : "");
  if (!earlier || decision || frame.lesson) bringIntoView();
  leadKeyboard();
  playIfForced();
}

/** Scroll the table into view, but only downwards, so that someone reading the scores below is not moved. */
export function bringIntoView() {
  const hidden = byId("felt").getBoundingClientRect().bottom - innerHeight;
  if (hidden > 0) scrollBy(0, hidden);
}

/** Move the focus to the next choice, unless the keyboard is in use elsewhere on the page. */
export function leadKeyboard() {
  // The first of these that exists gets the focus. #confirm is last, since a stray Enter on it could give up
  // an optional gift.
  const places = ["#verdict", "#come-back", "#carry-on", "#felt .legal", "#confirm"];
  const next = places.map((selector) => document.querySelector(selector)).find(Boolean);
  if (document.activeElement.matches("body, #felt *")) next?.focus({ preventScroll: true });
}

async function playIfForced() {
  const { frame } = table;
  const { type, options } = frame.view.decision ?? {};
  if (table.inLesson || type !== "play" || options.length > 1 || !preference("play-forced")) return;
  await sleep((frame.view.trick.cards.length ? CARD_MS : TRICK_MS) * preference("pace"));
  if (table.frame !== frame) return;
  table.choose(options);
  tell(`The ${cardName(options[0])} was the only card that you could play, so it was played for you.`);
}

export function redraw() {
  if (!table.frame) return;
  draw(table);
  tick();
}

export function say(text) {
  const log = byId("narration");
  if (text) log.append(el("p", {}, text));
  if (log.children.length > 20) log.firstChild.remove();
}

/** Show and announce a notice until the player's next choice. */
export function tell(notice) {
  table.notice = notice;
  say(notice);
  redraw();
}

export function complain(problem) {
  table.problem = problem;
  redraw();
}

function tick() {
  const clock = byId("clock");
  if (!clock || table.deadline === null) return;
  const seconds = Math.max(0, Math.ceil((table.deadline - performance.now()) / 1000));
  const minutes = Math.floor(seconds / 60);
  clock.textContent =
    minutes > 99 ? `${Math.floor(minutes / 60)} h` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
  clock.classList.toggle("low", seconds <= 10);
}

// Swallow clicks while a new frame is settling. Enter and Space arrive as clicks too, and this listener runs
// before those that act on them.
byId("felt").addEventListener("click", (event) => {
  if (!isSettling()) {
    pressedAt = performance.now();
    return;
  }
  event.preventDefault();
  event.stopPropagation();
});

on("click", "#felt .legal", ({ dataset: { option } }) => {
  const { decision } = table.frame.view;
  if (!needsConfirming(decision)) return table.choose([option]);
  if (!table.picked.delete(option)) {
    if (decision.max === 1) table.picked.clear();
    table.picked.add(option);
  }
  const extra = table.picked.size - decision.max;
  complain(extra > 0 ? `That is ${extra} too many. Choose a picked card again to put it back.` : "");
});

on("click", ".must-follow button:not(.legal)", ({ dataset: { option } }) =>
  complain(whyNot(table.frame.view, option)),
);

on("click", "#confirm", () => table.choose([...table.picked]));
on("click", "#carry-on", () => (showing ? endPause() : table.carryOn()));

on("keydown", "#felt button", (button, event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const choices = [...document.querySelectorAll("#felt .legal")];
  if (step) choices.at((choices.indexOf(button) + step) % choices.length)?.focus();
  if (event.key === "ArrowUp") byId("confirm")?.focus();
  if (event.key === "ArrowDown" && !choices.includes(button)) choices[0]?.focus();
  // Accept presses at once, since someone who moves to a choice with the arrow keys has seen it.
  if (event.key.startsWith("Arrow")) endSettling();
  // A key held down must not play card after card.
  if (event.key.startsWith("Arrow") || event.repeat) event.preventDefault();
});

// After a click elsewhere, the side arrows lead back to the cards.
on("keydown", "body", (body, { target, key, altKey }) => {
  if (target === body && !altKey && ["ArrowLeft", "ArrowRight"].includes(key)) leadKeyboard();
});

on("change", "[data-preference=explain]", redraw);
on("change", "[data-preference=play-forced]", () => table.frame && playIfForced());
setInterval(tick, 250);
