// Warns about totals that the standings cannot count. The rule is in tournaments/standings.
import { count } from "../web/words.js";

const CYCLE = 3;

/**
 * Return a warning if a match's totals would count for nothing, or else "".
 * A match that stops early counts only its whole cycles of three rounds, and totals cannot be divided into rounds.
 */
export function uncountedWarning(rules, roundsPlayed, endedEarly) {
  const stoppedEarly = rules.rounds ? roundsPlayed < rules.rounds : endedEarly;
  const whole = roundsPlayed - (roundsPlayed % CYCLE);
  if (!stoppedEarly || whole === roundsPlayed) return "";
  const advice = whole
    ? `Enter the rounds one by one instead, and the first ${whole} will count.`
    : "Play on to the end of round 3 if you can.";
  return `Totals for ${count(roundsPlayed, "round")} count for nothing in the standings, which take only whole cycles of three rounds. ${advice}`;
}
