import assert from "node:assert/strict";
import { test } from "node:test";
import { verdict } from "../../games/play/static/play/table/narration.js";

function wonByFirstSeat(stand_in_rounds, fault_points) {
  const seats = [0, 1, 2].map((index) => ({ index, player: { kind: "bot" }, stand_in_rounds: 0, fault_points: 0 }));
  Object.assign(seats[0], { stand_in_rounds, fault_points });
  return verdict({ match: { status: "finished", round: 9, winners: [0], seats }, names: ["Ada", "Bea", "Cy"] });
}

test("the verdict says who played, and what it cost", () => {
  assert.equal(wonByFirstSeat(0, 0), "Ada wins the match");
  assert.equal(wonByFirstSeat(2, 0), "Ada, helped by the stand-in, wins the match");
  assert.equal(wonByFirstSeat(9, -57), "The stand-in for Ada wins the match. Faults cost Ada 57 in the standings");
});
