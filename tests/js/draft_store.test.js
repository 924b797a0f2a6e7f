import assert from "node:assert/strict";
import { test } from "node:test";

import { DraftStore } from "../../games/web/static/web/draft_store.js";

const DAY_MS = 24 * 3600 * 1000;
const draft = { key: "pad", edits: { tricks: { value: "9", over: "" } }, aside: [] };

class Area {
  getItem(name) {
    return this[name];
  }
  setItem(name, value) {
    this[name] = value;
  }
  removeItem(name) {
    delete this[name];
  }
}

function browser() {
  const area = new Area();
  return (player, page = "/pad/") => new DraftStore(() => area, player, page);
}

test("a draft is read back only by its player, on its page", () => {
  const open = browser();
  open("1").write(draft);
  assert.deepEqual([open("1").read(), open("11").read(), open("1", "/pad/2/").read()], [[draft], [], []]);
});

test("signing out erases one player's drafts and leaves another's", () => {
  const open = browser();
  for (const player of ["1", "11"]) open(player).write(draft);
  open("1", "/account/").forget();
  assert.deepEqual([open("1").read(), open("11").read()], [[], [draft]]);
});

test("a draft lasts 30 days", () => {
  const open = browser();
  open("1").write(draft, 0);
  assert.deepEqual(open("1").read(29 * DAY_MS), [draft]);
  open("2").read(31 * DAY_MS);
  assert.deepEqual(open("1").read(0), []);
});

test("a password is never stored", () => {
  const open = browser();
  open("1").write({ ...draft, edits: { ...draft.edits, password: { value: "sample", secret: true } } });
  assert.deepEqual(open("1").read(), [draft]);
});

test("signing in takes over a guest's drafts on every page", () => {
  const open = browser();
  open("1").write(draft);
  open("2", "/").adopt(open("1", "/"));
  assert.deepEqual([open("1").read(), open("2").read()], [[], [draft]]);
});

test("a tab erases its own draft, and not a later one from another tab", () => {
  const open = browser();
  const [idle, busy] = [open("1"), open("1")];
  const later = { ...draft, edits: { tricks: { value: "7", over: "" } } };
  busy.write(draft);
  idle.read();
  busy.write(later);
  idle.write({ ...draft, edits: {} });
  assert.deepEqual(open("1").read(), [later]);
  busy.write({ ...draft, edits: {} });
  assert.deepEqual(open("1").read(), []);
});
