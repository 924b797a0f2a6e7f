// The hand, and the controls for each decision.

import { card, contractLabel, isRed, sorted } from "../cards.js";
import { classes, el } from "../../web/dom.js";
import { capital, cardName, count, oneOf, SUIT_NAMES } from "../../web/words.js";
import { dutiesNow } from "./limits.js";

const CALLS = ["trump", "bid", "meez"];

/** Return whether cards are picked and then confirmed, rather than sent at a touch. */
export const needsConfirming = (decision) => ["give", "return", "discard"].includes(decision?.type);

export function question(view, names) {
  const { type, min, max, to, options } = view.decision;
  const cards = `${min < max ? "up to " : ""}${count(max, "card")}`;
  const led = view.trick.cards[0]?.[1];
  if (type === "give") return `Give ${cards} to ${names[to]}`;
  if (type === "return")
    return max ? `Return ${cards} to ${names[to]}` : `Your highest cards went back to ${names[to]}`;
  if (type === "discard") return `Discard ${cards}`;
  if (type === "trump") return view.rules.contracts ? "Pick a contract" : "Name trumps";
  if (type === "bid") return "Bid your target";
  if (type === "meez") return "Call Meez, for a target of 0?";
  if (!led) return "Your lead";
  const { beat, trump } = dutiesNow(view);
  if (options.every((code) => code[1] === led))
    return beat ? `Your turn: play a higher ${oneOf(led)}` : `Your turn: follow ${SUIT_NAMES[led]}`;
  if (trump) return `Your turn: play a ${beat ? "higher " : ""}trump`;
  return beat ? "Your turn: any card but a losing trump" : "Your turn: play any card";
}

export function confirmButton({ type, min, max }, picked) {
  let label = `${capital(type)} ${picked.size}/${max}`;
  if (min === 0 && !picked.size) label = max ? "Give nothing" : "Carry on";
  return el(
    "button",
    { id: "confirm", class: "primary", disabled: picked.size < min || picked.size > max },
    label,
  );
}

export function callButtons(decision, hinted) {
  if (!CALLS.includes(decision?.type)) return null;
  const button = (option) =>
    el(
      "button",
      {
        "data-option": option,
        "data-key": option,
        class: classes("legal", isRed(option) && "red", hinted.includes(option) && "hinted"),
      },
      decision.type === "trump" ? contractLabel(option) : capital(option),
    );
  return el(
    "div",
    { id: "calls", class: `calls ${decision.type}`, role: "group", "aria-labelledby": "question" },
    decision.options.map(button),
  );
}

/** Return the cards that came from the exchange or the kitty, until play begins. */
function newCards(view) {
  if (view.tricks.length) return [];
  const received = view.exchanges.flatMap(
    ({ from, given, returned }) => (from === view.seat ? returned : given) ?? [],
  );
  return [...received, ...view.drawn];
}

export function hand(view, picked, hinted) {
  const { decision } = view;
  const legal = decision?.max ? decision.options : [];
  const fresh = newCards(view);
  const button = (code) => {
    const mark = picked.has(code) ? "✓" : hinted.includes(code) ? "★" : fresh.includes(code) && "new";
    return el(
      "button",
      {
        "data-key": code,
        "data-option": code,
        class: classes(
          legal.includes(code) && "legal",
          hinted.includes(code) && !needsConfirming(decision) && "hinted",
        ),
        "aria-label": cardName(code) + (fresh.includes(code) ? ", new" : "") + (hinted.includes(code) ? ", marked" : ""),
        "aria-disabled": String(!legal.includes(code)),
        "aria-pressed": needsConfirming(decision) && String(picked.has(code)),
        tabindex: legal.length && !legal.includes(code) && decision.type === "play" && -1,
      },
      card(code),
      mark && el("span", { class: "mark" }, mark),
    );
  };
  const style = classes(
    "hand fan",
    view.hand.length > 16 && "crowded",
    (decision?.type === "play" || (decision?.type === "return" && view.rules.exchange === "pull")) && "must-follow",
  );
  return el(
    "div",
    { id: "hand", class: style, role: "group", "aria-label": "Your hand" },
    sorted(view.hand).map(button),
  );
}
