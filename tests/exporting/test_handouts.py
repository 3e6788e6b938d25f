"""The sheet and the key, their titles and their versions."""

from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZipFile

import docx
import pytest
from bs4 import BeautifulSoup
from quizzes import OPTIONS, STEMS, doc_with, quiz

from spacy_qgen import Question, Report, export
from spacy_qgen.exporting.paper import Paper, title_for
from spacy_qgen.exporting.printout import key_of, sheet_of
from spacy_qgen.reading.document import Result
from spacy_qgen.reading.earlier import is_earlier_output

TITLE = '</title><b>"Dams" & {ferries}'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    doc, folder = quiz(), tmp_path_factory.mktemp("handouts")
    *others, cloze, deep = doc._.questions
    doc._.questions = [*others, replace(cloze, also_right=("gale",), explanation="Winds <i>pull."), deep]
    export([(doc, "/private/notes.md")], folder, "handouts", title=TITLE)
    return folder


def entries(file):
    """Each question's lines of text."""
    if file.suffix == ".html":
        page = BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
        assert page.h1.text == TITLE and not page.select("script, b, i")
        return [
            [each.text for each in entry.select(".stem, li, .right, .note")]
            for entry in page.select(".entries > li")
        ]
    found, paragraphs = [], docx.Document(file).paragraphs
    assert (paragraphs[0].style.name, paragraphs[0].text) == ("Title", TITLE)
    for each in paragraphs:
        if each.style.name == "Question":
            found.append([each.runs[0].text])
        elif each.style.name in ("Option", "Answer", "Note"):
            found[-1].append(each.text)
    return found


@pytest.mark.parametrize("ending", ["html", "docx"])
def test_version_a_has_the_teacher_s_order_and_its_key_has_the_reasons(folder, ending):
    sheet, key = entries(folder / f"sheet-A.{ending}"), entries(folder / f"key-A.{ending}")
    assert sheet == [[stem, *OPTIONS * (place == 2)] for place, stem in enumerate(STEMS)]
    assert [each[0] for each in key] == STEMS and (key[2][1], key[3][1]) == ("b. 1931", "False")
    assert key[4][1:] == [
        *("storm", "Also accept: gale", "Why: Winds <i>pull."),
        "Evidence: “A storm had torn it loose.” (page 7)",
    ]


@pytest.mark.parametrize("ending", ["html", "docx"])
def test_key_b_matches_sheet_b(folder, ending):
    sheet, key = entries(folder / f"sheet-B.{ending}"), entries(folder / f"key-B.{ending}")
    stems = [each[0] for each in sheet]
    assert stems == [each[0] for each in key] != STEMS and sorted(stems) == sorted(STEMS)
    assert [each[-1] for each in key] == [f"In version A: question {STEMS.index(s) + 1}" for s in stems]
    place = stems.index(STEMS[2])
    assert key[place][1] == f"{'abcd'[sheet[place][1:].index('1931')]}. 1931" != "b. 1931"


@pytest.mark.parametrize("name", ["sheet-A.html", "sheet-B.docx", "key-B.docx"])
def test_only_the_key_has_answers_anywhere_in_its_file(folder, name):
    data = (folder / name).read_bytes()
    if name.endswith(".docx"):
        with ZipFile(folder / name) as package:
            data = b"".join(map(package.read, package.namelist()))
    secrets = (b"storm", b"gale", b"Winds", b"come loose", b"Brandt", b"page 7")
    assert {each in data for each in secrets} == {name.startswith("key")}
    assert b"private" not in data and b"notes.md" not in data and b"python-docx" not in data


def test_word_leaves_room_and_keeps_a_question_on_one_page(folder):
    paragraphs = docx.Document(folder / "sheet-A.docx").paragraphs
    assert paragraphs[2].text.split() == ["Name", "Date"]
    marks = (each.style.name[0] + " " * (not each.paragraph_format.keep_with_next) for each in paragraphs[3:])
    assert "".join(marks).split() == ["QW", "QW", "QOOOO", "QB", "QW", "QWWWW"]


@pytest.mark.parametrize(
    ("name", "format", "same"),
    [("a.DOCX", None, "sheet-B.docx"), ("a.docx", "key", "key-B.docx"), ("a.html", "sheet", "sheet-B.html")],
)
def test_a_file_made_alone_is_the_one_in_the_folder(tmp_path, name, format, same):
    export(quiz(), tmp_path, "handouts")
    export([(quiz(), "renamed.md")], tmp_path / name, format, version="b")
    assert (tmp_path / name).read_bytes() == (tmp_path / same).read_bytes()


def test_they_are_not_taken_for_documents_until_word_saves_them(folder, tmp_path):
    export(quiz(), tmp_path / "page.html", title=TITLE)
    assert [is_earlier_output(each) for each in (*folder.iterdir(), tmp_path / "page.html")] == [True] * 9
    edited = docx.Document(folder / "sheet-A.docx")
    edited.core_properties.last_modified_by = "Mara Quill"
    edited.save(tmp_path / "edited.docx")
    (tmp_path / "cut.docx").write_bytes((folder / "sheet-A.docx").read_bytes()[:900])
    assert not is_earlier_output(tmp_path / "edited.docx") and not is_earlier_output(tmp_path / "cut.docx")


def result(*questions, name="a", text=""):
    return Result(name, questions or [Question("Why?")], Report(1, 1), text=text)


@pytest.mark.parametrize("count", range(2, 9))
def test_in_version_b_no_question_and_no_option_keeps_its_place(count):
    options = tuple(f"{n} km" for n in range(count))
    results = [result(*(Question(f"Which {n}?", "choice", "0 km", choices=options) for n in range(count)))]
    for place, entry in enumerate(sheet_of(results, Paper(version="B")).entries):
        assert entry.stem != f"Which {place}?" and sorted(entry.options) == list(options)
        assert all(map(str.__ne__, entry.options, options))


@pytest.mark.parametrize(
    ("last", "explanation", "order"),
    [
        ("None of the above", None, "yxz"),
        ("All of these.", None, "yxz"),
        ("Todas las anteriores", None, "yxz"),
        ("Both A and B", None, "xyz"),
        ("a, b", None, "xyz"),
        ("Neither (a) nor (b)", None, "xyz"),
        ("Only B", None, "xyz"),
        ("Options 1 and 2", None, "xyz"),
        ("Ash", "Option b is a metal.", "xyz"),
    ],
)
def test_options_that_refer_to_others_still_make_sense(tmp_path, last, explanation, order):
    options = {"x": "Oak", "y": "Tin", "z": last}
    question = Question("Which?", "choice", "Oak", choices=tuple(options.values()), explanation=explanation)
    results, paper = [result(question)], Paper(version="B")
    assert sheet_of(results, paper).entries[0].options == [options[each] for each in order]
    assert key_of(results, paper).entries[0].answer == f"{'abc'[order.index('x')]}. Oak"
    plain = replace(question, choices=("Oak", "Vitamin A", "A and then some"), explanation=None)
    export(doc_with("x", [question, plain]), tmp_path / "quiz.xml")
    shuffles = ElementTree.parse(tmp_path / "quiz.xml").iter("shuffleanswers")
    assert [each.text for each in shuffles] == ["false", "true"]


@pytest.mark.parametrize(
    ("documents", "title"),
    [
        ([("a.md", "It rained.\n\n## Dams\n\nOne broke.")], "Dams"),
        ([("a.txt", "Old Dams\n\nOne broke.")], "Old Dams"),
        ([("a.md", "# Dams\n\nOne broke."), ("b.md", "# Dams\n\nOne broke.")], "Dams"),
        ([("a.md", "# Dams\n\nOne broke."), ("b.md", "# Ships\n\nOne sank.")], "Quiz"),
        ([("notes/week 1.2.pdf", "One broke.")], "week 1.2"),
        ([("C:\\notes\\dams.docx", "")], "dams"),
        ([("d/rows.csv:2", "One broke."), ("d/rows.csv:3", "One sank.")], "rows"),
        ([("-", "One broke.")], "Quiz"),
        ([(0, "One broke.")], "Quiz"),
        ([], "Quiz"),
    ],
)
def test_the_default_title(documents, title):
    assert title_for([result(name=name, text=text) for name, text in documents], Paper()) == title
