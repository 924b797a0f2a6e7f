// Describes the chosen preset and house rules in plain English.

import { api } from "../web/api.js";
import { el, morph, on } from "../web/dom.js";
import { documentOf } from "../web/fields.js";

let latest = 0;

async function describe(fieldset) {
  const mine = ++latest;
  const points = await api("POST", "rules/resolve/", documentOf(fieldset.elements)).then(
    (reply) => reply.rules_text.map((text) => el("li", {}, text)),
    (refusal) => el("li", { class: "bad" }, refusal.message),
  );
  if (mine === latest) morph(fieldset.querySelector("[data-rules-text]"), points);
}

on("change", "[data-rules]", describe);
document.querySelectorAll("[data-rules]").forEach(describe);
