import assert from "node:assert/strict";
import test from "node:test";

import { sorted } from "../../games/play/static/play/cards.js";
import { cardName, count, does, listed, points, whom } from "../../games/web/static/web/words.js";

test("cards are named in full", () => {
  assert.deepEqual(["AS", "TH", "2C"].map(cardName), ["ace of spades", "10 of hearts", "2 of clubs"]);
});

test("only one of a thing is singular", () => {
  assert.deepEqual([count(0, "card"), count(1, "card"), count(2, "card")], ["0 cards", "1 card", "2 cards"]);
});

test("points carry a sign, unless they are penalty points", () => {
  const under = (scoring) => [3, 0].map((number) => points({ scoring }, number));
  assert.deepEqual(under("difference"), ["+3", "0"]);
  assert.deepEqual(under("penalty"), ["3", "0"]);
  assert.equal(points({ scoring: "difference" }, -2), "−2");
});

test("a sentence agrees with its subject", () => {
  assert.equal(does("You", "win"), "You win");
  assert.equal(does("Ada", "win"), "Ada wins");
  assert.equal(does("Ada", "pass"), "Ada passes");
  assert.equal(listed(["Ada", "Bo", "You"].map(whom)), "Ada, Bo and you");
});

test("a hand is shown black and red in turn, from the ace down, and is itself left alone", () => {
  const hand = ["2D", "KC", "TS", "AH", "9S", "AS"];
  assert.deepEqual(sorted(hand), ["AS", "TS", "9S", "AH", "KC", "2D"]);
  assert.deepEqual(hand, ["2D", "KC", "TS", "AH", "9S", "AS"]);
});
