import re
from zipfile import ZipFile

import pytest
from lessons import LESSONS
from quizzes import doc_with

from spacy_qgen import Evidence, Question, export, read_set
from spacy_qgen.lang.catalog import rules_for
from spacy_qgen.lang.phrasebook import Phrasebook


def quiz_in(code, is_marked=True):
    lesson, meta = LESSONS[code], {"language": code} if is_marked else {}
    shared = {"evidence": (Evidence(0, 30),), "context_end": len(lesson.text), "meta": {**meta, "page": 3}}
    questions = [
        Question(lesson.text[:45], "true_false", "false", **shared),
        Question(lesson.question, answer=lesson.answer, **shared),
        Question(lesson.why, "deep", lesson.answer, explanation=lesson.answer, **shared),
    ]
    return doc_with(lesson.text, questions)


def written(docs, path, format=None):
    export(docs, path, format)
    if path.suffix not in (".docx", ".zip"):
        return path.read_text()
    with ZipFile(path) as package:
        names = (name for name in package.namelist() if re.search("document.xml$|footer|qgen_.*xml", name))
        return "".join(package.read(name).decode() for name in names)


@pytest.mark.parametrize("code", LESSONS)
@pytest.mark.parametrize(
    ("name", "format", "labels"),
    [
        ("a.html", "sheet", "true false true_or_false name date"),
        ("a.docx", "sheet", "true false true_or_false name date"),
        ("a.html", "key", "false key evidence why"),
        ("a.html", "html", "false true_or_false key answer highlight"),
        ("a.zip", "qti", "true false"),
        ("a.txt", "anki", "false true_or_false"),
    ],
)
def test_a_pupil_reads_only_the_language_of_the_quiz(code, name, format, labels, tmp_path):
    text, say = written(quiz_in(code), tmp_path / name, format), rules_for(code).phrasebook
    assert [label for label in labels.split() if getattr(say, label) not in text.replace("\xa0", " ")] == []
    shown = re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", text)
    assert not re.search(r"\b(?:True|False|Answer|Evidence|possible answer|Why)\b", shown)


@pytest.mark.parametrize(("code", "direction"), [("de", "ltr"), ("ar", "rtl")])
@pytest.mark.parametrize("format", ["sheet", "key", "html", "moodle", "anki", "gift"])
def test_the_language_and_direction_are_named(code, direction, format, tmp_path):
    text = written(quiz_in(code), tmp_path / "a.html", format).replace("\\=", "=").replace('""', '"')
    assert f'lang="{code}" dir="{direction}"' in text


def test_a_word_document_runs_from_the_right(tmp_path):
    assert '<w:bidi w:val="1"/>' in written(quiz_in("ar"), tmp_path / "a.docx", "sheet")
    with ZipFile(tmp_path / "a.docx") as package:
        assert '<w:lang w:val="ar"' in package.read("word/styles.xml").decode()


def test_feedback_is_in_the_language(tmp_path):
    text = written(quiz_in("de"), tmp_path / "a.xml")
    assert "Eine mögliche Antwort: den Damm. den Damm „Mara Quill baute am 3. Mai 193“ (Seite 3)" in text


def test_questions_that_do_not_say_their_language_show_it(tmp_path):
    export(quiz_in("es", is_marked=False), tmp_path / "a.csv")
    read_set(tmp_path / "a.csv").export(tmp_path / "a.html", "sheet")
    assert "Verdadero" in (tmp_path / "a.html").read_text()


def test_each_question_of_a_mixed_quiz_has_its_own(tmp_path):
    text = written([quiz_in("fr"), quiz_in("ar")], tmp_path / "a.html", "sheet")
    assert '<html lang="fr"' in text and text.count('<li lang="ar" dir="rtl">') == 3


def test_a_typed_answer_needs_no_article_and_no_thousands_mark(tmp_path):
    questions = [
        Question("Was?", answer=each, meta={"language": "de"}) for each in ("Die Zelle", "1.500", "1,500")
    ]
    text = written(doc_with("", questions), tmp_path / "a.gift")
    assert re.findall(r"\t=(.*)", text) == ["Die Zelle", "Zelle", "1.500", "1500", "1,500"]


@pytest.mark.parametrize("code", LESSONS)
def test_a_phrase_has_its_fields(code):
    assert [each.count("{}") for each in rules_for(code).phrasebook] == [
        each.count("{}") for each in Phrasebook()
    ]


def test_a_foreign_name_leaves_an_english_quiz_english(tmp_path):
    doc = doc_with("The novel was written by a man from the coast.", [Question("Gabriel García Márquez is?")])
    assert '<html lang="en">' in written(doc, tmp_path / "a.html")
