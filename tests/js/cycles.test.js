import assert from "node:assert/strict";
import test from "node:test";
import { uncountedWarning } from "../../games/paper/static/paper/cycles.js";

const warnedAt = (rules, endedEarly) => [0, 1, 2, 3, 4, 5, 6, 7].filter((played) => uncountedWarning(rules, played, endedEarly));

test("totals count for nothing only if the match stopped early, off a whole cycle", () => {
  assert.deepEqual(warnedAt({ rounds: 9 }, false), [1, 2, 4, 5, 7]);
  assert.deepEqual(warnedAt({ rounds: 4 }, false), [1, 2]);
  assert.deepEqual(warnedAt({ rounds: null }, false), []);
  assert.deepEqual(warnedAt({ rounds: null }, true), [1, 2, 4, 5, 7]);
});

test("entering the rounds is suggested only where some would then count", () => {
  assert.match(uncountedWarning({ rounds: 9 }, 7, false), /Enter the rounds .* first 6 will count/);
  assert.doesNotMatch(uncountedWarning({ rounds: 9 }, 2, false), /Enter the rounds/);
});
