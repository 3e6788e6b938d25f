import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from spacy.util import import_file
from support import ROOT, read_jsonl, write_jsonl

from spacy_qgen import QGenError
from spacy_qgen.research.training.seq2seq import TrainableSeq2Seq

STOPPING = Path(__file__).with_name("stopping.py")
import_file("stopping", STOPPING)


@pytest.fixture(scope="module")
def overrides(settings, corpus, tmp_path_factory):
    """Dropout, a schedule and many shuffled epochs, and a dev question that training makes less likely."""
    row = read_jsonl(corpus / "dev.jsonl")[0] | {
        "question": "What tore " + "j q z x " * 3,
        "question_entities": [],
    }
    return settings(
        steps=20,
        paths__dev=str(write_jsonl(tmp_path_factory.mktemp("dev") / "dev.jsonl", [row])),
        vars__strategy="name_push",
        training__eval_frequency=4,
        training__dropout=0.1,
        training__batcher__size=3,
        training__optimizer__learn_rate__initial_rate=0.05,
        training__before_update={"@callbacks": "test.Stop.v1"},
    )


@pytest.fixture(scope="module")
def unbroken(train, overrides, tmp_path_factory):
    return outcome(train(tmp_path_factory.mktemp("unbroken"), overrides).parent)


@pytest.fixture
def steps_taken(monkeypatch):
    taken, learn = [], TrainableSeq2Seq.learn
    monkeypatch.setattr(TrainableSeq2Seq, "learn", lambda *args: taken.append(args[1]) or learn(*args))
    return taken


def outcome(output):
    return {
        name: (
            (output / name / "qgen/generator/model.safetensors").read_bytes(),
            json.loads((output / name / "meta.json").read_bytes())["performance"],
        )
        for name in ("model-best", "model-last")
    }


def interrupt(train, output, overrides, step):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setenv("INTERRUPT_AT", str(step))
        train(output, overrides)


def test_a_killed_run_ends_with_the_weights_of_an_unbroken_one(
    train, overrides, unbroken, tmp_path, steps_taken
):
    assert unbroken["model-best"][0] != unbroken["model-last"][0]
    options = [
        f"--{key}={value if isinstance(value, str) else json.dumps(value)}"
        for key, value in overrides.items()
    ]
    command = [
        sys.executable,
        "-m",
        "spacy",
        "train",
        ROOT / "configs/cpu.cfg",
        "-o",
        tmp_path,
        "-c",
        STOPPING,
    ]
    assert subprocess.call([*command, *options], env={**os.environ, "KILL_AT": "18"}) == -signal.SIGKILL
    train(tmp_path, overrides)
    assert outcome(tmp_path) == unbroken
    # Step 0 and steps 17 to 20, whose batches hold 3, 1, 3, 1 and 3 of the four pairs.
    assert sum(map(len, steps_taken)) == 11


@pytest.mark.parametrize(
    "stops", [[2], [5, 14], [9, 6]], ids=["before a checkpoint", "twice", "while resuming"]
)
def test_an_interrupted_run_does_too(stops, train, overrides, unbroken, tmp_path):
    for step in stops:
        interrupt(train, tmp_path, overrides, step)
    train(tmp_path, overrides)
    assert outcome(tmp_path) == unbroken


def test_a_finished_run_is_not_repeated(train, overrides, unbroken, tmp_path, steps_taken):
    train(tmp_path, overrides)
    steps_taken.clear()
    train(tmp_path, overrides)
    assert outcome(tmp_path) == unbroken
    assert sum(map(len, steps_taken)) == 3


def test_other_settings_start_anew_and_leave_the_checkpoint(train, overrides, unbroken, tmp_path, caplog):
    interrupt(train, tmp_path, overrides | {"system.seed": 1}, 5)
    train(tmp_path, overrides)
    assert outcome(tmp_path) == unbroken
    assert "Starting anew" in caplog.text and len(list(tmp_path.glob("resume-*.pt"))) == 2


def test_a_damaged_checkpoint_is_named(train, overrides, tmp_path):
    interrupt(train, tmp_path, overrides, 5)
    (file,) = tmp_path.glob("resume-*.pt")
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(QGenError, match="is damaged: delete it"):
        train(tmp_path, overrides)
