import functools
import json
import os
import re
from pathlib import Path

import pytest
import spacy
from reportlab.pdfgen.canvas import Canvas
from support import annotator, qgen, read_jsonl, write_jsonl

import spacy_qgen.corpus.run
from spacy_qgen import Item, QGenError
from spacy_qgen.corpus.order import Order
from spacy_qgen.exporting.locking import locked
from spacy_qgen.pipeline.component import QuestionGenerator

DAM = "The **dam** at Port Alder was finished in 1931.\n\nThe mill on Lake Fenn was opened in 1952.\n"
FERRY = "The ferry of Mara Quill was launched in 1904.\n\nThe stone bridge was widened in 1968.\n"


class YearWriter:
    def write(self, tasks):
        return [list(self._items(task)) for task in tasks]

    def _items(self, task):
        for thing, verb, year in re.findall(r"The ([\w ]+) was (\w+) in (\d+)", task.passage.source):
            yield Item(task, f"When was the {thing} {verb}?", year, score=0.9)


spacy.registry.misc.register("test.Years.v1", func=YearWriter)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_qgen.corpus.order.build", build)
    Path("notes").mkdir()
    Path("notes/dam.md").write_text(DAM)
    Path("notes/ferry.txt").write_text(FERRY)


def build(entities, strategy, settings):
    nlp = annotator()
    nlp.add_pipe("qgen", config=settings)
    return nlp


@pytest.fixture
def orders(monkeypatch):
    """The settings of each run, which then stops before its work."""
    seen = []

    def load(order):
        seen.append(order.settings)
        raise QGenError("The work began.")

    monkeypatch.setattr(Order, "load", load)
    return seen


def quiz(*args):
    return qgen("quiz", "--writer", "test.Years.v1", "--kind", "short", *args)


def files(folder="."):
    return sorted(each.name for each in Path(folder).iterdir() if each.is_file())


def test_all_files_make_one_quiz_that_is_printed_and_saved():
    result = quiz("notes", "-n", 4)
    assert result.exit_code == 0
    assert re.findall(r"(?m)^ +(\d+)\. When", result.stdout) == ["1", "2", "3", "4"]
    assert "Saved the question set as notes.quiz.jsonl." in result.stdout
    assert re.findall(r"spacy qgen (\w+)", result.stdout) == ["review", "export"]
    assert [len(row["questions"]) for row in read_jsonl("notes.quiz.jsonl")] == [2, 2]
    assert files() == ["notes.quiz.jsonl"]


@pytest.mark.parametrize(
    ("args", "settings"),
    [
        ([], {}),
        (["--endpoint", "http://localhost/v1"], {"endpoint": "http://localhost/v1"}),
        (["--writer", "seq2seq", "--kind", "cloze"], {"writer": "seq2seq", "kind": ["cloze"]}),
        (["--level", "grade 7", "--seed", 0, "-n", 3], {"level": "grade 7", "seed": 0, "total": 3}),
        ([f"--topic={each}" for each in "abcdefghijkk"], {"topics": list("abcdefghijkk"), "total": 11}),
        (["-n", 1, "--topic=a", "--topic=b"], {"topics": ["a", "b"], "total": 1}),
    ],
)
def test_the_defaults_and_the_options_that_change_them(orders, args, settings):
    qgen("quiz", "notes", *args)
    assert orders == [{"writer": "chat", "kind": "mix", "total": 10, **settings}]


def test_generate_takes_topics_and_a_level_and_has_no_other_setting(orders):
    qgen("generate", "notes", "--topic", "dams", "--level", "grade 7")
    assert orders == [{"topics": ["dams"], "level": "grade 7"}]


@pytest.mark.parametrize("command", ["quiz", "generate"])
def test_only_the_named_pages_are_asked_about(command):
    canvas = Canvas("book.pdf")
    for line in FERRY.split("\n\n"):
        canvas.drawString(72, 700, line.strip())
        canvas.showPage()
    canvas.save()
    qgen(command, "book.pdf", "--pages", 2, "--writer", "test.Years.v1", "--kind", "short", "-o", "out.jsonl")
    (row,) = read_jsonl("out.jsonl")
    assert [(each["answer"], each["meta"]["page"]) for each in row["questions"]] == [("1968", 2)]


def test_many_rows_share_one_total_and_the_bar_counts_to_it(monkeypatch):
    always = functools.partial(spacy_qgen.corpus.run.tqdm, mininterval=0)
    monkeypatch.setattr(
        spacy_qgen.corpus.run, "tqdm", lambda **options: always(**{**options, "disable": False, "delay": 0})
    )
    write_jsonl("rows.jsonl", [{"text": f"The pier was built in {1900 + n}."} for n in range(40)])
    result = quiz("rows.jsonl", "-n", 3)
    rows = read_jsonl("rows.quiz.jsonl")
    assert len(rows) == 40 and sum(row["report"]["requested"] for row in rows) == 3
    assert "0/3" in result.stderr and result.stdout.count("rows.jsonl:") <= 3


def test_an_earlier_set_and_one_that_another_run_is_writing_are_left_alone():
    Path("dam.quiz.jsonl").write_text("mine")
    with locked(Path("dam.quiz-2.jsonl")):
        assert "as dam.quiz-3.jsonl" in quiz("notes/dam.md").stdout
    assert Path("dam.quiz.jsonl").read_text() == "mine" and files() == ["dam.quiz-3.jsonl", "dam.quiz.jsonl"]


def test_a_name_that_is_taken_during_the_run_is_left_alone(monkeypatch):
    write = YearWriter.write
    monkeypatch.setattr(YearWriter, "write", lambda *args: Path("dam.quiz.jsonl").touch() or write(*args))
    quiz("notes/dam.md")
    assert not Path("dam.quiz.jsonl").read_text() and read_jsonl("dam.quiz-2.jsonl")


def test_a_named_set_is_replaced_only_by_force():
    Path("set.jsonl").write_text("mine")
    refused = quiz("notes", "-o", "set.jsonl")
    assert refused.exit_code == 2 and "--force" in refused.stderr and Path("set.jsonl").read_text() == "mine"
    assert "When was" in quiz("notes", "-o", "set.jsonl", "--force").stdout
    assert len(read_jsonl("set.jsonl")) == 2 and files() == ["set.jsonl"]


def test_one_run_gives_people_the_clean_text_and_the_set_the_user_s_own():
    Path("out").mkdir()
    result = quiz("notes/dam.md", "-o", "out/page.html")
    assert "out/page.html, and its question set as out/dam.quiz.jsonl" in result.stdout
    page, (row,) = Path("out/page.html").read_text(), read_jsonl("out/dam.quiz.jsonl")
    assert "The dam at Port Alder" in page and "**" not in page and row["text"] == DAM
    assert [DAM[each["answer_start"] : each["answer_end"]] for each in row["questions"]] == ["1931", "1952"]
    quiz("notes/dam.md", "-o", "squad.json")
    assert "**dam**" in Path("squad.json").read_text()


@pytest.mark.parametrize("name", ["jsonl", "ragas"])
def test_a_format_on_stdout_has_it_alone(name):
    result = quiz("notes/dam.md", "--format", name)
    assert list(map(json.loads, result.stdout.splitlines())) and "dam.quiz.jsonl" in result.stderr
    assert files() == ["dam.quiz.jsonl"]


def test_a_quiz_with_no_question_saves_nothing_and_says_why():
    Path("empty.txt").touch()
    result = quiz("empty.txt", "-o", "quiz.xml")
    assert result.exit_code == 2 and "nothing was saved. empty.txt: The text is empty." in result.stderr
    assert files() == ["empty.txt"]


def test_a_bad_row_is_named_and_the_others_make_the_quiz():
    write_jsonl("rows.jsonl", [{"id": 1}, {"text": FERRY}])
    result = quiz("rows.jsonl", "-n", 2)
    assert result.exit_code == 1 and "line 1" in result.stderr and "  2. When" in result.stdout
    assert [len(row["questions"]) for row in read_jsonl("rows.quiz.jsonl")] == [0, 2]


def test_a_fault_in_the_pipeline_does_not_give_each_document_a_whole_quiz(monkeypatch):
    pipe = QuestionGenerator.pipe

    def fragile(self, stream, **options):
        if len(docs := list(stream)) > 1:
            raise IndexError("too many")
        return pipe(self, docs, **options)

    monkeypatch.setattr(QuestionGenerator, "pipe", fragile)
    result = quiz("notes", "-n", 2)
    assert result.exit_code == 2 and "too many" in result.stderr and not files()


@pytest.mark.parametrize("first_input", [".", "dam.md"])
def test_a_later_run_on_the_folder_does_not_read_the_set_even_once_it_is_edited(monkeypatch, first_input):
    monkeypatch.chdir("notes")
    quiz(first_input)
    (saved,) = Path().glob("*.quiz.jsonl")
    saved.write_text(json.dumps([{"questions": [], "text": FERRY}], indent=2))
    assert "Skipped 1 earlier output" in quiz(".", "-o", "../second.jsonl").stderr
    assert [row["id"] for row in read_jsonl("../second.jsonl")] == ["dam.md", "ferry.txt"]


@pytest.mark.parametrize("output", ["missing/quiz.xml", "notes/dam.md", "old.jsonl"])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(orders, output):
    Path("old.jsonl").touch()
    result = quiz("notes/dam.md", "-o", output, "--format", "jsonl")
    assert result.exit_code == 2 and output in result.stderr and not orders


def test_so_is_a_current_folder_that_cannot_be_written(orders, monkeypatch, tmp_path):
    Path("gone").mkdir()
    monkeypatch.chdir("gone")
    os.rmdir(tmp_path / "gone")
    result = quiz(tmp_path / "notes")
    assert result.exit_code == 2 and "Cannot write notes.quiz.jsonl" in result.stderr and not orders


def test_the_quiz_is_printed_even_if_saving_fails(monkeypatch):
    def refuse(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    result = quiz("notes")
    assert result.exit_code == 2 and "No space" in result.stderr and "  4. When" in result.stdout
