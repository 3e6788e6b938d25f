"""What `-o` may replace, in every command that reads folders."""

import os
import resource
import tempfile
from pathlib import Path

import pytest
from support import TEXT, annotator, qgen, read_jsonl, recognizer, write_jsonl

from spacy_qgen import QGenError
from spacy_qgen.corpus.journal import Journal
from spacy_qgen.exporting.output import claim

BEIR = ("--format", "beir")


@pytest.fixture(scope="module")
def ruler(tmp_path_factory):
    annotator().to_disk(folder := tmp_path_factory.mktemp("ruler"))
    return folder


@pytest.fixture(autouse=True)
def generate(ruler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d").mkdir()
    Path("d/a.txt").write_text(TEXT)
    return lambda *args: qgen("generate", "--pipeline", ruler, "--kind", "cloze", *args)


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(result, cause="--force"):
    assert result.exit_code == 2 and cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("mine", "options"),
    [
        ("d/b.txt", ["d/b.txt"]),
        ("d/.old/quiz.gift", ["d/.old/quiz.gift"]),
        ("d/corpus.jsonl", ["d", *BEIR]),
        ("e/b.txt", ["e/b.txt"]),
        ("d/b.txt", ["link.txt"]),
    ],
)
def test_the_user_s_file_in_an_input_folder_is_replaced_only_by_force(generate, mine, options):
    Path(mine).parent.mkdir(exist_ok=True)
    Path(mine).write_text("Mine")
    Path("d/more").symlink_to("../e")
    Path("link.txt").symlink_to("d/b.txt")
    before = everything()
    assert_refused(generate("d", "-o", *options))
    assert everything() == before
    assert generate("d", "-o", *options, "--force").exit_code == 0 and "ferry" in Path(mine).read_text()
    before = everything()
    assert generate("d", "-o", *options).exit_code == 0 and everything() == before


def test_an_output_is_not_asked_about_until_it_is_edited_and_then_it_is_the_user_s(generate):
    generate("d", "-o", "d/set", *BEIR)
    generate("d", "-o", "d/quiz.html")
    generate("d/a.txt", "-o", "d/quiz.html", "-n", 1)
    assert "Skipped 4 earlier output(s)" in generate("d", "-o", "out.jsonl").stderr
    assert [row["id"] for row in read_jsonl("out.jsonl")] == ["d/a.txt"]
    Path("d/quiz.html").write_text(Path("d/quiz.html").read_text().replace("ferry", "boat"))
    assert_refused(generate("d", "-o", "d/quiz.html"))
    generate("d", "-o", "out.jsonl")
    assert [row["id"] for row in read_jsonl("out.jsonl")] == ["d/a.txt", "d/quiz.html"]
    assert sorted(os.listdir()) == ["d", "out.jsonl"]


def test_a_file_that_is_saved_during_the_run_stays_and_so_does_the_work(generate, monkeypatch):
    add = Journal.add
    monkeypatch.setattr(Journal, "add", lambda *batch: (add(*batch), Path("d/b.txt").write_text("Mine")))
    assert_refused(generate("d", "-o", "d/b.txt"))
    assert Path("d/b.txt").read_text() == "Mine"
    assert "Resuming: 1 of 1" in generate("d", "-o", "d/b.txt", "--force").stderr


def test_the_user_s_file_is_no_transcript(generate):
    Path("d/b.txt").write_text("Mine")
    assert_refused(generate("d", "--transcript", "d/b.txt", "--force"), "no transcript")


def test_standard_input_is_not_replaced(monkeypatch):
    with open("d/a.txt") as file, monkeypatch.context() as patch:
        patch.setattr("sys.stdin", file)
        with pytest.raises(QGenError, match="both input and output"), claim("d/a.txt", inputs=["-"]):
            pass


def test_benchmark_and_evaluate_keep_the_user_s_file_too(monkeypatch):
    write_jsonl("d/test.jsonl", [{"text": TEXT, "question": "Why?"}])
    Path("given.txt").write_text("Who built the dam?")
    evaluate = ("evaluate", "d", "--predictions", "given.txt", "--quick", "-o")
    assert_refused(qgen("benchmark", "d", "-o", "d/a.txt"))
    assert_refused(qgen(*evaluate, "d/a.txt"))
    assert Path("d/a.txt").read_text() == TEXT
    monkeypatch.setattr("spacy_qgen.research.evaluation.judges.build_recognizer", recognizer)
    for options in (["d/a.txt", "--force"], ["d/scores.jsonl"], ["d/scores.jsonl"]):
        assert qgen(*evaluate, *options).exit_code == 0


def test_a_second_run_to_one_output_is_refused(generate, monkeypatch):
    add, others = Journal.add, []

    def meanwhile(*batch):
        monkeypatch.setattr(Journal, "add", add)
        others.append(generate("d", "-n", 1, "-o", "set/corpus.jsonl", "--force"))
        others.append(generate("d/a.txt", "--seed", 1, "-o", "set", *BEIR))
        others.append(qgen("prepare", "d/a.txt", "-o", "set/queries.jsonl"))
        others.append(qgen("benchmark", "d", "-o", "set/queries.jsonl"))
        add(*batch)

    monkeypatch.setattr(Journal, "add", meanwhile)
    assert generate("d", "-o", "set", *BEIR).exit_code == 0 and len(others) == 4
    for result in others:
        assert_refused(result, "already writing")
    assert not list(Path().rglob(".*"))


def test_another_user_s_file_in_a_shared_folder_is_refused(generate, monkeypatch):
    Path().chmod(0o1777)
    Path("out.txt").touch()
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert_refused(generate("d", "-o", "out.txt"), "another user")


@pytest.mark.parametrize("size", [100, 10_000])  # within the file's buffer, and past it
def test_a_full_temporary_folder_is_named(generate, size):
    Path("d/a.txt").write_text("A dam. " * size)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, limits[1]))
    try:
        result = generate("d")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert_refused(result, f"temporary file in {tempfile.gettempdir()}")
