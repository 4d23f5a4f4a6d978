// The dialog in which a rubric is edited.

import { $, fill, setNotice, setText } from "./dom.js";
import { drafts, forget, isQueued, keep, ownerInView } from "./drafts.js";
import { enqueue } from "./queue.js";
import { changed, newId, state } from "./state.js";

let draft = null; // its `rows` have the text of both inputs, and the item that each was typed over
let itemsInFile = null;

const rowFor = (item) => ({ text: item?.text ?? "", points: String(item?.points ?? ""), was: item ?? null });
const isBlank = (row) => !row.was && !row.text.trim() && !row.points.trim();
const itemIn = (row) => ({ text: row.text.trim(), points: Number(row.points.replace(",", ".")) });
const isSame = (one, other) => one?.text === other?.text && one?.points === other?.points;
const isEdited = (row) => !isBlank(row) && !(row.points.trim() && isSame(itemIn(row), row.was));

export const isOfRubricInView = ({ owner }) => owner.card.answer[0] === state.card?.answer[0];

/** Open it on the rubric in view, with any edits of it that were never saved. */
export function openEditor() {
  const { rubric, title } = state.card;
  const isItsDraft = (each) => each.box === "rubric" && isOfRubricInView(each) && !isQueued(each);
  draft = [...drafts.values()].find(isItsDraft) ?? { id: newId(), box: "rubric", owner: ownerInView(), rows: [] };
  const rows = rubric.items.map((item, position) => {
    const unsaved = draft.rows[position];
    if (!unsaved?.was || !isEdited(unsaved)) return rowFor(item);
    return { ...unsaved, was: item, isContested: !isSame(unsaved.was, item) };
  });
  draft.rows = [...rows, ...draft.rows.filter((row) => !row.was && !isBlank(row))];
  itemsInFile = rubric.in_file;
  setText($("editor-title"), `Rubric of ${title}`);
  $("from-file").hidden = !itemsInFile;
  showRows();
  $("editor").showModal();
}

function showRows() {
  if (!draft.rows.some(isBlank)) draft.rows.push(rowFor(null));
  fill($("rows"), draft.rows, ({ children: [text, points, remark] }, row, position) => {
    for (const [input, value] of [[text, row.text], [points, row.points]]) {
      if (input.value !== value) input.value = value;
      input.required = !isBlank(row);
    }
    text.ariaLabel = `Item ${position + 1}`;
    points.ariaLabel = `Points of item ${position + 1}`;
    setNotice(remark, row.isContested ? `Changed elsewhere to: ${row.was.text} (${row.was.points})` : "");
  });
}

function takeEdits() {
  draft.text = draft.rows.filter(isEdited).map((row) => row.text).join(" / ");
  if (draft.rows.some(isEdited)) keep(draft);
  else forget(draft);
  showRows();
  changed();
}

function close() {
  $("editor").close();
  document.activeElement.blur(); // or Enter would press the button that opened it
  changed();
}

function cancel() {
  forget(draft);
  close();
}

$("rows").addEventListener("input", () => {
  [...$("rows").children].forEach(({ children: [text, points] }, position) => {
    Object.assign(draft.rows[position], { text: text.value, points: points.value });
  });
  takeEdits();
});

// An item cannot be removed, since somebody may have it. One that the file lacks is retired.
$("from-file").addEventListener("click", () => {
  const inUse = draft.rows.filter((row) => row.was).map((row) => row.was);
  const positions = [...Array(Math.max(inUse.length, itemsInFile.length)).keys()];
  draft.rows = positions.map((position) => ({
    ...rowFor(itemsInFile[position] ?? { ...inUse[position], points: 0 }),
    was: inUse[position] ?? null,
  }));
  takeEdits();
});

$("rubric").addEventListener("submit", (event) => {
  event.preventDefault();
  const edits = draft.rows.flatMap((row, position) =>
    isEdited(row) ? [{ position: row.was ? position : null, was: row.was, now: itemIn(row) }] : [],
  );
  enqueue({ kind: "saveRubric", question: draft.owner.card.answer[0], edits, draft: draft.id });
  close();
});

$("cancel").addEventListener("click", cancel);
$("editor").addEventListener("cancel", cancel);
