// Stepping through one round of a finished match, with every hand open.

import { card, chips, contractLabel, sorted } from "../cards.js";
import { el, embedded, morph, on } from "../dom.js";
import { does } from "../words.js";
import { dealings, feltBar, plate, SEATS, trickOnTable } from "./felt.js";

const { names, rules, steps, start } = embedded("setup");
const slider = document.getElementById("slider");
const moves = document.getElementById("moves");
const trickEnds = steps.flatMap(({ move, view }, i) =>
  move?.type === "play" && !view.trick.cards.length ? [i] : [],
);
let at = start;

function caption({ move }) {
  if (!move) return "The cards as dealt";
  const [name, [choice]] = [names[move.seat], move.choice];
  const cards = move.choice.length ? chips(move.choice) : " nothing";
  const said = {
    trump: () => [does(name, "name"), " ", contractLabel(choice)],
    bid: () => `${does(name, "bid")} ${choice}`,
    meez: () => (choice === "meez" ? `${does(name, "call")} Meez` : does(name, "pass")),
  }[move.type];
  return [
    said?.() ?? [does(name, move.type), cards, "to" in move && ` to ${names[move.to]}`],
    move.stand_in && " (stand-in)",
  ];
}

const openHand = (name, codes) =>
  el(
    "section",
    { class: "open-hand" },
    el("h2", {}, name),
    el("div", { class: "fan" }, sorted(codes).map(card)),
  );

function addressOf(index) {
  const address = new URL(location.href);
  address.searchParams.set("move", index);
  return address.href;
}

function show(index) {
  at = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[at];
  const view = { drawn: [], shown: [], discards: [], ...step.view, rules };
  const middle = el("div", { class: "middle" }, trickOnTable(view, names) ?? dealings(view, names));
  morph(
    document.getElementById("table"),
    feltBar(view),
    el(
      "div",
      { class: "seats" },
      SEATS.map((seat) => plate(view, seat, names[seat])),
      middle,
    ),
  );
  morph(document.getElementById("caption"), el("p", {}, caption(step)));
  const spare = openHand(
    steps.slice(0, at + 1).some(({ move }) => move?.type === "discard") ? "Out of play" : "The kitty",
    step.kitty,
  );
  morph(
    document.getElementById("hands"),
    SEATS.map((seat) => openHand(names[seat], step.hands[seat])),
    spare,
  );
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = moves.children[at];
  current.firstChild.setAttribute("aria-current", "step");
  moves.scrollTop = current.offsetTop - moves.clientHeight / 2;
  slider.value = at;
  document.getElementById("move-link").value = addressOf(at);
  history.replaceState(null, "", addressOf(at));
}

const STEPS = {
  back: () => at - 1,
  forward: () => at + 1,
  "trick-back": () => trickEnds.findLast((end) => end < at) ?? 0,
  "trick-forward": () => trickEnds.find((end) => end > at) ?? at,
};

on("click", "[data-step]", (button) => show(STEPS[button.dataset.step]()));
on("input", "#slider", () => show(Number(slider.value)));
on("click", "#moves a", (link, event) => {
  event.preventDefault();
  show(Number(link.dataset.move));
});
on("keydown", "body", (_, event) => {
  const step = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
  if (step && !event.altKey && !event.target.matches("input"))
    show(STEPS[event.shiftKey ? `trick-${step}` : step]());
});

moves.append(
  ...steps.map((step, i) =>
    el(
      "li",
      { class: trickEnds.includes(i) && "ends-trick" },
      el("a", { href: addressOf(i), "data-move": i }, caption(step)),
    ),
  ),
);
slider.max = steps.length - 1;
show(at);
