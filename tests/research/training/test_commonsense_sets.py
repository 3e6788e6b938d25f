import io
import json
import tarfile

import pytest
import spacy
from support import qgen, read_jsonl, recognizer, write_jsonl

from spacy_qgen import QGenError
from spacy_qgen.research.commonsense.atomic import RELATIONS
from spacy_qgen.research.training.corpus import Corpus
from spacy_qgen.research.training.datasets import read_dataset
from spacy_qgen.research.training.pairs import Pair, read_pairs, write_pairs
from spacy_qgen.research.training.predictions import read_test_set


def read(name, path):
    return [
        (item.text, item.question, item.free_answer, item.wrong_answers)
        if isinstance(item, Pair)
        else item.reason
        for item in read_dataset(name, path)
    ]


def test_cosmos_qa_is_detokenized_and_loses_none_of_the_above(tmp_path):
    (tmp_path / "valid.csv").write_text(
        "id,context,question,answer0,answer1,answer2,answer3,label\n"
        'a,"I did n\'t pay $ 5 ( yet ) , and I \' m "" broke "" .",'
        "Why ?,Greed .,I ca nt .,Luck,None of the above choices .,1\n"
        "b,It rained .,Why ?,A,B,C,None of the above choices .,3\n"
        "c,It snowed .,Why ?,A,B,C,D,-1\n"
    )
    assert read("cosmos_qa", tmp_path / "valid.csv") == [
        ("I didn't pay $5 (yet), and I'm \"broke\".", "Why?", "I cant.", ("Greed.", "Luck")),
        "none of the above",
        "no answer",
    ]
    rows = [{"context": "It was .5 m .", "question": "Why ?", "answers": given} for given in (["Rain ."], [])]
    assert read("cosmos_qa", write_jsonl(tmp_path / "t.jsonl", rows)) == [
        ("It was .5 m.", "Why?", "Rain.", ()),
        "no answer",
    ]


def test_mcscript(tmp_path):
    (tmp_path / "a.xml").write_text(
        '<?xml version="1.0" ?><!DOCTYPE data SYSTEM "MCScript.dtd"><data><instance>'
        '<text>Tea &amp; cake.</text><questions><question text="Hot?">'
        '<answer correct="False" text="No"/><answer correct="True" text="Yes"/>'
        "</question></questions></instance></data>"
    )
    assert read("mcscript", tmp_path / "a.xml") == [("Tea & cake.", "Hot?", "Yes", ("No",))]
    (tmp_path / "a.xml").write_text("<data><instance>")
    with pytest.raises(QGenError, match="Cannot read"):
        read("mcscript", tmp_path / "a.xml")


def test_atomic_as_triples_and_as_published(tmp_path):
    expected = ["no inference", ("John calls Tom xWant [GEN]", "to thank Tom", None, ())]
    (tmp_path / "a.txt").write_text("John calls Tom\txNeed\tnone\nJohn calls Tom\txWant\tto thank Tom\n")
    assert read("atomic", tmp_path / "a.txt") == expected
    tails = {"xNeed": ["none"], "xWant": ["to thank person Y"]}
    cells = ['"' + json.dumps(tails.get(name, [])).replace('"', '""') + '"' for name in RELATIONS]
    table = f"event,{','.join(RELATIONS)}\nPersonX calls PersonY,{','.join(cells)}\n".encode()
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        member = tarfile.TarInfo("./v4_atomic_trn.csv")
        member.size = len(table)
        archive.addfile(member, io.BytesIO(table))
    assert read("atomic", tmp_path / "a.tgz") == expected


def test_a_user_s_free_and_wrong_answers_are_kept_with_the_sentence_that_they_are_about(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("spacy_qgen.pipeline.load.build_recognizer", recognizer)
    (tmp_path / "a.csv").write_text(
        "text,question,answer,wrong_answers\n"
        "The day began well. Then the ferry sank.,Why?,The ferry leaked,Wind|Ice\n"
    )
    result = qgen("prepare", tmp_path / "a.csv", "--max-chars", 25, "-o", tmp_path / "a.jsonl")
    assert "1 have one outside it" in result.stderr
    assert read_jsonl(tmp_path / "a.jsonl")[0]["answers"] == [{"text": "The ferry leaked"}]
    (pair,) = read_pairs(tmp_path / "a.jsonl")
    assert (pair.text, pair.answer_text, pair.wrong_answers) == (
        "Then the ferry sank.",
        "The ferry leaked",
        ("Wind", "Ice"),
    )


def test_a_prepared_free_answer_stays_as_it_is_in_a_test_set(tmp_path):
    pair = Pair("a", "She said yes.", "Did she agree?", free_answer="Yes", wrong_answers=("No",))
    write_pairs(tmp_path / "a.jsonl", [pair])
    assert read_test_set(tmp_path / "a.jsonl") == [pair]


@pytest.mark.parametrize("column", ["answers", "wrong_answers"])
def test_half_a_surrogate_pair_in_an_answer_is_a_faulty_row(column, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "So.", "question": "Why?", column: ["a \ud83d"]}))
    assert read("pairs", tmp_path / "a.jsonl") == ["faulty row"]


def test_json_in_a_txt_file_is_json(tmp_path):
    (tmp_path / "a.txt").write_text('{"support": "So.", "question": "Why?"}')
    assert read("sciq", tmp_path / "a.txt") == [("So.", "Why?", None, ())]


@pytest.mark.parametrize(("fraction", "count"), [(0.1, 10), (0.125, 13), (0.3, 30), (1.0, 100)])
def test_a_fraction_of_a_corpus(fraction, count, tmp_path):
    write_pairs(tmp_path / "a.jsonl", [Pair(str(place), "So.", "Why?") for place in range(100)])
    assert len(list(Corpus(tmp_path / "a.jsonl", False, 0, fraction=fraction)(spacy.blank("en")))) == count
