import assert from "node:assert/strict";
import test from "node:test";

import { documentOf } from "../../games/web/static/web/fields.js";

function field(name, value, more = {}) {
  const hasAttribute = (attribute) => attribute === "value" && value !== undefined;
  return { name, value: value ?? "on", type: "text", dataset: {}, hasAttribute, ...more };
}

test("dotted names nest, and numbered ones make a list", () => {
  const fields = [
    field("rules.rounds", "3", { type: "number" }),
    field("seats.0", "ada"),
    field("seats.1", "7"),
  ];
  assert.deepEqual(documentOf(fields), { rules: { rounds: 3 }, seats: ["ada", "7"] });
});

test("a field with several names fills them all, and one with none is left out", () => {
  assert.deepEqual(documentOf([field("name handle", "ada"), field("", "Save")]), {
    name: "ada",
    handle: "ada",
  });
});

test("an empty field is left out, unless it says what to send", () => {
  const fields = [field("note", ""), field("ends_at", "", { dataset: { empty: "null" } })];
  assert.deepEqual(documentOf(fields), { ends_at: null });
});

test("a lone checkbox is true or false, and those with values list the ticked", () => {
  const box = (name, value, checked) => field(name, value, { type: "checkbox", checked });
  const fields = [box("meez", undefined, false), box("days.", "mon", true), box("days.", "tue", false)];
  assert.deepEqual(documentOf([...fields, box("days.", "wed", true)]), { meez: false, days: ["mon", "wed"] });
});

test("a comma parts the items of a list, but not a day from its year", () => {
  const typed = field("skip", "Dec 24, 2027,2027-12-31\n\n1 May", { dataset: { type: "lines" } });
  assert.deepEqual(documentOf([typed]).skip, ["Dec 24, 2027", "2027-12-31", "1 May"]);
});

test("targets are numbers however they are parted, or else a word", () => {
  const read = (text) => documentOf([field("targets", text, { dataset: { type: "numbers" } })]).targets;
  for (const text of ["3-5-8", "3, 5, 8", "3/5/8", " 3 5 8 "]) assert.deepEqual(read(text), [3, 5, 8]);
  assert.equal(read(" Bid "), "bid");
});
