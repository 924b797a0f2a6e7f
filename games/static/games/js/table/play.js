// The table: observations come in, are shown at a human pace, and choices go out.

import { api, sleep } from "../api.js";
import { el, embedded, on, toast } from "../dom.js";
import { cardName, contractName } from "../words.js";
import { needsConfirming } from "./choosing.js";
import { follow, persist } from "./connection.js";
import { framesBetween } from "./frames.js";
import { draw, narration } from "./scene.js";

const CARD_MS = 450;
const TRICK_MS = 1300;
const SUMMARY_MS = 5000;
const HURRY_UNDER_MS = 10_000;
const MOST_FRAMES_BEHIND = 60;

const setup = embedded("setup");
const route = `matches/${setup.match.id}/`;
const pace = document.getElementById("pace");
const table = { ...setup, frame: null, picked: new Set(), hinted: [], problem: "" };
const frames = [];
let newest = null;
let deadline = null;
let showing = false;
let endPause = () => {};

// Watching the cards fall must never cost a player their turn.
const timeToSpare = () =>
  newest.decision && deadline !== null
    ? Math.max(0, deadline - performance.now() - HURRY_UNDER_MS)
    : Infinity;

async function receive(observation) {
  if (observation.version < newest?.version) return;
  if (observation.status !== "playing" && table.match.status === "playing") {
    table.match = await persist("GET", route);
  } else if (newest && observation.seat !== null) {
    await noticeStandIn(observation);
  }
  const sameTurn = observation.version === newest?.version && observation.status === newest.status;
  if (observation.version < newest?.version || (sameTurn && !observation.decision === !newest.decision))
    return;
  if (frames.length > MOST_FRAMES_BEHIND) frames.length = 0;
  frames.push(...framesBetween(newest, observation));
  newest = observation;
  deadline = observation.time_left_ms === null ? null : performance.now() + observation.time_left_ms;
  if (timeToSpare() === 0) endPause();
  showFrames();
}

async function noticeStandIn({ last_fault: fault, round }) {
  const timedOut = fault && fault.version !== newest.last_fault?.version;
  if (timedOut) toast("Your time ran out, so a stand-in moved for you.");
  if (timedOut || round !== newest.round) table.match = await persist("GET", route);
}

function pauseAfter({ play, endsTrick, summary }) {
  const waitsForPlayer = summary && table.seat !== null && table.match.seconds_per_move === null;
  if (summary) return waitsForPlayer ? Infinity : SUMMARY_MS;
  // The trick stays on the table anyway while the player thinks.
  if (!play || (frames.length === 1 && frames[0].view.decision)) return 0;
  return (endsTrick ? TRICK_MS : CARD_MS) * Number(pace.value);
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

function show(frame) {
  const earlier = table.frame?.view;
  Object.assign(table, { frame, picked: new Set(), hinted: [], problem: "" });
  redraw();
  if (!earlier) document.getElementById("felt").scrollIntoView({ block: "nearest" });
  say(narration(table, earlier));
  document.title = document.title.replace(/^(Your turn · )?/, frame.view.decision ? "Your turn · " : "");
  // Lead the keyboard to the next choice, unless it is busy elsewhere on the page.
  const next = document.querySelector("#carry-on, #felt .legal, #confirm");
  if (document.activeElement.matches("body, #felt *")) next?.focus({ preventScroll: true });
}

function redraw() {
  draw(table);
  tick();
}

function say(text) {
  const log = document.getElementById("narration");
  if (text) log.append(el("p", {}, text));
  if (log.children.length > 20) log.firstChild.remove();
}

function tick() {
  const clock = document.getElementById("clock");
  if (!clock || deadline === null) return;
  const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const minutes = Math.floor(seconds / 60);
  clock.textContent =
    minutes > 99 ? `${Math.floor(minutes / 60)} h` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
  clock.classList.toggle("low", seconds <= 10);
}

/** Run a request, and show a refusal under the question. */
async function attempt(request) {
  try {
    await request();
  } catch (refusal) {
    if (!refusal.errors) throw refusal;
    table.problem = refusal.message;
    if (table.frame) redraw();
    else toast(refusal.message);
  }
}

async function move(choice) {
  toast(""); // A hint is out of date now.
  const asked = table.frame;
  const sent = (table.frame = { view: { ...asked.view, decision: null } });
  redraw();
  try {
    await receive(await persist("POST", `${route}moves/`, { version: asked.view.version, choice }));
  } catch (refusal) {
    if (table.frame === sent) table.frame = asked;
    throw refusal;
  }
}

on("click", "#felt .legal", ({ dataset: { option } }) => {
  const { decision } = table.frame.view;
  if (!needsConfirming(decision)) return attempt(() => move([option]));
  if (!table.picked.delete(option)) {
    if (decision.max === 1) table.picked.clear();
    table.picked.add(option);
  }
  redraw();
});

on("click", "#confirm", () => attempt(() => move([...table.picked])));
on("click", "#carry-on", () => endPause());

on("click", "#hint", () =>
  attempt(async () => {
    toast("Thinking…");
    const { version, choice, adviser } = await api("POST", `${route}hint/`);
    const { decision, version: current } = table.frame.view;
    if (!decision || version !== current) return;
    table.hinted = choice;
    if (needsConfirming(decision)) table.picked = new Set(choice);
    redraw();
    const name = { trump: contractName, bid: String, meez: String }[decision.type] ?? cardName;
    toast(`${adviser} would choose ${choice.map(name).join(", ") || "no cards"}.`);
    document.querySelector("#felt .hinted, #confirm").focus();
  }),
);

on("click", "#come-back", () =>
  attempt(async () => {
    table.match = await api("POST", `${route}join/`, {});
    await receive(await api("GET", `${route}observation/`));
    redraw();
  }),
);

on("keydown", "#felt button", (button, event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const choices = [...document.querySelectorAll("#felt .legal")];
  if (step) choices.at((choices.indexOf(button) + step) % choices.length)?.focus();
  if (event.key === "ArrowUp") document.getElementById("confirm")?.focus();
  // A key held down must not play card after card.
  if (event.key.startsWith("Arrow") || event.repeat) event.preventDefault();
});

pace.value = localStorage.getItem("pace") ?? pace.value;
pace.addEventListener("change", () => localStorage.setItem("pace", pace.value));
setInterval(tick, 250);
attempt(() => follow(route + (table.seat === null ? "spectate/" : "observation/"), receive));
