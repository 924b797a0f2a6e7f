// What every page runs.

import { on, toast } from "./dom.js";
import { keepDrafts } from "./drafts.js";
import "./forms.js";
import { localiseTimes, stayLive } from "./live.js";

on("click", "[data-copy]", async (button) => {
  const field = button.parentElement.querySelector("input, textarea");
  field.select();
  // The clipboard API is missing over plain http, as on a hall's network.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  toast("Copied.");
});

// Where the browser cannot share a file, the link downloads it.
on("click", "[data-share-picture]", async (link, event) => {
  const picture = (parts) => ({ files: [new File(parts, "results.png", { type: "image/png" })] });
  if (!navigator.canShare?.(picture([]))) return;
  event.preventDefault();
  try {
    const response = await fetch(link.href);
    if (!response.ok) throw new Error(response.statusText);
    await navigator.share(picture([await response.blob()]));
  } catch (error) {
    if (error.name !== "AbortError") toast("The picture could not be shared. Try downloading it.");
  }
});

// Fill in an empty time zone with the browser's when its form gets the focus.
on("focusin", "form:has([data-own-zone])", (form) => {
  form.querySelector("[data-own-zone]").value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
});

on("click", "[data-print]", () => print());

localiseTimes(document);
keepDrafts();
stayLive();
