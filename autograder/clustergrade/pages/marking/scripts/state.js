// All that the page knows. Whoever changes it calls `changed`, and the display follows.

export const STORAGE = `clustergrade-${document.body.dataset.storage}`;

export const state = {
  view: document.body.dataset.firstView, // which list is being worked through
  card: null, // the answer in view, as the server last described it
  work: "", // its HTML
  progress: null, // the counts on the tabs, and who else is marking
  queue: [], // what the marker has asked for and the server has not yet done
  undoable: [], // this tab's saved changes, the latest last
  showsNames: false,
  problem: "", // why something was refused; commands do nothing until it is dismissed
  outage: "", // why the server cannot be reached
  hint: "",
  isStale: false, // the card has been changed elsewhere
  ...JSON.parse(sessionStorage.getItem(STORAGE)),
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function changed() {
  // This much outlasts a reload.
  const { view, card, queue, undoable, showsNames } = state;
  sessionStorage.setItem(STORAGE, JSON.stringify({ view, card, queue, undoable, showsNames }));
  for (const listener of listeners) listener();
}

/** The last thing in the queue that will bring up another answer, if there is any. */
export const lastMove = () => state.queue.findLast((intent) => intent.moves);

/** Whether commands must be ignored, because they may have been meant for another answer. */
export const isHalted = () => Boolean(state.problem || (state.outage && state.queue.length));

/** A card as the server wants it named. */
export const shown = (card) => card && { answer: card.answer, students: card.students, version: card.version };

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
