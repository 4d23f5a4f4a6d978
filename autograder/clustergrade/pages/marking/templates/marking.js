"use strict";
const $ = (id) => document.getElementById(id);
const key = new URLSearchParams(location.search).get("key");
const page = { view: "", cards: [], at: 0, rubrics: {}, tasks: [], flagged: 0, names: false };
const steps = [];
const works = new Map();
let turn = Promise.resolve();
let pending = 0;
let displayed = "";

const card = () => page.cards[page.at];
const students = (of) => Object.keys(of.versions);
const rubric = () => page.rubrics[card().question];
const rounded = (number) => Math.round(number * 100) / 100;
const parsed = (text) => Number(text.replace(",", "."));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function ask(name, body) {
  const response = await fetch(`${location.pathname.replace(/\/?$/, "/")}api/${name}`, {
    method: "POST",
    headers: { "x-key": key },
    body: JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The server does not answer. Is `clustergrade mark` still running?")));
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { conflict: response.status === 409 });
  return reply;
}

// Actions run strictly in order. After a failure none runs until the marker has dismissed it,
// since keys that were typed ahead were meant for another answer.
function enqueue(action) {
  pending++;
  $("saved").textContent = "Saving…";
  turn = turn.then(async () => {
    try {
      if (!$("problem").hidden) return;
      await action();
      await show();
    } catch (error) {
      $("cause").textContent = `Not saved. ${error.message}${error.conflict ? " It is shown as it now stands." : ""}`;
      $("problem").hidden = false;
      if (error.conflict) await load(page.view, card()).then(show).catch(() => {});
    } finally {
      if (!--pending) $("saved").textContent = $("problem").hidden ? "Saved" : "Not saved";
    }
  });
}

function dismiss() {
  $("problem").hidden = true;
  enqueue(() => {});
}

async function load(view, near) {
  Object.assign(page, await ask("cards", { view }), { view });
  works.clear();
  displayed = "";
  const same = (each) => near && each.question === near.question && students(near)[0] in each.versions;
  page.at = [page.cards.findIndex(same), page.cards.findIndex((each) => each.waiting), 0].find((at) => at >= 0);
}

function work(of) {
  const wanted = { question: of.question, student: students(of)[0] };
  const id = JSON.stringify(wanted);
  if (!works.has(id)) {
    if (works.size > 20) works.delete(works.keys().next().value);
    works.set(id, ask("work", wanted));
    works.get(id).catch(() => works.delete(id));
  }
  return works.get(id);
}

const views = () => [...page.tasks.filter((task) => task.prose).map((task) => `question:${task.id}`), "review"];
const nextWaiting = () => page.cards.findIndex((each, at) => at > page.at && each.waiting);

function showTabs() {
  const tab = (view, label, left) => {
    const count = element("b", { className: left ? "" : "clear" }, left || "✓");
    const button = element("button", { onclick: () => enqueue(() => load(view)) }, label, count);
    button.setAttribute("aria-current", view === page.view);
    return button;
  };
  const label = (task) => `${task.number}. ${task.title}`;
  const [prose, code] = [true, false].map((kind) => page.tasks.filter((task) => task.prose === kind));
  $("tabs").replaceChildren(
    ...prose.map((task) => tab(`question:${task.id}`, label(task), task.left)),
    tab("review", "Needs review", page.flagged),
  );
  const options = code.map((task) => new Option(label(task), `question:${task.id}`, false, page.view === `question:${task.id}`));
  $("automatic").replaceChildren(new Option("Automatic marks…", ""), ...options);
}

async function show() {
  showTabs();
  $("empty").hidden = Boolean(card());
  $("card").hidden = !card();
  if (!card()) return;
  const { decision, score, automatic, question } = card();
  const who = students(card());
  const identity = JSON.stringify([question, who[0]]);
  if (identity !== displayed) {
    $("work").innerHTML = (await work(card())).html; // escaped by the server, and under a strict CSP
    displayed = identity;
    scrollTo(0, 0);
  }
  Object.assign($("done"), { max: page.cards.length, value: page.cards.filter((each) => !each.waiting).length });
  $("place").textContent = `${page.at + 1} of ${page.cards.length}`;
  $("who").textContent = page.names ? who.join(", ") : who.length > 1 ? `${who.length} students wrote this` : "Name hidden";
  const origin = score === null ? "not marked" : decision.flagged ? "flagged" : automatic !== null ? `automatic: ${automatic}` : "";
  $("score").replaceChildren(element("b", {}, score === null ? "–" : rounded(score)), ` / ${rubric().points} `, element("small", {}, origin));
  const focused = [...$("items").children].indexOf(document.activeElement);
  $("items").replaceChildren(...rubric().items.map((item, position) => {
    const points = element("b", {}, `${item.points < 0 ? "" : "+"}${item.points}`);
    const button = element("button", {}, element("kbd", {}, position + 1), element("span", {}, item.text), points);
    button.dataset.key = position + 1;
    button.setAttribute("aria-pressed", decision.items.includes(position));
    return button;
  }));
  $("items").children[focused]?.focus();
  for (const [field, value] of [[$("mark"), decision.score ?? ""], [$("note"), decision.note]]) {
    if (document.activeElement !== field) field.value = value;
  }
  [page.at + 1, nextWaiting()].forEach((at) => page.cards[at] && work(page.cards[at]));
}

async function save(of, decision) {
  const { card: saved, ...overview } = await ask("decide", {
    question: of.question, versions: of.versions, rubric: page.rubrics[of.question].version, decision,
  });
  // Undoing checks against the newest state that this tab has written.
  for (const step of steps) if (step.id === idOf(of)) step.versions = saved.versions;
  Object.assign(of, saved);
  Object.assign(page, overview);
}

const idOf = (of) => JSON.stringify([of.question, students(of)]);

async function decide(change, of = card()) {
  const before = of.decision;
  await save(of, { ...before, flagged: false, ...change });
  steps.push({ id: idOf(of), view: page.view, question: of.question, versions: of.versions, before });
}

async function undo() {
  const step = steps.pop();
  if (!step) return;
  if (step.view !== page.view) await load(step.view, step);
  const at = page.cards.findIndex((each) => idOf(each) === step.id);
  page.rubrics[step.question] ??= (await ask("cards", { view: `student:${students(step)[0]}` })).rubrics[step.question];
  await save(at < 0 ? step : Object.assign(page.cards[at], { versions: step.versions }), step.before);
  if (at < 0) await load(page.view, step);
  else page.at = at;
}

function toggle(position) {
  const { items } = card().decision;
  if (position >= rubric().items.length) return;
  return decide({ score: null, items: items.includes(position) ? items.filter((each) => each !== position) : [...items, position] });
}

function fullMarks() {
  const items = rubric().items.flatMap((item, position) => (item.points > 0 ? [position] : []));
  return decide({ items, score: rubric().points });
}

const move = (step) => { page.at = Math.min(Math.max(page.at + step, 0), page.cards.length - 1); };

// For work that could not be graded at all, which has a card for every question.
async function zeroTheRest() {
  const [student] = students(card());
  const unmarked = (each) => each.score === null && students(each).join() === student;
  for (const each of page.cards.filter(unmarked)) await decide({ items: [], score: 0 }, each);
}

async function confirmAndGoOn() {
  if (page.view === "review" && card().score === null) {
    throw new Error("This has no mark yet. Give one, press z for 0 on all of this student's, or → to leave it.");
  }
  if (card().decision.flagged) await decide({});
  const waiting = [nextWaiting(), page.cards.findIndex((each) => each.waiting)].find((at) => at >= 0 && at !== page.at);
  if (waiting === undefined) move(1);
  else page.at = waiting;
}

function turnTab(step) {
  const all = views();
  return load(all[(all.indexOf(page.view) + step + all.length) % all.length]);
}

function editRubric() {
  $("rows").replaceChildren(...[...rubric().items, { text: "", points: "" }].map((item, position) => {
    const text = element("input", { value: item.text, maxLength: 500, required: Boolean(item.text), ariaLabel: `Item ${position + 1}` });
    const points = element("input", { value: item.points, ariaLabel: `Points of item ${position + 1}`, pattern: "[\\-+]?\\d*([.,]\\d+)?" });
    return element("div", { className: "row" }, text, points);
  }));
  $("editor").showModal();
}

async function saveRubric(rows) {
  for (const [position, item] of rows.entries()) {
    const old = rubric().items[position];
    if (!item.text || (old?.text === item.text && old.points === item.points)) continue;
    await ask("item", { question: card().question, rubric: rubric().version, position, item });
    steps.length = 0; // the marks that it remembers have changed
    await load(page.view, card());
  }
}

const onCards = {
  f: fullMarks,
  0: () => decide({ items: [], score: 0 }),
  z: zeroTheRest,
  Enter: confirmAndGoOn,
  j: () => move(1), ArrowRight: () => move(1),
  k: () => move(-1), ArrowLeft: () => move(-1),
  e: editRubric,
  n: () => { page.names = !page.names; },
  s: () => load(`student:${students(card())[0]}`, card()),
};
const anywhere = { u: undo, "]": () => turnTab(1), "[": () => turnTab(-1) };
const fields = { m: $("mark"), c: $("note") };

function press(name) {
  const onCard = /^[1-9]\d*$/.test(name) ? () => toggle(name - 1) : onCards[name];
  if (name === "Escape") dismiss();
  else if (fields[name]) {
    fields[name].focus();
    fields[name].select();
  } else if (anywhere[name]) enqueue(anywhere[name]);
  else if (onCard) enqueue(() => card() && onCard());
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || $("editor").open || target.matches("select")) return;
  if (target.matches("input, textarea")) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
    target.blur();
    event.preventDefault();
  } else if (!(event.key === "Enter" && target.matches("button")) && press(event.key)) event.preventDefault();
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button && event.detail) button.blur(); // after a mouse click, Enter still means "next"
  if (button?.dataset.key) press(button.dataset.key);
});
$("note").onchange = ({ target: { value } }) => enqueue(() => decide({ note: value, flagged: card().decision.flagged }));
$("mark").onchange = ({ target: { value } }) => enqueue(() => {
  if (!Number.isFinite(parsed(value))) throw new Error(`“${value}” is not a number.`);
  return decide({ score: value.trim() ? parsed(value) : null });
});
$("automatic").onchange = ({ target }) => {
  const view = target.value;
  target.blur();
  if (view) enqueue(() => load(view));
};
$("cancel").onclick = () => $("editor").close();
$("rubric").onsubmit = (event) => {
  event.preventDefault();
  const rows = [...$("rows").children].map(({ children: [text, points] }) => ({ text: text.value.trim(), points: parsed(points.value) }));
  $("editor").close();
  document.activeElement.blur();
  enqueue(() => saveRubric(rows));
};
addEventListener("beforeunload", (event) => {
  document.activeElement.blur();
  if (pending) event.preventDefault();
});
enqueue(() => load(document.body.dataset.view));
