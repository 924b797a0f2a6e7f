// Explains each decision to the player: why it is theirs, and what comes next.

import { cardName, count, does, SUIT_NAMES } from "../../web/words.js";
import { forcedReturns } from "./dealings.js";
import { dutiesNow, openExchange } from "./limits.js";

const WHY_FIRST = { left: "You sit on the dealer’s left", dealer: "You are the dealer", namer: "You named trumps" };

const kittyGoesRound = (view) => view.rules.kitty === "ranked" && view.round > 1;
const whoLeads = (view, names) => `Then ${does(names[view.trick.leader], "lead").replace(/^You /, "you ")}.`;

/** Say what the player is trying to do, and what it scores. */
export function aim(view) {
  const { rules, seat } = view;
  if (seat === null) return "";
  if (rules.contracts && !view.trump) return `You see six cards until the contract is picked, and then all ${view.hand_size}.`;
  if (rules.kitty === "none" && !view.trump) return `You see five cards until trumps are named, and then all ${view.hand_size}.`;
  if (rules.targets === "bid" && view.bids[seat] === null) return "You will bid your own target before play.";
  const tricks = count(view.targets[seat], "trick");
  if (view.trump === "misere") return `Misère: avoid tricks. Each one under ${tricks} scores 1; each over loses 1.`;
  if (rules.scoring === "penalty") return `Take exactly ${tricks}: each one over costs 3, each short costs 1.`;
  if (rules.scoring === "made-bid") return `Take ${tricks} to score your bid; each one short loses 1.`;
  return `Your target is ${tricks}: each one over scores 1, each short loses 1.`;
}

function whyYours(view) {
  const { kitty } = view.rules;
  if (kitty === "none") return "You have the highest target, so";
  if (kitty === "chooser") return "You picked the contract, so";
  return kitty === "trailing" ? "You are last on points, so" : "You are the dealer, so";
}

function afterKitty(view, names) {
  if (view.rules.targets === "bid") return "Then everyone bids.";
  return view.rules.meez ? "Then anyone may call Meez." : whoLeads(view, names);
}

function give(view, names) {
  const to = names[view.decision.to];
  const why = `You beat your target last round and ${to} fell short, so`;
  return {
    free: `${why} pass on cards that you do not want. Then ${to} returns as many, perhaps the same ones.`,
    highest: `${why} pass on low cards. Then ${to} must return their highest of the same suits.`,
    "highest-optional": `${why} you may pass on low cards, or none. Then you get their highest of the same suits, or any card for a trump.`,
  }[view.rules.exchange];
}

function handBack(view, names) {
  const { given, count: pulls } = openExchange(view);
  const keep = view.rules.pull_keep ? `, keeping at least ${view.rules.pull_keep} of its suit` : "";
  const which = pulls > 1 ? ` (${given.length} of ${pulls})` : "";
  return `You beat your target last round, so you pulled the ${cardName(given.at(-1))} from ${names[view.decision.to]}${which}. Hand back any other card${keep}.`;
}

function giveBack(view, names) {
  if (view.rules.exchange === "pull") return handBack(view, names);
  const { to, max } = view.decision;
  const exchange = openExchange(view);
  const why = `You fell short last round, so ${names[to]} passed you ${count(exchange.count, "card")}.`;
  const next = view.rules.kitty === "none" ? afterKitty(view, names) : "The kitty comes after the exchange.";
  if (view.rules.exchange === "free") return `${why} Send back as many: any you like, even the same. ${next}`;
  if (max === 0) return `${why} Your highest of the same suits had to go back. ${next}`;
  const forced = forcedReturns(exchange, view);
  const done = forced ? ` ${forced} went back already: your highest in suit.` : "";
  return `${why}${done} For the ${count(max, "trump")}, choose what goes back. ${next}`;
}

function discard(view, names) {
  const { max } = view.decision;
  if (kittyGoesRound(view)) {
    if (view.drawn.length)
      return "You did best last round, so you took the kitty, the 4 spare cards. Put 4 back. Then the others draw from them.";
    return `You were ${max === 2 ? "second" : "third"} in the previous round, so you swap ${max} cards with the kitty, the spare cards. Discard first. Then you draw ${max}, unseen.`;
  }
  const usual = view.rules.scoring === "penalty" ? "4 cards" : "your 4 weakest";
  const which = view.trump === "misere" ? "your 4 strongest" : usual;
  if (!view.drawn.length)
    return `${whyYours(view)} the kitty, 4 spare cards, is yours. Put aside ${which}. Then you draw the kitty.`;
  const next = view.trump ? afterKitty(view, names) : "Then you name trumps.";
  return `${whyYours(view)} you took the kitty, 4 spare cards. Put aside ${which}, to hold ${view.hand_size} again. ${next}`;
}

function trump(view, names) {
  if (view.rules.contracts)
    return `It is your turn to choose, seeing only six cards: a trump suit, no trumps, or misère, where tricks count against you. You pick each once a match. Then you see all ${view.hand_size}.`;
  if (view.rules.kitty === "none")
    return `${whyYours(view)} you pick the suit that beats all others, from your first five cards; your longest is usually best. Then you see all ${view.hand_size}.`;
  const kitty = kittyGoesRound(view) ? "Then the kitty goes round." : "Then you get the kitty.";
  return `${whyYours(view)} you pick the suit that beats all others; your longest is usually best. ${view.discards.length ? afterKitty(view, names) : kitty}`;
}

function bid(view, names) {
  const worth = {
    difference: "Each trick over it scores 1, each short loses 1.",
    "made-bid": "Make it and you score the bid; each trick short loses 1.",
    penalty: "Each trick over it costs 3, each short costs 1.",
  }[view.rules.scoring];
  const next = view.rules.meez ? "Then anyone may call Meez." : whoLeads(view, names);
  return `Here you set your own target: say how many of the ${view.hand_size} tricks you will take. ${worth} ${next}`;
}

const meez = (view, names) =>
  `Meez is for a hand that can lose every trick: each one taken then costs 3. Pass keeps your target of ${view.targets[view.seat]}. ${whoLeads(view, names)}`;

function play(view) {
  const led = view.trick.cards[0]?.[1];
  const trumps = SUIT_NAMES[view.trump];
  const winner = view.tricks.length === view.hand_size - 1 ? "wins the last trick" : "wins and leads next";
  if (!led) {
    const why = view.tricks.length ? "You won that trick" : WHY_FIRST[view.rules.leader];
    return `${why}, so play any card. Then the others must play its suit if they can.`;
  }
  const duties = dutiesNow(view);
  if (duties.trump)
    return `You have no ${SUIT_NAMES[led]}, so you must play a trump (${trumps})${duties.beat ? " that beats the winning card" : ""}. The highest trump ${winner}.`;
  if (view.hand.some(([, suit]) => suit === led)) {
    const unless = trumps && led !== view.trump ? ", unless trumped" : "";
    return `You must play the suit that was led${duties.beat ? ", and beat the winning card" : ""}. The highest ${winner}${unless}.`;
  }
  if (view.hand.some(([, suit]) => suit === view.trump))
    return `You have no ${SUIT_NAMES[led]}, so you may play a trump (${trumps})${duties.beat ? ", if it beats the winning card" : ""}. The highest trump ${winner}.`;
  return `You have no ${SUIT_NAMES[led]}${trumps && led !== view.trump ? " or trumps" : ""}, so you cannot win this trick. Its winner leads next.`;
}

/** Explain the decision in `view`. */
export function reason(view, names) {
  const { type } = view.decision;
  const why = { give, return: giveBack, discard, trump, bid, meez, play }[type](view, names);
  // Where more tricks are not always better, the player must know it before shaping their hand.
  const unusual = view.rules.scoring === "penalty" || view.trump === "misere";
  return type === "play" || (unusual && ["discard", "trump"].includes(type)) ? `${why} ${aim(view)}` : why;
}

function nextExchange({ rules, round }) {
  if (rules.exchange === "none" || rules.contracts) return "";
  if (rules.forgive_every && round % rules.forgive_every === 0) return " Debts are forgiven, so no cards pass.";
  return ` Those who beat their targets ${rules.exchange === "pull" ? "pull cards from" : "pass cards to"} those who fell short.`;
}

export function afterRound(view) {
  const { rules } = view;
  return `Next the deal passes left${rules.targets === "bid" ? "" : ", and the targets move with it"}.${nextExchange(view)}`;
}
