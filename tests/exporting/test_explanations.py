"""What a teacher is told beside the questions: explanations, coverage and rejections."""

import csv
import io
from zipfile import ZipFile

import pyarrow.parquet
import pytest
from bs4 import BeautifulSoup

from spacy_qgen import Coverage, Question, Rejection, Report
from spacy_qgen.exporting.formats import FORMATS
from spacy_qgen.exporting.listing import write_listing, write_quiz, write_verdicts
from spacy_qgen.exporting.output import claim
from spacy_qgen.reading.document import Result

WHY = Question("Why did it sink?", "deep", "It came loose.", id="a", explanation="A <storm>\ntore it off.")
WHEN = Question("When did it sink?", answer="1931", id="b", also_right=("the year 1931",))


def result(name, questions, *coverage, reason=None, rejected=()):
    return Result(name, questions, Report(2, len(questions), reason, rejected, coverage), text="It sank.")


RESULTS = [
    result("none", [], reason="The text is empty."),
    result("one", [WHY], Coverage("<storms>", "term", ("a",)), Coverage("Dates", "topic")),
    result("unasked", []),
    result("two", [WHEN], Coverage("ferries", "heading"), Coverage("dates", "topic", ("b",))),
]


def listed(write, results):
    write(results, out := io.StringIO())
    return out.getvalue().splitlines()


def saved(path, name, results=RESULTS):
    with claim(str(path)) as output:
        FORMATS[name].save(results, output)
    return path


def test_a_quiz_is_numbered_through_and_an_idea_is_covered_by_any_document():
    assert listed(write_quiz, RESULTS) == [
        "one",
        "  1. Why did it sink?",
        "     Answer: It came loose.",
        "     Explanation: A <storm> tore it off.",
        "",
        "two",
        "  2. When did it sink?",
        "     Answer: 1931",
        "",
        "none",
        "  0 of 2 questions. The text is empty.",
        "",
        "Covered:",
        "  - Dates (question 2)",
        "  - <storms> (question 1)",
        "Not covered:",
        "  - ferries",
    ]


def test_the_listing_has_each_document_s_own_coverage():
    assert listed(write_listing, RESULTS)[-4:] == [
        *("  Covered:", "    - dates (question 1)", "  Not covered:", "    - ferries")
    ]


@pytest.mark.parametrize(("source", "last"), [("term", "  - and 4 more"), ("topic", "  - 11")])
def test_a_long_list_of_what_is_not_covered_is_cut_but_names_every_topic(source, last):
    ideas = (Coverage(str(number), source) for number in range(12))
    assert listed(write_quiz, [result("one", [WHY], *ideas)])[-1] == last


def test_the_verdicts_give_each_reason_and_end_with_the_counts():
    rejected = (Rejection("Who?", "unsupported", "The text names nobody."), Rejection("So?", "low_score"))
    results = [result("one", [WHEN], reason="Two were rejected.", rejected=rejected), result("one", [WHEN])]
    assert listed(write_verdicts, results)[3:] == [
        "  Rejected: Who?",
        "     Why: The text names nobody.",
        "  Rejected: So?",
        "     Why: low score",
        "  2. When did it sink?",
        "     Answer: 1931",
        "",
        "Checked 4 question(s): 2 kept, 2 rejected.",
    ]


def test_the_page_shows_explanations_with_the_answers_and_the_coverage_last(tmp_path):
    page = BeautifulSoup(saved(tmp_path / "out", "html").read_text(encoding="utf-8"), "html.parser")
    assert [each.text for each in page.select("details .why, .key .why")] == ["A <storm> tore it off."] * 2
    assert [each.text for each in page.select(".key + .coverage :is(h2, li)")] == [
        *("Covered", "Dates (question 2)", "<storms> (question 1)", "Not covered", "ferries")
    ]
    assert "When" in page.select_one(page.select_one(".coverage a")["href"]).text


@pytest.mark.parametrize(
    ("name", "mark"), [("moodle", "&amp;"), ("qti", "&amp;"), ("gift", "&"), ("anki", "&")]
)
def test_feedback_has_the_explanation(tmp_path, name, mark):
    path = saved(tmp_path / "out", name)
    if name == "qti":
        with ZipFile(path) as package:
            path.write_bytes(package.read(package.namelist()[-1]))
    text = path.read_text(encoding="utf-8")
    assert f"A {mark}lt;storm{mark}gt; tore it off." in text
    assert ("the year 1931" in text) == (name != "anki")


def test_parquet_keeps_the_coverage(tmp_path):
    rows = pyarrow.parquet.read_table(saved(tmp_path / "out", "parquet")).to_pylist()
    assert [Report.from_dict(row["report"]) for row in rows] == [each.report for each in RESULTS]


@pytest.mark.parametrize(("count", "columns"), [(2, 4), (8, 8)])
def test_csv_has_a_column_for_each_option(tmp_path, count, columns):
    choice = Question("Which?", "choice", "a", choices=tuple("abcdefgh"[:count]), meta={"page": "=1"})
    path = saved(tmp_path / "out", "csv", [result("one", [WHEN]), result("two", [choice])])
    first, second = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(), restval="missing")
    assert "".join(second[f"choice_{n + 1}"] for n in range(columns)) == "abcdefgh"[:count]
    assert (len(first), first["score"], second["score"], second["page"]) == (
        11 + columns,
        "0.0",
        "0.0",
        "'=1",
    )
