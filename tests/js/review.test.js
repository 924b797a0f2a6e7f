import assert from "node:assert/strict";
import test from "node:test";

import { cardsSentence, gaveAway, scoreParts, signedTenths, trySentence } from "../../games/play/static/play/review/words.js";

test("estimates are given to a tenth, and nothing has no sign", () => {
  assert.deepEqual([1.26, -0.5, -0.04].map(signedTenths), ["+1.3", "−0.5", "0.0"]);
  assert.equal(gaveAway({ points_lost: -0.3 }), "0.0");
});

test("the cards are called good, bad or average", () => {
  assert.match(cardsSentence(2.04), /better than average, which brought about 2.0/);
  assert.match(cardsSentence(-1), /worse than average, which cost about 1.0/);
  assert.match(cardsSentence(0.2), /about average/);
});

test("a second try is measured against the best choice and the one made", () => {
  const values = [
    { choice: ["2S", "3S"], worth: 2 },
    { choice: ["AS", "KS"], worth: 0 },
  ];
  const decision = { values, best: ["2S", "3S"], choice: ["AS", "KS"], verdict: "mistake", loss: 2, noise: 0.3 };
  const said = (worth, choice = ["4S", "5S"]) => trySentence(decision, { choice, worth });
  assert.match(said(0, ["KS", "AS"]), /^That is what was chosen. A mistake/);
  assert.match(said(2, ["3S", "2S"]), /^Yes/);
  assert.match(said(1.75), /^Good/);
  assert.match(said(1), /^Better, but .* 1.0 more/);
  assert.match(said(-1), /^No, .* 3.0 more/);
});

test("a second try that gives up points for a better chance of the match is good", () => {
  const safe = { choice: ["JH"], worth: 3, chance: 0.1 };
  const decision = { values: [safe], best: ["JH"], choice: ["JH"], verdict: "best", loss: 0, noise: 0 };
  const said = (chance) => trySentence(decision, { choice: ["9C"], worth: 2.5, chance });
  assert.match(said(0.25), /^Good\. It scores less this round, but gives a better chance of winning the match/);
  assert.match(said(0.1), /^No, .* 0.5 more/);
});

test("the parts of a score add up as they are shown", () => {
  const shown = (...given) => Object.values(scoreParts(...given)).map(signedTenths);
  assert.deepEqual(shown(-2, { luck: 1.26, points_lost: 2.34 }, { scoring: "difference" }), ["+1.3", "−2.3", "−1.0"]);
  assert.deepEqual(shown(9, { luck: 1.26, points_lost: 2.34 }, { scoring: "penalty" }), ["−1.3", "+2.3", "+8.0"]);
});
