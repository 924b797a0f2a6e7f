// A match at the table: observations come in, and choices go out.

import { alertInvitation, alertTurn } from "../alerts.js";
import { api, sleep } from "../../web/api.js";
import { on, toast } from "../../web/dom.js";
import { cardName } from "../../web/words.js";
import { adviceText } from "./advice.js";
import { needsConfirming } from "./choosing.js";
import { persist } from "./connection.js";
import { framesBetween } from "./frames.js";
import { isInvited, offerText } from "./results.js";
import { bringIntoView, complain, leadKeyboard, queue, redraw, say, table, tell } from "./stage.js";

const OFFER_LOOK_MS = 2000;
const OFFER_LOOK_HIDDEN_MS = 20_000;

const route = `matches/${table.match.id}/`;
let newest = null;

async function receive(observation) {
  if (observation.version < newest?.version) return;
  if (observation.status !== "playing" && table.match.status === "playing") await fetchMatch();
  const sameTurn = observation.version === newest?.version && observation.status === newest.status;
  if (observation.version < newest?.version || (sameTurn && !observation.decision === !newest.decision))
    return;
  const earlier = newest;
  newest = observation;
  table.deadline = observation.time_left_ms === null ? null : performance.now() + observation.time_left_ms;
  if (earlier && observation.last_fault?.version !== earlier.last_fault?.version) tellOfStandIn(earlier);
  if (observation.decision) alertTurn(observation);
  queue(framesBetween(earlier, observation));
}

function tellOfStandIn({ decision, round }) {
  const gone = (code) => round !== newest.round || !newest.hand.includes(code);
  const played = decision?.type === "play" ? decision.options.filter(gone) : [];
  const move = played.length === 1 ? `played the ${cardName(played[0])}` : "chose";
  tell(`Your time ran out, so a stand-in ${move} for you.`);
}

async function fetchMatch() {
  const { seats } = table.match;
  table.match = await persist("GET", route);
  if (table.match.status !== "playing") return;
  for (const { index, away } of table.match.seats.filter(({ index, away }) => away !== seats[index].away)) {
    const own = away ? "A stand-in is playing for you." : "You have your seat back.";
    say(index === table.seat ? own : `${table.names[index]} is ${away ? "away" : "back"}.`);
    redraw();
    if (index === table.seat) leadKeyboard();
  }
}

/**
 * Follow the match by long poll until it ends. A reply with no new move may mean that someone left or came
 * back.
 */
async function followMatch() {
  const path = route + (table.seat === null ? "spectate/" : "observation/");
  for (let version = -1, status = "playing"; status === "playing"; ) {
    const away = table.match.seats.map((seat) => Number(seat.away)).join("");
    const unseen = document.hidden ? "&background=true" : "";
    const observation = await persist("GET", `${path}?after=${version}&wait=20&away=${away}${unseen}`);
    if (observation.version === version) await fetchMatch();
    await receive(observation);
    ({ version, status } = observation);
  }
}

/** Fetch the running score, and then watch for the offer of a rematch. */
async function followRematch() {
  const friends = table.match.seats.filter(({ player }) => player.kind !== "house").length > 1;
  for (;;) {
    const series = await persist("GET", `${route}rematch/`);
    if (JSON.stringify(series) !== JSON.stringify(table.series)) {
      table.series = series;
      redraw();
      say(offerText(table));
      if (isInvited(table)) alertInvitation(series.offer.match);
    }
    if (!friends || table.seat === null) return;
    // A hidden tab polls less often, but polls at once when the player comes back.
    for (let waited = 0; !waited || (document.hidden && waited < OFFER_LOOK_HIDDEN_MS); waited += OFFER_LOOK_MS)
      await sleep(OFFER_LOOK_MS);
  }
}

/** Run a request, and show a refusal under the question. */
async function attempt(request) {
  try {
    await request();
  } catch (refusal) {
    if (!refusal.errors) throw refusal;
    table.signedOut = refusal.status === 401;
    if (table.frame) complain(refusal.message);
    else toast(refusal.message);
    leadKeyboard();
  }
}

async function move(choice) {
  const asked = table.frame;
  const sent = { view: { ...asked.view, decision: null } };
  Object.assign(table, { frame: sent, advice: null, notice: null, problem: "" });
  redraw();
  try {
    await receive(await persist("POST", `${route}moves/`, { version: asked.view.version, choice }));
  } catch (refusal) {
    if (table.frame === sent) table.frame = asked;
    throw refusal;
  }
}

async function hint(button) {
  button.textContent = "…";
  const advice = await api("POST", `${route}hint/`);
  const { view } = table.frame;
  if (!view.decision || advice.version !== view.version) return;
  Object.assign(table, { advice, hinted: advice.choice, problem: "" });
  if (needsConfirming(view.decision)) table.picked = new Set(advice.choice);
  redraw();
  say(adviceText(advice, view));
  bringIntoView();
  document.querySelector("#felt .hinted, #confirm").focus();
}

table.choose = (choice) => attempt(() => move(choice));

on("click", "#hint", (button) => attempt(() => hint(button)));

on("click", "#come-back", () =>
  attempt(async () => {
    await api("POST", `${route}join/`, {});
    table.notice = null;
    await fetchMatch();
    await receive(await api("GET", `${route}observation/`));
  }),
);

attempt(async () => {
  await followMatch();
  if (table.match.status === "finished" && !table.match.ranked) await followRematch();
});
