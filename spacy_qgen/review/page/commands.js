// What a teacher does to a question that is in the quiz.

import { toast } from "./dom.js";
import { act, send, state } from "./server.js";

export const questionOf = (id) => state.quiz.questions.find((each) => each.id === id);

const placeOf = (id) => state.quiz.questions.findIndex((each) => each.id === id);

export const accept = ({ id, version }) =>
  act("accept", () => ({ id, version, accepted: !questionOf(id)?.accepted }));

export const replace = ({ id, version }) => act("replace", { id, version });

export async function drop({ id, version }) {
  const number = placeOf(id) + 1;
  if (await act("drop", () => questionOf(id) && { id, version })) toast(`Question ${number} is set aside. Undo brings it back.`);
}

export const moveBefore = (id, before) => act("move", { id, before });

/** One place up or down. */
export const move = ({ id }, step) =>
  act("move", () => {
    const [questions, place] = [state.quiz.questions, placeOf(id) + step];
    return questions[place] && { id, before: questions[step < 0 ? place : place + 1]?.id ?? null };
  });

export const write = (place, question) => send("do/write", { texts: state.quiz.texts, ...place, question });

const whole = ({ text, choices, answer, also_right, explanation }) =>
  [text, ...choices.map((each) => `– ${each}`), `Answer: ${[answer, ...also_right].join("; ")}`, explanation]
    .filter(Boolean)
    .join("\n");

/** What saves an edit. After a conflict, the user has seen the other side, and a second try wins. */
export function saver({ id, version, document }) {
  let isGone = false;
  return async (question) => {
    try {
      await (isGone ? write({ document }, question) : send("do/edit", { id, version, question }));
    } catch (error) {
      if (!error.isConflict) throw error;
      const [now, before] = [questionOf(id), version];
      [isGone, version] = [!now, now?.version];
      const way = now
        ? `It now reads:\n${whole(now)}\nSave again to replace that, or cancel.`
        : "Save again to add yours as a new question, or cancel.";
      const isOfQuestion = isGone || version !== before;
      throw isOfQuestion ? new Error(`${error.message} ${way}`) : error;
    }
  };
}
