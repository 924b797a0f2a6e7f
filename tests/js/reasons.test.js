import assert from "node:assert/strict";
import test from "node:test";

import { adviceText } from "../../games/play/static/play/table/advice.js";
import { dealingLines, newDealings, stillCurrent } from "../../games/play/static/play/table/dealings.js";
import { aim, reason } from "../../games/play/static/play/table/reasons.js";

const NAMES = ["You", "Ada", "Bo"];
const STANDARD = { exchange: "free", kitty: "dealer", scoring: "difference", targets: [8, 5, 3] };
const PENALTY = { ...STANDARD, exchange: "none", kitty: "ranked", scoring: "penalty" };
const POLISH = { ...STANDARD, exchange: "highest-optional", kitty: "chooser", contracts: true };
const view = (rules, changes) => ({
  ...{ seat: 0, round: 2, dealer: 0, trump: "S", targets: [8, 5, 3], rules },
  ...{ hand: [], tricks: [], trick: { cards: [] }, exchanges: [], shown: [], drawn: [], discards: [] },
  ...changes,
});

test("a discard says where the kitty comes from, and what follows", () => {
  const discard = (rules, max, changes) =>
    reason(view(rules, { decision: { type: "discard", max }, ...changes }), NAMES);
  assert.match(discard(STANDARD, 4, { drawn: ["2S"], trump: null }), /dealer.*Then you name trumps/);
  assert.match(discard(STANDARD, 4, { drawn: ["2S"] }), /Then Ada leads/);
  assert.match(discard(PENALTY, 2), /second.*Then you draw 2.*over costs 3/);
});

test("the aim follows the scoring", () => {
  assert.match(aim(view(STANDARD)), /target is 8 tricks/);
  assert.match(aim(view(POLISH, { trump: "misere" })), /avoid tricks/);
  assert.match(aim(view(POLISH, { trump: null })), /six cards/);
  assert.equal(aim(view(STANDARD, { seat: null })), "");
});

test("a card is explained by what the hand holds", () => {
  const play = (hand) => reason(view(STANDARD, { decision: { type: "play" }, hand, trick: { cards: ["9H"] } }), NAMES);
  assert.match(play(["2H", "2S"]), /must play the suit.*unless trumped/);
  assert.match(play(["2C", "2S"]), /may play a trump/);
  assert.match(play(["2C"]), /cannot win/);
});

test("an optional gift and a partly forced return agree with what is asked", () => {
  const owed = { from: 0, to: 1, count: 2, given: [], returned: [] };
  assert.deepEqual(newDealings(view(POLISH, { exchanges: [owed] }), null, NAMES), [
    "You may give Ada up to 2 cards.",
  ]);
  const received = { from: 1, to: 0, count: 3, given: ["2S", "3S", "2H"], returned: ["AH"] };
  const asked = view(POLISH, { exchanges: [received], decision: { type: "return", to: 1, max: 2 } });
  assert.match(reason(asked, NAMES), /passed you 3 cards\. 1 went back already.*the 2 trumps/);
  assert.match(newDealings(asked, null, NAMES)[0], /took your highest in that suit: the ace of hearts/);
  assert.deepEqual(newDealings(asked, asked, NAMES), []);
});

test("a hint counts in the match's own points", () => {
  const values = [
    { choice: ["2D"], worth: -0.04 },
    { choice: ["KD"], worth: -1.26 },
  ];
  const hint = (rules) => adviceText({ choice: ["2D"], values }, view(rules, { decision: { type: "play", max: 1 } }));
  assert.match(hint(STANDARD), /score this round: 2 of diamonds, 0\.0\. king of diamonds, −1\.3\./);
  assert.match(hint(PENALTY), /penalty this round: 2 of diamonds, 0\.0\. king of diamonds, 1\.3\./);
});

test("coming last is put in a sentence", () => {
  assert.match(reason(view(PENALTY, { decision: { type: "discard", max: 1 } }), NAMES), /^You were third in the previous round, so/);
});

test("an exchange is told in the past once it is over, and goes after the first trick", () => {
  const exchanges = [{ from: 1, to: 2, count: 2, given: null, returned: null }];
  const lines = (changes) => dealingLines(stillCurrent(view(STANDARD, { exchanges, ...changes })), NAMES).flat();
  assert.deepEqual(lines({}), ["Ada gives Bo 2 cards"]);
  assert.deepEqual(lines({ decision: { type: "discard" } }), ["Ada gave Bo 2 cards"]);
  assert.deepEqual(lines({ tricks: [{}] }), []);
});
