// The boxes for a typed mark and a comment. Each shows its draft if it has one, or else what is saved.

import { $ } from "./dom.js";
import { drafts, forget, isFor, isQueued, keep, ownerInView, savedText } from "./drafts.js";
import { enqueue } from "./queue.js";
import { changed, isHalted, lastMove, newId, state } from "./state.js";

class Box {
  #typingIn = null; // the id of the draft that was typed in since the box got the focus

  constructor(name, element) {
    this.name = name;
    this.element = element;
    element.addEventListener("input", () => this.#takeInput());
    element.addEventListener("keydown", (event) => this.#takeKey(event));
    element.addEventListener("blur", (event) => this.#takeBlur(event));
  }

  /** The draft for the card that will be in view once the queue is done. */
  get draft() {
    const move = lastMove();
    const belongs = (draft) => (move ? draft.after === move.id : isFor(draft, state.card));
    const own = [...drafts.values()].filter((draft) => draft.box === this.name);
    // Text that turns out to have no card is still not taken from under the marker's fingers.
    return own.find((draft) => draft.id === this.#typingIn) ?? own.findLast(belongs);
  }

  get saved() {
    return lastMove() ? "" : savedText(this.name, state.card);
  }

  /** Whether there is text that the marker has not asked to have saved. */
  get isUnsent() {
    const { draft } = this;
    return Boolean(draft) && !(isQueued(draft) && draft.asked.trim() === draft.text.trim());
  }

  focus() {
    this.element.focus();
    if (this.name === "typed") this.element.select();
    else this.element.setSelectionRange(this.element.value.length, this.element.value.length);
  }

  /** Queue the text to be saved. Returns whether the marker can move on. */
  save() {
    const { draft } = this;
    if (state.problem) return false;
    if (!this.isUnsent) return true;
    // Text with no card of its own is for the one in view, now that the marker has said so.
    if (!draft.owner && !draft.after) Object.assign(draft, this.#whereTo());
    keep(Object.assign(draft, { asked: draft.text }));
    enqueue({ kind: "saveText", draft: draft.id });
    return true;
  }

  /** Save as the marker turns to something else, unless that would replace text they have not seen. */
  saveInPassing() {
    if (this.draft?.base === this.saved) this.save();
  }

  cancel() {
    const { draft } = this;
    if (draft && isQueued(draft)) keep(Object.assign(draft, { text: draft.asked }));
    else if (draft) forget(draft);
    this.element.blur();
    changed();
  }

  /** Add text to what is in the box, as if it had been typed there. */
  insert(text) {
    this.element.value = this.name === "note" ? `${this.element.value}\n${text}`.trim() : text;
    this.focus();
    this.#takeInput();
  }

  show() {
    const { draft, element } = this;
    const hasFocus = document.activeElement === element;
    const text = draft ? draft.text : this.saved;
    // Saving trims the text, which must not take away a new line that has just been begun.
    if (element.value !== text && (draft || !hasFocus || element.value.trim() !== text)) {
      element.value = text;
      if (hasFocus && !draft) this.focus();
    }
    const hasNoCard = lastMove() ? isHalted() : !state.card;
    element.readOnly = hasNoCard && !draft;
    element.classList.toggle("unsaved", this.isUnsent);
  }

  #whereTo() {
    const move = lastMove();
    return { owner: move ? null : ownerInView(), after: move?.id ?? null };
  }

  #takeInput() {
    const draft = this.draft ?? { id: newId(), box: this.name, asked: null, ...this.#whereTo() };
    const hasCard = draft.owner || draft.after;
    keep(Object.assign(draft, { text: this.element.value, base: hasCard ? this.saved : null }));
    this.#typingIn = draft.id;
    changed();
  }

  #takeKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape" && !state.problem) this.cancel();
    if (event.key !== "Enter") return;
    // In a comment, Enter also starts a new line, so the rest of the sentence is never taken for keys.
    const leaves = this.name === "typed" || event.ctrlKey || event.metaKey;
    if (leaves) event.preventDefault();
    if (this.save() && leaves) this.element.blur();
  }

  #takeBlur({ relatedTarget }) {
    if (document.activeElement === this.element) return; // only the window has lost the focus
    if (relatedTarget?.dataset.command !== "cancelText") this.saveInPassing();
    this.#typingIn = null;
    changed();
  }
}

export const boxes = { typed: new Box("typed", $("mark")), note: new Box("note", $("note")) };

/** The drafts that are neither in a box nor on their way to the server. */
export function strayDrafts() {
  const inBoxes = Object.values(boxes).map((box) => box.draft);
  return [...drafts.values()].filter((draft) => !inBoxes.includes(draft) && !isQueued(draft));
}
