"""Each layout is written here as its publisher documents it."""

import gzip
import json
import zipfile

import pytest
from support import write_jsonl

from spacy_qgen import QGenError
from spacy_qgen.research.training.datasets import read_dataset
from spacy_qgen.research.training.pairs import Dropped


def words(count):
    return " ".join(["word"] * count)


def read(name, path, **options):
    items = read_dataset(name, path, **options)
    return [item.reason if isinstance(item, Dropped) else (item.question, item.text) for item in items]


@pytest.fixture
def file(tmp_path):
    def file(data, name="data.json.gz"):
        (tmp_path / name).write_bytes(gzip.compress(json.dumps(data, indent=1).encode()))
        return tmp_path / name

    return file


def test_eli5_in_its_three_layouts(file, tmp_path):
    kept = [("Why?", words(50)), "under 50 words"]
    assert read("eli5", file([{"title": "Why?", "answers": {"text": [words(50), words(49)]}}])) == kept
    kilt = {"input": "Why?", "output": [{"answer": words(50)}, {"answer": "No."}, {"provenance": []}]}
    assert read("eli5", write_jsonl(tmp_path / "kilt.jsonl", [kilt, kilt])) == kept * 2
    assert read("eli5", file([{"question": "Why.", "answer": words(50)}])) == ["no question mark"]


def test_a_domain_keeps_its_category_and_the_post_s_title(file):
    rows = [
        {"category": name, "question": "Why so? I wonder. Well?", "answer": "So."} for name in ("law", "x")
    ]
    assert read("eli5_law", file(rows)) == [("Why so?", "So."), "another category"]


def test_ms_marco_in_its_three_layouts(file, tmp_path):
    def passages(*marks):
        return [{"is_selected": mark, "passage_text": words(count)} for mark, count in marks]

    rows = [
        {"query": "why?", "passages": passages((0, 45), (1, 40))},
        {"query": "why", "passages": passages((1, 40))},
        {"query": "why?", "passages": passages((1, 39))},
        {"query": "why?", "passages": passages((0, 40))},
    ]
    expected = [("why?", words(40)), "no question mark", "under 40 words", "no selected passage"]
    assert read("ms_marco", write_jsonl(tmp_path / "v1.json", rows)) == expected
    assert (
        read("ms_marco", file({key: dict(enumerate(row[key] for row in rows)) for key in rows[0]}))
        == expected
    )
    hub = [{"query": "why", "passages": {"is_selected": [0, 1], "passage_text": ["x", words(40)]}}]
    assert read("ms_marco", file(hub), needs_question_mark=False) == [("why", words(40))]


def test_natural_questions_leaves_out_tables(file):
    page = "<P> Ice is < water . </P> <Table> <Tr> 1 </Tr> </Table>"
    full = {"document_tokens": [{"token": token} for token in page.split()]}
    for layout in (full, {"document_text": page}):
        rows = [
            {
                **layout,
                "question_text": "why",
                "annotations": [{"long_answer": {"start_token": a, "end_token": b}}],
            }
            for a, b in [(0, 7), (7, 12), (8, 11), (-1, -1)]
        ]
        expected = [("why", "Ice is < water ."), "answer in a table", "answer in a table", "no long answer"]
        assert read("natural_questions", file(rows)) == expected
    assert read("natural_questions", file([{"question_text": "why", "paragraph_text": "So ."}])) == [
        ("why", "So .")
    ]


def test_sciq_needs_a_support(tmp_path):
    expected = [("Why?", "So, it is."), "no support"]
    with zipfile.ZipFile(tmp_path / "SciQ.zip", "w") as archive:
        rows = [{"question": "Why?", "support": support} for support in ("So, it is.", "")]
        archive.writestr("SciQ dataset-2 3/test.json", json.dumps(rows))
    (tmp_path / "test.csv").write_text('question,support\nWhy?,"So, it is."\nWhy?,\n')
    assert read("sciq", tmp_path / "SciQ.zip") == read("sciq", tmp_path / "test.csv") == expected


def test_squad_keeps_the_answer_s_place(file):
    answers = [[{"text": "it", "answer_start": 8}], [], [{"text": "it", "answer_start": 1}]]
    items = [{"id": "q", "question": "What?", "answers": each} for each in answers]
    kept, *dropped = read_dataset(
        "squad", file({"data": [{"paragraphs": [{"context": "it, and it", "qas": items}]}]})
    )
    assert kept.answer == (8, 10)
    assert [each.reason for each in dropped] == ["unanswerable", "answer not at its offset"]


def test_the_wrong_file_is_named(file):
    with pytest.raises(QGenError, match="is not laid out as squad is"):
        read("squad", file([{"question": "Why?"}]))
    cut = file([{"question": "Why?", "answer": words(50)}])
    cut.write_bytes(cut.read_bytes()[:-12])
    with pytest.raises(QGenError, match=r"Cannot read .* as eli5"):
        read("eli5", cut)
