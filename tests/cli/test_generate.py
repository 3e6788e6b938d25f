import dataclasses
import functools
import io
import json
import subprocess
import sys
import textwrap
import threading
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy
from reportlab.pdfgen.canvas import Canvas
from spacy.cli import app
from support import TEXT, Scripted, assert_offsets, pipeline
from typer.testing import CliRunner

import spacy_qgen.corpus.run
from spacy_qgen import Question

DEMO = Path(__file__).parents[2] / "assets/lighthouse.md"


@pytest.fixture
def generate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pipeline(n=2).to_disk("scripted")
    Path("a.txt").write_text(TEXT)

    def generate(*args, stdin=None, saved="scripted"):
        return CliRunner().invoke(
            app, ["qgen", "generate", "--pipeline", saved, *args], input=stdin, catch_exceptions=False
        )

    return generate


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_readable_list(generate):
    result = generate("-", stdin=json.dumps({"id": "dam\x1b[2J", "text": TEXT, "answers": ["1931", "Oz"]}))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "dam [2J",
        "  1. The old ferry sank in what?",
        "     Answer: 1931",
        "  1 of 2 questions. The answer 'Oz' is not in the text.",
    ]


def test_jsonl_has_a_row_for_each_document_in_order(generate):
    first, second = rows(generate("a.txt", "-", "-n", "3", "--format", "jsonl", stdin=""))
    assert list(first) == ["id", "questions", "report", "error", "text", "format"]
    assert list(first["questions"][0]) == [field.name for field in dataclasses.fields(Question)]
    assert (first["id"], len(first["questions"]), first["error"]) == ("a.txt", 3, None)
    assert (second["id"], second["report"]["reason"]) == ("-", "The text is empty.")
    assert_offsets(TEXT, first["questions"])


def test_a_wrapped_windows_file_gives_the_same_questions_at_its_own_offsets(generate):
    wrapped = "\n\n".join(textwrap.fill(paragraph, 32) for paragraph in TEXT.split("\n\n"))
    Path("b.txt").write_text(wrapped, encoding="utf-16", newline="\r\n")
    clean, other = rows(generate("a.txt", "b.txt", "-n", "4", "--format", "jsonl"))
    assert [q["text"] for q in clean["questions"]] == [q["text"] for q in other["questions"]]
    assert_offsets(wrapped, other["questions"])


def test_bad_rows_and_files_get_their_error_and_the_others_go_on(generate):
    Path("rows.jsonl").write_text("{oops\n" + json.dumps({"id": "good", "text": TEXT}))
    Path("bad.csv").write_text("body\nx")
    result = generate("rows.jsonl", "bad.csv", "a.txt", "-o", "out.jsonl")
    written = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [(row["id"], bool(row["error"]), len(row["questions"])) for row in written] == [
        ("rows.jsonl:1", True, 0),
        ("good", False, 2),
        ("bad.csv", True, 0),
        ("a.txt", False, 2),
    ]
    assert (result.exit_code, result.stdout) == (1, "") and "2 document(s)" in result.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["a.txt", "--nope"], "No such option"),
        (["a.txt", "-n", "0"], "-n"),
        (["a.txt", "-n", "many"], "-n"),
        (["a.txt", "--min-score", "nan"], "from 0 to 1"),
        (["a.txt", "--kind", "essay"], "Unknown kind"),
        (["a.txt", "--format", "xml"], "Unknown format"),
        (["a.txt", "--device", "tpu"], "Unknown device"),
        (["a.txt", "--model", "./nothing"], "no model folder"),
        (["a.txt", "--model", "scripted"], "Cannot load the model 'scripted'"),
        (["a.txt", "--pipeline", "numpy"], "Cannot load the pipeline"),
        (["a.txt", "-o", "no/folder.jsonl"], "Cannot write no/folder.jsonl"),
        (["a.txt", "-o", "new/"], "names a folder"),
        (["a.txt", "-o", "scripted"], "it is a folder"),
        (["a.txt", "-o", "a.txt/out.jsonl"], "Not a directory"),
        (["a.txt", "-o", "x" * 250 + ".jsonl"], "too long"),
        (["a.txt", "--seed", "9" * 20], "seed must fit"),
        (["a.txt", "-n", "9" * 20], "n must fit"),
        (["a.txt", "--transcript", "no/log.jsonl"], "Cannot write no/log.jsonl"),
        (["a.txt", "--code", "out.jsonl"], "both input and output"),
        (["a.txt", "-o", "scripted/meta.json"], "--force"),
        (["out.jsonl", "--force"], "both input and output"),
        (["a.txt", "-o", "out.xyz"], "names no format"),
        (["a.txt", "a.txt", "--format", "beir", "-o", "set"], "2 documents have the id"),
        (["out.jsonl"], "both input and output"),
        ([], "Missing argument"),
    ],
)
def test_a_failure_is_one_line_and_leaves_the_output_intact(generate, args, cause, monkeypatch):
    if "-o" in args:  # such a fault shows before the work
        monkeypatch.delattr(spacy_qgen.corpus.run, "Worker")
    Path("out.jsonl").write_text("kept")
    before = sorted(Path().iterdir())
    result = generate("-o", "out.jsonl", *args)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2 and line.startswith("Error: ") and cause in line
    assert Path("out.jsonl").read_text() == "kept" and sorted(Path().iterdir()) == before


def test_a_pdf_question_carries_its_page_and_the_row_its_text(generate):
    canvas = Canvas("a.pdf")
    for paragraph in TEXT.split("\n\n"):
        canvas.drawString(20, 500, paragraph)
        canvas.showPage()
    canvas.save()
    (row,) = rows(generate("a.pdf", "-n", "4", "--format", "jsonl"))
    pages = {(q["answer_start"] > TEXT.index("\n"), q["meta"]["page"]) for q in row["questions"]}
    assert (row["text"], pages) == (TEXT, {(False, 1), (True, 2)})
    assert_offsets(row["text"], row["questions"])
    assert "sank in what? (page 2)" in generate("a.pdf", "-n", "4").stdout


def test_people_get_the_text_without_markup_and_programs_get_it_whole(generate):
    source = "The old ferry **sank** in [1931](http://a.example)."
    Path("a.md").write_text(source)
    result = generate("a.md", "-n", "9", "-o", "quiz.gift")
    assert "“The old ferry sank in 1931.”" in Path("quiz.gift").read_text(encoding="utf-8")
    assert result.exit_code == 0 and "1 document(s) got fewer questions" in result.stderr
    generate("a.md", "--format", "beir", "-o", "set")
    assert json.loads(Path("set/corpus.jsonl").read_bytes())["text"] == source
    assert "both input and output" in generate("set/corpus.jsonl", "--format", "beir", "-o", "set").stderr


def test_a_zip_goes_to_standard_output_whole(generate):
    data = generate("a.txt", "--format", "qti").stdout_bytes
    assert "imsmanifest.xml" in ZipFile(io.BytesIO(data)).namelist()


def test_a_pipeline_without_qgen_gets_one(generate):
    spacy.blank("en").to_disk("blank")
    (row,) = rows(generate("-", "-n", "7", "--format", "jsonl", stdin="", saved="blank"))
    assert row["report"]["requested"] == 7


def test_the_bar_counts_questions_on_stderr(generate, monkeypatch):
    always = functools.partial(spacy_qgen.corpus.run.tqdm, mininterval=0)
    monkeypatch.setattr(
        spacy_qgen.corpus.run, "tqdm", lambda **options: always(**{**options, "disable": False, "delay": 0})
    )
    result = generate("a.txt", "--format", "jsonl")
    assert "2/2" in result.stderr and "tokens read" in result.stderr and len(rows(result)) == 1


def test_the_bar_is_drawn_while_the_writer_has_nothing_to_show(generate, monkeypatch):
    is_drawn, waits, write = threading.Event(), [], Scripted.generate

    class Bar(spacy_qgen.corpus.run.tqdm):
        def display(self, *args, **options):
            is_drawn.set()

    def slowly(*args):
        is_drawn.clear()
        waits.append(is_drawn.wait(30))
        return write(*args)

    shown = {"disable": False, "delay": 0, "mininterval": 0}
    monkeypatch.setattr(spacy_qgen.corpus.run, "tqdm", lambda **options: Bar(**options | shown))
    monkeypatch.setattr(spacy_qgen.corpus.run, "_TICK", 0.01)
    monkeypatch.setattr(Scripted, "generate", slowly)
    assert generate("a.txt").exit_code == 0 and waits and all(waits)


@pytest.mark.models
def test_the_demo_article(tmp_path):
    command = [sys.executable, "-m", "spacy", "qgen", "generate", DEMO, "--format", "jsonl"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    (row,) = rows(result)
    assert len(row["questions"]) == 5 and result.stderr.count("Entities: ") == 1
    assert_offsets(DEMO.read_text(encoding="utf-8"), row["questions"])
