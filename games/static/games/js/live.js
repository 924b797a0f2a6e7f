// Keeping a server-rendered page current: fetch it again, and change what differs.

import { sleep } from "./api.js";
import { morph } from "./dom.js";

const main = document.querySelector("main");
let latest = 0;

export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
  }
}

/** Resolves to whether the page could be fetched. */
export async function refresh() {
  const mine = ++latest;
  const text = await fetch(location.href)
    .then((response) => (response.ok && !response.redirected ? response.text() : null))
    .catch(() => null);
  if (text === null) return false;
  if (mine !== latest) return true;
  const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("main");
  // A page at another stage has other scripts.
  if (fresh.dataset.stage !== main.dataset.stage) {
    location.reload();
    return true;
  }
  localiseTimes(fresh);
  main.dataset.live = fresh.dataset.live;
  morph(main, [...fresh.childNodes]);
  document.dispatchEvent(new Event("refreshed"));
  return true;
}

/** Refresh every `data-live` seconds, while the page asks for it and is in view. */
export async function stayLive() {
  for (;;) {
    await sleep((Number(main.dataset.live) || 1) * 1000);
    if (Number(main.dataset.live) && !document.hidden) {
      document.getElementById("offline").hidden = await refresh();
    }
  }
}
