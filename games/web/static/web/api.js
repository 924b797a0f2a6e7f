// The REST API, called as the signed-in browser.

export class Refusal extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(status, errors, reply) {
    super(errors.map((error) => error.detail).join(" "));
    this.status = status;
    this.errors = errors;
    this.reply = reply;
  }

  get isTemporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const UNREACHABLE = [{ detail: "The server cannot be reached. Check your connection and try again." }];
// This is longer than any long poll, so only a dead connection times out.
export const PATIENCE_MS = 45_000;

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

async function send(method, url, body) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const patience = body instanceof FormData ? 10 * PATIENCE_MS : PATIENCE_MS; // A file may be slow to send.
  let response, reply;
  try {
    response = await fetch(url, { method, headers, body, signal: AbortSignal.timeout(patience) });
    reply = response.status === 204 ? {} : await response.json();
  } catch {
    throw new Refusal(0, UNREACHABLE);
  }
  if (!response.ok) throw new Refusal(response.status, reply.errors ?? UNREACHABLE, reply);
  return reply;
}

export const api = (method, path, body) => send(method, `/api/v1/${path}`, body);

export function becomeGuest(name = "") {
  const body = new FormData();
  body.append("name", name);
  return send("POST", "/guest/", body);
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
