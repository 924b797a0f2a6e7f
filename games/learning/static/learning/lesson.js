// Runs the lesson: shows each prepared position on the table, and waits for the right answer.

import { framesBetween } from "../play/table/frames.js";
import { complain, queue, table } from "../play/table/stage.js";

const { steps } = table;
// The step is kept in the tab's history, so a reload resumes the lesson and a new visit restarts it.
let at = (history.state?.step ?? 0) - 1;

function next() {
  const earlier = table.frame ? steps[at].view : undefined;
  const step = steps[++at];
  history.replaceState({ step: at }, "");
  if (!step) return finish();
  const frames = framesBetween(earlier, step.view);
  // A step that sums up a round stops at its summary, and the next starts with the new deal.
  const summary = frames.find((frame) => frame.summary);
  const last = summary ?? { view: { ...step.view, decision: step.answer ? step.view.decision : null } };
  document.getElementById("lesson-progress").value = at;
  queue([...(summary ? [] : frames.slice(0, -1)), { ...last, lesson: step }]);
  if (summary) next();
}

function finish() {
  document.getElementById("lesson").hidden = true;
  document.getElementById("felt").replaceChildren();
  document.getElementById("learnt").hidden = false;
  document.querySelector("#learnt h2").focus();
  document.title = document.title.replace("Your turn · ", "");
}

table.carryOn = next;

table.choose = (choice) => {
  const { answer, correction } = table.frame.lesson;
  if (choice.length === answer.length && choice.every((option) => answer.includes(option))) return next();
  table.hinted = answer;
  complain(correction);
};

next();
