import { card } from "../play/cards.js";

document.querySelector(".showpiece").append(...["3C", "5H", "8S"].map(card));
