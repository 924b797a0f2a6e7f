// Keeping a server-rendered page current: fetch it again, and change what differs.

import { PATIENCE_MS, sleep } from "./api.js";
import { el, morph } from "./dom.js";
import { morphUnderDrafts } from "./drafts.js";

const RETRY_SECONDS = 3;
// Fetch the whole page at least this often, since the masthead's counts come only with it.
const WHOLE_PAGE_MS = 120_000;
const LOST = "The connection is lost. Trying again…";
const main = document.querySelector("main");

export const isLive = () => Number(main.dataset.live) > 0;

export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
  }
}

/** Explain why a response is not this page, and say what the visitor can do. */
function troubleWith(response, page) {
  const link = (href, text) => el("a", { href }, text);
  if (response.redirected) {
    return new URL(response.url).searchParams.has("next")
      ? ["You are signed out. What you have typed is kept. ", link(response.url, "Sign in again")]
      : ["This page has moved. ", link(response.url, "Go there")];
  }
  if (response.status === 429 || response.status >= 500) return "The server is busy or restarting. Trying again…";
  const cause = page?.querySelector("p")?.textContent ?? "";
  const signIn = `/sign-in/?next=${encodeURIComponent(location.pathname + location.search)}`;
  const ways = [link(signIn, "Sign in"), " or ", link("/", "go to the home page"), "."];
  return [`This page is no longer kept up to date. ${cause} `, ways];
}

async function fetchPage(address = location.href) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    return response.ok && !response.redirected && page ? { page } : { trouble: troubleWith(response, page) };
  } catch {
    return { trouble: LOST };
  }
}

let behind = false;
let shownAt = performance.now();

function show({ page, trouble }) {
  const notice = document.getElementById("offline");
  behind = !page;
  shownAt = performance.now();
  notice.hidden = !behind;
  morph(notice, trouble ?? LOST);
  if (!page) return;
  // Reload if the page has reached another stage, since that needs other scripts.
  if (page.dataset.stage !== main.dataset.stage) return location.reload();
  // Reload if someone else has signed in on this device, so that they cannot see or send what was typed.
  const visitors = [page.dataset.visitor, main.dataset.visitor];
  if (visitors.every(Boolean) && visitors[0] !== visitors[1]) return location.reload();
  localiseTimes(page);
  main.dataset.live = page.dataset.live;
  morphUnderDrafts(main, page);
  // These are parts of the frame, outside <main>.
  for (const part of page.ownerDocument.querySelectorAll("[data-refreshed]"))
    document.getElementById(part.id)?.replaceWith(part);
  document.dispatchEvent(new Event("refreshed"));
}

let fetching = null;
let askedAgain = false;

async function fetchLatest() {
  let fetched;
  // Fetch again if asked meanwhile, since a copy requested before a save has the old values.
  do {
    askedAgain = false;
    fetched = await fetchPage();
  } while (askedAgain);
  fetching = null;
  show(fetched);
  return !behind;
}

/** Refresh the page so that it shows all that was stored before this call. Resolve to whether that worked. */
export function refresh() {
  askedAgain = true;
  fetching ??= fetchLatest();
  return fetching;
}

function catchUp() {
  if ((isLive() || behind) && !document.hidden) return fetching ?? refresh();
}

/**
 * Update only the parts of the page that all its viewers share, if that is enough.
 *
 * `data-rests-on` lists the facts that the rest of the page depends on. If the reply's `data-facts` lacks one
 * of them, refresh the whole page.
 */
async function poll() {
  const restsOn = main.querySelector("[data-rests-on]")?.dataset.restsOn;
  const before = shownAt;
  if (!restsOn || behind || document.hidden || performance.now() - before > WHOLE_PAGE_MS) return catchUp();
  const address = new URL(location.href);
  address.searchParams.set("shared", "");
  const { page } = await fetchPage(address);
  if (fetching || shownAt !== before) return; // A full refresh began meanwhile, and may be newer.
  const facts = page?.dataset.facts?.split(" ") ?? [];
  if (!restsOn.split(" ").every((fact) => facts.includes(fact))) return refresh();
  localiseTimes(page);
  page.querySelector(`tr[data-player="${main.dataset.visitor}"]`)?.classList.add("own");
  for (const part of page.children) morph(document.getElementById(part.id), [...part.childNodes]);
  document.dispatchEvent(new Event("refreshed"));
}

/** Refresh every `data-live` seconds while the page is in view, and after a failure until one succeeds. */
export async function stayLive() {
  addEventListener("online", catchUp);
  document.addEventListener("visibilitychange", catchUp);
  for (;;) {
    await sleep((Number(main.dataset.live) || RETRY_SECONDS) * 1000);
    await poll();
  }
}
