import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, inPageWords, noChoices, queryOf } from "../../tournaments/spreadsheets/static/spreadsheets/imports/choices.js";

const after = (...steps) =>
  decodeURIComponent(queryOf(steps.reduce((choices, step) => choose(choices, step), noChoices())));

test("a field moves to the column last chosen for it", () => {
  assert.equal(after({ columns: "A:name,B:ignore" }, { columns: "C:name" }), "columns=B:ignore,C:name");
});

test("a row of results may have several players", () => {
  const first = choose(noChoices(), { columns: "A:name" });
  assert.deepEqual(choose(first, { columns: "C:name" }, { wholeTables: true }).columns, { A: "name", C: "name" });
});

test("a row can be left out and put back", () => {
  assert.equal(after({ leave_out: "3-6" }, { leave_out: 9 }, { keep: 4 }), "leave_out=3,5-6,9&keep=4");
});

test("ticks may keep nobody, and each row's person is chosen by itself", () => {
  assert.equal(after({ keep: [], leave_out: ["4", "5"] }), "leave_out=4-5");
  assert.equal(after({ people: "3:14" }, { people: "5:new" }, { people: "3:new" }), "people=3:new,5:new");
});

test("another worksheet forgets columns and rows, and a file may have no headings", () => {
  assert.equal(after({ columns: "A:name", leave_out: 2 }, { worksheet: "May" }), "worksheet=May");
  assert.equal(after({ header_row: "0" }), "header_row=0");
});

test("advice names the page's controls", () => {
  const detail = "Row 2: It is in already. To replace it, import with a `reason`.";
  assert.equal(inPageWords({ code: "penalty_differs", detail }), "Row 2: It is in already. To replace it, give a reason below.");
  const noParameter = "This match is abandoned. Replay it first.";
  assert.equal(inPageWords({ code: "result_differs", detail: noParameter }), noParameter);
});
