import json
import multiprocessing
import random
import resource
import signal
import time
from pathlib import Path

import pytest
from support import annotator, qgen, read_jsonl

import spacy_qgen.pipeline.reading
from spacy_qgen.corpus.journal import Journal
from spacy_qgen.reading.document import Document

COMMAND = ("generate", "in.jsonl", "--pipeline", "ruler", "--kind", "cloze", "--batch-size", 2)


def generate(*options, output="out.jsonl"):
    return qgen(*COMMAND, "-o", output, *options)


def hidden():
    return sorted(Path().glob(".*"))


def done():
    return sum(path.read_bytes().count(b"\n") for path in Path().glob(".*.resume"))


def assert_whole(rows):
    written = [(row["id"], [q["answer"] for q in row["questions"]]) for row in read_jsonl("out.jsonl")]
    assert written == [(row["id"], row["answers"]) for row in rows]


@pytest.fixture
def stop_after(monkeypatch):
    """Ctrl-C, once this many documents are done."""

    def stop_after(count, *options, **output):
        add = Journal.add

        def stopping(self, *batch):
            add(self, *batch)
            if self.done >= count:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(Journal, "add", stopping)
            return generate(*options, **output)

    return stop_after


def test_ten_kills_lose_nothing_and_double_nothing(corpus):
    rows, rng = corpus(300), random.Random(0)
    generate(output="whole.jsonl")
    # A fork of pytest itself would inherit whatever threads and locks the earlier tests left.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["spacy_qgen.corpus.run"])
    for _ in range(10):
        wanted = done() + rng.randrange(1, 10)
        process = processes.Process(target=qgen, args=(*COMMAND, "-o", "out.jsonl"), daemon=True)
        process.start()
        while done() < wanted and process.is_alive():
            time.sleep(rng.random() / 200)
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL and not Path("out.jsonl").exists()
    assert "Resuming" in generate().stderr
    assert_whole(rows)
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes() and not hidden()


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.html", "out.parquet"])
def test_ctrl_c_keeps_the_old_output_and_finished_work_is_not_repeated(
    corpus, stop_after, monkeypatch, output
):
    corpus(7)
    generate(output=output)
    whole = Path(output).read_bytes()
    Path(output).write_text("old")
    stopped = stop_after(4, output=output)
    assert stopped.exit_code == 130 and "4 of 7 documents are done" in stopped.stderr
    assert Path(output).read_text() == "old"
    asked, results_of = [], spacy_qgen.corpus.worker.results_of

    def watched(nlp, documents, *rest):
        asked.extend(each.id for each in documents)
        return results_of(nlp, documents, *rest)

    monkeypatch.setattr(spacy_qgen.corpus.worker, "results_of", watched)
    generate("--batch-size", 5, "--device", "cpu", output=output)
    assert asked == [1004, 1005, 1006] and Path(output).read_bytes() == whole and not hidden()


def test_a_full_disk_cuts_a_row_short_and_the_run_goes_on_from_there(corpus):
    rows = corpus(20)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (6000, limits[1]))
    try:
        result = generate()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert result.exit_code == 2 and f"{done()} of 20 documents are done" in result.stderr
    assert done() and not hidden()[0].read_bytes().endswith(b"\n")
    generate()
    assert_whole(rows)


@pytest.mark.parametrize("change", ["setting", "text", "pipeline"])
def test_a_changed_run_starts_anew_and_leaves_the_unfinished_one(corpus, stop_after, change):
    corpus(6)
    stop_after(4)
    (journal,) = hidden()
    before = journal.read_bytes()
    if change == "text":
        Path("in.jsonl").write_text(Path("in.jsonl").read_text().replace("dam", "pit", 1))
    elif change == "pipeline":
        annotator({"Quill": "ORG"}).to_disk("ruler")
    result = generate(*["--seed", 1] * (change == "setting"))
    assert "Starting anew" in result.stderr and "Resuming" not in result.stderr
    assert ("pit" in read_jsonl("out.jsonl")[0]["questions"][0]["text"]) == (change == "text")
    assert hidden() == [journal] and journal.read_bytes() == before


def test_a_run_whose_input_is_now_read_differently_starts_anew(corpus, stop_after, monkeypatch):
    corpus(4)
    stop_after(2)
    (journal,) = hidden()
    monkeypatch.setattr(
        "spacy_qgen.reading.sources._read", lambda *file: [Document(1, "The dam broke in 1931.")]
    )
    said = generate().stderr
    assert "read the input differently" in said and journal.name in said and "finish it" not in said
    assert hidden() == [journal] and done() == 2


def test_long_names_that_start_alike_keep_their_runs_apart(corpus, stop_after):
    corpus(4)
    one, other = ("水" * 80 + f"{place}.jsonl" for place in (1, 2))
    stop_after(2, output=one)
    assert generate(output=other).stderr == "" and done() == 2
    (journal,) = hidden()
    journal.rename(f".{one[:50]}{''.join(journal.suffixes[-2:])}")  # its name in format 1
    assert "Resuming" in generate(output=one).stderr
    assert Path(one).read_bytes() == Path(other).read_bytes() and not hidden()


def test_a_resume_file_of_format_1_is_found_and_read(corpus, monkeypatch):
    monkeypatch.setattr("spacy_qgen.corpus.order._version", lambda name: "1.0")
    corpus(2)
    report = {"requested": 1, "returned": 1, "reason": None, "rejected": []}
    row = {"format": 1, "place": 0, "id": 1000, "questions": [{"text": "Kept?"}], "report": report}
    row |= {"error": None, "text": None, "is_extracted": False}
    journal = Path(".out.jsonl.e1d94e4312681670.resume")
    journal.write_text(json.dumps({**row, "format": 3}) + "\n")
    assert "from a later spacy-qgen" in generate().stderr and journal.exists()
    journal.write_text(json.dumps(row) + "\n")
    Path(f"{journal}.lock").touch()
    generate()
    stems = [row["questions"][0]["text"] for row in read_jsonl("out.jsonl")]
    assert stems == ["Kept?", "Mara Quill built the dam in _____."] and not hidden()


def fail_on(monkeypatch, word, error):
    tokenized = spacy_qgen.pipeline.reading.tokenized

    def failing(nlp, text):
        if word in text:
            raise error
        return tokenized(nlp, text)

    monkeypatch.setattr(spacy_qgen.pipeline.reading, "tokenized", failing)


@pytest.mark.parametrize("size", [3, 4])  # alone in its batch, and not
def test_a_document_that_breaks_the_pipeline_gets_an_error_of_its_own(corpus, monkeypatch, size):
    corpus(size)
    fail_on(monkeypatch, "1002", ValueError("Odd."))
    assert generate().exit_code == 1
    errors = [row["error"] for row in read_jsonl("out.jsonl")]
    assert errors == [None, None, "1002: the pipeline failed on it: Odd.", None][:size]


@pytest.mark.parametrize(
    ("word", "error", "cause"),
    [("", ValueError("Odd."), "not in the input"), ("1002", MemoryError(), "not enough memory")],
)
def test_a_fault_that_is_not_the_documents_stops_the_run(corpus, monkeypatch, word, error, cause):
    rows = corpus(4)
    with monkeypatch.context() as patch:
        fail_on(patch, word, error)
        result = generate()
    assert result.exit_code == 2 and cause in result.stderr
    generate()
    assert_whole(rows)


@pytest.mark.parametrize("output", ["out.jsonl", "out.gift"])
@pytest.mark.parametrize(("key", "cause"), [("context", '"text"'), ("text", "Odd.")])
def test_a_run_in_which_every_document_fails_leaves_the_output_alone(corpus, monkeypatch, output, key, cause):
    corpus(1)
    Path("in.jsonl").write_text(f'{{"{key}": "The dam broke in 1002."}}\n' * 3)
    Path(output).write_text("My quiz")
    fail_on(monkeypatch, "1002", ValueError("Odd."))
    result = generate(output=output)
    assert result.exit_code == 2 and "No document could be read" in result.stderr and cause in result.stderr
    assert Path(output).read_text() == "My quiz" and hidden() == []


def test_an_output_inside_the_pipeline_resumes(corpus, stop_after):
    corpus(4)
    stop_after(2, output="ruler/out.jsonl")
    assert "Resuming" in generate(output="ruler/out.jsonl").stderr


def test_an_output_folder_that_exists_holds_its_own_resume_file(corpus, stop_after):
    corpus(4)
    Path("set").mkdir()
    stop_after(2, "--format", "beir", output="set")
    assert not hidden() and "Resuming" in generate("--format", "beir", output="set").stderr


def test_a_resume_file_beside_an_output_folder_is_found(corpus, stop_after):
    corpus(4)
    stop_after(2, "--format", "beir", output="set")
    (journal,) = Path("set").iterdir()
    journal.rename(journal.name)
    Path("set").rmdir()
    assert "Resuming" in generate("--format", "beir", output="set").stderr and not hidden()


def test_a_vocabulary_that_has_grown_is_dropped(corpus, monkeypatch):
    from spacy_qgen.corpus.order import Order

    monkeypatch.setattr(spacy_qgen.corpus.worker, "_MAX_STRINGS", 50)
    worker = spacy_qgen.corpus.worker.Worker(Order({"kind": "cloze"}, "ruler"))
    for start in range(0, 1000, 100):
        worker([Document("a", " ".join(f"w{number}" for number in range(start, start + 100)))])
    assert "w950" in worker.nlp.vocab.strings and "w50" not in worker.nlp.vocab.strings
