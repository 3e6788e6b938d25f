"""What is refused before anything is written, and sets that are not as a run leaves them."""

from dataclasses import replace
from zipfile import ZipFile, is_zipfile

import pytest
from quizzes import doc_with

from spacy_qgen import Coverage, Evidence, QGenError, Question, Report, export
from spacy_qgen.exporting.coverage import ideas_of
from spacy_qgen.exporting.formats import FORMATS
from spacy_qgen.exporting.grading import check_gradable, fault_of
from spacy_qgen.exporting.output import Output, claim
from spacy_qgen.reading.document import Result

GOOD = Question("When did it sink?", "choice", "1931", 11, 15, context_end=16, choices=("1931", "1952"))
BAD = replace(GOOD, answer="1913")
GRADED = ["moodle", "gift", "qti", "sheet", "key", "handouts"]
NEED_TEXT = ["squad", "beir", "ragas", "triplets"]


def result(name, *questions, text="It sank in 1931.", coverage=()):
    return Result(name, questions, Report(1, 1, coverage=coverage), text=text)


def saved(path, name, results):
    """All that the files hold."""
    with claim(str(path), FORMATS[name].files) as output:
        FORMATS[name].save(iter(results), output)
    if is_zipfile(file := output.files[0]):
        with ZipFile(file) as package:
            return b"".join(map(package.read, package.namelist()))
    return file.read_bytes()


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (BAD, "“1913”, is none of its options"),
        (replace(BAD, kind="short"), "none of its options"),
        (replace(GOOD, answer=None), "marked as right"),
        (replace(GOOD, choices=("1931", "1952", " 1931")), "more than once"),
        (replace(GOOD, choices=("1931",)), "two options"),
        (replace(GOOD, choices=()), "two options"),
        (replace(GOOD, choices=("1931", " ")), "is empty"),
        (replace(GOOD, text=" \n"), "no text"),
        (Question("It sank.", "true_false", "maybe"), "true or false"),
        (Question("It sank.", "true_false"), "true or false"),
        (Question("It sank.", "cloze", "sank"), "no blank"),
        (Question("It _____.", "cloze"), "no answer"),
    ],
)
def test_a_fault_is_named(question, cause):
    assert cause in fault_of(question)


def test_an_essay_and_a_capital_key_are_gradable(tmp_path):
    questions = [Question("Why?"), Question("It sank.", "true_false", "True")]
    assert (
        b"<text>true</text>"
        in saved(tmp_path / "a", "moodle", [result("a", *questions)]).split(b'"100"')[1][:40]
    )


def test_one_message_names_the_faults_by_their_number_in_the_quiz():
    with pytest.raises(QGenError) as raised:
        check_gradable([result("a.md", GOOD), result("b.md", *[BAD] * 12)])
    message = str(raised.value)
    assert message.startswith("12 questions cannot be graded: Question 2 of b.md, “When did it sink?”: Its")
    assert message.count("b.md") == 10 and message.endswith("And 2 more.")


@pytest.mark.parametrize(
    ("name", "last", "cause"),
    [
        *((name, result("b", BAD), "Question 2 of b") for name in GRADED),
        *((name, result("b", GOOD, text=""), "of b come without their text") for name in NEED_TEXT),
        ("beir", result("a", GOOD), "2 documents have the id"),
    ],
)
def test_nothing_is_written_not_even_to_stdout(tmp_path, capsys, name, last, cause):
    with pytest.raises(QGenError, match=cause):
        saved(tmp_path / "out", name, [result("a", GOOD), last])
    with pytest.raises(QGenError, match=cause):
        FORMATS[name].save(iter([result("a", GOOD), last]), Output())
    assert not list(tmp_path.iterdir()) and not capsys.readouterr().out


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {*NEED_TEXT, "parquet"}))
def test_a_set_with_no_text_quotes_nothing(tmp_path, name):
    typed = replace(GOOD, kind="short", choices=(), evidence=(Evidence(9, 12), Evidence(0, 4)))
    data = saved(tmp_path / "out", name, [result("a", GOOD, typed, text="")])
    assert data.count(b"When did it sink?") >= 2 and "“".encode() not in data and b"Evidence" not in data


@pytest.mark.parametrize("name", [name for name, each in FORMATS.items() if not each.is_by_document])
def test_a_document_may_come_again_and_the_order_is_kept(tmp_path, name):
    stems = {"Zero?": "b", "First?": "a", "Second?": "b"}
    data = saved(
        tmp_path / "out", name, [result(own, replace(GOOD, text=stem)) for stem, own in stems.items()]
    )
    assert sorted(stems, key=lambda stem: data.index(stem.encode())) == list(stems)


def test_coverage_follows_a_document_through_its_results():
    one, two = replace(GOOD, id="x"), replace(GOOD, id="y")
    idea = Coverage("ferries", "term", ("x", "y"))
    results = [result("a", one, GOOD, coverage=(idea,)), result("b", one), result("a", two, one)]
    assert ideas_of(results)[0].numbers == [1, 4, 5]


@pytest.mark.parametrize(
    ("name", "paper", "cause"),
    [
        ("sheet", {"version": "C"}, "A or B"),
        ("sheet", {"version": 1}, "A or B"),
        ("sheet", {"title": " "}, "title must be some text"),
        ("moodle", {"category": 7}, "category must be some text"),
        ("moodle", {"version": "B"}, "sheet and key take a version"),
        ("handouts", {"version": "A"}, "writes both"),
    ],
)
def test_a_wrong_paper_writes_nothing(tmp_path, name, paper, cause):
    with pytest.raises(QGenError, match=cause):
        export(doc_with("x", [GOOD]), tmp_path / "out", name, **paper)
    assert not list(tmp_path.iterdir())
