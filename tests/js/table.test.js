import assert from "node:assert/strict";
import test from "node:test";

import { question } from "../../games/play/static/play/table/choosing.js";
import { framesBetween } from "../../games/play/static/play/table/frames.js";

const view = (changes) => ({
  seat: 0,
  round: 1,
  hand_size: 16,
  rules: {},
  hand: [],
  tricks: [],
  trick: { leader: 0, cards: [] },
  last_trick: null,
  history: [],
  totals: [0, 0, 0],
  ...changes,
});
const plays = (frames) => frames.filter(({ play }) => play).map(({ play }) => `${play.seat}:${play.card}`);

test("the first observation is shown as it is", () => {
  assert.deepEqual(framesBetween(null, view()), [{ view: view() }]);
});

test("cards played between two observations are shown one at a time", () => {
  const trick = { leader: 2, cards: ["2S", "5S", "AS"], winner: 1 };
  const before = view({ hand: ["5S", "9H"], trick: { leader: 2, cards: [] } });
  const after = view({ hand: ["9H"], tricks: [trick], trick: { leader: 1, cards: ["KD"] }, decision: {} });
  const frames = framesBetween(before, after);
  const steps = frames.slice(0, -1);
  const each = (name) => steps.map((frame) => frame.view[name]);

  assert.deepEqual(plays(frames), ["2:2S", "0:5S", "1:AS", "1:KD"]);
  assert.deepEqual(
    steps.map(({ endsTrick }) => endsTrick),
    [false, false, true, false],
  );
  assert.deepEqual(each("hand"), [["9H", "5S"], ["9H"], ["9H"], ["9H"]]);
  assert.deepEqual(
    each("tricks_won").map((won) => won[1]),
    [0, 0, 1, 1],
  );
  assert.deepEqual(each("decision"), [null, null, null, null]);
  assert.equal(frames.at(-1).view, after);
});

const RESULT = { trump: "S", targets: [8, 5, 3], tricks_won: [9, 5, 2], scores: [1, 0, -1] };
const LAST = { leader: 0, cards: ["AH", "KH", "QH"], winner: 0 };
const atLastTrick = view({
  tricks: Array(15).fill({ leader: 0, cards: ["4C", "3C", "2C"], winner: 0 }),
  trick: { leader: 0, cards: ["AH"] },
  totals: [2, 0, -2],
});

test("a round's last cards come before its summary, and the next deal after it", () => {
  const frames = framesBetween(atLastTrick, view({ round: 2, history: [RESULT], last_trick: LAST }));
  assert.deepEqual(plays(frames), ["1:KH", "2:QH"]);
  assert.deepEqual(
    frames.map((frame) => frame.view.round),
    [1, 1, 1, 2],
  );
  assert.deepEqual([frames[2].summary, frames[2].view.totals], [RESULT, [3, 0, -3]]);
});

test("a trick of the next round is not taken for the last of this one", () => {
  const frames = framesBetween(
    atLastTrick,
    view({ round: 2, history: [RESULT], tricks: [LAST], last_trick: LAST }),
  );
  assert.equal(frames[0].summary, RESULT);
  assert.deepEqual(plays(frames), ["0:AH", "1:KH", "2:QH"]);
});

const ask = (decision, cards = []) =>
  question(view({ decision: { min: 1, max: 1, ...decision }, trick: { cards } }), ["You", "Ada", "Bo"]);

test("a player is told to follow suit only when they can", () => {
  assert.equal(ask({ type: "play", options: ["2S", "3H"] }), "Your lead");
  assert.equal(ask({ type: "play", options: ["2S", "3S"] }, ["AS"]), "Your turn: follow spades");
  assert.equal(ask({ type: "play", options: ["2H", "3H"] }, ["AS"]), "Your turn: play any card");
});

test("the exchange says how many cards go to whom", () => {
  assert.equal(ask({ type: "give", to: 1 }), "Give 1 card to Ada");
  assert.equal(ask({ type: "give", to: 2, min: 0, max: 2 }), "Give up to 2 cards to Bo");
  assert.equal(ask({ type: "return", to: 1, min: 0, max: 0 }), "Your highest cards went back to Ada");
});
