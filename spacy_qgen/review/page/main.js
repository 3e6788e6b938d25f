// The frame of the page: its header, and the buttons that add a question.

import { byId, kindOptions, say, toast } from "./dom.js";
import { openDownloads } from "./download.js";
import { showTab } from "./panels.js";
import { choose, chosenQuestion, writeOwn } from "./questions.js";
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
  if (await act(way, body)) toast(`${way === "undo" ? "Undid" : "Redid"} ${label}.`);
}

function toQuestions() {
  showPane("quiz");
  showTab("questions");
}

const ownPlace = () => ({ texts: state.quiz.texts, document: chosenQuestion()?.document ?? 0 });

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
  byId("notice").hidden = !quiz.notice;
  say(byId("notice").firstElementChild, quiz.notice);
  for (const way of ["undo", "redo"]) {
    byId(way).ariaDisabled = String(!quiz[way]); // a disabled button would lose the keyboard's focus
    byId(way).title = quiz[way] ? `${byId(way).textContent} ${quiz[way].label}` : "";
  }
  for (const job of state.jobs.filter((each) => !each.is_chore)) {
    if (job.state !== "done") watched.add(job.number);
    else if (watched.delete(job.number)) announce(job);
  }
}

/** A question that arrives takes the focus from nobody. */
function announce({ note, question }) {
  const number = state.quiz.questions.findIndex((each) => each.id === question) + 1;
  toast(number ? `Question ${number} is new. ${note}` : note);
  const isIdle = !document.activeElement.closest("form, #questions, #text-pane, dialog");
  if (number && isIdle) choose(question, false);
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
onClick("ask-more", () => act("ask", { ...ownPlace(), kind: byId("more-kind").value }));
onClick("write-own", () => (toQuestions(), writeOwn(byId("more-kind").value, ownPlace())));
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
title.addEventListener("keydown", (event) => event.key === "Enter" && title.blur());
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
