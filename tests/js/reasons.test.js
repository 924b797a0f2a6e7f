import assert from "node:assert/strict";
import test from "node:test";

import { adviceText } from "../../games/play/static/play/table/advice.js";
import { question } from "../../games/play/static/play/table/choosing.js";
import { dealingLines, newDealings, stillCurrent } from "../../games/play/static/play/table/dealings.js";
import { whyNot } from "../../games/play/static/play/table/limits.js";
import { afterRound, aim, reason } from "../../games/play/static/play/table/reasons.js";

const NAMES = ["You", "Ada", "Bo"];
const STANDARD = { exchange: "free", kitty: "dealer", scoring: "difference", targets: [8, 5, 3], leader: "left" };
const PENALTY = { ...STANDARD, exchange: "none", kitty: "ranked", scoring: "penalty" };
const POLISH = { ...STANDARD, exchange: "highest-optional", kitty: "chooser", contracts: true };
const view = (rules, changes) => ({
  ...{ seat: 0, hand_size: 16, round: 2, dealer: 0, trump: "S", targets: [8, 5, 3], rules },
  ...{ hand: [], tricks: [], trick: { leader: 1, cards: [] }, exchanges: [], shown: [], drawn: [], discards: [] },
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
  const play = (hand, options = hand) =>
    reason(view(STANDARD, { decision: { type: "play", options }, hand, trick: { cards: ["9H"] } }), NAMES);
  assert.match(play(["2H", "2S"], ["2H"]), /must play the suit.*unless trumped/);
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

test("a hint says why it gives up points", () => {
  const values = [
    { choice: ["JH"], worth: 3, chance: 0 },
    { choice: ["9C"], worth: 2.5, chance: 0.25 },
  ];
  const hint = (choice) => adviceText({ choice, values }, view(STANDARD, { decision: { type: "play", max: 1 } }));
  assert.match(hint(["9C"]), /^Try 9 of clubs\. It scores less this round, but gives a better chance of winning/);
  assert.match(hint(["JH"]), /^Try jack of hearts\. Likely score/);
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

test("a duty is named in the question, the reason and the refusal", () => {
  const turn = (cards, hand, options) =>
    view(STANDARD, { trump: "D", trick: { cards }, hand, decision: { type: "play", options } });
  const beating = turn(["8S"], ["QS", "9S", "5S", "AH"], ["QS", "9S"]);
  assert.equal(question(beating, NAMES), "Your turn: play a higher spade");
  assert.match(reason(beating, NAMES), /and beat the winning card/);
  assert.match(whyNot(beating, "5S"), /must beat.*higher spade\./);
  assert.match(whyNot(beating, "AH"), /must follow suit: spades/);
  const under = turn(["8S", "6D"], ["5H", "4D", "3D"], ["4D", "3D"]);
  assert.equal(question(under, NAMES), "Your turn: play a trump");
  assert.match(whyNot(under, "5H"), /no spades, so you must play a trump \(diamonds\)/);
  const over = turn(["8S", "6D"], ["5H", "9D", "3D"], ["9D"]);
  assert.equal(question(over, NAMES), "Your turn: play a higher trump");
  assert.match(reason(over, NAMES), /must play a trump \(diamonds\) that beats/);
  const free = turn(["8S", "6D"], ["5H", "9D", "3D"], ["5H", "9D"]);
  assert.equal(question(free, NAMES), "Your turn: any card but a losing trump");
  assert.match(whyNot(free, "3D"), /play a higher one, or another suit/);
});

test("a pull is told to those who saw it, and counted for the third player", () => {
  const rules = { ...STANDARD, exchange: "pull", kitty: "none", pull_keep: 2 };
  const pull = { from: 1, to: 0, count: 2, given: ["AH"], returned: [] };
  const hand = ["AH", "QH", "8H", "KC", "9C"];
  const asked = view(rules, { hand, exchanges: [pull], decision: { type: "return", to: 1, options: ["8H"] } });
  assert.match(reason(asked, NAMES), /pulled the ace of hearts from Ada \(1 of 2\).*at least 2 of its suit/);
  assert.match(whyNot(asked, "AH"), /just pulled/);
  assert.match(whyNot(asked, "9C"), /only 2 clubs, and must keep 2/);
  assert.deepEqual(newDealings(asked, null, NAMES), ["From Ada, you pulled the ace of hearts."]);
  const unseen = view(rules, { exchanges: [{ from: 1, to: 2, count: 2, given: null, returned: null }] });
  assert.deepEqual(newDealings(unseen, null, NAMES), ["Bo pulls 2 cards from Ada."]);
});

test("each pulled card is told with the one handed back for it", () => {
  const exchanges = [{ from: 1, to: 0, count: 3, given: ["TD", "KH", "9D"], returned: ["9D", "TD"] }];
  assert.deepEqual(newDealings(view({ ...STANDARD, exchange: "pull" }, { exchanges }), null, NAMES), [
    "From Ada, you pulled the 10 of diamonds and handed back the 9 of diamonds, " +
      "then the king of hearts for the 10 of diamonds, then the 9 of diamonds.",
  ]);
});

test("the end of a round says when debts are forgiven", () => {
  const after = (round) => afterRound(view({ ...STANDARD, forgive_every: 3 }, { round }));
  assert.match(after(2), /pass cards/);
  assert.match(after(3), /forgiven/);
});
