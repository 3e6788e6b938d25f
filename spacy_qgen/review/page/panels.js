// The tabs, and the two beside the questions: what is not covered, and what was set aside.

import { wording } from "./card.js";
import { button, byId, el, refill, toast } from "./dom.js";
import { isAtWork } from "./jobs.js";
import { choose } from "./questions.js";
import { act, state, watch } from "./server.js";

const NAMES = ["questions", "ideas", "aside"];
const SOURCES = { topic: "Your topic", objective: "Objective", heading: "Heading", term: "Key term" };
const PAGE = 100; // entries at a time, since a book has thousands
let current = NAMES[0];
let limit = PAGE;
let drawn = "";

export function showTab(name) {
  [current, limit] = [name, PAGE];
  for (const each of NAMES) {
    Object.assign(byId(`${each}-tab`), { ariaSelected: String(each === name), tabIndex: each === name ? 0 : -1 });
    byId(`${each}-panel`).hidden = each !== name;
  }
  if (state.quiz) render();
}

function section(title, entries, entry) {
  const more = button("Show more", () => ((limit += PAGE), render()), { "data-focus": title });
  const own = el("ul", {}, entries.slice(0, limit).map(entry));
  return entries.length ? [el("h2", {}, title), own, entries.length > limit && more] : [];
}

const note = (words) => el("p", { class: "soft" }, words);

function ideas() {
  const all = state.quiz.ideas;
  const [missed, covered] = [false, true].map((has) => all.filter((idea) => idea.numbers.length > 0 === has));
  const name = (idea) => el("div", { dir: "auto" }, el("small", {}, SOURCES[idea.source] ?? idea.source), idea.name);
  const ask = ({ name: idea, document }) =>
    button(
      isAtWork(idea) ? "Asking…" : "Ask",
      () => isAtWork(idea) || act("ask", { texts: state.quiz.texts, document, idea, kind: byId("more-kind").value }),
      { "data-focus": idea, "aria-label": `Ask about ${idea}`, "aria-disabled": String(isAtWork(idea)) },
    );
  const link = (number) =>
    button(`Question ${number}`, () => (showTab("questions"), choose(state.quiz.questions[number - 1].id)), { class: "link" });
  return [
    !missed.length && note(all.length ? "Every main idea has a question." : "This set lists no main ideas."),
    ...section("Main ideas with no question", missed, (idea) => el("li", { class: "idea" }, name(idea), ask(idea))),
    ...section("Covered", covered, (idea) => el("li", { class: "idea" }, name(idea), link(idea.numbers[0]))),
  ];
}

async function restore({ id }) {
  if (!(await act("restore", { id }))) return;
  showTab("questions");
  choose(state.quiz.questions.at(-1).id);
  toast(`It is back, as question ${state.quiz.questions.length}.`);
}

function aside() {
  const { dropped, drafts } = state.quiz;
  const entry = (own) =>
    el(
      "li",
      { class: "card" },
      wording(own),
      own.why && el("p", { class: "note warning" }, own.why),
      el("div", { class: "buttons" }, button("Bring back", () => restore(own), { "data-focus": own.id })),
    );
  return [
    !dropped.length && !drafts.length && note("Questions that you drop, and drafts that the checks reject, are kept here."),
    ...section("Dropped", dropped, entry),
    ...section("Rejected by the checks", drafts, entry),
  ];
}

function render() {
  const { questions, dropped, drafts } = state.quiz;
  const missed = state.quiz.ideas.filter((idea) => !idea.numbers.length);
  [questions.length, missed.length, dropped.length + drafts.length].forEach((number, place) => {
    byId(`${NAMES[place]}-tab`).lastElementChild.textContent = number;
  });
  const fill = { ideas, aside }[current];
  if (fill) refill(byId(`${current}-panel`), fill());
}

for (const [place, name] of NAMES.entries()) {
  byId(`${name}-tab`).addEventListener("click", () => showTab(name));
  byId(`${name}-tab`).addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step) return;
    showTab(NAMES.at((place + step) % NAMES.length));
    byId(`${current}-tab`).focus();
  });
}
showTab(current);
watch(() => {
  const now = state.serial + state.jobs.map((job) => ` ${job.number}${job.state}`).join();
  if (state.quiz && now !== drawn) render();
  drawn = now;
});
