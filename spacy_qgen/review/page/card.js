// How a question reads.

import { KINDS, el } from "./dom.js";

const line = (label, words) => words && el("p", { dir: "auto" }, el("span", { class: "soft" }, `${label} `), words);

/** Its stem and its key. A rejected draft has these too. */
export function wording({ text, answer, choices }) {
  const options = choices.map((words) =>
    words === answer
      ? el("li", { class: "right", dir: "auto" }, words, el("span", { role: "img", "aria-label": "right" }, " ✓"))
      : el("li", { dir: "auto" }, words),
  );
  return [
    el("p", { class: "stem", dir: "auto" }, text),
    options.length > 0 && el("ol", { type: "A" }, options),
    !choices.includes(answer) && line("Answer", answer && el("span", { class: "right" }, answer)),
  ];
}

export function card(question, isReplacing) {
  const badge = (words, tone) => el("span", { class: `badge ${tone}` }, words);
  const kind = question.style
    ? [`Query: ${question.style}`]
    : [KINDS[question.kind] ?? question.kind, question.is_essay && "marked by hand", question.page && `page ${question.page}`];
  return [
    el(
      "div",
      { class: "heading" },
      el("span", { class: "kind soft" }, kind.filter(Boolean).join(" · ")),
      isReplacing && badge("Being replaced…", "busy"),
      question.unchecked && badge("Checking…", "busy"),
      question.accepted && badge("✓ Accepted", "good"),
    ),
    ...wording(question),
    line("Also", question.also_right.join("; ")),
    line("Also needs", question.elsewhere.join(" ")),
    line("Why", question.explanation),
    question.rejected && !question.accepted && el("p", { class: "note warning" }, `Was rejected. ${question.rejected}`),
    question.warning && question.warning !== question.rejected && el("p", { class: "note warning" }, question.warning),
  ];
}
