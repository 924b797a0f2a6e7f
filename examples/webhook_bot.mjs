// A webhook bot for Node 18 or later: the server posts an observation, and the reply is the choice.
//
//     SIGNING_SECRET=whsec_... node webhook_bot.mjs [PORT]

import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const secret = process.env.SIGNING_SECRET ?? "";
const port = Number(process.argv[2] ?? 9000);

// Your bot goes here. Any `min` to `max` of the options are legal.
function choose({ decision }) {
  return decision.options.slice(0, decision.min);
}

// The Standard Webhooks check: the call is recent, and comes from someone who has the secret.
function isSigned(headers, body) {
  const sentAt = headers["webhook-timestamp"];
  if (!(Math.abs(Date.now() / 1000 - Number(sentAt)) <= 300)) return false;
  const key = Buffer.from(secret.replace(/^whsec_/, ""), "base64");
  const digest = createHmac("sha256", key).update(`${headers["webhook-id"]}.${sentAt}.`).update(body);
  const expected = Buffer.from(`v1,${digest.digest("base64")}`);
  const given = (headers["webhook-signature"] ?? "").split(" ").map((each) => Buffer.from(each));
  return given.some((each) => each.length === expected.length && timingSafeEqual(each, expected));
}

createServer(async (request, response) => {
  try {
    const body = await buffer(request);
    if (secret && !isSigned(request.headers, body)) return response.writeHead(401).end();
    const observation = JSON.parse(body);
    // With no decision, this is the wake-up call before a match.
    const reply = observation.decision ? { choice: choose(observation) } : {};
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(reply));
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
}).listen(port, "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${port}/`, secret ? "" : "(no SIGNING_SECRET, so anyone may call)");
});
