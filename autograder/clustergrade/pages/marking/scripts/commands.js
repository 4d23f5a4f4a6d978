// What a marker can ask for. A key and its button give the same command.

import { boxes } from "./boxes.js";
import { $ } from "./dom.js";
import { drafts, forget } from "./drafts.js";
import { isOfRubricInView, openEditor } from "./editor.js";
import { enqueue } from "./queue.js";
import { changed, isHalted, lastMove, state } from "./state.js";

// Nobody reads an answer in this many milliseconds, so a quicker Next must not clear its flag.
const DOUBLE_PRESS = 400;
let lastNext = -Infinity;

const change = (action) => enqueue({ kind: "change", action });
const move = (intent) => enqueue({ ...intent, moves: true });
const eachBox = (act) => Object.values(boxes).forEach(act);

function next() {
  const wasSeen = !lastMove() && performance.now() - lastNext > DOUBLE_PRESS;
  lastNext = performance.now();
  move({ kind: "next", wasSeen });
}

function turnTab(step) {
  const views = [...$("tabs").querySelectorAll("[data-view]:has(b):not([hidden])")].map((tab) => tab.dataset.view);
  const from = state.queue.findLast((intent) => intent.kind === "list")?.view ?? state.view;
  move({ kind: "list", view: views.at((views.indexOf(from) + step) % views.length) });
}

function useDraft({ draft: id }) {
  const draft = drafts.get(id);
  if (draft.box === "rubric" && isOfRubricInView(draft)) openEditor();
  else if (draft.owner) move({ kind: "visit", ...draft.owner });
  else if (state.card) {
    boxes[draft.box].insert(draft.text);
    forget(draft);
  }
}

// These act on what a review card shows, so they cannot be typed ahead.
const ifInView = (act) => (details) => !lastMove() && state.card && act(details);

const COMMANDS = {
  toggle: ({ position }) => change({ kind: "toggle", position: Number(position) }),
  full: () => change({ kind: "full" }),
  zero: () => change({ kind: "zero" }),
  nudge: ({ by }) => change({ kind: "nudge", by: Number(by) }),
  zeroRest: () => change({ kind: "zerorest" }),
  split: () => change({ kind: "split" }),
  accept: ifInView(() => $("accept") && change({ kind: "accept" })),
  take: ifInView(({ which }) => change({ kind: "take", which })),
  chooseFile: ifInView(({ file }) => move({ kind: "chooseFile", file })),
  next,
  forward: () => move({ kind: "step", to: "forward" }),
  back: () => move({ kind: "step", to: "back" }),
  undo: () => move({ kind: "undo" }),
  student: () => move({ kind: "student" }),
  list: ({ view }) => move({ kind: "list", view }),
  nextTab: () => turnTab(1),
  previousTab: () => turnTab(-1),
  reopen: () => enqueue({ kind: "reopen" }),
  typeMark: () => boxes.typed.focus(),
  typeComment: () => boxes.note.focus(),
  editRubric: () => state.card && openEditor(),
  names: () => { state.showsNames = !state.showsNames; },
  useDraft,
};

// These are about unsaved text or a problem, so they work at any time and save nothing in passing.
const ALWAYS = {
  dismiss: () => { state.problem = ""; },
  saveText() {
    state.problem = "";
    eachBox((box) => box.save());
  },
  cancelText: () => eachBox((box) => box.cancel()),
  discardDraft: ({ draft }) => forget(drafts.get(draft)),
};

export function command(name, details = {}) {
  state.hint = "";
  if (name in ALWAYS) ALWAYS[name](details);
  else if (isHalted()) {
    // What follows this must be ignored too, even if the server comes back in between.
    state.problem ||= "What you pressed while the server was away was not done.";
  } else {
    eachBox((box) => box.saveInPassing());
    COMMANDS[name](details);
  }
  changed();
}
