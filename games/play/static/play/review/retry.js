// Lets a player try one decision again, and shows the answer only after they have chosen.

import { card, chips, sorted } from "../cards.js";
import { el, morph } from "../../web/dom.js";
import { dealings, feltBar, plate, SEATS, trickOnTable } from "../table/felt.js";
import { cardName, count } from "../../web/words.js";
import { worthOf } from "./fetching.js";
import { CALLS, choiceLabel, handOnShow, worths } from "./verdict.js";
import { trySentence, valueFor } from "./words.js";

function question({ decision: { type, min, max, to }, rules, trick }, names) {
  const cards = `${min < max ? "up to " : ""}${count(max, "card")}`;
  return {
    play: trick.cards.length ? "Which card would you play?" : "Which card would you lead?",
    give: `Give ${cards} to ${names[to]}`,
    return: `Return ${cards} to ${names[to]}`,
    discard: `Discard ${cards}`,
    trump: rules.contracts ? "Pick a contract" : "Name trumps",
    bid: "Bid your target",
    meez: "Call Meez, for a target of 0?",
  }[type];
}

const picksSeveral = ({ min, max }) => min !== 1 || max !== 1;

function controls({ decision, hand }, picked) {
  const { type, options, min, max } = decision;
  if (CALLS.includes(type)) {
    const call = (option) => el("button", { "data-try": option }, choiceLabel(type, [option]));
    return [handOnShow(hand), el("p", { class: "row" }, options.map(call))];
  }
  const item = (code) =>
    el(
      "li",
      { class: !options.includes(code) && "idle" },
      el(
        "button",
        {
          "data-try": code,
          "aria-label": cardName(code),
          "aria-pressed": picksSeveral(decision) && String(picked.has(code)),
          disabled: !options.includes(code),
        },
        card(code),
      ),
    );
  const disabled = picked.size < min || picked.size > max;
  return [
    el("ul", { class: "spread", "aria-label": "Your hand" }, sorted(hand).map(item)),
    picksSeveral(decision) &&
      el("button", { "data-then": "confirm", class: "primary", disabled }, `Try these (${picked.size}/${max})`),
  ];
}

/** Draw the exchange and the tricks that the player had seen before this decision. */
function reminders(view, earlierSteps, names) {
  const tricks = earlierSteps
    .filter((step) => step.move?.type === "play" && !step.view.trick.cards.length)
    .map((step) => step.view.tricks[0]);
  const line = ({ leader, cards, winner }) =>
    el(
      "li",
      {},
      `${names[leader]} led`,
      cards.map((code) => chips([code])),
      `, and ${names[winner]} won`,
    );
  if (!view.trick.cards.length && !tricks.length) return null;
  return el(
    "details",
    {},
    el("summary", {}, "The round so far"),
    dealings(view, names),
    el("ol", { class: "tricks-so-far" }, tricks.map(line)),
  );
}

const action = (then, label, style) => el("button", { "data-then": then, class: style }, label);

/** Fill `section`, and resolve when the player goes back to the replay. */
export function retry(section, decision, { names, rules, steps, match }) {
  const { view: table, asked } = steps[decision.move];
  const view = { ...table, ...asked, rules };
  const picked = new Set();
  let tried = null;
  let notice = "";

  function draw() {
    const middle = el("div", { class: "middle" }, trickOnTable(view, names) ?? dealings(view, names));
    const plates = SEATS.map((seat) => plate(view, seat, names[seat]));
    const remark = notice || (tried && decision.reason && `On the choice made: ${decision.reason}`) || null;
    morph(
      section,
      feltBar(view),
      el("div", { class: "seats" }, plates, middle),
      el(
        "div",
        { class: "prompt yours", role: "status" },
        el("p", {}, tried ? trySentence(decision, tried) : question(view, names)),
        remark && el("p", {}, remark),
      ),
      el(
        "div",
        { class: "verdict" },
        tried ? worths(decision, view.hand, rules, tried) : controls(view, picked),
        el(
          "p",
          { class: "row" },
          tried ? action("leave", "Back to the replay", "primary") : action("leave", "Show the answer"),
        ),
        reminders(view, steps.slice(0, decision.move + 1), names),
      ),
    );
  }

  async function attempt(choice) {
    tried = valueFor(decision, choice);
    notice = "";
    if (!tried && !match) notice = "The review did not weigh that choice. Try another.";
    else if (!tried) {
      notice = "Working out what that is worth…";
      draw();
      try {
        tried = await worthOf(match, decision, choice);
        notice = "";
      } catch (refusal) {
        notice = refusal.message;
      }
    }
    draw();
    if (tried) section.querySelector("[data-then]").focus();
  }

  function pick(option) {
    if (!picksSeveral(view.decision)) return attempt([option]);
    if (!picked.delete(option)) picked.add(option);
    draw();
  }

  draw();
  section.hidden = false;
  section.focus();
  return new Promise((resolve) => {
    section.onclick = ({ target }) => {
      const { try: option, then } = target.closest("button")?.dataset ?? {};
      if (option) pick(option);
      else if (then === "confirm") attempt([...picked]);
      else if (then === "leave") {
        section.hidden = true;
        section.replaceChildren();
        resolve();
      }
    };
  });
}
