// The frame of the page: its header, and the buttons that add a question.

import { byId, kindOptions, say, toast } from "./dom.js";
import { openDownloads } from "./download.js";
import { showTab } from "./panels.js";
import { choose, chosenQuestion, reveal, writeOwn } from "./questions.js";
import { act, poll, state, watch } from "./server.js";
import "./start.js";
import { clearPassage, selectedPassage, showEvidence } from "./text.js";

const title = byId("title");
const watched = new Set(); // the jobs that this tab has seen unfinished
let savedTitle = ""; // as it was when its field was last filled
let isStartingOver = false;

const onClick = (id, listener) => byId(id).addEventListener("click", listener);

/** A narrow window shows one of the two at a time. */
function showPane(name) {
  byId("review").dataset.pane = name;
  byId("switch").textContent = name === "text" ? "Show quiz" : "Show text";
}

async function travel(way) {
  let label;
  const body = () => state.quiz[way] && ((label = state.quiz[way].label), { number: state.quiz[way].number });
  const before = new Set(state.quiz.questions.map((each) => each.id));
  if (!(await act(way, body))) return;
  toast(`${way === "undo" ? "Undid" : "Redid"} ${label}.`);
  const back = state.quiz.questions.find((each) => !before.has(each.id));
  if (back) choose(back.id, byId("questions").contains(document.activeElement)), reveal(back.id);
}

function toQuestions() {
  showPane("quiz");
  showTab("questions");
}

function render() {
  const { quiz } = state;
  const isUnused = quiz?.questions.length === 0 && state.jobs.every((job) => ["done", "failed"].includes(job.state));
  isStartingOver &&= isUnused;
  byId("start-over").hidden = !isUnused;
  byId("start").hidden = state.serial !== 0 && !isStartingOver;
  byId("review").hidden = !quiz || isStartingOver;
  if (!quiz) return;
  document.title = `${quiz.title} – review`;
  if (quiz.title !== savedTitle && title.value === savedTitle) title.value = savedTitle = quiz.title;
  byId("saved").textContent = state.pending ? "Saving…" : `Saved in ${state.file}`;
  byId("command").textContent = `qgen review "${state.file}"`;
  byId("notice").hidden = !quiz.notice;
  say(byId("notice").firstElementChild, quiz.notice);
  for (const way of ["undo", "redo"]) {
    byId(way).ariaDisabled = String(!quiz[way]); // a disabled button would lose the keyboard's focus
    byId(way).title = quiz[way] ? `${byId(way).textContent} ${quiz[way].label}` : "";
  }
  for (const job of state.jobs) if (!job.is_chore) follow(job);
}

/** In a small window, the list of jobs may be out of sight. */
function follow(job) {
  const isOver = job.state === "done" || job.state === "failed";
  if (isOver !== watched.has(job.number)) return;
  watched[isOver ? "delete" : "add"](job.number);
  const pane = byId("quiz-pane");
  if (job.state === "done") announce(job);
  else if (!pane.offsetParent || pane.getBoundingClientRect().top < 0) toast(isOver ? job.note : `${job.label}…`, isOver);
}

/** A question that arrives takes the focus from nobody. */
function announce({ note, question }) {
  const number = state.quiz.questions.findIndex((each) => each.id === question) + 1;
  toast(number ? `Question ${number} is new. ${note}` : note);
  const isIdle = !document.activeElement.closest("form, #questions, #text-pane, dialog");
  if (number && isIdle) choose(question, false), reveal(question);
}

for (const id of ["passage-kind", "more-kind"]) byId(id).append(...kindOptions());
onClick("undo", () => travel("undo"));
onClick("redo", () => travel("redo"));
onClick("start-over", () => ((isStartingOver = true), render()));
onClick("dismiss", () => act("dismiss", {}));
onClick("open-download", () => openDownloads().catch((error) => toast(error.message, true)));
onClick("switch", () => {
  showPane(byId("review").dataset.pane === "text" ? "quiz" : "text");
  showEvidence(chosenQuestion());
});
onClick("ask-more", () => act("ask", { texts: state.quiz.texts, kind: byId("more-kind").value }));
onClick("write-own", () => (toQuestions(), writeOwn(byId("more-kind").value, {})));
onClick("ask-passage", async () => {
  if (!(await act("ask", { ...selectedPassage(), kind: byId("passage-kind").value }))) return;
  clearPassage();
  toQuestions();
  byId("questions-tab").focus();
});
onClick("write-passage", () => {
  const passage = selectedPassage();
  clearPassage();
  toQuestions();
  writeOwn(byId("passage-kind").value, passage);
});
title.addEventListener("change", async () => {
  await act("retitle", { title: title.value, seen: savedTitle });
  title.value = savedTitle = state.quiz.title;
});
document.addEventListener("keydown", (event) => {
  const isOurs = state.quiz && !event.target.closest("input, textarea, form, dialog");
  if (!isOurs || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
  event.preventDefault();
  travel(event.shiftKey ? "redo" : "undo");
});
watch(render);
poll();
