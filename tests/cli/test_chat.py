"""`qgen generate` with the chat writer behind an endpoint, and with parts of the user's."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from chat_server import ChatServer, error
from chatting import is_check, recite
from support import TEXT, annotator, qgen, read_jsonl, texts, write_jsonl

WRITER = """
import spacy
from spacy_qgen import Item

class Writer:
    def write(self, tasks):
        pairs = [("Who built Oslo?", "Mara Quill"), ("Who built the dam?", "Mara Quill")]
        return [[Item(task, *pair) for pair in pairs] for task in tasks]

@spacy.registry.misc("mine.Writer.v1")
def make():
    return Writer()
"""
CHECK = """
import spacy
from spacy_qgen import Rejection

@spacy.registry.misc("mine.NoYears.v1")
def make():
    return lambda items: [Rejection(i.text, "year") if i.answer.isdigit() else i for i in items]
"""


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QGEN_API_KEY", "s3cret")
    annotator().to_disk("ruler")
    Path("a.txt").write_text(TEXT)
    with ChatServer(recite) as server:
        yield server


def generate(*args, pipeline="ruler"):
    return qgen("generate", "--pipeline", pipeline, "-o", "out.jsonl", *args)


def test_an_endpoint_implies_the_chat_writer_and_its_tokens_are_counted(server):
    result = generate("a.txt", "-n", 2, "--endpoint", server.url)
    (row,) = read_jsonl("out.jsonl")
    assert (row["format"], row["text"], len(row["questions"])) == (2, TEXT, 2)
    assert [TEXT[each["start"] : each["end"]] for each in row["questions"][0]["evidence"]] == [
        "Mara Quill built the dam at Port Alder."
    ]
    read = sum(len(each["content"].split()) for chat in server.chats for each in chat.body["messages"])
    assert f"answered {len(server.chats)} prompts: {read:,} tokens in" in result.stderr


def test_the_strategy_flag_hides_names(server):
    generate("a.txt", "--endpoint", server.url, "--strategy", "name")
    assert "Quill" in read_jsonl("out.jsonl")[0]["questions"][0]["text"]
    assert server.chats and "Quill" not in str([chat.body for chat in server.chats])


@pytest.mark.parametrize("status", [429, 503])
def test_an_outage_stops_the_run_which_then_resumes(server, status):
    write_jsonl("in.jsonl", [{"text": f"The old ferry sank in {year}."} for year in range(1901, 1907)])
    command = ("in.jsonl", "-n", 1, "--endpoint", server.url)
    server.fault = lambda request: error(status) if "1905" in request.text else None
    result = generate(*command)
    assert result.exit_code == 2 and "4 of 6 documents are done" in result.stderr
    done = sum("190" in each.text and not re.search("190[56]", each.text) for each in server.chats)
    assert not Path("out.jsonl").exists() and f"The chat model answered {done} prompts" in result.stderr
    server.fault, before = lambda request: None, len(server.chats)
    assert generate(*command).exit_code == 0 and len(server.chats) - before == done // 2
    assert [(row["error"], len(row["questions"])) for row in read_jsonl("out.jsonl")] == [(None, 1)] * 6


def test_a_saved_endpoint_is_announced_and_gets_no_key_until_the_caller_names_it(server, caplog):
    nlp = annotator()
    nlp.add_pipe("qgen", config={"endpoint": server.url})
    assert texts(nlp(TEXT))
    nlp.to_disk("saved")
    assert not [file for file in Path("saved").rglob("*.*") if b"s3cret" in file.read_bytes()]

    def sends_key(run):
        server.requests.clear()
        caplog.clear()
        run()
        is_sent = "s3cret" in server.chats[0].headers.get("authorization", "")
        assert (server.url in caplog.text) != is_sent
        return is_sent

    assert not sends_key(lambda: spacy.load("saved")(TEXT))
    assert not sends_key(lambda: generate("a.txt", "-n", 1, pipeline="saved"))
    assert sends_key(lambda: generate("a.txt", "--endpoint", server.url, pipeline="saved"))
    assert sends_key(lambda: spacy.load("saved", config={"components.qgen.endpoint": server.url + "/"})(TEXT))


def test_an_endpoint_needs_no_torch(server):
    code = """
import runpy, sys
class Absent:
    def find_spec(self, name, *args):
        if name in ("torch", "transformers", "ctranslate2"):
            raise ImportError(name)
sys.meta_path.insert(0, Absent())
sys.modules["spacy_transformers.pipeline_component"] = type("Stub", (), {"make_transformer": None})
runpy.run_module("spacy", run_name="__main__")
"""
    options = ["a.txt", "--pipeline", "ruler", "--endpoint", server.url, "--format", "jsonl"]
    row = json.loads(subprocess.check_output([sys.executable, "-c", code, "qgen", "generate", *options]))
    assert row["questions"]


def test_a_writer_is_added_in_one_file_and_meets_the_same_checks(server):
    Path("writer.py").write_text(WRITER)
    generate("a.txt", "-n", 1, "--code", "writer.py", "--writer", "mine.Writer.v1")
    (row,) = read_jsonl("out.jsonl")
    assert [(each["text"], each["answer_start"]) for each in row["questions"]] == [("Who built the dam?", 0)]
    assert [each["reason"] for each in row["report"]["rejected"]] == ["unfaithful_name"]


def test_a_check_is_added_in_one_file(server):
    Path("check.py").write_text(CHECK)
    generate("a.txt", "--endpoint", server.url, "--code", "check.py", "--check", "mine.NoYears.v1")
    (row,) = read_jsonl("out.jsonl")
    assert row["questions"] and "1931" not in [each["answer"] for each in row["questions"]]
    assert "year" in [each["reason"] for each in row["report"]["rejected"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--writer", "poet"], "Unknown writer 'poet'"),
        (["--check", "poet"], "Unknown check 'poet'"),
        (["--code", "absent.py"], "absent.py is none"),
        (["--code", "broken.py"], "broken.py: ZeroDivisionError"),
        (["--strategy", "secret"], "Unknown strategy"),
        (["--writer", "seq2seq", "--endpoint", "http://127.0.0.1/v1"], "only with the chat writer"),
        (["--writer", "chat", "--template", "{context}"], "only with the seq2seq writer"),
        (["--writer", "chat", "--preset", "best"], "A preset chooses"),
        (["--writer", "chat", "--transcript", "out.jsonl"], "both transcript and output"),
        (["--writer", "chat", "--transcript", "a.txt"], "both input and output"),
    ],
)
def test_wrong_options_get_one_line(server, options, message):
    Path("broken.py").write_text("1 / 0")
    result = generate("a.txt", *options)
    assert result.exit_code == 2 and message in result.stderr and result.stderr.count("\n") == 1


def test_a_key_takes_in_none_of_the_files_markup(server):
    Path("b.md").write_text("The dam was built by the **Alder** masons.")
    server.write = lambda messages: (
        "Yes" if is_check(messages) else "Q: Who built the dam?\nA: the Alder masons"
    )
    generate("b.md", "-n", 1, "--endpoint", server.url)
    (question,) = read_jsonl("out.jsonl")[0]["questions"]
    assert (question["answer"], question["answer_start"]) == ("the Alder masons", None) and question[
        "evidence"
    ]
