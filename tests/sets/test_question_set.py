import csv
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from chatting import chat, recite
from quizzes import ANSWERS, KINDS, OPTIONS, STEMS, quiz
from support import ROOT, qgen, read_jsonl, write_jsonl

import spacy_qgen
from spacy_qgen import QGenError, Question, read_set
from spacy_qgen.exporting.formats import FORMATS
from spacy_qgen.sets.marks import marked

MARKDOWN = "# The dam\n\n**Mara Quill** built the dam at *Port\nAlder*. The old ferry sank in `1931`.\n"
RELEASED = ROOT / "tests/released/0.1.0/questions.jsonl"
WHEN = {"text": "When did the ferry sink?", "answer": "1931"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spacy_qgen.export([(quiz(), "dam")], "set.jsonl")


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr("spacy_qgen.corpus.order.build", lambda _, __, settings: chat(recite, **settings))


def row(name, *questions, **fields):
    return {"id": name, "text": "The ferry sank in 1931.", "questions": list(questions), **fields}


def stems(path):
    return [each.findtext("questiontext/text") for each in ElementTree.parse(path).findall("*[questiontext]")]


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["moodle", "gift", "csv", "anki", "html", "sheet", "key", "squad", "ragas"])
def test_a_saved_set_exports_as_the_quiz_itself_would_have(name, scripted):
    write_jsonl("in.jsonl", [{"id": "dam", "text": MARKDOWN, "markdown": True}])
    assert (
        qgen("quiz", "in.jsonl", "-n", 2, "--kind", "short", "--format", name, "-o", "first").exit_code == 0
    )
    assert qgen("export", "in.quiz.jsonl", "--format", name, "-o", "second").exit_code == 0
    first = Path("first").read_text(encoding="utf-8")
    for number, question in enumerate(read_set("in.quiz.jsonl").questions, 1):
        first = first.replace(f"dam-q{number}", question.id)
    assert Path("second").read_text(encoding="utf-8") == first
    assert ("**" in Path("second").read_text(encoding="utf-8")) != FORMATS[name].is_for_people


def test_saving_changes_nothing_in_a_set(scripted):
    Path("dam.md").write_text(MARKDOWN, encoding="utf-8")
    qgen("quiz", "dam.md", "-n", 2, "--kind", "short,cloze")
    read_set("dam.quiz.jsonl").save("again.jsonl")
    assert read_jsonl("again.jsonl") == read_jsonl("dam.quiz.jsonl")


def test_fields_that_are_not_ours_survive_a_save():
    write_jsonl("set.jsonl", [row("a", {**WHEN, "hint": "a year"}, unit=3, pages="4-5", title="Ferries")])
    for _ in range(2):
        read_set("set.jsonl").save("set.jsonl")
    assert read_set("set.jsonl").title is None
    (saved,) = read_jsonl("set.jsonl")
    assert (saved["unit"], saved["pages"], saved["title"]) == (3, "4-5", "Ferries")
    assert saved["questions"][0]["meta"] == {"hint": "a year"}


def test_editing_in_python():
    own = read_set("set.jsonl")
    first, *rest = own.questions
    assert [each.text for each in own.questions] == STEMS and own.document_of(first).id == "dam"
    edited = [Question("Who?", answer="Mara"), rest[1], replace(first, answer="Łódź")]
    replace(own, questions=edited, title="Week 3").save("set.jsonl")
    again = read_set("set.jsonl")
    assert ([each.answer for each in again.questions], again.title) == (["Mara", "1931", "Łódź"], "Week 3")
    assert again.questions[2].id == first.id and again.questions[2].answer_start is None
    with pytest.raises(QGenError, match="must each be a Question"):
        replace(own, questions=["Who?"])
    with pytest.raises(QGenError, match="Expected a Doc"):
        spacy_qgen.export(own, "quiz.xml")


def test_an_order_across_documents_is_saved_and_exported():
    write_jsonl("set.jsonl", [row(name, *({"text": f"{name}{n}?"} for n in (1, 2))) for name in "ab"])
    own = read_set("set.jsonl")
    replace(own, questions=[own.questions[place] for place in (2, 0, 3, 1)]).save("set.jsonl")
    assert [each["id"] for each in read_jsonl("set.jsonl")] == ["a", "b"]
    assert qgen("export", "set.jsonl", "-o", "quiz.csv").exit_code == 0
    assert qgen("export", "quiz.csv", "-o", "quiz.xml").exit_code == 0
    assert stems("quiz.xml") == ["b1?", "a1?", "b2?", "a2?"]


def test_each_question_gets_an_id_of_its_own():
    coverage = {
        "requested": 1,
        "returned": 1,
        "coverage": [{"idea": "x", "source": "term", "questions": ["q"]}],
    }
    write_jsonl("set.jsonl", [row(name, {**WHEN, "id": "q"}, WHEN, WHEN, report=coverage) for name in "ab"])
    own = read_set("set.jsonl")
    assert len({each.id for each in own.questions}) == 6 and own.questions == read_set("set.jsonl").questions
    assert [each.report.coverage[0].questions for each in own.documents] == [("q",), (own.questions[3].id,)]


def test_our_csv_comes_back_with_all_that_a_quiz_shows(scripted):
    Path("dam.md").write_text(MARKDOWN, encoding="utf-8")
    qgen("quiz", "dam.md", "-n", 2, "--kind", "short")
    own = read_set("dam.quiz.jsonl")
    first, second = own.questions
    edited = [
        replace(first, explanation="=It is so.", also_right=("the port", "Alder")),
        replace(second, also_right=("19|31", '["x"]'), meta={"page": 3}),
    ]
    for name in ("quiz.csv", "direct.gift"):
        replace(own, questions=edited).export(name, title="T")
    read_set("quiz.csv").export("again.gift", title="T")
    assert Path("again.gift").read_text(encoding="utf-8") == Path("direct.gift").read_text(encoding="utf-8")
    assert [each.score for each in read_set("quiz.csv").questions] == [first.score, second.score]


def test_ids_stay_through_a_drop_and_a_spreadsheet():
    own = read_set("set.jsonl")
    replace(own, questions=own.questions[:0:-1]).export("quiz.csv")
    read_set("quiz.csv").export("beir", "beir")
    assert [each["_id"] for each in read_jsonl("beir/queries.jsonl")] == [e.id for e in own.questions[:0:-1]]


def test_a_table_s_text_is_not_read_as_markdown_once_it_is_saved():
    text = "The <div> tag makes a block, and __init__ an object."
    Path("web.csv").write_text(f'document,question,context\nweb.md,Why?,"{text}"')
    read_set("web.csv").save("web.jsonl")
    read_set("web.jsonl").export("again.csv")
    assert table("again.csv")[0]["context"] == text


def test_other_answers_to_accept_keep_a_long_answer_typed():
    long = {**WHEN, "answer": "in the year 1931", "evidence": [{"start": 0, "end": 23}]}
    write_jsonl("set.jsonl", [row("a", long, {**long, "also_right": ["1931"]})])
    read_set("set.jsonl").export("quiz.xml")
    types = [each.get("type") for each in ElementTree.parse("quiz.xml").getroot()]
    assert types == ["category", "essay", "shortanswer"]


def test_a_csv_that_was_edited_in_a_spreadsheet():
    qgen("export", "set.jsonl", "-o", "quiz.csv")
    rows = table("quiz.csv")
    rows[2] |= {"choice_2": "in 1931", "answer": "B"}
    rows[3]["answer"] = "FALSE"
    added = {"question": "Which café?", "answer": "Café Noir", "also_right": "Noir|the Noir"}
    with open("quiz.csv", "w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows([rows[3], added, rows[2]])
    statement, new, choice = read_set("quiz.csv").questions
    assert (statement.answer, new.kind, new.also_right) == ("false", "short", ("Noir", "the Noir"))
    assert (choice.answer, choice.choices) == ("in 1931", (OPTIONS[0], "in 1931", *OPTIONS[2:]))
    assert qgen("export", "quiz.csv", "-o", "quiz.xml").exit_code == 0 and len(stems("quiz.xml")) == 3


@pytest.mark.parametrize("name", [name for name, each in FORMATS.items() if not each.needs_text])
def test_a_set_of_the_last_release_exports_without_its_text(name):
    result = qgen("export", RELEASED, "--format", name, "-o", "out")
    assert result.exit_code == 0 and "Wrote 4 question(s)" in result.stderr
    assert (
        FORMATS[name].files or name in ("qti", "parquet") or b"built the dam in" in Path("out").read_bytes()
    )


def test_a_set_of_the_last_release_is_saved_whole():
    read_set(RELEASED).save("again.jsonl")
    for old, new in zip(read_jsonl(RELEASED), read_jsonl("again.jsonl"), strict=True):
        assert old["id"] == new["id"] and old["report"]["reason"] == new["report"]["reason"]
        assert all(a.items() <= b.items() for a, b in zip(old["questions"], new["questions"], strict=True))


@pytest.mark.parametrize("output", ["quiz.xml", "quiz.csv", "quiz.jsonl", "quiz.html", "-"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"choices": ["1930", "in 1931"]}, "is none of its options"),
        ({"kind": "cloze"}, "no blank"),
        ({"kind": "choice"}, "at least two options"),
    ],
)
def test_an_item_that_cannot_be_graded_is_named_and_nothing_is_written(output, fault, cause):
    write_jsonl("set.jsonl", [row("a", {"text": "Why?"}, {**WHEN, **fault})])
    result = qgen("export", "set.jsonl", "-o", output)
    assert result.exit_code == 2 and "Question 2 of a, “When did the ferry sink?”" in result.stderr
    assert cause in result.stderr and not result.stdout and [*Path().iterdir()] == [Path("set.jsonl")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "upgrade spacy-qgen"),
        ({"questions": None}, 'needs "questions"'),
        ({"questions": [{**WHEN, "evidence": ["It sank."]}]}, "not as qgen writes them"),
        ({"questions": [{**WHEN, "answer_start": "3"}]}, "not as qgen writes them"),
        ({"questions": [{**WHEN, "score": "high"}]}, "not as qgen writes them"),
        ({"report": "fine"}, '"report" is not as qgen writes it'),
    ],
)
def test_a_malformed_row_is_named(change, cause):
    write_jsonl("set.jsonl", [row("a", WHEN), {**row("b"), **change}])
    with pytest.raises(QGenError, match=f"set.jsonl, line 2: .*{cause}"):
        read_set("set.jsonl")


def test_only_the_accepted_questions():
    assert "No question of the set has been accepted" in qgen("export", "set.jsonl", "--accepted").stderr
    own = read_set("set.jsonl")
    replace(own, questions=[own.questions[0], marked(own.questions[2], accepted=True)]).save("set.jsonl")
    qgen("export", "set.jsonl", "--accepted", "-o", "quiz.csv")
    assert [(each["kind"], each["answer"]) for each in table("quiz.csv")] == [(KINDS[2], ANSWERS[2])]


def test_the_set_is_not_its_own_output():
    before = Path("set.jsonl").read_bytes()
    assert "both input and output" in qgen("export", "set.jsonl", "-o", "set.jsonl").stderr
    assert Path("set.jsonl").read_bytes() == before


def test_export_needs_no_model_library():
    """spaCy itself imports PyTorch where it finds it, so here it finds none."""
    program = (
        "import runpy, sys\n"
        "sys.modules.update(dict.fromkeys(['torch', 'transformers', 'ctranslate2', 'onnxruntime']))\n"
        "runpy.run_module('spacy', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, "qgen", "export", "set.jsonl", "--format", "jsonl"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    assert [each["text"] for each in json.loads(printed)["questions"]] == STEMS


@pytest.mark.parametrize("answer", ["01/02/26", "2-Jan", "50.00%", "7", "1000", "1/2", "1,000", "a half"])
def test_an_answer_that_a_spreadsheet_has_changed_gets_a_warning(answer):
    rows = f'question,answer,kind,context\nHow much?,"{answer}",Short answer,"1/2 or 50% of 1,000, or 7.0"'
    Path("quiz.csv").write_text(rows)
    result = qgen("export", "quiz.csv", "-o", "quiz.docx")
    assert "It is the student sheet" in result.stderr
    assert ("quiz.csv, line 2: The answer" in result.stderr) == (answer not in ("1/2", "1,000", "a half"))
