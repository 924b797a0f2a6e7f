// Calling the API through lost connections and restarts.

import { api, sleep } from "../../web/api.js";

const RETRY_MS = 1500;
const offline = document.getElementById("offline");

/** Call the API until it answers. This is safe for moves too, since a repeated move changes nothing. */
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
