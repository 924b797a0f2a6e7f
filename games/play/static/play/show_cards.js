// Draws a card in each element that names one with `data-card`.

import { card } from "./cards.js";

for (const place of document.querySelectorAll("[data-card]")) place.prepend(card(place.dataset.card));
