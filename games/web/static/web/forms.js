// Forms that are sent to the API. A form, or the button that submits it, says how:
//
//   data-api="POST bots/"       the call; `{name}` in the path is taken from that field. A PATCH sends only what was edited
//   data-confirm="Sure?"        ask first; an option that is chosen may carry it too
//   data-guest                  become a guest first, named by `data-guest-name`
//   data-queue                  empty the form at once for the next entry, and send the entries in order. One that is
//                               refused waits below; `data-remedy="CODE"` on a checkbox offers to resend it with that ticked
//   data-next="/bots/{handle}/" then go there, filled in from the reply; otherwise refresh this page
//   data-reveal="ID"            then unhide that element, and fill its `data-reply` parts from the reply;
//                               it is hidden again by the call in its `data-revoked-by`, filled in likewise
//   data-stay                   then leave the page and the form as they are
//   data-sticky                 then keep the choices, though a POST's form is otherwise emptied
//   data-done="Saved."          then say so
//   data-signs-out              then erase the visitor's drafts
//
// A part with `data-offered-for="CODE"` is shown once the form has been refused with that code.
//
// Scripts can listen for `sending` (with the body), `answered` (with the reply), `refused`, `settled`, and
// `redrawn`, when a refresh has changed the form. On `answered`, setting `data-leave-for` goes to that address.
// drafts.js keeps whatever is typed and not yet stored. A PUT or PATCH that would overwrite what someone else
// has saved meanwhile waits until the visitor has chosen between the two.

import { api, becomeGuest, Refusal, sleep } from "./api.js";
import { on, toast } from "./dom.js";
import { askAboutClash, draftOf, forgetDrafts, formOf, noteEdits, redrawNext, retype } from "./drafts.js";
import { adoptSent, clearSent, editsOf, valuesOf } from "./edits.js";
import { changedAmong, documentOf, showErrors } from "./fields.js";
import { isLive, refresh } from "./live.js";

const LEAVING_MS = 3000;
const MAY_HAVE_ARRIVED = { detail: "It may have arrived all the same, so look before you send it again." };
const PLACEHOLDER = /\{([\w.]+)\}/g;
const lookUp = (reply, path) => path.split(".").reduce((at, key) => at?.[key], reply);
const filled = (template, reply) => template.replace(PLACEHOLDER, (_, path) => lookUp(reply, path));
const emit = (form, type, detail) => form.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));
const isEditing = (how) => /^(PUT|PATCH) /.test(how.api);

function asMultipart(body) {
  const parts = new FormData();
  for (const [name, value] of Object.entries(body)) parts.append(name, value);
  return parts;
}

/** Return the arguments for `api` that send the form as it is now. */
function callOf(form, submitter, route) {
  const [method, template] = route.split(" ");
  const fields = [...form.elements].filter(
    (field) => field === submitter || field.matches(":enabled:not(button, [type=file])"),
  );
  const whole = documentOf(fields);
  const body = method === "PATCH" ? documentOf(changedAmong(fields)) : whole;
  emit(form, "sending", body);
  const path = template.replace(PLACEHOLDER, (_, name) => {
    const value = body[name] ?? whole[name];
    delete body[name];
    return encodeURIComponent(value);
  });
  if (body.file instanceof File) return [method, path, asMultipart(body)];
  const upload = form.querySelector("[type=file]:enabled");
  if (!upload) return [method, path, body];
  const parts = new FormData();
  parts.append(upload.name, upload.files[0]);
  return [method, `${path}?${new URLSearchParams(body)}`, parts];
}

function reveal(box, reply) {
  for (const part of box.querySelectorAll("[data-reply]")) {
    const value = lookUp(reply, part.dataset.reply) ?? "";
    if (part.matches("a")) part.href = part.dataset.href.replace("{}", value);
    else part[part.matches("input") ? "value" : "textContent"] = value;
  }
  box.dataset.until = filled(box.dataset.revokedBy ?? "", reply);
  box.hidden = false;
  box.focus();
}

function hideRevoked(call) {
  for (const box of document.querySelectorAll("[data-revoked-by]")) {
    if (box.dataset.until !== call) continue;
    box.hidden = true;
    for (const field of box.querySelectorAll("input")) field.value = "";
  }
}

async function leaveFor(address) {
  location.assign(address);
  await sleep(LEAVING_MS); // Stay busy meanwhile, so that a second press sends nothing.
}

async function send(form, submitter, how, draft) {
  if ("guest" in how) await becomeGuest(form.querySelector("[data-guest-name]")?.value);
  const sent = valuesOf(form);
  draft.inFlight = true;
  const reply = await api(...callOf(form, submitter, how.api)).finally(() => (draft.inFlight = false));
  form = formOf(draft) ?? form;
  if (!("stay" in how)) {
    (isEditing(how) || how.next || "sticky" in how ? adoptSent : clearSent)(form, sent);
    Object.assign(draft, { edits: {}, restored: false });
    noteEdits(form);
    redrawNext(form);
  }
  if ("signsOut" in how) forgetDrafts();
  if (how.next) return leaveFor(filled(how.next, reply));
  hideRevoked(how.api);
  if (how.reveal) reveal(document.getElementById(how.reveal), reply);
  emit(form, "answered", reply);
  if (form.dataset.leaveFor) return leaveFor(form.dataset.leaveFor);
  if ("stay" in how) return;
  await refresh();
  if (how.done) toast(how.done);
  emit(form, "settled");
}

async function showRefusal(draft, refusal, how) {
  draft.unanswered = refusal.status === 0;
  const mayRepeat = draft.unanswered && navigator.onLine && !isEditing(how) && !("stay" in how);
  draft.errors = mayRepeat ? [...refusal.errors, MAY_HAVE_ARRIVED] : refusal.errors;
  const form = formOf(draft);
  if (form) {
    showErrors(form, draft.errors);
    emit(form, "refused", refusal);
  }
  const fix = () => formOf(draft)?.querySelector("[aria-invalid]");
  const found = fix();
  found?.focus();
  // Refresh, since the refusal's cause may be a change that this page does not show yet.
  if (isLive() && !refusal.isTemporary) await refresh();
  if (!found) fix()?.focus();
  if (!formOf(draft)) toast(refusal.message);
  else if (refusal.status === 409 && isEditing(how)) askAboutClash(formOf(draft));
}

async function submit(form, submitter, how) {
  const draft = draftOf(form);
  Object.assign(draft, { busy: true, pressedAgain: false, errors: [] });
  showErrors(form, []);
  form.setAttribute("aria-busy", "true");
  try {
    await send(form, submitter, how, draft);
    draft.busy = false;
    // Send a second press that came during the save. It needed the revision that the save returned.
    if (draft.pressedAgain && form.hasAttribute("data-unsaved")) form.requestSubmit();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    draft.busy = false;
    form.removeAttribute("aria-busy");
    await showRefusal(draft, error, how);
  } finally {
    if (!draft.busy) form.removeAttribute("aria-busy");
  }
}

let queue = Promise.resolve();

function enqueue(form, entry) {
  const draft = draftOf(form);
  draft.aside.push(entry);
  queue = queue.then(async () => {
    try {
      await api(...entry.call);
      draft.aside.splice(draft.aside.indexOf(entry), 1);
      refresh().then(() => entry.done && toast(entry.done));
    } catch ({ message, errors, isTemporary }) {
      entry.refusal = { detail: message, code: errors?.[0].code, isTemporary };
    }
    noteEdits(formOf(draft) ?? form);
  });
}

on("submit", "form[data-api]", (form, event) => {
  event.preventDefault();
  const chosen = form.querySelector("option[data-confirm]:checked");
  const how = { ...form.dataset, ...chosen?.dataset, ...event.submitter?.dataset };
  const draft = draftOf(form);
  if (draft.busy) {
    draft.pressedAgain = isEditing(how) && !how.next;
    return;
  }
  if (isEditing(how) && askAboutClash(form)) return;
  if (how.confirm && !confirm(how.confirm)) return;
  if ("queue" in how) {
    enqueue(form, { edits: editsOf(form), call: callOf(form, event.submitter, how.api), done: how.done });
    retype(form, {});
  } else {
    submit(form, event.submitter, how);
  }
});

on("click", "[data-aside]", ({ form, value: remedy, dataset: { aside, action } }) => {
  const draft = draftOf(form);
  const [entry] = draft.aside.splice(Number(aside), 1);
  delete entry.refusal;
  if (remedy) entry.call[2][remedy] = true;
  if (action === "retry") enqueue(form, entry);
  if (action === "change") {
    if (form.hasAttribute("data-unsaved")) {
      draft.aside.push({ edits: editsOf(form), refusal: { detail: "You had not sent it yet." } });
    }
    retype(form, entry.edits);
    form.querySelector("input:not([type=hidden])").focus();
  }
  noteEdits(form);
});

// A pasted list is sent a line at a time. One with several columns goes to the page's import, if it has one.
on("paste", "form[data-queue] [name=name]", (field, event) => {
  const text = event.clipboardData.getData("text").trim();
  if (!/[\r\n]/.test(text)) return;
  event.preventDefault();
  const box = /[\t@]/.test(text) && document.querySelector("#import-members textarea");
  if (box) {
    box.closest("details")?.setAttribute("open", "");
    box.value = text;
    box.focus();
    return box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  for (const line of text.split(/[\r\n]+/).filter((each) => each.trim())) {
    field.value = line;
    field.form.requestSubmit();
  }
});

// Of a form's `data-any-of` fields, the first is required until any has a value.
function requireAny(form) {
  const fields = [...form.querySelectorAll("[data-any-of]")];
  if (fields.length) fields[0].required = fields.every((field) => field.value === "");
}

on("input", "form", requireAny);
on("redrawn", "form", requireAny);
