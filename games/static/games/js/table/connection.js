// Following a match by long poll, through lost connections and restarts.

import { api, sleep } from "../api.js";

const RETRY_MS = 1500;
const offline = document.getElementById("offline");

/** Call the API until it answers. Safe for moves too, since the same move twice changes nothing. */
export async function persist(method, path, body) {
  for (;;) {
    try {
      const reply = await api(method, path, body);
      offline.hidden = true;
      return reply;
    } catch (refusal) {
      if (!refusal.isTemporary) throw refusal;
      offline.hidden = false;
      await sleep(RETRY_MS);
    }
  }
}

/** Hand each observation to `receive`, until the match ends. */
export async function follow(path, receive) {
  let observation = { version: -1, status: "playing" };
  while (observation.status === "playing") {
    observation = await persist("GET", `${path}?after=${observation.version}&wait=20`);
    await receive(observation);
  }
}
