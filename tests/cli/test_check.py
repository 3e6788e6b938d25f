import json
from pathlib import Path

import pytest
from chat_server import ChatServer
from support import annotator, qgen, read_jsonl, write_jsonl

from spacy_qgen import Evidence, Question, Rejection, Report
from spacy_qgen.extensions import set_questions, set_report
from spacy_qgen.models.conversation import Usage

TEXT = "# The dam\n\n**Mara Quill** built the dam at Port Alder. The old ferry sank in 1931."
GOOD = {"text": "When did the old ferry sink?", "answer": "1931", "id": "mine"}
BAD = {"text": "When did the new ferry sink?", "answer": "1952"}
ROW = {"id": "dam", "text": TEXT, "markdown": True, "questions": [GOOD, BAD]}


class Checker:
    """Keeps a question whose answer is in the text."""

    name, usage = "qgen_relex", Usage()

    def __init__(self):
        self.settings, self.seen, self.stop_at = [], [], None

    def build(self, entities, settings):
        self.settings.append((entities, settings))
        nlp = annotator()
        nlp.add_pipe("sentencizer", self.name)
        nlp._components[-1] = (self.name, self)
        return nlp

    def pipe(self, docs, batch_size, on_questions):
        for doc in docs:
            if len(self.seen) == self.stop_at:
                raise KeyboardInterrupt
            self.seen.append(drafts := doc._.qgen_drafts)
            kept = [self._kept(doc.text, each) for each in drafts if each["answer"] in doc.text]
            wrong = [each["text"] for each in drafts if each["answer"] not in doc.text]
            rejected = tuple(Rejection(text, "unsupported", "The text does not say so.") for text in wrong)
            set_questions(doc, kept)
            set_report(doc, Report(len(drafts), len(kept), None, rejected))
            yield doc

    def _kept(self, text, draft):
        start = text.index(draft["answer"])
        span = start, start + len(draft["answer"])
        return Question(
            draft["text"], "short", draft["answer"], *span, None, *span, evidence=(Evidence(*span),)
        )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl("set.jsonl", [ROW])


@pytest.fixture
def checker(monkeypatch):
    monkeypatch.setattr("spacy_qgen.corpus.order.build_checker", (checker := Checker()).build)
    return checker


def test_the_listing_says_why_and_ends_with_the_counts(checker):
    result = qgen("check", "set.jsonl", "--min-score", 0.5, "--device", "cpu", "--entities", "hub")
    assert (checker.settings, checker.seen) == ([("hub", {"min_score": 0.5, "device": "cpu"})], [[GOOD, BAD]])
    assert result.exit_code == 0 and result.stdout.splitlines() == [
        "dam",
        "  1. When did the old ferry sink?",
        "     Answer: 1931",
        "  Rejected: When did the new ferry sink?",
        "     Why: The text does not say so.",
        "",
        "Checked 2 question(s): 1 kept, 1 rejected.",
    ]


def test_rows_are_like_generate_s_with_offsets_into_the_user_s_text(checker):
    result = qgen("check", "set.jsonl", "--format", "jsonl")
    row = json.loads(result.stdout)
    ((question,), (rejection,)) = row["questions"], row["report"]["rejected"]
    assert row["text"] == TEXT and TEXT[question["answer_start"] : question["answer_end"]] == "1931"
    assert rejection["draft"] == BAD["text"] and "1 kept, 1 rejected" in result.stderr


def test_a_file_for_people_has_what_was_kept_and_stdout_the_rest(checker):
    result = qgen("check", "set.jsonl", "-o", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert GOOD["text"] in page and BAD["text"] not in page and "**" not in page
    assert f"Rejected: {BAD['text']}" in result.stdout


def test_a_malformed_row_is_an_error_and_the_others_are_checked(checker):
    write_jsonl("set.jsonl", [{"id": "bare", "questions": [GOOD]}, ROW])
    result = qgen("check", "set.jsonl", "-o", "out.jsonl")
    bare, dam = read_jsonl("out.jsonl")
    assert result.exit_code == 1 and "line 1: The text is needed" in bare["error"] in result.stderr
    assert len(dam["questions"]) == 1 and result.stdout.endswith("1 kept, 1 rejected.\n")


def test_the_output_may_not_be_the_set(checker):
    result = qgen("check", "set.jsonl", "-o", "./set.jsonl", "--force")
    assert result.exit_code == 2 and read_jsonl("set.jsonl") == [ROW] and not checker.settings


@pytest.mark.parametrize(("last", "checked"), [(BAD, 2), ({**BAD, "answer": "1931"}, 6)])
def test_a_stopped_run_resumes_unless_a_question_was_edited(checker, last, checked):
    write_jsonl("set.jsonl", [ROW] * 6)
    checker.stop_at = 5
    assert "4 of 6" in qgen("check", "set.jsonl", "-o", "out.jsonl").stderr
    checker.seen, checker.stop_at = [], None
    write_jsonl("set.jsonl", [{**ROW, "questions": [GOOD, last]}, *[ROW] * 5])
    qgen("check", "set.jsonl", "-o", "out.jsonl")
    assert len(checker.seen) == checked and len(read_jsonl("out.jsonl")) == 6


def test_the_real_checks_on_an_endpoint_keep_what_they_kept_in_either_of_our_formats(monkeypatch):
    monkeypatch.setattr("spacy_qgen.pipeline.load._with_entities", lambda *_: annotator())
    with ChatServer() as server:
        options = "--endpoint", server.url, "--model", "tiny"
        for name in ("out.jsonl", "out.csv"):
            first = qgen("check", "set.jsonl", "-o", name, *options)
            assert "1952" in first.stdout.partition("Why: ")[2] and "The chat model answered" in first.stderr
            assert qgen("check", name, *options).stdout.endswith("1 kept, 0 rejected.\n")
    ((kept,),) = (row["questions"] for row in read_jsonl("out.jsonl"))
    assert kept["id"] == "mine" and kept["score"] > 0
    assert "The old ferry sank in 1931." in [TEXT[each["start"] : each["end"]] for each in kept["evidence"]]
