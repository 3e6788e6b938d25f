"""A corpus that a tiny model can learn by heart, and a way to run `spacy train` on it."""

from functools import cache

import pytest
from spacy.cli.train import train as spacy_train
from support import ROOT, recognizer, write_jsonl
from tiny import save_base

from spacy_qgen.research.training.pairs import write_pairs
from spacy_qgen.research.training.predictions import read_test_set
from spacy_qgen.research.training.prepare import Preparation

ROWS = [
    ("Mara Quill built the dam in 1931.", "Why did Mara Quill's dam hold in 1931?", "dam"),
    ("The old ferry sank near Port Alder, they say.", "What sank near Port Alder, and how?", "old ferry"),
    ("Three valleys draw their water from a lake.", "Does Oslo draw water from a lake?", "water"),
    ("A storm tore the mooring loose.", "What tore the mooring loose?", "A storm"),
]


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    rows = [dict(zip(("text", "question", "answer"), row, strict=True), id=row[0]) for row in ROWS]
    pairs = list(
        Preparation(recognizer(), 1000).annotate(read_test_set(write_jsonl(folder / "raw.jsonl", rows)))
    )
    write_pairs(folder / "train.jsonl", pairs)
    write_pairs(folder / "dev.jsonl", pairs[:2])
    recognizer().to_disk(folder / "ner")
    return folder


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    texts = [text for row in ROWS for text in row] + ["generate question: Context Answer"]
    return cache(lambda kind: str(save_base(kind, texts, tmp_path_factory.mktemp(kind))))


@pytest.fixture(scope="session")
def settings(corpus, base):
    """The overrides that shrink a shipped config."""

    def settings(kind="t5", steps=2, **more):
        return {
            "paths.corpus": str(corpus),
            "vars.model": base(kind),
            "vars.device": "cpu",
            "components.qgen.verify": False,
            "training.max_steps": steps,
            "training.eval_frequency": steps,
            **{key.replace("__", "."): value for key, value in more.items()},
        }

    return settings


@pytest.fixture(scope="session")
def train():
    def train(output, overrides, config="cpu"):
        spacy_train(ROOT / "configs" / f"{config}.cfg", output, overrides=overrides)
        return output / "model-best"

    return train
