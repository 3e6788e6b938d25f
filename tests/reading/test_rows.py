import csv
import io
import json
import re
import tracemalloc

import numpy
import pyarrow.parquet
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from spacy_qgen import QGenError
from spacy_qgen.reading.csv import table_rows
from spacy_qgen.reading.jsonl import jsonl_rows
from spacy_qgen.reading.rows import Row, from_row
from spacy_qgen.reading.sources import read_documents

TEXT = "Warsaw had 3.0 million, and Curie was born in Warsaw in 1867."
BOTH = [("Warsaw", 46), ("1867", 56)]
FIRST = [("Warsaw", 0), ("1867", 56)]


def written(rows, ending):
    if ending in ("json", "jsonl"):
        return json.dumps(rows) if ending == "json" else "".join(json.dumps(row) + "\n" for row in rows)
    table = csv.DictWriter(out := io.StringIO(), rows[0], delimiter="\t" if ending == "tsv" else ",")
    table.writeheader()
    table.writerows(rows)
    return out.getvalue().replace("\r\n", "\n")


def documents(text, ending, block=1000):
    blocks = [text[at : at + block] for at in range(0, len(text), block)]
    return [from_row(row) for row in (jsonl_rows if "json" in ending else table_rows)(blocks, "t")]


def places(document):
    assert not document.error
    return [(answer["text"], answer["start"]) for answer in document.answers]


@pytest.mark.parametrize("ending", ["jsonl", "json", "csv", "tsv", "parquet"])
@pytest.mark.parametrize(
    ("fields", "answers"),
    [
        ({"answer": "Warsaw"}, FIRST[:1]),
        ({"answers": None, "Answer": ["Warsaw", "1867"]}, FIRST),
        ({"answers": "1867", "answer": "Warsaw"}, FIRST[1:]),
        ({"answers": {"text": ["Warsaw", "1867"], "answer_start": [46, 56]}}, BOTH),
        ({"answers": {"text": [], "answer_start": []}}, []),
        ({"answer": [{"text": text, "answer_start": start} for text, start in BOTH]}, BOTH),
        ({"answers": ""}, []),
        ({"answers": 1867.0}, FIRST[1:]),
        ({"answers": 3.0}, [("3.0", 11)]),
    ],
)
def test_every_format_has_the_same_fields(tmp_path, ending, fields, answers):
    rows, path = [{"_id": "d7", "text": TEXT, "markdown": True, **fields}], tmp_path / f"t.{ending}"
    if ending == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    else:
        path.write_text(written(rows, ending))
    (document,) = read_documents([str(path)], None)
    assert (document.id, document.text, document.is_markdown, places(document)) == ("d7", TEXT, True, answers)


@pytest.mark.parametrize(
    ("cell", "answers"),
    [
        (numpy.array(["Warsaw", "1867"], dtype=object), FIRST),
        (numpy.array([3.0, 1867.0]), [("3.0", 11), FIRST[1]]),
        (list(numpy.array(["Warsaw", "1867"])), FIRST),
        (numpy.array([{"text": text, "answer_start": start} for text, start in BOTH]), BOTH),
        ({"text": numpy.array(["Warsaw"], dtype=object), "answer_start": numpy.array([46], "i4")}, BOTH[:1]),
        (numpy.array(["it's an array", "1 2"]), [("it's an array", None), ("1 2", None)]),
        ("{1, 2}|[sic]", [("{1, 2}", None), ("[sic]", None)]),
    ],
)
def test_answers_as_pandas_writes_them(cell, answers):
    assert places(*documents(written([{"text": TEXT, "answers": cell}], "csv"), "csv")) == answers


def test_nan_is_no_answer():
    assert places(from_row(Row("t", 1, {"text": "A nan.", "answers": float("nan")}))) == []


@pytest.mark.parametrize("odd", [True, {"label": 2}, [["a"]], {"text": "Curie", "start": 0}, "\ud83d"])
def test_an_odd_answer_or_id_keeps_its_document(odd, caplog):
    row = Row(ascii(odd), 1, {"_id": {"$oid": "5f"}, "text": TEXT, "answer": odd})
    for document in from_row(row), from_row(row):
        assert (document.id, document.text, places(document)) == (f"{row.source}:1", TEXT, [])
    assert caplog.text.count('"answer" is ignored') == 1


@pytest.mark.parametrize("default", [False, True])
@pytest.mark.parametrize(
    ("said", "meant"),
    [(True, True), (" YES", True), ("1", True), (False, False), ("No", False), ("", None), ("# A", None)],
)
def test_a_row_may_say_that_it_is_markdown(said, meant, default):
    document = from_row(Row("t", 1, {"text": "x", "markdown": said}), is_markdown=default)
    assert document.is_markdown is (default if meant is None else meant)


@pytest.mark.parametrize("text", ['{"data": [{"text": "x"}]}', '["x"]', '{"text": ["x", "y"]}'])
def test_a_wrong_shape_shows_the_right_one(text):
    assert '{"text": "..."}' in documents(text, "json")[0].error


@pytest.mark.parametrize("layout", ["{id},{text}", "{text},{id}", "{id},{text},"])
def test_a_stray_quote_swallows_no_rows(layout):
    texts = ['"We must go', "It sank.", 'The pipe was 5"', "It rose."]
    lines = [
        layout.format(id=id, text=text) for id, text in zip(["id", *"abcd"], ["text", *texts], strict=True)
    ]
    table = "\n".join(lines)
    assert [each.text for each in documents(table.replace(",", "\t"), "tsv")] == texts
    first, *rest = documents(table, "csv")
    assert "line 2: A quotation mark" in first.error and [each.text for each in rest] == texts[1:]


@pytest.mark.parametrize("ending", ["csv", "tsv"])
@pytest.mark.parametrize(
    "text",
    ["Roses are red,\nand so, blue", "Dead:\n2,000 men", "One\n\tTwo", "Do:\n1.\tMix\n•\tBake", "A\n\n"],
)
def test_prose_of_several_lines_is_one_row(text, ending):
    for row in {"id": "a", "text": text}, {"text": text, "id": "a"}:
        assert [each.text for each in documents(written([row], ending), ending)] == [text]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("id,text,\n1,In 1867, Curie was born.", None),
        ("id,text,\n1,It cost 1,000 pounds.", None),
        ("id,text,source\n1,In 1867, Curie was born.", None),
        ("id,text,\n1,It sank.,a note", "It sank."),
        ('id,text,\n1,"It sank", a note', "It sank"),
        (",text, id\n0,It sank, a", "It sank"),
    ],
)
def test_a_text_cut_at_its_comma_is_an_error(table, text):
    (document,) = documents(table, "csv")
    assert document.text == text if text else "line 2: The row has more fields" in document.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("ending", ["jsonl", "csv", "json"])
def test_a_huge_line_is_never_held_whole(tmp_path, monkeypatch, ending, encoding):
    monkeypatch.setattr("spacy_qgen.reading.decoding._BLOCK_BYTES", 10_000)
    for module in "rows", "jsonl":
        monkeypatch.setattr(f"spacy_qgen.reading.{module}.MAX_ROW", 30_000)
    rows = [{"text": text} for text in ("a", "word " * 600_000, "b")]
    (path := tmp_path / f"t.{ending}").write_text(written(rows, ending), encoding)
    tracemalloc.start()
    try:
        found = [each.error or each.text for each in read_documents([str(path)], None)]
    except QGenError as error:
        found = [str(error)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    assert "The row is too long" in found.pop(len(found) // 2)
    assert found == ([] if ending == "json" else ["a", "b"])


def test_indented_rows_follow_one_another():
    text = "".join(json.dumps({"text": each}, indent=2) + "\n" for each in "ab")
    assert [each.text for each in documents(text, "json", 5)] == ["a", "b"]


PIECES = ["Zoë", "1867", "😀", " ", ", ", "\u2028", *",;|\t\n\"'\\[]{}."]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "Q" + "".join(pieces))
# A cell whose every line has the delimiters of a whole row cannot be told from a stray quote.
TEXTS = TEXTS.filter(lambda text: not re.search(r"(?s)([,\t]).*\n.*\1", text))


@settings(max_examples=100)
@given(
    st.lists(TEXTS, min_size=1, max_size=4),
    st.integers(2, 60),
    st.sampled_from(["json", "jsonl", "csv", "tsv"]),
)
@example(["Q,\n"], 2, "csv")
def test_rows_come_back_whole_and_in_order(texts, block, ending):
    rows = [{"id": f"r{n}", "text": text, "answers": [text.strip(), "~"]} for n, text in enumerate(texts)]
    found = documents(written(rows, ending), ending, block)
    assert [{"id": d.id, "text": d.text, "answers": [a for a, _ in places(d)]} for d in found] == rows


@settings(max_examples=100)
@given(st.lists(st.tuples(*[st.sampled_from(["", '"'])] * 3), min_size=1, max_size=6), st.sampled_from(",\t"))
def test_no_stray_quotes_lose_a_row(quotes, delimiter):
    lines = [f"r{n}{delimiter}{a}It was{b} 5{c}\n" for n, (a, b, c) in enumerate(quotes, 2)]
    found = documents(f"id{delimiter}text\n" + "".join(lines), "csv")
    assert len(found) == len(lines)
    for n, each in enumerate(found, 2):
        assert (
            f"line {n}:" in each.error
            if each.error
            else (each.id, each.text.replace('"', "")) == (f"r{n}", "It was 5")
        )
