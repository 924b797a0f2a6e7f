// Subscribes this browser to push messages.

import { api, Refusal } from "../web/api.js";
import { on, toast } from "../web/dom.js";
import { refresh } from "../web/live.js";

const DEVICES = /iPhone|iPad|Android|Windows|Mac|CrOS/;

async function subscribe(applicationServerKey) {
  if (!window.isSecureContext) return "Notifications need this site to be served over https.";
  if (!window.PushManager) return "This browser cannot show them. On an iPhone, add the site to your Home Screen.";
  if ((await Notification.requestPermission()) !== "granted") {
    return "This browser blocks notifications from this site. Allow them in its settings.";
  }
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may have lapsed, or be someone else's.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { endpoint, keys } = subscription.toJSON();
  const name = `A browser on ${navigator.userAgent.match(DEVICES)?.[0] ?? "a computer"}`;
  await api("POST", "notifications/destinations/", { kind: "push", address: endpoint, keys, name });
  await refresh();
  return "This device will be notified.";
}

on("click", "[data-push-key]", async (button) => {
  button.disabled = true;
  try {
    toast(await subscribe(button.dataset.pushKey));
  } catch (error) {
    toast(error instanceof Refusal ? error.message : "This browser could not reach its push service.");
  } finally {
    button.disabled = false;
  }
});
