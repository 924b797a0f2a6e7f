// Draws a card in each element that names one with `data-card`, and again when a refresh brings more.

import { card } from "./cards.js";

function draw() {
  for (const place of document.querySelectorAll("[data-card]:not(:has(.card))")) place.prepend(card(place.dataset.card));
}

document.addEventListener("refreshed", draw);
draw();
