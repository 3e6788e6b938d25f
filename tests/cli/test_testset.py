import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from chat_server import ChatServer, error
from querying import BIRDS, Birder, bird_rows, write_birds
from support import needs_sm, qgen, read_jsonl

from spacy_qgen import read_set
from spacy_qgen.review.view import Cards

MIX = ("--total", 6, "--style", "question,keywords", "--multi-hop", 0.2, "--unanswerable", 0.2)
FILES = [
    "corpus.jsonl",
    "qrels/test.tsv",
    "queries.jsonl",
    "questions.jsonl",
    "ragas.jsonl",
    "triplets.jsonl",
]


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    sections = "\n\n".join(f"## {row['title']}\n\n{row['text']}" for row in bird_rows())
    Path("docs/birds.md").write_text(f"# Birds\n\n{sections}\n")
    with ChatServer(Birder()) as own:
        yield own


def run(server, *options, source="docs", output="set"):
    return qgen("testset", source, "-o", output, "--endpoint", server.url, *options)


def contents(folder):
    files = sorted(each for each in Path(folder).rglob("*") if each.is_file())
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def test_a_folder_gives_every_format_and_a_report(server):
    result = run(server, *MIX)
    assert result.exit_code == 0 and list(contents("set")) == FILES
    assert re.search(
        r"6 queries on 12 chunks.*BM25 MRR@10\nquestion +2 +50% +100% +1.00\n", result.stdout, re.S
    )
    corpus = {row["_id"]: row for row in read_jsonl("set/corpus.jsonl")}
    assert corpus["docs/birds.md#2"]["title"] == "Birds > Finch"
    queries, source = read_jsonl("set/queries.jsonl"), Path("docs/birds.md").read_text()
    pairs = [f"{row['_id']}\t{name}\t1" for row in queries for name in row["metadata"]["relevant"]]
    assert Path("set/qrels/test.tsv").read_text().splitlines()[1:] == pairs and len(pairs) == 6
    for row, ragas in zip(queries, read_jsonl("set/ragas.jsonl"), strict=True):
        own = row["metadata"]
        quotes = [source[each["start"] : each["end"]] for each in own["evidence"]]
        assert quotes == [each["text"] for each in own["evidence"]] and " ".join(quotes) == (
            own["answer"] or ""
        )
        assert ragas["reference_contexts"] == [corpus[name]["text"] for name in own["relevant"]]
        assert ragas["reference"] == (own["answer"] or "The documents do not answer this question.")
    triplets = read_jsonl("set/triplets.jsonl")
    assert {tuple(row) for row in triplets} == {("anchor", "positive", "negative")}
    for row in triplets:
        asked = [bird for bird in BIRDS if bird in row["anchor"]]
        assert any(bird in row["positive"] for bird in asked) and not any(
            bird in row["negative"] for bird in asked
        )


def test_the_estimate_comes_before_the_first_request_and_is_of_the_right_size(server):
    said = run(server, "--total", 10).stderr
    estimate, sent = (
        int(each.replace(",", "")) for each in re.findall(r"([\d,]+) tokens(?:, and gets| in)", said)
    )
    assert sent < estimate < 4 * sent  # this model needs no second tries, and its tokens are whole words
    server.stop()
    assert run(server, "--total", 10).stderr.startswith("Estimate: ")


def test_rows_come_out_as_they_went_in(server):
    extra = {"id": 7, "text": "", "metadata": {"page": 3}, "Team": "Ops"}
    assert (
        run(server, "--total", 1, "--format", "beir", source=write_birds(Path("a.jsonl"), extra)).exit_code
        == 0
    )
    assert list(contents("set")) == FILES[:3]
    assert read_jsonl("set/corpus.jsonl")[-1] == {
        "_id": "7",
        "title": "",
        "text": "",
        "metadata": {"page": 3},
        "Team": "Ops",
    }


def test_after_a_review_each_format_is_written_again_from_the_set(server):
    run(server, *MIX)
    read_set("set/questions.jsonl").save("reviewed.jsonl")
    for name, output in {
        "beir": "again",
        "ragas": "again/ragas.jsonl",
        "triplets": "again/triplets.jsonl",
    }.items():
        assert qgen("export", "reviewed.jsonl", "--format", name, "-o", output).exit_code == 0
    assert contents("again") == {
        name: each for name, each in contents("set").items() if name != "questions.jsonl"
    }


def test_a_review_shows_each_sort_of_query_and_is_not_overwritten(server):
    run(server, *MIX)
    quiz = read_set("set/questions.jsonl")
    cards = {each.meta["style"]: Cards().of(quiz, each) for each in quiz.questions}
    assert not cards["unanswerable"]["evidence"] and cards["question"]["evidence"]
    assert cards["multi_hop"]["elsewhere"][0].startswith("“The ") and not cards["question"]["elsewhere"]
    replace(quiz, questions=quiz.questions[1:], dropped=quiz.questions[:1]).save("set/questions.jsonl")
    assert "has been reviewed" in run(server, *MIX).stderr and run(server, *MIX, "--force").exit_code == 0


def test_a_run_goes_on_after_an_outage_and_asks_nothing_twice(server):
    run(server, *MIX, "--batch-size", 1, output="whole")
    needed = len(server.chats)
    server.requests.clear()
    server.fault = lambda request: error(401) if len(server.chats) > needed // 2 else None
    stopped = run(server, *MIX, "--batch-size", 1)
    assert stopped.exit_code == 2 and "the same command goes on from there" in stopped.stderr
    (progress,) = Path("set").glob(".*.progress")
    progress.write_bytes(progress.read_bytes() + b'\n{"format": 1, "job": "cut sh')
    server.fault = lambda request: None
    server.requests.clear()
    assert "Resuming" in run(server, *MIX).stderr
    assert contents("set") == contents("whole") and len(server.chats) < 0.7 * needed


def test_an_output_inside_the_input_is_not_read_next_time(server):
    run(server, "--total", 2, output="docs/set")
    first = contents("docs/set")
    assert run(server, "--total", 2, output="docs/set").exit_code == 0 and contents("docs/set") == first


def test_a_file_that_cannot_be_read_costs_only_itself(server):
    Path("docs/broken.pdf").write_text("no PDF")
    result = run(server, "--total", 2)
    assert (
        result.exit_code == 1 and "broken.pdf" in result.stderr and len(read_jsonl("set/queries.jsonl")) == 2
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('{"id": 1, "text": "A."}\n{"id": "1", "text": "B."}', "2 documents have the id '1'"),
        ('{"body": "A."}', 'The row has no "text"'),
        ('{"text": "Too short."}', "needs a chunk with 8 words or more of prose"),
    ],
)
def test_input_that_gives_no_set_leaves_nothing(server, rows, cause):
    Path("a.jsonl").write_text(rows)
    result = run(server, "--total", 1, source="a.jsonl")
    assert result.exit_code == 2 and cause in result.stderr and not Path("set").exists() and not server.chats


def test_ray_gives_the_local_result(server):
    run(server, *MIX, output="local")
    options = [
        "docs",
        "-o",
        "ray",
        "--endpoint",
        server.url,
        *map(str, MIX),
        "--engine",
        "ray",
        "--workers",
        "2",
    ]
    subprocess.run([sys.executable, "-m", "spacy", "qgen", "testset", *options], check=True, timeout=300)
    assert contents("ray") == contents("local")


@needs_sm
@pytest.mark.models
def test_the_small_writer_gives_plain_questions_with_their_sentences(server):
    assert qgen("testset", "docs", "--total", 2, "-o", "set", "--writer", "seq2seq").exit_code == 0
    rows = [row["metadata"] for row in read_jsonl("set/queries.jsonl")]
    assert len(rows) == 2 and all(row["answer"] == row["evidence"][0]["text"] for row in rows)
