import re
from pathlib import Path

import pytest
from chat_server import ChatServer
from chatting import Script
from lessons import LESSONS, reply
from querying import job_of
from support import needs_sm, qgen, read_jsonl, write_jsonl

from spacy_qgen.lang.base import LanguageRules

DUTCH = """
from spacy_qgen.lang.base import LanguageRules, any_of
from spacy_qgen.lang.phrasebook import Phrasebook


class Dutch(LanguageRules):
    code = "nl"
    request = "Schrijf in het Nederlands."
    phrasebook = Phrasebook(name="Naam", date="Datum")
    demonstratives = any_of("deze|dit")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_language_is_added_in_one_file():
    Path("dutch.py").write_text(DUTCH)
    Path("dam.txt").write_text("Mara Quill bouwde in 1931 de dam, omdat de rivier elke zomer opdroogde.")
    script = Script(f"{reply('Wie bouwde deze dam?', 'Mara Quill')}\n{reply('Wat bouwde Quill?', 'de dam')}")
    try:
        with ChatServer(script) as server:
            options = (
                "--code",
                "dutch.py",
                "--language",
                "nl",
                "--endpoint",
                server.url,
                "--format",
                "sheet",
            )
            assert (
                qgen("quiz", "dam.txt", "-n", 1, "--kind", "short", "-o", "sheet.html", *options).exit_code
                == 0
            )
    finally:
        LanguageRules.known.pop("nl", None)
    (row,) = read_jsonl(Path("dam.quiz.jsonl"))
    assert row["report"]["rejected"][0]["reason"] == "not_standalone"
    assert script.last_messages()[0].endswith("Schrijf in het Nederlands.")
    sheet = Path("sheet.html").read_text()
    assert all(each in sheet for each in ('<html lang="nl"', "Naam", "Wat bouwde Quill?"))


@needs_sm
def test_check_tells_the_language_of_each_row():
    rows = [
        {
            "id": code,
            "text": each.text,
            "questions": [
                {"text": text, "answer": each.answer}
                for text in (each.question, each.question.replace("1931", "1932"))
            ],
        }
        for code, each in LESSONS.items()
    ]
    write_jsonl(Path("set.jsonl"), rows)
    with ChatServer(Script()) as server:
        assert qgen("check", "set.jsonl", "--endpoint", server.url, "-o", "out.jsonl").exit_code == 0
    for row in read_jsonl(Path("out.jsonl")):
        assert [each["meta"] for each in row["questions"]] == [{"language": row["id"]}]
        assert [each["reason"] for each in row["report"]["rejected"]] == ["unfaithful_number"]


def searcher(messages):
    """Writes the lesson's question in the language that it is told to, and passes every check."""
    job, last = job_of(messages), messages[-1]["content"]
    if job in ("answers", "supports"):
        return "Yes"
    lesson = LESSONS[
        {"German": "de", "Spanish": "es", "Japanese": "ja"}[re.findall(r" in (\w+)\.", last)[-1]]
    ]
    return (
        reply(lesson.why, re.split(r"(?<=\D{3}\.|\d{3}\.) |(?<=。)", lesson.text)[1], 2)
        if job == "draft"
        else lesson.why
    )


def test_a_test_set_has_each_query_in_the_language_of_its_chunk():
    codes = ("de", "es", "ja")
    write_jsonl(Path("rows.jsonl"), [{"id": code, "text": LESSONS[code].text} for code in codes])
    with ChatServer(searcher) as server:
        options = ("--total", 3, "--style", "question", "--overlap", 1, "--endpoint", server.url)
        result = qgen("testset", "rows.jsonl", "-o", "set", *options)
    assert [each["text"] for each in read_jsonl(Path("set/queries.jsonl"))] == [
        LESSONS[each].why for each in codes
    ]
    assert re.search(r"all +3 +\d+% +100% +1.00", result.output)
    small = qgen("testset", "rows.jsonl", "-o", "small", "--total", 1, "--writer", "seq2seq")
    assert small.exit_code == 2 and "--writer chat" in small.output
