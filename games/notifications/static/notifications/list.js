// Marks the notifications on this page as read.

import { api, Refusal } from "../web/api.js";

const ids = [...document.querySelectorAll("[data-unread]")].map((each) => each.dataset.key);
try {
  if (ids.length) await api("POST", "notifications/read/", { ids });
} catch (error) {
  // If the request is refused, they stay unread until the next visit.
  if (!(error instanceof Refusal)) throw error;
}
