"""Writes the files that test_released.py opens, with the code of the checkout that it is run from."""

import dataclasses
import inspect
import json
import os
import pickle
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path
from unittest.mock import patch

import spacy
import torch
import transformers
import typer
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy_qgen.runs.journal import Journal
from support import ROOT, TEXT, annotator, ask, qgen, scripted, write_jsonl
from tiny import save_base

import spacy_qgen
from spacy_qgen.cli import qgen_cli

DAM, FERRY = "Mara Quill built the dam in 1931.", "The old ferry sank near Port Alder."
PAIRS = [
    {"id": "dam", "text": DAM, "question": "Who built the dam in 1931?", "answer": "Mara Quill"},
    {"id": "ferry", "text": FERRY, "question": "What sank near Port Alder?", "answer": "old ferry"},
]
WORDS = [text for pair in PAIRS for text in pair.values()] * 3
WORDS += ["Based on the context and the answer, generate a question. Context: Answer:"] * 3


def run(*args):
    result = qgen(*args)
    assert result.exit_code in (0, 1, 130), result.stderr


def fit(model, loss):
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(80):
        loss().backward()
        optimizer.step()
        optimizer.zero_grad()


def write_bases():
    """A T5 that asks the first question whatever it is given, and a reader that answers it."""
    for kind in ("t5", "roberta"):
        save_base(kind, WORDS, f"bases/{kind}")
    question = PAIRS[0]["question"]
    t5 = transformers.AutoModelForSeq2SeqLM.from_pretrained("bases/t5")
    tokenizer = transformers.AutoTokenizer.from_pretrained("bases/t5")
    labels = tokenizer([question] * 4, return_tensors="pt").input_ids
    fit(t5, lambda: t5(torch.randint(4, len(tokenizer), (4, 20)), labels=labels).loss)
    t5.save_pretrained("bases/t5")
    reader = transformers.AutoModelForQuestionAnswering.from_pretrained("bases/roberta")
    tokenizer = transformers.AutoTokenizer.from_pretrained("bases/roberta")
    batch = tokenizer([question], [DAM], return_tensors="pt")
    start, end = (torch.tensor([batch.char_to_token(0, char, 1)]) for char in (0, len("Mara Quill") - 1))
    fit(reader, lambda: reader(**batch, start_positions=start, end_positions=end).loss)
    for part in (reader, tokenizer):
        part.save_pretrained("reader")


def write_corpus():
    write_jsonl("pairs.jsonl", PAIRS)
    run("prepare", "pairs.jsonl", "--entities", "spacy", "-o", "corpus.jsonl")
    Path("tuples.txt").write_text("UsedFor\tdam\thold water\t1\n", encoding="utf-8")
    run("prepare", "tuples.txt", "--dataset", "conceptnet", "-o", "index.sqlite")
    Path("predictions.txt").write_text("Who built the dam in Oslo?\nWhat sank?\n", encoding="utf-8")
    run("evaluate", "corpus.jsonl", "--predictions", "predictions.txt", "--quick", "-o", "scores.json")


def write_pipelines():
    nlp = annotator()
    nlp.add_pipe("qgen_delex")
    reader = {"@misc": "spacy-qgen.ExtractiveReader.v1", "name": "reader"}
    shutil.copytree("bases/t5", "t5")
    nlp.add_pipe("qgen", config={"model": "t5", "reader": reader, "n": 2})
    nlp.to_disk("untuned")
    ner = annotator()
    ner.rename_pipe("entity_ruler", "ner")
    ner.to_disk("ner")
    shared = {"paths.train": "corpus.jsonl", "paths.dev": "corpus.jsonl", "paths.ner": "ner"}
    shared |= {"vars.device": "cpu", "components.qgen.verify": False}
    trained = {"vars.model": "t5", "vars.strategy": "name", "training.accumulate_gradient": 1}
    trained |= {"vars.takes_answer": True, "training.optimizer.learn_rate.initial_rate": 0.01}
    commonsense = {f"vars.{role}": "bases/t5" for role in ("decoder", "strong_reader")}
    commonsense |= {"vars.encoder": "bases/roberta", "vars.knowledge": True, "paths.cache": None}
    commonsense |= {"paths.conceptnet": "index.sqlite", "paths.comet": None}
    commonsense |= {"components.qgen.model.width": 8, "components.qgen.model.cpu_bfloat16": False}
    for name, config, steps, own in [
        ("trained", "cpu", 120, trained),
        ("commonsense", "commonsense-cpu", 2, commonsense),
    ]:
        length = {"training.max_steps": steps, "training.eval_frequency": steps}
        train(ROOT / f"configs/{config}.cfg", Path("runs", name), overrides=shared | own | length)
        shutil.move(f"runs/{name}/model-best", name)
    # The manifest holds where the frozen models were. The pipeline is to look as if it came from elsewhere.
    manifest = Path("commonsense/qgen/generator/commonsense.json")
    manifest.write_text(manifest.read_text().replace(os.getcwd(), "/elsewhere"))
    asked = {
        name: ask(spacy.load(name), DAM, ["Mara Quill"])._.questions
        for name in ("untuned", "trained", "commonsense")
    }
    assert all(asked.values()), asked
    write_json("asked.json", asked)


def write_docs():
    nlp = annotator()
    nlp.add_pipe("qgen_delex", config={"strategy": "multiple"})
    drafts = {"[PERSON 0]": ["Who left Oslo?", "Who built the dam at [GPE 0]?"]}
    nlp.add_pipe("qgen", config={"model": scripted(drafts, strategy="multiple"), "verify": False})
    doc = ask(nlp, TEXT, ["Mara Quill", "1931", "Oslo"])
    choice = spacy_qgen.Question("When?", "choice", "1931", choices=("1931", "1952"), meta={"page": 2})
    doc._.questions = [*doc._.questions, choice]
    DocBin(docs=[doc], store_user_data=True).to_disk("docs.spacy")
    write_json("doc.json", doc.to_json(underscore=["questions", "qgen_report"]))
    Path("question.pickle").write_bytes(pickle.dumps(doc._.questions[0]))


def write_runs():
    rows = [
        {"id": year, "text": f"Mara Quill built the dam in {year}.", "answers": [str(year), "Oslo"]}
        for year in range(1931, 1935)
    ]
    write_jsonl("in.jsonl", rows)
    for file in Path("untuned").rglob("*"):
        os.utime(file, (10**9, 10**9))  # the resume file's name depends on these times
    command = ["generate", "in.jsonl", "--pipeline", "untuned", "--kind", "cloze", "--batch-size", 2]
    run(*command, "-o", "questions.jsonl")
    add = Journal.add

    def add_and_stop(*args):
        add(*args)
        raise KeyboardInterrupt

    with patch.object(Journal, "add", add_and_stop):
        run(*command, "-o", "out.jsonl")


def write_names():
    def parameters(function):
        return list(inspect.signature(function).parameters)

    points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    registries = {group.removeprefix("spacy_"): list(names) for group, names in points.items()}
    del registries["cli"]
    public = {name: getattr(spacy_qgen, name) for name in spacy_qgen.__all__}
    names = {
        "names": list(public),
        "signatures": {
            name: parameters(value)
            for name, value in public.items()
            if inspect.isfunction(value) or dataclasses.is_dataclass(value)
        },
        "components": {
            name: list(spacy.Language.get_factory_meta(name).default_config or ())
            for name in registries.pop("factories")
        },
        "registries": {
            group: {name: parameters(spacy.registry.get(group, name)) for name in own}
            for group, own in registries.items()
        },
        "commands": {
            name: [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
            for name, command in typer.main.get_group(qgen_cli).commands.items()
        },
    }
    write_json("names.json", names)


def write_json(path, value):
    Path(path).write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    output = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for step in (write_bases, write_corpus, write_pipelines, write_docs, write_runs, write_names):
            step()
        # What the saved pipelines must do without.
        for name in ("t5", "reader", "ner", "runs"):
            shutil.rmtree(name)
        for name in ("pairs.jsonl", "tuples.txt", "index.sqlite"):
            os.unlink(name)
        shutil.copytree(".", output)
