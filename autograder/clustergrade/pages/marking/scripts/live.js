// Following what the other markers do.

import { Outage, ask } from "./server.js";
import { changed, onChange, shown, state } from "./state.js";

const EVERY = 2000; // milliseconds
const AFTER_A_CHANGE = 150;
let timer;
let wasBusy = false;

function refreshIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(refresh, milliseconds);
}

async function refresh() {
  const { view, card, progress } = state;
  // A reply is out of date if the queue has done anything meanwhile.
  const isCurrent = () => !state.queue.length && state.card === card && state.progress === progress;
  try {
    const reply = state.queue.length ? null : await ask("refresh", { view, card: shown(card) });
    if (reply && isCurrent()) take(reply);
  } catch (error) {
    if (error instanceof Outage && isCurrent()) state.outage = error.message;
    else if (isCurrent()) Object.assign(state, { outage: "", hint: error.message });
  }
  changed();
  refreshIn(EVERY);
}

/** A mark that was changed elsewhere is announced, and not swapped in under the marker's hands. */
function take({ card, progress }) {
  Object.assign(state, { progress, outage: "" });
  if (!card) return;
  if (card.rubric.version !== state.card.rubric.version) state.hint = "The rubric has just been changed.";
  state.isStale = card.version !== state.card.version;
  state.card = state.isStale ? { ...state.card, rubric: card.rubric } : card;
}

export function follow() {
  // A hidden tab's timers run seldom, so it may be well out of date when the marker comes back.
  addEventListener("focus", () => refreshIn(0));
  onChange(() => {
    const isBusy = state.queue.length > 0;
    if (wasBusy && !isBusy) refreshIn(AFTER_A_CHANGE);
    wasBusy = isBusy;
  });
}
