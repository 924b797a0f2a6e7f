// The score pad: quick entry by keyboard, with scores worked out by the server as rounds are typed.

import { api } from "../web/api.js";
import { clashingParts } from "../web/clashes.js";
import { uncountedWarning } from "./cycles.js";
import { el, morph, on } from "../web/dom.js";
import { draftOf, noteEdits, settleClash } from "../web/drafts.js";
import { fieldsOf, isEdited, served, shown } from "../web/edits.js";
import { documentOf } from "../web/fields.js";
import { count, listed, points } from "../web/words.js";

const byId = (id) => document.getElementById(id);
const all = (selector, root = byId("pad")) => [...root.querySelectorAll(selector)];
const tricksOf = (row) => all("[data-tricks]", row);
const isBlank = (field) => field.value === "";
const sumOf = (fields) => fields.reduce((sum, field) => sum + Number(field.value), 0);
const isFilled = (row) => !all("[data-tricks], [data-bid], select", row).some(isBlank);
const handSize = () => Number(byId("pad").dataset.handSize);
const addsUp = (row) => sumOf(tricksOf(row)) === handSize();
const rulesInForce = () => JSON.parse(byId("pad").dataset.rulesInForce);

function fillThird(row) {
  const blanks = tricksOf(row).filter(isBlank);
  const rest = handSize() - sumOf(tricksOf(row));
  if (blanks.length === 1 && rest >= 0) blanks[0].value = rest;
}

function nextRoundText({ next, winners }, names, rules) {
  if (!next)
    return `${listed(winners.map((seat) => names[seat]))} ${winners.length > 1 ? "share the win" : "wins"}.`;
  const debts = next.debts.map(({ giver, receiver, cards }) =>
    rules.exchange === "pull"
      ? ` ${names[receiver]} pulls ${count(cards, "card")} from ${names[giver]}.`
      : ` ${names[giver]} gives ${names[receiver]} ${count(cards, "card")}.`,
  );
  const mayForgive = rules.forgive_every && rules.exchange !== "none" && next.round > 1;
  if (mayForgive && (next.round - 1) % rules.forgive_every === 0) debts.push(" Debts are forgiven, so no cards pass.");
  const namer =
    next.trump_namer !== next.dealer &&
    ` ${names[next.trump_namer]} ${rules.contracts ? "picks the contract" : "names trumps"}.`;
  const kitty =
    next.kitty_takers.length > 1 &&
    ` The kitty goes to ${next.kitty_takers.map((seat) => names[seat]).join(", then ")}.`;
  const leader = rules.leader !== "left" && ` ${names[next.leader]} leads.`;
  const steps = rules.kitty === "none" ? [namer, debts] : [debts, namer, kitty];
  return [el("b", {}, `Round ${next.round}: ${names[next.dealer]} deals.`), steps, leader];
}

function showScores(scorecard) {
  const rules = rulesInForce();
  all("[data-round]").forEach((row, index) => {
    const round = scorecard.rounds[index] ?? (scorecard.next?.round === index + 1 ? scorecard.next : null);
    const hasTargets = round && (round.scores || rules.targets !== "bid");
    all("[data-score]", row).forEach((cell, seat) =>
      morph(
        cell,
        hasTargets && [
          el("small", {}, `of ${round.targets[seat]}`),
          round.scores && points(rules, round.scores[seat]),
        ],
      ),
    );
  });
  all("[data-total]").forEach((cell, seat) => morph(cell, points(rules, scorecard.totals[seat])));
  const names = all("[data-name]").map((heading) => heading.textContent);
  morph(byId("pad-next"), nextRoundText(scorecard, names, rules));
}

function forgetScores() {
  for (const cell of all("[data-score], [data-total], #pad-next")) morph(cell);
}

let lastAsked = "";
let refused = "";

/** Score the rounds from the top, as far as they are filled in and add up. */
async function score(rows) {
  const firstUnsound = rows.findIndex((row) => !isFilled(row) || !addsUp(row));
  const { rounds = [] } = documentOf(all("[name]", byId("pad-rounds")));
  const sound = firstUnsound < 0 ? rounds : rounds.slice(0, firstUnsound);
  const body = {
    rules: rulesInForce(),
    first_dealer: Number(byId("pad").elements.first_dealer.value),
    rounds: sound,
    ended_early: byId("pad").elements.ended_early.checked && sound.length > 0,
  };
  const asked = JSON.stringify(body);
  if (asked === lastAsked) return;
  lastAsked = asked;
  const reply = await api("POST", "scorecards/", body).catch((refusal) => refusal);
  if (asked !== lastAsked) return;
  if (reply.isTemporary) lastAsked = ""; // This makes the next refresh ask again.
  refused = reply.errors ? reply.message : "";
  if (reply.isTemporary) refused += " What you type is kept on this device.";
  if (reply.errors) forgetScores();
  if (!reply.errors) showScores(reply);
  showProblem(rows);
}

function showProblem(rows) {
  const isWrong = (row) => !tricksOf(row).some(isBlank) && !addsUp(row);
  for (const row of rows) row.classList.toggle("wrong", isWrong(row));
  const wrong = rows.findIndex(isWrong);
  const problem =
    wrong < 0
      ? refused
      : `Round ${wrong + 1} has ${sumOf(tricksOf(rows[wrong]))} tricks; it must have ${handSize()}.`;
  morph(byId("pad-problem"), problem);
}

function update() {
  if (!byId("pad")) return;
  const rows = all("[data-round]");
  const begun = rows.findLastIndex((row) => !tricksOf(row).every(isBlank));
  const blankRows = byId("pad-save") ? 1 : 0;
  rows.forEach((row, index) => (row.hidden = index > begun + blankRows));
  const totalsOnly = byId("pad-totals-only")?.checked ?? !byId("pad-totals").hidden;
  byId("pad-rounds").hidden = byId("pad-rounds").disabled = byId("pad-next").hidden = totalsOnly;
  byId("pad-totals").hidden = byId("pad-totals").disabled = !totalsOnly;
  showProblem(rows);
  askBeforeSaving(showUncounted(totalsOnly), totalsOnly ? rows : rows.slice(begun + 1));
  noteEdits(byId("pad"));
  if (!totalsOnly) score(rows);
}

/** Show and return the warning about totals that would not count. Only a tournament's pad has a place for it. */
function showUncounted(totalsOnly) {
  const notice = byId("pad-uncounted");
  if (!notice) return "";
  const { rounds_played, ended_early } = byId("pad").elements;
  const warning = totalsOnly ? uncountedWarning(rulesInForce(), Number(rounds_played.value), ended_early.checked) : "";
  morph(notice, warning);
  notice.hidden = !warning;
  return warning;
}

/** Have the form ask for confirmation if there is a warning, or if saving would erase any of the `unsent` rows. */
function askBeforeSaving(warning, unsent) {
  const erased = unsent.filter((row) => served(tricksOf(row)[0]) !== "").length;
  const erasing = erased && `This removes ${count(erased, "saved round")}. You can put them back afterwards.`;
  const reasons = [warning, erasing].filter(Boolean);
  if (reasons.length) byId("pad").dataset.confirm = `${reasons.join(" ")} Go on?`;
  else delete byId("pad").dataset.confirm;
}

const fieldsIn = (row) => [...fieldsOf(row)];

/**
 * Return the pad's edits with the new rounds moved below the saved ones, or null if that would not end the
 * clash.
 */
function editsKeepingBoth(parts) {
  const edits = { ...draftOf(byId("pad")).edits };
  const rows = all("[data-round]");
  const isNew = (row) => fieldsIn(row).some(([key, field]) => isEdited(field) && edits[key]?.over === "");
  const mine = rows.filter(isNew);
  const free = rows.filter((row) => served(tricksOf(row)[0]) === "");
  if (mine.length > free.length || !parts.every(({ fields }) => mine.includes(fields[0][1].closest("tr")))) return null;
  for (const [key] of mine.flatMap(fieldsIn)) delete edits[key];
  mine.forEach((row, index) => {
    const typed = fieldsIn(row).map(([, field]) => shown(field));
    fieldsIn(free[index]).forEach(([key, field], at) => (edits[key] = { value: typed[at], over: served(field) }));
  });
  return edits;
}

on("clashing", "#pad", (_, { detail: { parts, choices } }) => {
  if (editsKeepingBoth(parts)) choices.push(["both", "Keep both: mine came next"]);
});

on("click", "#pad [data-choice=both]", ({ form }) =>
  settleClash(form, editsKeepingBoth(clashingParts(form, draftOf(form).edits))),
);

on("input", "#pad", update);

on("change", "#pad [data-tricks]", (field, event) => {
  // Fill in the third count only when the changed field has a value, so that a field cleared for retyping
  // stays empty.
  if (event.isTrusted && !isBlank(field)) fillThird(field.closest("tr"));
  update();
});

/** Return the field that Enter moves to: the next in a round that does not add up, or else the next blank. */
function fieldAfter(field) {
  const row = field.closest("tr");
  if (row && !addsUp(row)) {
    const inRow = all("[data-bid], [data-tricks]", row);
    const peers = inRow.filter((other) => other.matches("[data-bid]") === field.matches("[data-bid]"));
    const along = peers[peers.indexOf(field) + 1];
    if (along) return along;
    if (!inRow.some(isBlank)) return tricksOf(row)[0];
  }
  const fields = all(
    "tr:not([hidden]) :is([data-bid], [data-tricks], select), #pad-totals input:not([data-optional]), [name=reason]",
  ).filter((other) => other.matches(":enabled"));
  const along = !row && fields[fields.indexOf(field) + 1];
  return along || fields.find((other) => other !== field && isBlank(other));
}

on("keydown", "#pad [type=number]", (field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (field.matches("[data-tricks]")) fillThird(field.closest("tr"));
  update();
  ((!isBlank(field) && fieldAfter(field)) || byId("pad-save")).focus();
});

on("focusin", "#pad [type=number]", (field) => field.select());

// Drop the blank rows at the foot, which would still send a contract or unticked Meez boxes.
on("sending", "#pad", (_, { detail: body }) => {
  while (body.rounds?.length && !body.rounds.at(-1)?.tricks_won) body.rounds.pop();
});

on("answered", "#pad", (form, { detail: saved }) => {
  form.elements.revision.value = saved.revision;
  update();
  const isIn = saved.matches?.find(({ number }) => number === Number(form.elements.match.value))?.status === "reported";
  if (isIn && form.dataset.whenFinished && !form.hasAttribute("data-unsaved")) form.dataset.leaveFor = form.dataset.whenFinished;
});

// Ask for the scores again, since a redraw may have replaced the cells that held them.
on("redrawn", "#pad", () => {
  lastAsked = "";
  update();
});

document.addEventListener("refreshed", update);
document.addEventListener("restored", () => {
  update();
  if (!byId("pad")?.matches("[data-focus]")) return;
  const fields = all("tr:not([hidden]) [type=number]:enabled, #pad-totals input:enabled");
  (fields.find(isBlank) ?? fields[0])?.focus();
});
