"""A review server with a scripted writer, and a set to review."""

import re
import threading
from contextlib import contextmanager
from pathlib import Path

from chatting import chat, job_of, recite
from support import write_jsonl
from waitress.wasyncore import close_all

from spacy_qgen import read_set
from spacy_qgen.corpus.order import Order
from spacy_qgen.review.server import listen
from spacy_qgen.review.session import Session

MARKUP = "<img src=x onerror=alert(1)>"
TEXT = (
    f"# The dam\n\nA sign by the road reads 🌊 `{MARKUP}` in red paint. "
    "**Mara Quill** built the great dam at Port Alder.\n\n"
    "## The ferry\n\nThe old wooden ferry sank in 1931. A winter storm had torn loose its mooring.\n\n"
    "## The valleys\n\nThree dry valleys draw their water from the lake. "
    "Farmers on the terraces mostly grow barley."
)
STEMS = ["Who built the great dam?", "When did the old ferry sink?", "What did the storm tear loose?"]
DRAFT = "Which crop do the terrace farmers favour?"


def question(name, stem, answer, sentence, **more):
    start = TEXT.index(sentence)
    span = {"start": start, "end": start + len(sentence)}
    places = {"context_start": span["start"], "context_end": span["end"], "evidence": [span]}
    return {"id": name, "text": stem, "answer": answer, **places, **more}


def write_set(path="dam.jsonl"):
    questions = [
        question("who", STEMS[0], "Mara Quill", "Mara Quill** built the great dam at Port Alder."),
        question(
            "when", STEMS[1], "1931", "The old wooden ferry sank in 1931.", choices=["1913", "1931", "1952"]
        ),
        question("what", STEMS[2], "its mooring", "A winter storm had torn loose its mooring."),
    ]
    coverage = [
        {"idea": "The ferry", "source": "heading", "questions": ["when", "what"]},
        {"idea": "Mara Quill", "source": "term", "questions": ["who"]},
        {"idea": "The valleys", "source": "heading", "questions": []},
    ]
    rejected = [{"draft": DRAFT, "reason": "low_score", "detail": "0.2", "answer": "barley"}]
    report = {"requested": 3, "returned": 3, "rejected": rejected, "coverage": coverage}
    row = {"id": "dam.md", "text": TEXT, "markdown": True, "questions": questions, "report": report}
    return write_jsonl(path, [row])


class Model:
    """It asks for each sentence's last word, and verifies an answer that its source has."""

    def __init__(self):
        self.may_write, self.fault = threading.Event(), None
        self.may_write.set()

    def __call__(self, messages):
        if self.fault:
            raise self.fault
        if job_of(messages) == "verify":
            last = messages[-1]["content"]
            return "Yes" if re.search(r"(?m)^Answer: (.*)", last)[1] in last.split("\nQuestion:")[0] else "No"
        assert job_of(messages) != "write" or self.may_write.wait(60)
        return recite(messages)

    def build(self, entities, strategy, settings):
        return chat(self, **settings)


class Review:
    def __init__(self, session, address, model):
        self.session, self.address, self.model = session, address, model

    @property
    def saved(self):
        """What the file holds now."""
        return read_set(self.session.work.store.path)


@contextmanager
def review_of(path, monkeypatch):
    model, session = Model(), Session(Order({"writer": "chat"}))
    monkeypatch.setattr("spacy_qgen.corpus.order.build", model.build)
    server, address = listen(session)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        if path:
            session.open(str(Path(path)))
        yield Review(session, address, model)
    finally:
        model.may_write.set()
        stop(server, thread)
        session.close()


def stop(server, thread):
    """The loop ends with its map empty. Nothing closes before that, since any thread may still wake it."""
    sockets = {}

    def take_sockets():
        sockets.update(server._map)
        server._map.clear()

    server.trigger.pull_trigger(take_sockets)
    thread.join()
    server.task_dispatcher.shutdown()
    close_all(sockets)
