// Fetches a review that was not ready when the page was rendered. An API error gives the status "absent".

import { api, becomeGuest, Refusal, sleep } from "../../web/api.js";

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 15_000;

function absent(refusal) {
  if (!(refusal instanceof Refusal)) throw refusal;
  return { status: "absent", problem: refusal.message };
}

export async function awaitReview(match) {
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(LONGEST_WAIT_MS, wait * 1.2)) {
    await sleep(wait);
    try {
      const review = await api("GET", `matches/${match}/review/`);
      if (review.status === "ready") return review;
    } catch (refusal) {
      if (!refusal.isTemporary) return absent(refusal);
    }
  }
}

export async function requestReview(match, isKnown) {
  try {
    if (!isKnown) await becomeGuest();
    return await api("POST", `matches/${match}/review/`);
  } catch (refusal) {
    return absent(refusal);
  }
}

export function worthOf(match, { round, move }, choice) {
  const query = new URLSearchParams({ round, move, choice: choice.join(",") });
  return api("GET", `matches/${match}/review/worth/?${query}`);
}
