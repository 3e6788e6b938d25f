"""GIFT, through the parser `gift-pegjs`. `make gift-reader` installs it."""

import json
import subprocess
from html import unescape

import pytest
from quizzes import ODD, OPTIONS, STEMS, doc_with, quiz
from support import ROOT

from spacy_qgen import Question, export

PARSER = ROOT / ".gift-reader/node_modules/gift-pegjs"
PROGRAM = 'console.log(JSON.stringify(require(process.argv[1]).parse(fs.readFileSync(0, "utf8"))))'
pytestmark = pytest.mark.skipif(not PARSER.exists(), reason="no gift-pegjs: run make gift-reader")


def parsed(file):
    output = subprocess.check_output(["node", "-e", PROGRAM, PARSER], input=file.read_bytes())
    return json.loads(output)


def test_every_kind_is_read_back(tmp_path):
    export(quiz(), tmp_path / "quiz.gift", category="TCP/IP:\n\n{week} \\new")
    category, *questions = parsed(tmp_path / "quiz.gift")
    assert category == {"type": "Category", "title": "$course$/top/TCP//IP: {week} \\ new"}
    assert [each["type"] for each in questions] == ["Short", "Short", "MC", "TF", "Short", "Essay"]
    assert [unescape(each["stem"]["text"]) for each in questions] == STEMS
    typed = [[each["text"]["text"] for each in questions[n]["choices"]] for n in (0, 1, 4)]
    assert typed == [["the dam", "dam"], [ODD.replace("*", "\\*").replace("->", "-*>")], ["storm", "a storm"]]
    options = [(unescape(c["text"]["text"]), c["isCorrect"], c["weight"]) for c in questions[2]["choices"]]
    assert options == [(text, text == "1931", None) for text in OPTIONS]
    assert questions[3]["isTrue"] is False
    assert questions[4]["globalFeedback"]["text"] == "“A storm had torn it loose.” (page 7)"


def test_an_answer_that_looks_like_syntax_stays_an_answer(tmp_path):
    keys = ["T", "FALSE", "#3", "%5%", "[html]", "// x", "a\\", "1..2", "$CATEGORY: x"]
    questions = [Question(f"{key} what?", answer=key) for key in keys]
    export(doc_with("x", [*questions, Question("Why?")]), tmp_path / "quiz.gift")
    _, *typed, essay = parsed(tmp_path / "quiz.gift")
    assert [(each["type"], each["choices"][0]["text"]["text"]) for each in typed] == [
        ("Short", k) for k in keys
    ]
    assert [each["stem"]["text"] for each in typed] == [each.text for each in questions]
    assert essay["type"] == "Essay"
