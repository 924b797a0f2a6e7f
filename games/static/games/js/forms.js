// Forms that are sent to the API. A form, or the button that submits it, says how:
//
//   data-api="POST bots/"       the call; `{name}` in the path is taken from that field
//   data-confirm="Sure?"        ask first
//   data-guest                  become a guest first, named by `data-guest-name`; `data-own-handle` gets the handle
//   data-next="/bots/{handle}/" then go there, filled in from the reply; otherwise refresh this page
//   data-reveal="ID"            then unhide that element, and fill its `data-reply` parts from the reply
//   data-stay                   then leave the page and the form as they are
//   data-done="Saved."          then say so
//
// Scripts can listen for `sending` (with the body), `answered` (with the reply), `refused` and `settled`.

import { api, becomeGuest, Refusal, sleep } from "./api.js";
import { on, toast } from "./dom.js";
import { clearErrors, documentOf, showErrors } from "./fields.js";
import { refresh } from "./live.js";

const LEAVING_MS = 3000;
const PLACEHOLDER = /\{([\w.]+)\}/g;
const lookUp = (reply, path) => path.split(".").reduce((at, key) => at?.[key], reply);

function call(form, submitter, route) {
  const [method, template] = route.split(" ");
  const fields = [...form.elements].filter(
    (field) => field === submitter || field.matches(":enabled:not(button, [type=file])"),
  );
  const body = documentOf(fields);
  form.dispatchEvent(new CustomEvent("sending", { bubbles: true, detail: body }));
  const path = template.replace(PLACEHOLDER, (_, name) => {
    const value = body[name];
    delete body[name];
    return encodeURIComponent(value);
  });
  const upload = form.querySelector("[type=file]");
  if (!upload) return api(method, path, body);
  const parts = new FormData();
  parts.append(upload.name, upload.files[0]);
  return api(method, `${path}?${new URLSearchParams(body)}`, parts);
}

function reveal(box, reply) {
  for (const part of box.querySelectorAll("[data-reply]")) {
    const value = lookUp(reply, part.dataset.reply) ?? "";
    if (part.matches("a")) part.href = part.dataset.href.replace("{}", value);
    else part[part.matches("input") ? "value" : "textContent"] = value;
  }
  box.hidden = false;
  box.focus();
}

async function submit(form, submitter, how) {
  if ("guest" in how) {
    const { handle } = await becomeGuest(form.querySelector("[data-guest-name]")?.value);
    for (const field of form.querySelectorAll("[data-own-handle]")) field.value = handle;
  }
  const reply = await call(form, submitter, how.api);
  if (how.next) {
    location.assign(how.next.replace(PLACEHOLDER, (_, path) => lookUp(reply, path)));
    await sleep(LEAVING_MS); // Stay busy meanwhile, so that a second press sends nothing.
    return;
  }
  if (how.reveal) reveal(document.getElementById(how.reveal), reply);
  form.dispatchEvent(new CustomEvent("answered", { bubbles: true, detail: reply }));
  if ("stay" in how) return;
  form.removeAttribute("data-keep");
  // A form that adds is emptied at once, ready for the next. One that edits waits for its new values.
  if (how.api.startsWith("POST")) form.reset();
  await refresh();
  if (!form.hasAttribute("data-keep")) form.reset();
  if (how.done) toast(how.done);
  form.dispatchEvent(new Event("settled", { bubbles: true }));
}

const sending = new WeakSet();

on("submit", "form[data-api]", async (form, event) => {
  event.preventDefault();
  const how = { ...form.dataset, ...event.submitter?.dataset };
  if (sending.has(form) || (how.confirm && !confirm(how.confirm))) return;
  clearErrors(form);
  sending.add(form);
  form.setAttribute("aria-busy", "true");
  try {
    await submit(form, event.submitter, how);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    form.setAttribute("data-keep", "");
    showErrors(form, error.errors);
    form.dispatchEvent(new CustomEvent("refused", { bubbles: true, detail: error }));
  } finally {
    sending.delete(form);
    form.removeAttribute("aria-busy");
  }
});

// A refresh leaves alone any form that has been typed in.
on("input", "form", (form) => form.setAttribute("data-keep", ""));

// Of a form's `data-any-of` fields, the first is required until any has a value.
on("input", "[data-any-of]", ({ form }) => {
  const fields = [...form.querySelectorAll("[data-any-of]")];
  fields[0].required = fields.every((field) => field.value === "");
});
