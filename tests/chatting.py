"""A scripted chat model, so that tests of the chat writer need no real one."""

import re

import spacy
from support import NAMES, annotator


def is_check(messages):
    return messages[-1]["content"].startswith("Source:")


def recite(messages):
    """Asks of each sentence for its last word, and passes every check."""
    if is_check(messages):
        return "Yes"
    lines = re.findall(r"(?m)^(\d+)\. (.*?) (\[[^\]]+\]|\S+)\.$", messages[-1]["content"])
    return "\n".join(f"E: {number}\nQ: {start} what?\nA: {last}" for number, start, last in lines)


class Script:
    """Gives its replies in turn, and then nothing. It keeps what it was sent."""

    def __init__(self, *replies, verdict="Yes"):
        self.replies, self.verdict, self.sent = list(replies), verdict, []

    def __call__(self, messages):
        self.sent.append(messages)
        if is_check(messages):
            return self.verdict
        reply = self.replies.pop(0) if self.replies else ""
        return reply(messages) if callable(reply) else reply

    def last_messages(self, checks=False):
        return [each[-1]["content"] for each in self.sent if is_check(each) == checks]


def chat(function, names=NAMES, **config):
    spacy.registry.misc.register("test.Function.v1", func=lambda: function)
    nlp = annotator(names)
    nlp.add_pipe("qgen", config={"model": {"@misc": "test.Function.v1"}, "writer": "chat", "n": 1, **config})
    return nlp
