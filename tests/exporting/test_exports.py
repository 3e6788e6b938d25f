"""The formats that have no reader from their makers on PyPI, each read back by its specification."""

import csv
import json
import re
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy
import pyarrow.parquet
import pytest
from bs4 import BeautifulSoup
from quizzes import ANSWERS, FIRST, ODD, OPTIONS, SECOND, STEMS, doc_with, quiz

from spacy_qgen import QGenError, Question, export
from spacy_qgen.exporting.formats import FORMATS

CHOICES = [(text, text == "1931") for text in OPTIONS]
EVIDENCE = "“A storm had torn it loose.” (page 7)"


def shown(html):
    page = BeautifulSoup(html or "", "html.parser")
    assert not page.find()  # the user's text has made no tag
    return page.get_text()


def accepts(pattern, typed):
    """Moodle's rule for a typed answer: a star stands for any text, unless a backslash comes before it."""
    parts = (re.escape(part.replace(r"\*", "*")) for part in re.split(r"(?<!\\)\*", pattern))
    return bool(re.fullmatch(".*".join(parts), typed, re.I))


def assert_moodle_quiz(types, stems, options, feedback):
    assert types == ["shortanswer", "shortanswer", "multichoice", "truefalse", "shortanswer", "essay"]
    assert list(map(shown, stems)) == STEMS
    assert options[0] == [("the dam", True), ("dam", True)]
    ((odd, _),) = options[1]
    assert accepts(odd, ODD) and not accepts(odd, ODD.replace("*", "x"))
    assert [(shown(text), is_right) for text, is_right in options[2]] == CHOICES
    assert options[3:] == [[("true", False), ("false", True)], [("storm", True), ("a storm", True)], []]
    assert shown(feedback[1]) == f'“Dr. Brandt wrote "{ODD}" on it.”'
    assert shown(feedback[4]) == EVIDENCE and ANSWERS[5] in feedback[5]


def test_moodle_xml(tmp_path):
    export(quiz(), tmp_path / "quiz.xml")
    category, *questions = ElementTree.parse(tmp_path / "quiz.xml").findall("question")
    assert (category.get("type"), category.findtext("category/text")) == (
        "category",
        "$course$/top/The <dam>",
    )
    assert questions[0].findtext("name/text") == "001 What did Mara Quill build"
    assert {each.find("questiontext").get("format") for each in questions} == {"html"}
    assert_moodle_quiz(
        [each.get("type") for each in questions],
        [each.findtext("questiontext/text") for each in questions],
        [[(a.findtext("text"), a.get("fraction") == "100") for a in q.findall("answer")] for q in questions],
        [each.findtext("generalfeedback/text") for each in questions],
    )


@pytest.mark.parametrize(
    ("paper", "name"),
    [({"title": "Dams"}, "Dams"), ({"title": "Dams", "category": "/etc and\nTCP/IP"}, " //etc and TCP//IP")],
)
def test_a_category_is_one_name(tmp_path, paper, name):
    export(quiz(), tmp_path / "quiz.xml", **paper)
    export(quiz(), tmp_path / "quiz.zip", **paper)
    assert ElementTree.parse(tmp_path / "quiz.xml").findtext("*/category/text") == f"$course$/top/{name}"
    assert read_qti(tmp_path / "quiz.zip").get("title") == "Dams"


def read_gift(block):
    def plain(text):
        text = re.sub(r"^\[(?:html|plain|moodle|markdown)\]", "", text.strip())
        return re.sub("\0(\\d+)\0", lambda match: chr(int(match[1])), text)

    hidden = re.sub(r"\\([\\#=~{}:n])", lambda m: f"\0{10 if m[1] == 'n' else ord(m[1])}\0", block)
    stem, body, feedback = re.fullmatch(
        r"::[^:]+::(\[html\][^{}]*)\{([^{}#]*)####([^{}#]*)\}", hidden
    ).groups()
    options = [(plain(text), mark == "=") for mark, text in re.findall(r"([=~])([^=~]*)", body)]
    assert not re.search(r"[=~]\s*%\d+%", body)  # a weight
    if body.strip() in ("TRUE", "FALSE"):
        kind, options = "truefalse", [(text, text.upper() == body.strip()) for text in ("true", "false")]
    else:
        rules = {"multichoice": "~" in body, "match": "->" in body, "shortanswer": options, "essay": True}
        kind = next(name for name, holds in rules.items() if holds)
    return kind, plain(stem), options, plain(feedback)


def test_gift(tmp_path):
    export(quiz(), tmp_path / "quiz.gift")
    _, *blocks = (tmp_path / "quiz.gift").read_text(encoding="utf-8").strip().split("\n\n")
    assert_moodle_quiz(*map(list, zip(*map(read_gift, blocks), strict=True)))


def read_qti(path):
    with ZipFile(path) as package:
        resource = ElementTree.parse(package.open("imsmanifest.xml")).find("{*}resources/{*}resource")
        assert resource.get("type") == "imsqti_xmlv1p2"
        root = ElementTree.parse(package.open(resource.find("{*}file").get("href"))).getroot()
    assert root.tag == "{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}questestinterop"
    return root.find("{*}assessment")


def test_qti(tmp_path):
    export(quiz(), tmp_path / "quiz.zip")
    items = read_qti(tmp_path / "quiz.zip").findall("{*}section/{*}item")
    assert len({item.get("ident") for item in items}) == 6
    assert [item.findtext(".//{*}fieldentry").removesuffix("_question") for item in items] == [
        *("short_answer", "short_answer", "multiple_choice", "true_false", "short_answer", "essay")
    ]
    assert [shown(item.findtext("{*}presentation/{*}material/{*}mattext")) for item in items] == STEMS
    scoring = []
    for item in items:
        labels = item.findall(".//{*}render_choice/{*}response_label")
        texts = {each.get("ident"): shown(each.findtext(".//{*}mattext")) for each in labels}
        assert tuple(texts.values()) in ((), OPTIONS, ("True", "False"))
        tests = item.findall(".//{*}respcondition[{*}setvar='100']//{*}varequal")
        assert {test.get("respident") for test in tests} <= {item.find("{*}presentation")[1].get("ident")}
        scoring.append([texts[test.text] if texts else test.text for test in tests])
    assert scoring == [["the dam", "dam"], [ODD], ["1931"], ["False"], ["storm", "a storm"], []]
    link = items[4].find(".//{*}displayfeedback").get("linkrefid")
    assert shown(items[4].findtext(f"{{*}}itemfeedback[@ident='{link}']//{{*}}mattext")) == EVIDENCE


def test_another_quiz_does_not_overwrite_the_first_in_canvas(tmp_path):
    names = []
    for text in ("Who?", "Why?", "Who?"):
        export(doc_with("x", [Question(text)]), tmp_path / "quiz.zip")
        names.append(read_qti(tmp_path / "quiz.zip").get("ident"))
    assert names[0] == names[2] != names[1]


def read_csv(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv(tmp_path):
    export([(quiz(), "dam")], tmp_path / "quiz.csv")
    rows = read_csv(tmp_path / "quiz.csv")
    assert [row["question"].removeprefix("'") for row in rows] == STEMS
    assert tuple(rows[2][f"choice_{n}"] for n in range(1, 5)) == OPTIONS
    assert list(rows[4].values()) == [
        "dam-q5",
        "dam",
        "cloze",
        STEMS[4],
        "storm",
        *[""] * 4,
        SECOND,
        "7",
        "0.0",
        *[""] * 3,  # it has no explanation, other answers or evidence
    ]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-4 °C", "-1+cmd|' /C calc'!A0", "@SUM(A1)", "\t\r =1"])
def test_no_cell_is_a_formula(tmp_path, text):
    question = Question(text, "choice", text, context_end=len(text), choices=(text, "-4", "+1,000.5", "a=b"))
    export([(doc_with(text, [question]), text)], tmp_path / "quiz.csv")
    (row,) = read_csv(tmp_path / "quiz.csv")
    cells = {row[name] for name in ("document", "question", "answer", "choice_1", "context")}
    assert cells == {"'" + text.strip()} and row["id"].startswith("'")
    assert (row["choice_2"], row["choice_3"], row["choice_4"]) == question.choices[1:]


def test_squad_has_the_questions_with_spans_and_says_what_it_left_out(tmp_path, caplog):
    export([(quiz(), "a"), (quiz(), "a")], tmp_path / "quiz.json")
    squad = json.loads((tmp_path / "quiz.json").read_bytes())
    assert squad["version"] == "1.1" and [each["title"] for each in squad["data"]] == ["a", "a"]
    assert [each["context"] for each in squad["data"][0]["paragraphs"]] == [FIRST, SECOND]
    found = {
        qa["id"]: (answer["text"], each["context"][answer["answer_start"] :][: len(answer["text"])])
        for article in squad["data"]
        for each in article["paragraphs"]
        for qa in each["qas"]
        for answer in qa["answers"]
    }
    assert list(found.values()) == [(text, text) for text in ("the dam", ODD, "1931", "storm")] * 2
    assert "Left out 4 question(s)" in caplog.text


def test_control_characters_do_not_break_xml(tmp_path):
    text = "a\x00b\x1b\ufffe"
    docs = [(doc_with(text, [Question(text, answer=text, context_end=len(text))]), text)]
    export(docs, tmp_path / "quiz.xml")
    export(docs, tmp_path / "quiz.zip")
    assert ElementTree.parse(tmp_path / "quiz.xml").findtext("question/answer/text") == "a b"
    assert read_qti(tmp_path / "quiz.zip").get("title") == "a b"


@pytest.mark.parametrize("name", FORMATS)
def test_a_question_with_no_answer_and_a_doc_with_no_question(tmp_path, name):
    export([doc_with("A dam.", [Question("Wherefore a dam?")]), doc_with("", [])], tmp_path / "out", name)
    if name == "qti":
        assert read_qti(tmp_path / "out").findtext(".//{*}fieldentry") == "essay_question"
    elif name == "parquet":
        assert pyarrow.parquet.read_table(tmp_path / "out").to_pylist()[0]["questions"][0]["answer"] is None
    else:
        part = {"beir": "queries.jsonl", "handouts": "key-B.html"}.get(name, "")
        text = (tmp_path / "out" / part).read_text(encoding="utf-8")
        assert ("Wherefore a dam?" in text) == (name not in ("squad", "triplets")) and "None" not in text


def test_an_id_may_be_a_numpy_number(tmp_path):
    export([(quiz(), numpy.int64(7)), (quiz(), numpy.float32(0.5))], tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [line.partition(",")[0] for line in lines] == ['{"id": 7', '{"id": 0.5']


@pytest.mark.parametrize(
    ("docs", "name", "format", "cause"),
    [
        (lambda: quiz(), "out.xlsx", None, "names no format"),
        (lambda: quiz(), "kept.csv", "word", "Unknown format"),
        (lambda: quiz(), "kept.csv", "beir", "name a folder"),
        (lambda: [(quiz(), 1), (quiz(), "1")], "out", "beir", "2 documents have the id '1'"),
        (lambda: ["A text."], "kept.csv", None, "Expected a Doc"),
        (lambda: [(quiz(), {"id": 1})], "kept.csv", None, "as its id"),
        (lambda: quiz()[:2].as_doc(), "kept.csv", None, "questions is not set"),
    ],
)
def test_a_failure_writes_nothing(tmp_path, docs, name, format, cause):
    (tmp_path / "kept.csv").write_text("kept")
    with pytest.raises(QGenError, match=cause):
        export(docs(), tmp_path / name, format)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["kept"]
