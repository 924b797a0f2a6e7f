// Drawing cards, with the shapes in play/card_art.html.

import { classes, el, svg } from "../web/dom.js";
import { capital, cardName, contractName, SUIT_NAMES } from "../web/words.js";

const RANKS = "AKQJT98765432";
const ALTERNATING_SUITS = "SHCD";

// Pips by rank, as heights from 0 to 1: those in each side column, and those down the middle.
const PIPS = {
  2: [[], [0, 1]],
  3: [[], [0, 0.5, 1]],
  4: [[0, 1], []],
  5: [[0, 1], [0.5]],
  6: [[0, 0.5, 1], []],
  7: [[0, 0.5, 1], [0.25]],
  8: [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  9: [[0, 1 / 3, 2 / 3, 1], [0.5]],
  T: [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
};

export const isRed = (suit) => suit === "H" || suit === "D";
const rankText = (rank) => (rank === "T" ? "10" : rank);

function shape(name, x, y, size, upsideDown = false) {
  const transform = upsideDown && `rotate(180 ${x} ${y})`;
  return svg("use", {
    href: `#art-${name}`,
    x: x - size / 2,
    y: y - size / 2,
    width: size,
    height: size,
    transform,
  });
}

function face(rank, suit) {
  if (rank === "A") return shape(suit, 54, 74, 50);
  if (!PIPS[rank]) {
    const panel = svg("rect", { class: "court", x: 34, y: 22, width: 42, height: 96, rx: 4 });
    return [panel, shape(rank, 55, 52, 36), shape(suit, 55, 92, 27)];
  }
  const [sides, middle] = PIPS[rank];
  const column = (x, heights) => heights.map((height) => shape(suit, x, 36 + height * 72, 18, height > 0.5));
  return [column(42, sides), column(55, middle), column(68, sides)];
}

export function card(code) {
  const [rank, suit] = code;
  const corner = (transform) =>
    svg(
      "g",
      { transform },
      svg("text", { x: rank === "T" ? 16 : 17, y: 30, class: rank === "T" && "ten" }, rankText(rank)),
      shape(suit, 17, 47, 23),
    );
  return el(
    "span",
    {
      class: classes("card", isRed(suit) && "red"),
      role: "img",
      "aria-label": cardName(code),
      "data-key": code,
    },
    svg(
      "svg",
      { viewBox: "0 0 100 140", "aria-hidden": "true" },
      corner(),
      corner("translate(100 140) scale(-0.66)"),
      face(rank, suit),
    ),
  );
}

const suitIcon = (suit) =>
  svg("svg", { class: "suit", "aria-hidden": "true" }, svg("use", { href: `#art-${suit}` }));

/** Draw cards small enough to fit in a sentence. */
export const chips = (codes) =>
  sorted(codes).map((code) => [
    " ",
    el(
      "span",
      { class: classes("chip", isRed(code[1]) && "red"), role: "img", "aria-label": cardName(code) },
      rankText(code[0]),
      suitIcon(code[1]),
    ),
  ]);

export const contractLabel = (contract) => [
  contract in SUIT_NAMES && [suitIcon(contract), " "],
  capital(contractName(contract)),
];

/** Sort cards with black and red suits alternating, each from the ace down. */
export function sorted(codes) {
  const place = ([rank, suit]) => ALTERNATING_SUITS.indexOf(suit) * RANKS.length + RANKS.indexOf(rank);
  return [...codes].sort((a, b) => place(a) - place(b));
}
