import assert from "node:assert/strict";
import test from "node:test";

import { api } from "../../games/web/static/web/api.js";

globalThis.document = { cookie: "not_csrftoken=wrong; csrftoken=right; other=1" };

const answering = (t, reply) => t.mock.method(globalThis, "fetch", async () => reply());

test("a body goes as JSON, with the CSRF token", async (t) => {
  const { mock } = answering(t, () => Response.json({ id: 1 }));
  assert.deepEqual(await api("POST", "clubs/", { name: "Ours" }), { id: 1 });
  const [url, { method, headers, body }] = mock.calls[0].arguments;
  assert.deepEqual([method, url, body], ["POST", "/api/v1/clubs/", '{"name":"Ours"}']);
  assert.deepEqual([headers["X-CSRFToken"], headers["Content-Type"]], ["right", "application/json"]);
});

test("a reply without content is no failure", async (t) => {
  answering(t, () => new Response(null, { status: 204 }));
  assert.deepEqual(await api("DELETE", "tokens/1/"), {});
});

for (const [status, isTemporary] of Object.entries({ 400: false, 409: false, 429: true, 500: true })) {
  test(`a ${status} is told in the server's words, and is ${isTemporary ? "" : "not "}tried again`, async (t) => {
    answering(t, () => Response.json({ errors: [{ detail: "No." }, { detail: "Sorry." }] }, { status }));
    await assert.rejects(api("GET", "me/"), { status: Number(status), message: "No. Sorry.", isTemporary });
  });
}

test("a dead connection and a proxy's error page both count as unreachable", async (t) => {
  const replies = [() => Promise.reject(new TypeError()), () => new Response("<html>", { status: 502 })];
  for (const reply of replies) {
    answering(t, reply);
    await assert.rejects(api("GET", "me/"), { status: 0, isTemporary: true, message: /cannot be reached/ });
  }
});
