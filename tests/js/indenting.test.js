import assert from "node:assert/strict";
import { test } from "node:test";

import { indent, newLine } from "../../bots/workshop/static/workshop/indenting.js";

const after = (source, { start, end, text }) => source.slice(0, start) + text + source.slice(end);

test("a new line keeps the indent, and goes deeper after a colon", () => {
  assert.equal(newLine("if a:\n    b", 11, 11).text, "\n    ");
  assert.equal(newLine("if a:\n    if b: ", 16, 16).text, "\n        ");
  assert.equal(newLine("a", 0, 0).text, "\n");
});

test("tab indents the selected lines, and shift takes it back", () => {
  assert.equal(after("a\nb\nc", indent("a\nb\nc", 1, 4, false)), "    a\n    b\nc");
  assert.equal(after("a\n      b", indent("a\n      b", 2, 2, true)), "a\n  b");
  assert.equal(after("ab", indent("ab", 1, 1, false)), "a    b");
});
