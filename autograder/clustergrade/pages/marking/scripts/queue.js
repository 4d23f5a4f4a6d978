// The one queue through which every change and every move goes, strictly in order.
//
// An intent is plain data, so that it outlasts a reload. It acts on the answer that is in view when
// its turn comes, which is why a marker can type ahead of a slow link.

import { holdDrafts } from "./drafts.js";
import { perform } from "./intents.js";
import { Outage } from "./server.js";
import { changed, newId, state } from "./state.js";

const RETRY_AFTER = 1000; // milliseconds
let isRunning = false;

export function enqueue(intent) {
  state.queue.push({ id: newId(), ...intent });
  changed();
  if (!isRunning) run();
}

async function run() {
  isRunning = true;
  while (state.queue.length) {
    const [intent] = state.queue;
    try {
      await perform(intent);
      state.queue.shift();
      state.outage = "";
    } catch (error) {
      if (error instanceof Outage) await waitToRetry(error);
      else giveUp(intent, error);
    }
    changed();
  }
  isRunning = false;
}

/** Sending a change again is safe, since the server knows by its id whether it has been made. */
async function waitToRetry(outage) {
  state.outage = outage.message;
  changed();
  await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
}

/** Whatever was typed ahead assumed that this would work, so it is dropped. Its text is kept. */
function giveUp(intent, error) {
  const dropped = state.queue.slice(1).filter((each) => each.kind !== "reopen");
  holdDrafts(state.queue);
  state.queue = error.isConflict ? [{ id: newId(), kind: "reopen" }] : [];
  state.outage = "";
  if (intent.kind === "reopen") state.card = null;
  state.problem = [
    intent.moves || intent.kind === "reopen" ? "" : "Not saved.",
    error.message,
    error.isConflict ? "It is shown as it now stands." : "",
    dropped.length ? "What you pressed after that was not done." : "",
  ].filter(Boolean).join(" ");
}
