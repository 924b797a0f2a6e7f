// Stepping through one round of a finished match, with every hand open.

import { card, sorted } from "../cards.js";
import { el, embedded, morph, on } from "../../web/dom.js";
import { awaitReview, requestReview } from "../review/fetching.js";
import { retry } from "../review/retry.js";
import { story } from "../review/story.js";
import { describeMove, verdictPanel } from "../review/verdict.js";
import { tenths } from "../review/words.js";
import { dealings, feltBar, plate, SEATS, trickOnTable } from "./felt.js";

const setup = embedded("setup");
const { names, rules, steps, start } = setup;
const { round } = steps[0].view;
const slider = document.getElementById("slider");
const moves = document.getElementById("moves");
const trickEnds = steps.flatMap(({ move, view }, i) =>
  move?.type === "play" && !view.trick.cards.length ? [i] : [],
);
let at = start;
let { review, seat: storySeat } = setup;

const caption = ({ move }) =>
  move
    ? [describeMove(move, names[move.seat]), "to" in move && ` to ${names[move.to]}`, move.stand_in && " (stand-in)"]
    : "The cards as dealt";

/** Return the review's entry for a move of this round, counted from 0. Step `move + 1` shows its outcome. */
const decisionAt = (move) => review?.decisions?.find((each) => each.round === round && each.move === move);

const openHand = (name, codes) =>
  el(
    "section",
    { class: "open-hand" },
    el("h2", {}, name),
    el("div", { class: "fan" }, sorted(codes).map(card)),
  );

function addressOf(index) {
  const address = new URL(location.href);
  address.hash = "";
  address.searchParams.delete("try");
  address.searchParams.set("round", round);
  address.searchParams.set("move", index);
  return address.href;
}

function draw(index) {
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
    rules.kitty !== "none" && spare,
  );
  const [verdict, decision] = [document.getElementById("verdict"), decisionAt(at - 1)];
  verdict.hidden = !decision;
  morph(verdict, decision && verdictPanel(decision, steps[at - 1].asked, setup));
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = moves.children[at];
  current.firstChild.setAttribute("aria-current", "step");
  moves.scrollTop = current.offsetTop - moves.clientHeight / 2;
  slider.value = at;
  document.getElementById("move-link").value = addressOf(at);
}

function show(index) {
  draw(index);
  history.replaceState(null, "", addressOf(at));
}

function moveLink(step, index) {
  const decision = decisionAt(index - 1);
  return el(
    "li",
    { class: trickEnds.includes(index) && "ends-trick" },
    el(
      "a",
      { href: addressOf(index), "data-move": index },
      caption(step),
      decision?.verdict === "mistake" && [" ", el("span", { class: "tag bad" }, `Cost ${tenths(decision.loss)}`)],
    ),
  );
}

function drawStory() {
  if (review) morph(document.getElementById("story-body"), story(review, storySeat, setup));
}

function drawReview(latest) {
  review = latest;
  drawStory();
  morph(moves, steps.map(moveLink));
  draw(at);
}

async function keepReviewComing(first) {
  drawReview(await first);
  if (review?.status === "queued") drawReview(await awaitReview(setup.match));
}

/** Let the player retry a decision. The rest of the page is hidden meanwhile, since it shows the answer. */
async function tryAgain(decision) {
  const others = [document.getElementById("story"), document.getElementById("replay")];
  for (const part of others) part.hidden = true;
  await retry(document.getElementById("retry"), decision, setup);
  for (const part of others) part.hidden = false;
  show(decision.move + 1);
  document.getElementById("verdict").scrollIntoView({ block: "nearest" });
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
  if (step && !event.altKey && !document.getElementById("replay").hidden && !event.target.matches("input"))
    show(STEPS[event.shiftKey ? `trick-${step}` : step]());
});

on("click", "#story [data-seat]", (button) => {
  storySeat = Number(button.dataset.seat);
  drawStory();
});
on("click", "#ask-for-review", (button) => {
  button.disabled = true;
  keepReviewComing(requestReview(setup.match, setup.known));
});
on("click", "#try-again", () => tryAgain(decisionAt(at - 1)));

slider.max = steps.length - 1;
drawReview(review);
keepReviewComing(review);
if (setup.trying && decisionAt(start)?.values.length) tryAgain(decisionAt(start));
