// A chime and a notification for a turn or an invitation, on any page, for those who ask for them.

import { api, Refusal, sleep } from "../web/api.js";
import { on, toast } from "../web/dom.js";
import { preference, setPreference } from "../web/preferences.js";

const LOOK_MS = 15_000;
const LOOK_IN_LOBBY_MS = 3000;
const MATCHES_REMEMBERED = 200;
const CHIME_HERTZ = [660, 880];

let audio;
let me;

const wanted = () => preference("chime") || preference("notify");

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  CHIME_HERTZ.forEach((frequency, i) => {
    const start = audio.currentTime + i * 0.15;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  });
}

function notify(text, match) {
  const notification = new Notification(text, { body: "Sergeant Major", tag: `match ${match}` });
  notification.addEventListener("click", () => {
    const address = `/matches/${match}/`;
    if (location.pathname === address) window.focus();
    else window.open(address);
    notification.close();
  });
}

/**
 * Return whether notifications work. Phones have the Notification class, but only installed apps may use it.
 */
async function mayNotify() {
  if (!window.Notification || (await Notification.requestPermission()) !== "granted") return false;
  try {
    new Notification("Notifications are on", { body: "Sergeant Major" });
    return true;
  } catch {
    return false;
  }
}

/** Alert the player once for each version of a match, however many tabs are open. */
function alertOnce(text, match, version) {
  const { [match]: alerted = -1, ...others } = JSON.parse(localStorage.getItem("alerted")) ?? {};
  if (!wanted() || version <= alerted) return;
  const remembered = [...Object.entries(others), [match, version]].slice(-MATCHES_REMEMBERED);
  localStorage.setItem("alerted", JSON.stringify(Object.fromEntries(remembered)));
  if (preference("chime")) chime();
  const inView = document.hasFocus() && location.pathname === `/matches/${match}/`;
  if (preference("notify") && !inView && window.Notification?.permission === "granted") notify(text, match);
}

export const alertTurn = ({ match, version }) => alertOnce("It is your turn", match, version);
export const alertInvitation = (match) => alertOnce("You are invited to play", match, 0);

async function look() {
  me ??= await api("GET", "me/");
  (await api("GET", "turns/")).results.forEach(alertTurn);
  for (const { id, seats } of (await api("GET", "matches/?mine=true&status=waiting")).results) {
    if (seats.some(({ player, accepted }) => player?.id === me.id && !accepted)) alertInvitation(id);
  }
}

async function keepLooking() {
  for (;;) {
    try {
      if (wanted()) await look();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!error.isTemporary) return;
    }
    await sleep(document.querySelector("main").dataset.stage === "lobby" ? LOOK_IN_LOBBY_MS : LOOK_MS);
  }
}

on("change", "[data-preference=chime]:checked", chime);

on("change", "[data-preference=notify]:checked", async () => {
  if (await mayNotify()) return;
  setPreference("notify", false);
  toast("This browser does not allow notifications from this site. The chime still works.");
});

keepLooking();
