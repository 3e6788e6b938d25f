// The list of questions: which is chosen, which are being edited, and their keys and buttons.

import { card } from "./card.js";
import { accept, drop, move, moveBefore, questionOf, replace, saver, write } from "./commands.js";
import { button, byId, count, el, refill } from "./dom.js";
import { editor } from "./editor.js";
import { isAtWork } from "./jobs.js";
import { state, watch } from "./server.js";
import { showEvidence, wordsOf } from "./text.js";

const list = byId("questions");
const rows = new Map(); // by id: the element, the question, and what was last drawn
const editors = new Map(); // by id, or for a new question by a symbol
let chosen = null;
let marked = "";
let drawn = {};
let dragged = null;

export const chosenQuestion = () => chosen && questionOf(chosen);

export function choose(id, takesFocus = true) {
  const before = chosen;
  chosen = id;
  for (const each of [before, id]) if (rows.has(each)) draw(rows.get(each));
  mark();
  if (takesFocus) focus(id);
}

export const reveal = (id) => rows.get(id)?.element.scrollIntoView({ block: "nearest" });

export const isEditing = () => [...editors.values()].some((each) => each.isChanged());

function focus(id) {
  rows.get(id)?.element.focus({ preventScroll: true });
  reveal(id);
}

function mark() {
  const question = chosenQuestion();
  const signature = JSON.stringify([chosen, question?.evidence, question?.span]);
  if (signature !== marked) showEvidence(question);
  marked = signature;
}

function edit({ id }) {
  const row = rows.get(id);
  const close = () => (editors.delete(id), render(), focus(chosen));
  editors.set(id, editor(row.question, { save: saver(row.question), close }));
  draw(row);
  editors.get(id).focus();
  reveal(id);
}

/** Opens a form for a question of the user's own, on a document and perhaps a passage. */
export function writeOwn(kind, place) {
  const key = Symbol();
  const blank = { kind, text: "", answer: "", choices: [], also_right: [], explanation: "" };
  const quote = place.end && el("blockquote", { dir: "auto" }, wordsOf(place.document, [place.start, place.end]));
  const save = (question) => write(place, question).then(() => choose(state.quiz.questions.at(-1).id));
  const close = () => (editors.delete(key), box.remove(), chosen ? focus(chosen) : byId("write-own").focus());
  editors.set(key, editor(blank, { save, close }));
  const box = el("div", { class: "card" }, el("h2", {}, "Your question"), quote, editors.get(key).form);
  byId("new-questions").append(box);
  box.scrollIntoView({ block: "nearest" });
  editors.get(key).focus();
}

function controls(question, isReplacing) {
  // The second click of a double click may land on the next question's button.
  const own = (label, key, command, more = {}) =>
    button(label, (event) => event.detail > 1 || command(question), { "data-focus": key, "aria-keyshortcuts": key, ...more });
  const quote = question.evidence.map((span) => wordsOf(question.document, span)).join(" … ");
  return [
    quote && el("blockquote", { class: "evidence", dir: "auto" }, quote),
    el(
      "div",
      { class: "buttons" },
      own(question.accepted ? "Unaccept" : "Accept", "A", accept, { class: !question.accepted && "primary" }),
      own("Edit", "E", edit),
      own("Replace", "R", replace, { disabled: isReplacing }),
      own("Drop", "D", drop),
      own("↑", "Alt+ArrowUp", moveBy(-1), { "aria-label": "Move up", title: "Move up", class: "far" }),
      own("↓", "Alt+ArrowDown", moveBy(1), { "aria-label": "Move down", title: "Move down" }),
    ),
  ];
}

const moveBy = (step) => (question) => move(question, step).then(() => reveal(question.id));

function draw(row) {
  const { element, question } = row;
  const [isChosen, form] = [question.id === chosen, editors.get(question.id)?.form];
  const isReplacing = isAtWork(question.id);
  const signature = form ?? JSON.stringify([question, isChosen, isReplacing]);
  element.tabIndex = isChosen ? 0 : -1;
  element.ariaCurrent = isChosen ? "true" : null;
  if (signature === row.signature) return;
  row.signature = signature;
  element.draggable = !form;
  element.classList.toggle("accepted", question.accepted);
  refill(element, form ? [form] : [card(question, isReplacing), isChosen && controls(question, isReplacing)]);
}

function newRow(id) {
  const element = el("li", { class: "card" });
  // Choosing moves the cards, so a pointer chooses only once its click has landed.
  const take = () => id !== chosen && rows.has(id) && choose(id, false);
  element.addEventListener("click", take, { capture: true });
  element.addEventListener("focusin", (event) => event.target.matches(":focus-visible") && take());
  element.addEventListener("keydown", (event) => onKey(event, rows.get(id).question));
  element.addEventListener("dragstart", (event) => (dragged = event.target === element ? id : null));
  element.addEventListener("dragend", () => (dragged = null));
  element.addEventListener("dragover", (event) => dragged && event.preventDefault());
  element.addEventListener("drop", (event) => dragged && (event.preventDefault(), dropOn(id)));
  rows.set(id, { element });
  return rows.get(id);
}

/** The dragged question takes the place of this one. */
function dropOn(id) {
  const ids = state.quiz.questions.map((each) => each.id);
  moveBefore(dragged, ids.indexOf(dragged) < ids.indexOf(id) ? (ids[ids.indexOf(id) + 1] ?? null) : id);
}

function onKey(event, question) {
  if (editors.has(question.id) || event.ctrlKey || event.metaKey) return;
  const questions = state.quiz.questions;
  const place = questions.findIndex((each) => each.id === question.id);
  const go = (to) => () => questions[to] && choose(questions[to].id);
  const moves = { ArrowUp: moveBy(-1), ArrowDown: moveBy(1) };
  const walks = { ArrowUp: go(place - 1), ArrowDown: go(place + 1), Home: go(0), End: go(questions.length - 1) };
  const letters = event.repeat ? {} : { a: accept, e: edit, r: !isAtWork(question.id) && replace, d: drop };
  const command = event.altKey ? moves[event.key] : (walks[event.key] ?? letters[event.key.toLowerCase()]);
  if (!command) return;
  event.preventDefault();
  command(question);
}

function render() {
  const { questions } = state.quiz;
  const focused = list.contains(document.activeElement) && document.activeElement;
  if (!questionOf(chosen) && !editors.has(chosen)) {
    const place = Math.max([...list.children].indexOf(rows.get(chosen)?.element), 0);
    chosen = questions[Math.min(place, questions.length - 1)]?.id ?? null;
  }
  const ids = new Set(questions.map((each) => each.id));
  // One that is gone stays while it is edited, so that no typing is lost.
  for (const [id, { element }] of rows) if (!ids.has(id) && !editors.has(id)) element.remove(), rows.delete(id);
  let next = list.firstElementChild;
  for (const [place, question] of questions.entries()) {
    const row = Object.assign(rows.get(question.id) ?? newRow(question.id), { question });
    draw(row);
    if (row.number !== place + 1) row.element.dataset.number = row.number = place + 1;
    if (row.element === next) next = next.nextElementSibling;
    else list.insertBefore(row.element, next);
  }
  if (focused && !list.contains(document.activeElement)) {
    const own = focused.isConnected ? focused : (rows.get(chosen)?.element ?? byId("write-own"));
    own.focus({ preventScroll: true });
  }
  mark();
  byId("summary").textContent = summary(questions);
}

function summary(questions) {
  const warned = questions.filter((each) => each.warning).length;
  if (!questions.length) return "No question yet.";
  const accepted = `${questions.filter((each) => each.accepted).length} of ${count(questions.length, "question")} accepted`;
  return warned ? `${accepted}, ${warned} with a warning` : accepted;
}

watch(() => {
  const now = { quiz: state.quiz, jobs: state.jobs.map((job) => job.number + job.state).join() };
  if (now.quiz && (now.quiz !== drawn.quiz || now.jobs !== drawn.jobs)) render();
  drawn = now;
});
byId("text").addEventListener("loaded", () => rows.has(chosen) && draw(Object.assign(rows.get(chosen), { signature: null })));
// The chosen question takes its keys also while nothing has the focus, or only a button of the header.
document.addEventListener("keydown", (event) => {
  const isFree = event.target.matches("body, header button") && list.offsetParent;
  if (isFree && chosenQuestion()) onKey(event, chosenQuestion());
});
addEventListener("beforeunload", (event) => {
  if (state.pending || isEditing()) event.preventDefault();
});
