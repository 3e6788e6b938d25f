// The form in which a question is edited or written.

import { button, el, kindOptions, say } from "./dom.js";

const BLANK = "_____";
const MOST_OPTIONS = 8;
let made = 0;

/** `save` gets the question's fields, and throws to keep the form open. */
export function editor(question, { save, close }) {
  const name = `right-${(made += 1)}`;
  const kind = el("select", { onchange: arrange }, kindOptions());
  const text = area(question.text);
  const answer = area(question.answer);
  const others = area(question.also_right.join("\n"), { "data-lines": true });
  const explanation = area(question.explanation);
  const list = el("div", { class: "options" });
  const addOption = button("Add an option", () => (list.append(option("")), arrange(), lastOption().focus()));
  const lastOption = () => list.lastElementChild.querySelector("textarea");
  const truth = ["true", "false"].map((value) =>
    el("input", { type: "radio", name: `${name}-truth`, value, checked: question.answer === value }),
  );
  const error = el("p", { class: "note danger", role: "alert", hidden: true });
  const parts = {
    blank: button("Blank the selected words", blank),
    answer: el("label", {}, "Answer", answer),
    others: el("label", {}, "Also accept, one on each line", others),
    options: el("fieldset", {}, el("legend", {}, "Options, with the right one marked"), list, addOption),
    truth: el(
      "fieldset",
      { class: "choices" },
      el("legend", {}, "The statement is"),
      truth.map((input) => el("label", {}, input, input.value === "true" ? "True" : "False")),
    ),
  };
  const form = el(
    "form",
    { class: "editor", onsubmit: submit, onkeydown: onKey },
    el("label", {}, "Kind", kind),
    el("label", {}, "Question", text),
    [parts.blank, parts.options, parts.truth, parts.answer, parts.others],
    el("label", {}, "Explanation", explanation),
    error,
    el("div", { class: "buttons" }, el("button", { class: "primary" }, "Save"), button("Cancel", () => close())),
  );

  // The right option is the marked one, so rewording it cannot leave the question without a key.
  function option(words, isRight = false) {
    const row = el(
      "div",
      {},
      el("input", { type: "radio", name, checked: isRight }),
      area(words),
      button("✕", () => (row.remove(), arrange(), addOption.focus())),
    );
    return row;
  }

  function arrange() {
    const shown = {
      choice: ["options"],
      true_false: ["truth"],
      cloze: ["blank", "answer", "others"],
      deep: ["answer"],
    }[kind.value] ?? ["answer", "others"];
    for (const [part, element] of Object.entries(parts)) element.hidden = !shown.includes(part);
    if (kind.value === "choice" && !list.children.length) {
      list.append(option(answer.value, true), option(""), option(""), option(""));
    }
    [...list.children].forEach((row, place) => {
      const labels = ["Right answer: option", "Option", "Remove option"];
      [...row.children].forEach((each, at) => (each.ariaLabel = `${labels[at]} ${"ABCDEFGH"[place] ?? place + 1}`));
    });
    addOption.disabled = list.children.length >= MOST_OPTIONS;
  }

  function blank() {
    const words = text.value.slice(text.selectionStart, text.selectionEnd);
    if (words.trim()) answer.value = words.trim();
    text.setRangeText(words.trim() ? words.replace(words.trim(), BLANK) : BLANK);
    text.focus();
  }

  function fields() {
    const rows = parts.options.hidden ? [] : [...list.children].map((row) => [...row.children]);
    const key = {
      choice: () => rows.find(([radio]) => radio.checked)?.[1].value,
      true_false: () => truth.find((input) => input.checked)?.value,
    }[kind.value];
    return {
      kind: kind.value,
      text: text.value,
      answer: key ? key() : answer.value,
      choices: rows.map(([, words]) => words.value),
      also_right: parts.others.hidden ? [] : others.value.split("\n"),
      explanation: explanation.value,
    };
  }

  async function submit(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      await save(fields());
      close();
    } catch (refusal) {
      say(error, refusal.message);
    }
    form.ariaBusy = null;
  }

  function onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape" && (!isChanged() || confirm("Discard your changes?"))) close();
    if (event.key === "Enter" && event.target.matches("textarea:not([data-lines])")) submit(event);
  }

  kind.value = question.choices.length ? "choice" : question.kind;
  kind.value ||= "short";
  list.append(...question.choices.map((words) => option(words, words === question.answer)));
  arrange();
  const first = JSON.stringify(fields());
  const isChanged = () => JSON.stringify(fields()) !== first;
  return { form, focus: () => text.focus(), isChanged };
}

const area = (words, attributes = {}) => el("textarea", { rows: 1, dir: "auto", ...attributes }, words);
