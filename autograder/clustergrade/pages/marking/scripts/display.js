// Making the page show the state.

import { boxes, strayDrafts } from "./boxes.js";
import { $, fill, setNotice, setText } from "./dom.js";
import { drafts } from "./drafts.js";
import { state } from "./state.js";

const rounded = (number) => Math.round(number * 100) / 100;
const list = new Intl.ListFormat("en-GB");
const DRAFT_KINDS = { note: "Comment", typed: "Mark", rubric: "Rubric" };
let displayed = { answer: "", work: "" };

function showStatus() {
  let status = "Saved";
  if (state.problem) status = "Not saved";
  else if (state.queue.length) status = state.outage ? "Not saved yet" : "Saving…";
  else if (drafts.size) status = "Not saved yet";
  setText($("saved"), status);
  $("saved").className = status === "Saved" ? "" : "pending";
  $("problem").hidden = !state.problem;
  setText($("cause"), state.problem);
  setNotice($("outage"), state.outage && `${state.outage} Nothing is lost, and this page keeps trying.`);
  setNotice($("hint"), state.hint);
  $("stale").hidden = !state.isStale;
  document.body.classList.toggle("halted", Boolean(state.problem));
}

function showProgress({ tabs, total, left, place, left_with, also_open, team, rubric_mistake }) {
  for (const tab of document.querySelectorAll("[data-command=list]")) {
    const { view } = tab.dataset;
    tab.setAttribute("aria-current", view === state.view);
    const count = tab.querySelector("b");
    if (!count) continue;
    tab.hidden = !(view in tabs);
    setText(count, tabs[view] || "✓");
    count.classList.toggle("clear", !tabs[view]);
  }
  Object.assign($("done"), { max: total || 1, value: total - left });
  setText($("left"), left ? `${left} left` : "None left");
  const whose = state.view.startsWith("student:") ? "This student's answer" : "Answer";
  setText($("place"), place ? `${whose} ${place} of ${total}` : "");
  const members = team.map(({ name, marked, here }) => `${name}${here ? " (here)" : ""} ${marked}`);
  setText($("team"), team.length > 1 ? `Marked: ${members.join(" · ")}` : "");
  setNotice($("also-open"), also_open.length ? `This answer is also open for ${list.format(also_open)}.` : "");
  setNotice($("rubric-mistake"), rubric_mistake);
  let ending = total ? "This list is finished." : "Nothing here needs marking.";
  if (left_with.length) ending = `The rest of this list is open for ${list.format(left_with)}.`;
  else if (left) ending = "More is waiting now. Press Next.";
  setText($("ending"), ending);
  $("look-through").hidden = !total;
}

function showWork() {
  const answer = JSON.stringify(state.card?.answer);
  if (state.work !== displayed.work) $("work").innerHTML = state.work; // escaped by the server
  if (answer !== displayed.answer) scrollTo(0, 0);
  displayed = { answer, work: state.work };
}

function scoreRemark({ blind, score, flagged, automatic }) {
  const remarks = [];
  if (blind) remarks.push("your second mark");
  else if (score === null) remarks.push("not marked");
  if (flagged) remarks.push("flagged");
  if (automatic !== null) remarks.push(`automatic: ${automatic}`);
  return remarks.join(", ");
}

function showCard(card) {
  const { students, rubric } = card;
  let who = students.length > 1 ? `${students.length} students wrote this` : "Name hidden";
  if (state.showsNames) who = students.join(", ");
  setText($("who"), who);
  setText($("score-number"), card.score === null ? "–" : rounded(card.score));
  setText($("score-points"), ` / ${rubric.points} `);
  setText($("score-remark"), scoreRemark(card));
  fill($("items"), rubric.items, (button, item, position) => {
    const [key, text, points] = button.children;
    setText(key, position + 1);
    setText(text, item.text);
    setText(points, `${item.points < 0 ? "" : "+"}${item.points}`);
    button.dataset.position = position;
    button.setAttribute("aria-pressed", card.items.includes(position));
  });
  fill($("history"), [...card.history].reverse(), ({ children: [time, text] }, entry) => {
    setText(time, new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
    setText(text, entry.text);
  });
  const whyEmpty = card.blind ? "Hidden until you hand in your second mark." : "Nothing yet.";
  setNotice($("no-history"), card.history.length ? "" : whyEmpty);
  document.body.classList.toggle("reviewed", !card.flagged && card.score !== null);
}

/** The parts that only some cards have. */
function showExtras(card) {
  $("split").hidden = !(card?.students.length > 1);
  $("blind").hidden = !card?.blind;
  $("in-file").hidden = !card?.rubric.in_file;
  const isWholeSubmission = state.view === "review" || state.view.startsWith("student:");
  $("zero-rest").hidden = !(card?.score === null && !card.blind && isWholeSubmission);
}

function showDrafts() {
  const all = Object.values(boxes);
  for (const box of all) box.show();
  $("text-buttons").classList.toggle("idle", !all.some((box) => box.isUnsent));
  const { draft, saved } = boxes.note;
  const hidesSaved = draft && saved && !draft.text.includes(saved);
  setNotice($("replaces"), hidesSaved ? `Saving your comment replaces this one: ${saved}` : "");
  const strays = $("editor").open ? [] : strayDrafts();
  $("tray").hidden = !strays.length;
  fill($("strays"), strays, (row, stray) => {
    const [text, use] = row.children;
    row.dataset.draft = stray.id;
    setText(text, `${DRAFT_KINDS[stray.box]}: ${stray.text}`);
    setText(use, stray.owner ? "Go to it" : "Use it here");
  });
}

export function display() {
  showStatus();
  showDrafts();
  if (!state.progress) return; // the page has only just loaded
  const { card } = state;
  showProgress(state.progress);
  showWork();
  showExtras(card);
  document.body.classList.toggle("no-card", !card);
  if (card) showCard(card);
}
