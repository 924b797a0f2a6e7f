// A player's preferences for this browser. A field with `data-preference="NAME"` shows and sets one.

import { on } from "./dom.js";

const DEFAULTS = { pace: 1, explain: true, "play-forced": false, chime: false, notify: false };

export const preference = (name) => JSON.parse(localStorage.getItem(name)) ?? DEFAULTS[name];

function showPreferences() {
  for (const field of document.querySelectorAll("[data-preference]")) {
    field[field.type === "checkbox" ? "checked" : "value"] = preference(field.dataset.preference);
  }
}

export function setPreference(name, value) {
  localStorage.setItem(name, value);
  showPreferences();
}

on("change", "[data-preference]", (field) =>
  setPreference(field.dataset.preference, field.type === "checkbox" ? field.checked : field.value),
);
document.addEventListener("refreshed", showPreferences);
showPreferences();
