import json
from pathlib import Path

import pytest
import spacy
from support import qgen, read_jsonl, recognizer, write_jsonl

ROWS = [
    {
        "text": f"Fact {n}.{answer} on Lake Fenn.",
        "question": f"What is fact {n} of Oslo?",
        "id": f"{n}.{answer}",
    }
    for n in range(15)
    for answer in range(2)
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_qgen.pipeline.load.build_recognizer", recognizer)
    write_jsonl("pairs.jsonl", ROWS)


def splits(folder="corpus"):
    return {file.stem: read_jsonl(file) for file in Path(folder).glob("*.jsonl")}


def test_a_corpus_has_splits_entities_a_recognizer_and_a_report():
    write_jsonl(
        "more.jsonl", [ROWS[0] | {"question": "what is FACT 0 of oslo"}, {"text": " ", "question": "Why?"}]
    )
    result = qgen(
        "prepare", "pairs.jsonl", "more.jsonl", "-o", "corpus", "--dev", 4, "--test", 5, "--limit", 20
    )
    assert result.exit_code == 0
    assert "Read 32 items, and kept 20 for train, 4 for dev, 4 for test" in result.stderr
    assert "Dropped 1: empty passage or question (the first: more.jsonl:2)." in result.stderr
    report = json.loads(Path("corpus/report.json").read_text())
    assert report["dropped"] == {"duplicate": 1, "empty passage or question": 1, "over the limit": 2}
    row = splits()["dev"][0]
    assert [(row["text"][a:b], label) for a, b, label in row["entities"]] == [("Lake Fenn", "LOC")]
    assert [row["question"][a:b] for a, b, _ in row["question_entities"]] == ["Oslo"]
    assert spacy.load("corpus/ner")("In Oslo").ents[0].text == "Oslo"


@pytest.mark.parametrize("shared", ["question", "text"])
def test_no_question_or_passage_is_on_two_sides_and_the_seed_decides(shared):
    other = "text" if shared == "question" else "question"
    write_jsonl("pairs.jsonl", [{shared: row["question"], other: row["text"]} for row in ROWS])
    runs = []
    for seed in (0, 1, 0):
        qgen("prepare", "pairs.jsonl", "-o", "corpus", "--dev", 6, "--test", 6, "--seed", seed)
        runs.append({name: {row[shared] for row in rows} for name, rows in splits().items()})
        assert sum(map(len, runs[-1].values())) == 15
    assert runs[0] == runs[2] != runs[1]


def test_excluded_questions_and_passages_stay_out():
    write_jsonl("held.jsonl", [ROWS[0], ROWS[2] | {"question": "Another one?"}])
    qgen("prepare", "held.jsonl", "-o", "test.jsonl")
    result = qgen("prepare", "pairs.jsonl", "-o", "kept.jsonl", "--exclude", "test.jsonl")
    assert "Dropped 3: in an excluded file" in result.stderr
    assert [row["id"] for row in read_jsonl("kept.jsonl")] == [row["id"] for row in ROWS[3:]]


def test_a_long_passage_keeps_whole_sentences_around_its_answer():
    text = "  First one\nhere. Second one here.\n\nThe dam  is in Oslo. Last one here. "
    write_jsonl(
        "long.jsonl",
        [{"text": text, "question": "Where?", "answer": "Oslo"}, {"text": text, "question": "Eh?"}],
    )
    qgen("prepare", "long.jsonl", "-o", "out.jsonl", "--max-chars", 40)
    around, start = read_jsonl("out.jsonl")
    assert around["text"] == "Second one here. The dam is in Oslo."
    assert around["answers"] == [{"text": "Oslo", "start": 31}]
    assert start["text"] == "First one here. Second one here."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "excel.csv",
            "Export\r\nContext;Question;Answer\r\nA café in Oslo.;Where is the café?;Oslo\r\n".encode(
                "cp1252"
            ),
        ),
        (
            "sheet.tsv",
            "passage\tquestion\tanswer\nA café in Oslo.\tWhere is the café?\tOslo\n".encode("utf-16"),
        ),
        (
            "hub.jsonl",
            b'{"context": "A caf\\u00e9 in Oslo.", "question": "Where is the caf\\u00e9?", '
            b'"answers": {"text": ["Oslo"], "answer_start": [10]}}',
        ),
    ],
)
def test_files_as_people_save_them(name, data):
    Path(name).write_bytes(data)
    assert qgen("prepare", name, "-o", "out.jsonl").exit_code == 0
    (row,) = read_jsonl("out.jsonl")
    assert (row["text"], row["question"]) == ("A café in Oslo.", "Where is the café?")
    assert row["answers"] == [{"text": "Oslo", "start": 10}]


def test_the_output_may_be_a_link():
    Path("disk").mkdir()
    Path("corpus").symlink_to("disk")
    assert qgen("prepare", "pairs.jsonl", "-o", "corpus").exit_code == 0
    assert Path("corpus").is_symlink() and set(splits("disk")) == {"train", "dev", "test"}


def test_a_faulty_row_is_reported_and_the_rest_is_kept():
    write_jsonl("bad.jsonl", [ROWS[0], {"text": "No question."}])
    result = qgen("prepare", "bad.jsonl", "-o", "out.jsonl")
    assert result.exit_code == 1 and 'bad.jsonl, line 2: "question" must be text' in result.stderr
    assert len(read_jsonl("out.jsonl")) == 1


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["-o", "pairs.jsonl"], "holds an input"),
        (["-o", "mine", "--exclude", "mine/train.jsonl"], "holds an input"),
        (["-o", "mine"], "not part of a corpus"),
        (["-o", "pairs.jsonl/c"], "Cannot write"),
        (["-o", "c" * 250], "too long"),
        (["-o", "c.jsonl/"], "names a folder"),
        (["-o", "c", "--exclude", "c.partial/train.jsonl"], "holds an input"),
        (["-o", "c", "--dataset", "eli"], "Unknown data set 'eli'"),
        (["-o", "c.jsonl", "--dev", "2"], "is not split"),
        (["-o", "c", "--dev", "30"], "No pair is left for train"),
        (["-o", "c", "--dataset", "sciq"], "not laid out as sciq"),
    ],
)
def test_a_mistake_is_one_line_and_destroys_nothing(args, message):
    Path("mine").mkdir()
    Path("mine/train.jsonl").write_text("mine")
    Path("mine/report.json").write_text("mine")
    result = qgen("prepare", "pairs.jsonl", *args)
    assert result.exit_code == 2 and message in result.stderr and result.stderr.count("\n") == 1
    assert read_jsonl("pairs.jsonl") == ROWS and Path("mine/train.jsonl").read_text() == "mine"
