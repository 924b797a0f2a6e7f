// What a director has chosen about a file, and the query that says so to the API.

// A row of results may hold a whole table, and so have several of each of these.
const PER_PLAYER = ["name", "number", "points", "tricks", "target", "bid", "penalty", "reason"];

export const noChoices = () => ({ columns: {}, people: {}, leave_out: [], keep: [] });

const pairsIn = (text) => Object.fromEntries(text.split(",").map((pair) => pair.split(":")));
const inPairs = (chosen) =>
  Object.entries(chosen)
    .map((pair) => pair.join(":"))
    .join(",");

function rowsIn(text) {
  return String(text)
    .split(",")
    .filter(Boolean)
    .flatMap((run) => {
      const [first, last = first] = run.split("-").map(Number);
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
}

function inRanges(rows) {
  const runs = [];
  for (const row of [...rows].sort((a, b) => a - b)) {
    if (runs.at(-1)?.[1] === row - 1) runs.at(-1)[1] = row;
    else runs.push([row, row]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(",");
}

/** Return a copy of the choices, updated with some of the API's parameters. */
export function choose(choices, parameters, { wholeTables = false } = {}) {
  // A different worksheet or delimiter gives different columns and rows, so forget the choices about them.
  const isAnotherGrid = "worksheet" in parameters || "delimiter" in parameters;
  const next = isAnotherGrid ? { ...choices, ...noChoices(), header_row: undefined } : { ...choices };
  for (const [name, value] of Object.entries(parameters)) {
    if (name === "columns") {
      const chosen = pairsIn(value);
      const isMoved = (field) =>
        field !== "ignore" &&
        Object.values(chosen).includes(field) &&
        !(wholeTables && PER_PLAYER.includes(field));
      const earlier = Object.entries(next.columns).filter(([, field]) => !isMoved(field));
      next.columns = { ...Object.fromEntries(earlier), ...chosen };
    } else if (name === "people") {
      next.people = { ...next.people, ...pairsIn(value) };
    } else if (name === "leave_out" || name === "keep") {
      const [rows, other] = [new Set(rowsIn(value)), name === "keep" ? "leave_out" : "keep"];
      next[name] = [...new Set([...next[name], ...rows])];
      next[other] = next[other].filter((row) => !rows.has(row));
    } else {
      next[name] = value;
    }
  }
  return next;
}

export function queryOf({ columns, people, leave_out, keep, ...rest }) {
  const all = {
    ...rest,
    columns: inPairs(columns),
    people: inPairs(people),
    leave_out: inRanges(leave_out),
    keep: inRanges(keep),
  };
  return new URLSearchParams(Object.entries(all).filter(([, value]) => value)).toString();
}

const ADVICE_BY_CODE = {
  near_match: "Correct it, or if this is someone else, tick the box below.",
  penalty_differs: "To replace it, give a reason below.",
  result_differs: "To replace them, give a reason below.",
  final_differs: "To make it one, give a reason below.",
  ambiguous_column: "Choose one with the menus over the columns.",
  unreadable_text: "Choose its spelling below, or save it as “CSV UTF-8” or XLSX.",
  missing_column: "Add a heading, or use the menus over the columns.",
};
const SENTENCE_NAMING_A_PARAMETER = /(?<=[.?] )[^.`]*`\w+`[^.]*\./;

/** Return a problem's message, with the page's advice in place of any about the API's parameters. */
export function inPageWords({ code, detail }) {
  const advice = ADVICE_BY_CODE[code];
  return (advice ? detail.replace(SENTENCE_NAMING_A_PARAMETER, advice) : detail).replaceAll("`", "");
}
