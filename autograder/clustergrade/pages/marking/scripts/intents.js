// What each kind of intent does when its turn in the queue comes.

import { arriveAt, drafts, forget, forgetRefusedMark, isFor, keep, savedText } from "./drafts.js";
import { Refusal, ask } from "./server.js";
import { shown, state } from "./state.js";

const MAX_UNDOABLE = 200;
// After these, what stands beside the answer is out of date too.
const CHANGE_THE_REVIEW = ["accept", "take"];

async function open(view, to, from) {
  const reply = await ask("open", { view, to, card: from });
  Object.assign(state, reply, { view, isStale: false });
}

function reopen() {
  return open(state.view, state.card ? "here" : "next", shown(state.card));
}

async function change(id, action) {
  const { view, card } = state;
  const reply = await ask("change", { id, view, card: shown(card), rubric: card.rubric.version, action });
  if (reply.can_undo && state.undoable.at(-1)?.step !== id) {
    state.undoable = [...state.undoable, { step: id, view, card: shown(card) }].slice(-MAX_UNDOABLE);
  }
  Object.assign(state, { card: reply.card, isStale: false });
}

/** Clear the flag, or hand in the second mark, and go to an answer that nobody else has open. */
async function next({ id, wasSeen }) {
  const { card } = state;
  if (!card && !wasSeen) return;
  if (card?.flagged && !wasSeen) {
    const why = "This answer is flagged, so Next has stopped at it.";
    if (state.queue.length > 1) throw new Refusal(why);
    state.hint = why;
    return;
  }
  if (card?.flagged || (card?.blind && card.score !== null)) await change(id, { kind: "confirm" });
  await open(state.view, "next", shown(state.card));
}

async function undo({ id }) {
  const latest = state.undoable.at(-1);
  if (!latest) {
    state.hint = "There is nothing to undo.";
    return;
  }
  try {
    await ask("undo", { id, step: latest.step });
  } catch (error) {
    if (error instanceof Refusal) {
      // It will never be possible, and must not stand in the way of undoing earlier changes.
      state.undoable.pop();
      await open(latest.view, "here", latest.card);
    }
    throw error;
  }
  await open(latest.view, "here", latest.card);
  state.undoable.pop();
}

async function saveText(intent) {
  const draft = drafts.get(intent.draft);
  if (!draft || !isFor(draft, state.card)) return;
  // The server takes a change with an id that it knows as done, so a second try must not say more.
  intent.text ??= draft.asked;
  await change(intent.id, { kind: draft.box, text: intent.text });
  if (draft.text.trim() === intent.text.trim()) forget(draft);
  else keep(Object.assign(draft, { base: savedText(draft.box, state.card) }));
}

async function saveRubric({ id, question, edits, draft }) {
  await ask("rubric", { id, question, edits });
  if (drafts.has(draft)) forget(drafts.get(draft));
  if (state.card) await reopen();
}

async function chooseFile({ file }) {
  state.hint = `Grading ${file}…`;
  try {
    await ask("file", { card: shown(state.card), file }, {}); // with no time limit
  } finally {
    state.hint = "";
  }
  await reopen();
}

const BY_KIND = {
  reopen,
  next,
  undo,
  saveText,
  saveRubric,
  chooseFile,
  list: ({ view }) => open(view, "next", null),
  step: ({ to }) => open(state.view, to, shown(state.card)),
  visit: ({ view, card }) => open(view, "here", card),
  student: () => state.card && open(`student:${state.card.answer[1]}`, "here", shown(state.card)),
  async change({ id, action }) {
    if (!state.card || action.position >= state.card.rubric.items.length) return;
    await change(id, action);
    forgetRefusedMark();
    if (CHANGE_THE_REVIEW.includes(action.kind)) await reopen();
  },
};

export async function perform(intent) {
  await BY_KIND[intent.kind](intent);
  if (intent.moves) arriveAt(intent.id);
}
