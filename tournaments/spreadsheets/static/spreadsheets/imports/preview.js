// Draws how a file was read and what it would do. A control's `data-choose` or `data-sets` says what it changes.

import { el } from "../../web/dom.js";
import { capital } from "../../web/words.js";
import { inPageWords } from "./choices.js";

const MOST_LISTED = 200;
const MOST_SPELLINGS = 5; // The menu of encodings has the rest.
const COUNTS = {
  sittings_added: "Sittings added",
  tables_added: "Tables added",
  matches_added: "Matches added",
  matches_corrected: "Matches corrected",
  matches_unchanged: "Matches unchanged",
  byes_added: "Byes added",
  penalties_added: "Penalties added",
  penalties_cancelled: "Penalties cancelled",
  withdrawals_added: "Players withdrawn",
  finals_added: "Finals, which decide the first places",
};
const FIELD_NAMES = {
  ignore: "Ignore",
  name: "Full name",
  number: "Club number",
  reference: "Reference (student no.)",
  email: "E-mail",
  attending: "Is coming",
  cancelled: "Has cancelled",
  rounds: "Rounds played",
  decides: "What a final decides",
};
const DELIMITERS = ["comma", "semicolon", "tab", "bar"];

const fieldName = (field) => FIELD_NAMES[field] ?? capital(field.replace("_", " "));
const button = (attributes, parameters, ...words) =>
  el("button", { type: "button", "data-choose": JSON.stringify(parameters), ...attributes }, words);
const rowButton = (words, name, row) =>
  button({ class: "small", "aria-label": `${words}: row ${row}` }, { [name]: row }, words);

function menu(attributes, value, options) {
  const drawn = options.map(([each, words]) => el("option", { value: each }, words));
  return el("select", { ...attributes, "data-value": String(value) }, drawn);
}

function table(key, label, head, rows) {
  const body = el("table", {}, el("thead", {}, head), el("tbody", {}, rows));
  return el("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": label, "data-key": key }, body);
}

const headings = (...texts) =>
  el(
    "tr",
    {},
    texts.map((text) => el("th", {}, text)),
  );
const cells = (attributes, ...contents) =>
  el(
    "tr",
    attributes,
    contents.map((each) => el("td", {}, each)),
  );

function question({ code, text, row, rows, answers }) {
  const answer = ({ label, gives, parameters }) =>
    button({}, parameters, el("b", {}, label), gives.length > 0 && el("small", {}, gives.join(" · ")));
  const tick = (each) =>
    el(
      "label",
      { class: "check" },
      el("input", { type: "checkbox", "data-tick": each.row }),
      `${each.text} (row ${each.row})`,
    );
  const ticks = () => [
    el("div", { class: "scroll" }, rows.map(tick)),
    el("button", { type: "button", "data-ticked": "" }, el("b", {}, "Keep only those that I have ticked")),
    rows.length > 1 && button({}, answers[0].parameters, el("b", {}, "Keep them all")),
  ];
  const offered = code === "ambiguous_encoding" ? answers.slice(0, MOST_SPELLINGS) : answers;
  const isAboutOneRow = row && rows.length === 0 && code !== "unknown_headings";
  return el(
    "fieldset",
    { class: "notice question", "data-key": `${code}-${row}-${text}` },
    el("legend", {}, isAboutOneRow ? `Row ${row}: ${text}` : text),
    rows.length > 0 ? ticks() : offered.map(answer),
  );
}

function fileMenus({ encoding, encodings, worksheet, worksheets, delimiter, header_row, columns }) {
  const labelled = (words, name, value, options) =>
    el("label", { "data-key": name }, words, menu({ "data-sets": name }, value ?? "", options));
  const unchosen = (value) => (value ? [] : [["", "Choose…"]]);
  const spelt = encodings.map(({ label, gives, parameters }) => [
    parameters.encoding,
    gives.length ? `${gives.join(", ")} · ${label}` : label,
  ]);
  const rows = Array.from({ length: 51 }, (_, index) => [index + 1, `Row ${index + 1}`]);
  const separators = DELIMITERS.map((name) => [name, capital(name)]);
  return el(
    "div",
    { class: "fields", "data-key": "menus" },
    worksheets.length > 1 &&
      labelled("Worksheet", "worksheet", worksheet, [
        ...unchosen(worksheet),
        ...worksheets.map((title) => [title, title]),
      ]),
    spelt.length > 0 && labelled("Spelling (encoding)", "encoding", encoding, [...unchosen(encoding), ...spelt]),
    columns.length > 0 && labelled("Headings", "header_row", header_row, [[0, "None"], ...rows]),
    encoding &&
      labelled("Separator", "delimiter", delimiter, [...(delimiter ? [] : [["", "None"]]), ...separators]),
  );
}

function firstRows({ columns, first_rows, left_out, column_choices }) {
  const options = ["ignore", ...column_choices].map((field) => [field, fieldName(field)]);
  const isOut = new Set(left_out.map(({ row }) => row));
  const ignored = (column) => ({ class: column.field ? null : "ignored" });
  const columnMenu = ({ letter, heading, field }) =>
    menu({ "data-column": letter, "aria-label": `Column ${letter} ${heading}` }, field ?? "ignore", options);
  const head = el(
    "tr",
    {},
    el("th", {}, "Row"),
    columns.map((each) => el("th", ignored(each), columnMenu(each), el("span", {}, each.heading))),
  );
  const rows = first_rows.map(({ row, cells: texts }) =>
    el(
      "tr",
      { class: isOut.has(row) ? "left-out" : null },
      el("td", {}, row),
      columns.map((each, index) => el("td", ignored(each), texts[index] ?? "")),
    ),
  );
  return table("rows", "The file’s first rows", head, rows);
}

function account({ encoding, worksheet, columns, remembered }) {
  const source = worksheet ? `the worksheet “${worksheet}”` : `${encoding.toUpperCase()} text`;
  const named = ({ letter, heading }) => (heading ? `“${heading}”` : `column ${letter}`);
  const read = columns
    .filter(({ field }) => field)
    .map((each) => `${named(each)} as ${fieldName(each.field).toLowerCase()}`);
  const notes = columns.filter(({ note }) => note).map((each) => `${capital(named(each))}: ${each.note}`);
  const earlier = remembered ? ["This follows your club’s earlier choices for these headings."] : [];
  const unread = columns.filter(({ field }) => !field).map(named);
  const said = [
    `Read from ${source}${read.length ? ": " : ""}${read.join(", ")}.`,
    ...(unread.length ? [`Not read: ${unread.join(", ")}.`] : []),
    ...notes,
    ...earlier,
  ];
  return el("p", { "data-key": "account" }, said.join(" "));
}

function leftOut({ left_out, header_row }) {
  const rows = left_out
    .slice(0, MOST_LISTED)
    .map(({ row, text, reason }) =>
      cells({}, row, [text, el("small", {}, reason)], row > header_row && rowButton("Put back", "keep", row)),
    );
  const more = left_out.length > MOST_LISTED ? `, the first ${MOST_LISTED} of ${left_out.length}` : "";
  return table("left-out", "Rows left out", headings("Row", `Left out${more}`, ""), rows);
}

function change({ new: isNew, updated, renamed_from, email_changed, entered }) {
  if (isNew) return "New";
  const news = [renamed_from && `was ${renamed_from}`, email_changed && "new e-mail"].filter(Boolean);
  return [entered || updated ? "Known" : "No change", ...news].join(", ");
}

const details = (person) =>
  [`No. ${person.number ?? "–"}`, change(person), person.email, person.reference].filter(Boolean).join(" · ");

function namesSoFar({ names }) {
  const rows = names.map(({ row, text }) => cells({}, row, text));
  return table("names", "Names", headings("Row", "Names, as they would be stored"), rows);
}

function people(summary, isRoster) {
  const rows = summary.people.map((person) =>
    cells(
      { "data-key": isRoster ? `row-${person.row}` : null },
      person.row,
      [person.name, el("small", {}, details(person))],
      isRoster && rowButton("Leave out", "leave_out", person.row),
    ),
  );
  return table("people", "Players", headings("Row", "Player", ""), rows);
}

const rowsField = () =>
  el(
    "label",
    { "data-key": "more-rows" },
    "Leave out other rows",
    el("input", { "data-sets": "leave_out", "data-value": "", placeholder: "Such as 12, 20-25", size: 1 }),
  );

/** Draw the preview. A refused file has no `summary`, and one that could not be opened has no `reading`. */
export function preview({ reading, summary, errors = [] }, isRoster) {
  const questions = reading?.questions ?? [];
  const hasGrid = reading?.columns.length > 0;
  const isNews = ({ code }) => !["skipped_row", "numbers_ignored", "numbers_changed"].includes(code);
  const isAsked = (error) => questions.some(({ code, row }) => code === error.code && row === error.row);
  const counts = Object.entries(COUNTS).filter(([key]) => summary?.[key]);
  const mayLeaveOut = (row) => hasGrid && row > reading.header_row;
  return [
    el("div", { class: "stack tight", "data-key": "said" }, [
      questions.map(question),
      errors
        .filter((error) => !isAsked(error))
        .map((error) =>
          el(
            "p",
            { class: "row" },
            el("span", { class: "error", role: "alert" }, inPageWords(error)),
            mayLeaveOut(error.row) && rowButton("Leave out", "leave_out", error.row),
          ),
        ),
      summary?.warnings
        .filter(isNews)
        .slice(0, MOST_LISTED)
        .map((warning) => el("p", { class: "notice" }, inPageWords(warning))),
    ]),
    hasGrid && [account(reading), firstRows(reading)],
    reading && fileMenus(reading),
    reading?.left_out.length > 0 && leftOut(reading),
    summary ? people(summary, isRoster) : reading?.names.length > 0 && namesSoFar(reading),
    hasGrid && !isRoster && rowsField(),
    counts.length > 0 && el("p", {}, counts.map(([key, label]) => `${label}: ${summary[key]}.`).join(" ")),
  ];
}
