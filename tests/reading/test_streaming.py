import json
import tracemalloc
from decimal import Decimal
from uuid import UUID

import pyarrow.parquet
import pytest
from support import TEXT, ask, pipeline, write_jsonl

from spacy_qgen import QGenError, Question, export
from spacy_qgen.limits import MAX_CHARS, MAX_QUESTIONS
from spacy_qgen.reading.sources import read_documents

TEXTS = [f"Zoë’s café,\nnumber {number}" for number in range(30)]
FILES = {
    "rows.jsonl": "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in TEXTS),
    "array.json": json.dumps([{"text": text} for text in TEXTS], indent=1, ensure_ascii=False),
    "table.csv": "text\n" + "".join(f'"{text}"\n' for text in TEXTS),
}


def read(path):
    return list(read_documents([str(path)], None))


@pytest.mark.parametrize("block", [4, 100])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_rows_are_the_same_wherever_a_block_ends(tmp_path, monkeypatch, name, encoding, block):
    monkeypatch.setattr("spacy_qgen.reading.decoding._BLOCK_BYTES", block)
    (tmp_path / name).write_text(FILES[name], encoding=encoding, newline="\r\n")
    assert [each.text for each in read(tmp_path / name)] == TEXTS


def test_a_file_that_goes_bad_late_leaves_no_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_qgen.reading.decoding._BLOCK_BYTES", 100)
    (tmp_path / "a.jsonl").write_bytes(FILES["rows.jsonl"].encode() + b"\x81")
    (tmp_path / "b.txt").write_text("Fine.")
    bad, good = read_documents([str(tmp_path / "a.jsonl"), str(tmp_path / "b.txt")], None)
    assert "not UTF-8" in bad.error and good.text == "Fine."


def test_blocks_in_two_encodings_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_qgen.reading.decoding._BLOCK_BYTES", 10)
    row = '{"text": "Miloš Forman met Tuğba"}\n'.encode()
    (tmp_path / "a.jsonl").write_bytes(row + row[: row.index(b"\x9f")])
    with pytest.raises(QGenError, match="mixes UTF-8"):
        read(tmp_path / "a.jsonl")


@pytest.mark.parametrize(("name", "row"), [("a.jsonl", '{"text": "%s"}\n'), ("a.csv", "%s\n")])
def test_a_corpus_is_never_in_memory_whole(tmp_path, monkeypatch, name, row):
    monkeypatch.setattr("spacy_qgen.reading.decoding._BLOCK_BYTES", 10_000)
    (tmp_path / name).write_text(row % "text" + row % ("word " * 1000) * 1000)
    tracemalloc.start()
    length = sum(len(each.text) for each in read_documents([str(tmp_path / name)], None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length >= 5_000_000 > 5 * peak


def test_a_document_past_the_limit_is_refused(tmp_path):
    text = "a" * (MAX_CHARS + 1)
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(QGenError, match=r"a\.txt: The text has over 10,000,000"):
        read(tmp_path / "a.txt")
    long, short = read(write_jsonl(tmp_path / "a.jsonl", [{"text": text}, {"text": "a"}]))
    assert "line 1: The text has over" in long.error and not short.error
    with pytest.raises(QGenError, match="n must be at most 100,000"):
        pipeline(n=MAX_QUESTIONS + 1)


def test_parquet_rows(tmp_path):
    rows = [{"ID": 7, "Text": TEXT, "answers": ["1931"], "vector": [0.5]}, {"ID": 8}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "a.parquet")
    first, second = read(tmp_path / "a.parquet")
    assert (first.id, first.text, first.answers[0]["text"]) == (7, TEXT, "1931")
    assert second.id == 8 and 'no "text"' in second.error
    pyarrow.parquet.write_table(pyarrow.table({"body": ["x"]}), tmp_path / "a.parquet")
    with pytest.raises(QGenError, match='no column is named "text"'):
        read(tmp_path / "a.parquet")
    (tmp_path / "a.parquet").write_text("id,text")
    with pytest.raises(QGenError, match="cannot be read as Parquet"):
        read(tmp_path / "a.parquet")


@pytest.mark.parametrize(("key", "plain"), [(Decimal(7), 7), (UUID(int=7), str(UUID(int=7)))])
def test_a_database_export_with_an_empty_part(tmp_path, key, plain):
    table, parts = pyarrow.table({"id": [key], "text": ["x"]}), [str(tmp_path / f"{n}.parquet") for n in "ab"]
    pyarrow.parquet.write_table(table[:0], parts[0])
    pyarrow.parquet.write_table(table, parts[1])
    assert [(each.id, each.error) for each in read_documents(parts, None)] == [(plain, None)]
    with pytest.raises(QGenError, match="no rows"):
        read(parts[0])


@pytest.mark.parametrize(("ids", "stored"), [([3, 4], [3, 4]), ([3, "b"], ["3", "b"])])
def test_parquet_output_has_every_field(tmp_path, ids, stored):
    doc = ask(pipeline(n=4), TEXT)
    export([(doc, each) for each in ids], tmp_path / "out.parquet")
    rows = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
    questions = [
        Question.from_dict({**each, "meta": json.loads(each["meta"])}) for each in rows[1]["questions"]
    ]
    assert [row["id"] for row in rows] == stored and questions == list(doc._.questions) != []
    assert rows[0]["report"]["returned"] == len(questions)
