// Turning keys and clicks into commands.

import { command } from "./commands.js";
import { $ } from "./dom.js";
import { changed, isHalted, state } from "./state.js";

const KEYS = {
  f: ["full"],
  0: ["zero"],
  "+": ["nudge", { by: 0.5 }],
  "-": ["nudge", { by: -0.5 }],
  m: ["typeMark"],
  c: ["typeComment"],
  z: ["zeroRest"],
  a: ["accept"],
  x: ["split"],
  Enter: ["next"],
  ArrowRight: ["forward"],
  j: ["forward"],
  ArrowLeft: ["back"],
  k: ["back"],
  "]": ["nextTab"],
  "[": ["previousTab"],
  u: ["undo"],
  r: ["reopen"],
  e: ["editRubric"],
  n: ["names"],
  s: ["student"],
  Escape: ["dismiss"],
};
for (let number = 1; number <= 9; number++) KEYS[number] = ["toggle", { position: number - 1 }];

const MAY_REPEAT = ["forward", "back", "nudge"];
const isTextBox = (element) => element.matches("input, textarea");

function takeKey(event) {
  const { key, target } = event;
  // Some keyboards need AltGr for brackets, which Windows reports as Ctrl and Alt together.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || target.closest("dialog") || $("editor").open) return;
  if (isTextBox(target) && key !== "Escape") return;
  if (key === "Enter" && target.matches("button, summary, a")) return;
  if (key === "Escape" && !isTextBox(target)) target.blur();
  const [name, details] = KEYS[key] ?? [];
  if (name) {
    if (key !== "Escape") event.preventDefault();
    if (!event.repeat || MAY_REPEAT.includes(name)) command(name, details);
  } else if (/^\p{L}$/u.test(key) && !isHalted()) {
    state.problem = `“${key}” is not a key here, so keys are paused in case that was text. A comment starts with c.`;
    changed();
  }
}

function takeClick(event) {
  const button = event.target.closest("[data-command]");
  if (!button) return;
  // The first click of a double click has already brought up another answer, or other buttons.
  if (event.detail > 1 && !("repeats" in button.dataset)) return;
  const focused = document.activeElement;
  command(button.dataset.command, { ...button.closest("[data-draft]")?.dataset, ...button.dataset });
  if (button.closest("#automatic")) $("automatic").hidePopover();
  // After a click, or a move to other answers, keys are commands again and Enter means Next.
  const keepsFocus = !event.detail && button.closest("aside");
  if (!keepsFocus && !isHalted() && focused === document.activeElement) document.activeElement.blur();
}

export function listen() {
  document.addEventListener("keydown", takeKey);
  document.addEventListener("click", takeClick);
  // A button does not take the focus from a box, so nothing is saved or moves until it is let go.
  document.addEventListener("mousedown", (event) => {
    if (event.target.closest("[data-command], [popovertarget]")) event.preventDefault();
  });
}
