// Asking the server.

import { newId } from "./state.js";

/** The server understood, and said no. */
export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isConflict = status === 409;
  }
}

/** There was no answer, so what was asked may or may not have been done. */
export class Outage extends Error {}

const key = new URLSearchParams(location.search).get("key");
const tab = newId();
const PATIENCE = 20_000; // milliseconds
const NO_ANSWER = "The server does not answer. Is `clustergrade mark` still running?";

export async function ask(name, body, options = { signal: AbortSignal.timeout(PATIENCE) }) {
  let response, text;
  try {
    const request = { method: "POST", headers: { "x-key": key }, body: JSON.stringify({ tab, ...body }) };
    response = await fetch(`api/${name}`, { ...request, ...options });
    text = await response.text();
  } catch {
    throw new Outage(NO_ANSWER);
  }
  const isOurs = response.headers.get("content-type") === "application/json";
  const reply = isOurs ? JSON.parse(text) : {};
  if (response.ok && isOurs) return reply;
  // These come from a proxy whose server is down, or from a gradebook that is locked.
  if (response.status > 500) throw new Outage(reply.error ?? NO_ANSWER);
  throw new Refusal(reply.error ?? `The server failed, with status ${response.status}.`, response.status);
}
