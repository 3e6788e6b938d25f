"""A scripted chat model, so that tests of the chat writer need no real one."""

import re

import spacy
from support import NAMES, annotator


def job_of(messages):
    """Which of our prompts it is: "write", "distractors", "verify" or "critic"."""
    last = messages[-1]["content"]
    if last.startswith("Source:"):
        return "distractors" if "\nRight: " in last else "verify"
    return "critic" if last.startswith("Q:") else "write"


def is_check(messages):
    return job_of(messages) in ("verify", "critic")


def recite(messages):
    """Asks of each sentence for its last word, and passes every check."""
    if is_check(messages):
        return "Yes"
    lines = re.findall(r"(?m)^(\d+)\. (.*?) (\[[^\]]+\]|\S+)\.$", messages[-1]["content"])
    return "\n".join(f"E: {number}\nQ: {start} what?\nA: {last}" for number, start, last in lines)


class Script:
    """Gives its replies in turn, and then nothing. It keeps what it was sent.

    It proposes `distractors`, and knows them to be wrong unless they are `also_right`.
    """

    def __init__(self, *replies, verdict="Yes", distractors=(), also_right=()):
        self.replies, self.verdict, self.sent = list(replies), verdict, []
        self.distractors, self.also_right = distractors, also_right

    def __call__(self, messages):
        self.sent.append(messages)
        last = messages[-1]["content"]
        if (job := job_of(messages)) == "critic":
            return "Yes"
        if job == "distractors":
            return "\n".join(f"- {each}" for each in self.distractors)
        if job == "verify":
            answer = re.search(r"(?m)^Answer: (.*)", last)[1]
            if answer.lower() in map(str.lower, self.distractors) and answer not in self.also_right:
                return "No"
            return self.verdict(last) if callable(self.verdict) else self.verdict
        reply = self.replies.pop(0) if self.replies else ""
        return reply(messages) if callable(reply) else reply

    def last_messages(self, job="write"):
        return [each[-1]["content"] for each in self.sent if job_of(each) == job]


def chat(function, names=NAMES, **config):
    spacy.registry.misc.register("test.Function.v1", func=lambda: function)
    nlp = annotator(names)
    nlp.add_pipe("qgen", config={"model": {"@misc": "test.Function.v1"}, "writer": "chat", "n": 1, **config})
    return nlp
