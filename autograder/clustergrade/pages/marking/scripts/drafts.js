// Text that has been typed and is not saved yet. The browser keeps it until the server has it, or
// the marker discards it.
//
// A draft has:
//   box    "note", "typed" (a mark) or "rubric"
//   text   what is in the box
//   asked  what the marker last asked to have saved
//   base   the saved text that it was typed over, or null if only the marker may say to save it
//   owner  the view and the card that it is for, if that is known
//   after  if it was typed ahead, the id of the move that will bring up its card

import { STORAGE, shown, state } from "./state.js";

const PREFIX = `${STORAGE}-draft-`;

export const drafts = new Map(
  Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => JSON.parse(localStorage.getItem(name)))
    .map((draft) => [draft.id, draft]),
);

export function keep(draft) {
  drafts.set(draft.id, draft);
  localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
}

export function forget(draft) {
  drafts.delete(draft.id);
  localStorage.removeItem(PREFIX + draft.id);
}

// A draft that this tab found on loading may since have been finished in the tab that began it.
addEventListener("storage", ({ key, newValue }) => {
  const id = key?.startsWith(PREFIX) && key.slice(PREFIX.length);
  if (!drafts.has(id)) return;
  if (newValue) drafts.set(id, JSON.parse(newValue));
  else drafts.delete(id);
});

export const isQueued = (draft) => state.queue.some((intent) => intent.draft === draft.id);

export const ownerInView = () => state.card && { view: state.view, card: shown(state.card) };

export const savedText = (box, card) => String(card?.[box] ?? "");

export function isFor(draft, card) {
  const [question, student] = draft.owner?.card.answer ?? [];
  return Boolean(card) && card.answer[0] === question && card.students.includes(student);
}

/** Give what was typed ahead of this move to the card that it brought up, after any comment there. */
export function arriveAt(move) {
  for (const draft of drafts.values()) {
    if (draft.after !== move) continue;
    const base = savedText(draft.box, state.card);
    if (draft.box === "note" && base) {
      draft.text = `${base}\n${draft.text}`;
      draft.asked &&= `${base}\n${draft.asked}`;
    }
    keep(Object.assign(draft, { base, owner: ownerInView(), after: null }));
  }
}

/** A typed mark that was refused is of no more use once the card has been given another. */
export function forgetRefusedMark() {
  for (const draft of drafts.values()) {
    if (draft.box === "typed" && draft.base === null && isFor(draft, state.card)) forget(draft);
  }
}

/** These intents will not be done, so their text must wait until the marker has seen why. */
export function holdDrafts(intents) {
  for (const draft of drafts.values()) {
    if (intents.some((intent) => intent.draft === draft.id || intent.id === draft.after)) {
      keep(Object.assign(draft, { base: null, asked: null, after: null }));
    }
  }
}
