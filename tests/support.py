"""Scripted parts, so that tests of the logic need no model."""

import json
import re
from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli import app
from typer.testing import CliRunner

import spacy_qgen.cli  # noqa: F401 (adds the commands)
from spacy_qgen import Draft, Reading, Target

ROOT = Path(__file__).parent.parent
TEXT = (
    "Mara Quill built the dam at Port Alder. Three valleys draw their water from Lake Fenn.\n\n"
    "The old ferry sank in 1931. A storm had torn its mooring loose."
)
NAMES = {"Mara Quill": "PERSON", "Port Alder": "GPE", "Lake Fenn": "LOC", "1931": "DATE"}

needs_sm = pytest.mark.skipif(not spacy.util.is_package("en_core_web_sm"), reason="no en_core_web_sm")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def echo(request):
    """The answer's sentence, with "what" in the answer's place."""
    start, end = request.answer
    before = re.split(r"(?<=[.!?]) ", request.passage[:start])[-1]
    after = re.split(r"[.!?](?: |$)", request.passage[end:])[0]
    return [f"{before}what{after}?"]


class Scripted:
    """Writes the `drafts` of each answer, or else echoes. Like T5, it spells little beyond ASCII."""

    language = "en"

    def __init__(self, drafts, strategy, takes_answer, rare_words, kind="short"):
        self.kind = kind
        self.drafts = drafts
        self.strategy = strategy
        self.takes_answer = takes_answer
        self.rare_words = rare_words
        self.calls = []

    def spells(self, text):
        return not re.search(r"[^\x20-\x7e°]|[<{}^~]", text)

    def generate(self, requests, device):
        self.calls.append(list(requests))
        return [
            [Draft(text, -0.001 - place) for place, text in enumerate(self._write(each))] for each in requests
        ]

    def _write(self, request):
        for key in (f"{request.opening}:{request.answer_text}", request.answer_text, "*"):
            if key in self.drafts:
                return self.drafts[key]
        return echo(request)


class Instructed(Scripted):
    """Gives the `replies` of the first key that a prompt holds."""

    def __init__(self, drafts, replies):
        super().__init__(drafts, None, True, ())
        self.replies = replies

    def follows_instructions(self):
        return True

    def complete(self, prompts, count, device):
        found = (next((own for key, own in self.replies.items() if key in each), ()) for each in prompts)
        return [[Draft(text, -0.01 * (place + 0.1)) for place, text in enumerate(own)] for own in found]


class ScriptedReader:
    def __init__(self, answers, score):
        self.answers = answers
        self.score = score
        self.asked = []

    def read(self, pairs, device):
        self.asked += [question for question, _ in pairs]
        return [Reading(self.answers.get(question, ""), self.score) for question, _ in pairs]


@spacy.registry.misc("test.Scripted.v1")
def make_scripted(drafts=(), strategy=None, takes_answer=True, rare_words=(), kind="short"):
    return Scripted(dict(drafts), strategy, takes_answer, rare_words, kind)


@spacy.registry.misc("test.Reader.v1")
def make_reader(answers=(), score=0.9):
    return ScriptedReader(dict(answers), score)


@spacy.registry.misc("test.Instructed.v1")
def make_instructed(drafts=(), replies=()):
    return Instructed(dict(drafts), dict(replies))


@spacy.registry.misc("test.Ranker.v1")
def make_ranker(scores=()):
    def rank(doc):
        found = ((re.search(re.escape(text), doc.text), score) for text, score in scores)
        return [Target(*match.span(), score) for match, score in found if match]

    return rank


def ranked(scores):
    return {"@misc": "test.Ranker.v1", "scores": list(scores.items())}


def instructed(drafts, replies):
    return {"@misc": "test.Instructed.v1", "drafts": list(drafts.items()), "replies": list(replies.items())}


def scripted(drafts=None, **options):
    return {"@misc": "test.Scripted.v1", "drafts": list((drafts or {}).items()), **options}


def reader(answers, **options):
    return {"@misc": "test.Reader.v1", "answers": list(answers.items()), **options}


def annotator(names=NAMES):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns(
        [{"label": label, "pattern": name} for name, label in names.items()]
    )
    return nlp


def recognizer(*settings):
    """Stands in for `build_recognizer`."""
    nlp = annotator({**NAMES, "Oslo": "GPE", "Ivo Brandt": "PERSON", "1952": "DATE"})
    nlp.rename_pipe("entity_ruler", "ner")
    nlp.meta["description"] = "a ruler"
    return nlp


def qgen(*args):
    return CliRunner().invoke(app, ["qgen", *map(str, args)], catch_exceptions=False)


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return Path(path)


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def pipeline(drafts=None, **config):
    nlp = annotator()
    nlp.add_pipe("qgen", config={"model": scripted(drafts), "verify": False, **config})
    return nlp


def ask(nlp, text, answers=None, drafts=None):
    doc = nlp.make_doc(text)
    doc._.qgen_answers = answers
    doc._.qgen_drafts = drafts or []
    return nlp(doc)


def generator_of(nlp):
    return nlp.get_pipe("qgen").settings.generator


def texts(doc):
    return [question.text for question in doc._.questions]


def reasons(doc):
    return [rejection.reason for rejection in doc._.qgen_report.rejected]


def assert_offsets(text, questions):
    for question in questions:
        assert text[question["answer_start"] : question["answer_end"]] == question["answer"]
        assert question["context_start"] <= question["answer_start"]
        assert question["answer_end"] <= question["context_end"] <= len(text)
        for entity in question["entities"]:
            assert text[entity["start"] : entity["end"]] == entity["text"]
            assert question["context_start"] <= entity["start"] < entity["end"] <= question["context_end"]
