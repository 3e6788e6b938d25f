"""The Hub is a mock throughout: these tests open no connection."""

from types import SimpleNamespace
from unittest import mock

import pytest
from huggingface_hub import errors, snapshot_download
from tiny import random_model

from spacy_qgen import QGenError
from spacy_qgen.models import hub as module
from spacy_qgen.models.hub import GENERATOR, find_checkpoint, load_weights

PIN, OTHER = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", "1" * 40
WHOLE = {"config.json": "{}", "tokenizer.json": "{}", "model.safetensors": ""}


@pytest.fixture
def fill(monkeypatch, tmp_path):
    """Puts a snapshot of the generator into an empty cache, as a download of that revision does."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    repository = tmp_path / "models--google--flan-t5-base"

    def fill(revision, files):
        folder = repository / "snapshots" / (OTHER if revision == "main" else revision)
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        if revision == "main":
            (repository / "refs").mkdir(exist_ok=True)
            (repository / "refs/main").write_text(OTHER)
        return folder

    return fill


@pytest.fixture
def hub(monkeypatch, fill):
    def download(name, revision, local_files_only, **patterns):
        if local_files_only:
            return snapshot_download(name, revision=revision, local_files_only=True, **patterns)
        weights = patterns["allow_patterns"][-1].replace("*", "")
        return fill(revision, dict.fromkeys(["config.json", "tokenizer.json", weights], "{}"))

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.model_info", info := mock.Mock())
    info.return_value.siblings = [SimpleNamespace(rfilename=name) for name in WHOLE]
    return info


@pytest.mark.parametrize(
    ("offered", "fetched"),
    [
        (["pytorch_model.bin", "model.safetensors"], "model.safetensors"),
        (["pytorch_model.bin"], "pytorch_model.bin"),
    ],
)
def test_one_download_is_announced_and_then_the_network_is_left_alone(hub, caplog, offered, fetched):
    hub.return_value.siblings = [SimpleNamespace(rfilename=name) for name in offered]
    folder = find_checkpoint(GENERATOR)
    assert folder.name == PIN and [file.name for file in folder.glob("*model*")] == [fetched]
    find_checkpoint(GENERATOR)
    (line,) = caplog.messages
    assert line.startswith("Downloading google/flan-t5-base (990 MB)") and hub.call_count == 1


def test_every_default_model_is_pinned():
    names = [value for key, value in vars(module).items() if key.isupper() and isinstance(value, str)]
    assert {*names, *module.PRESETS.values()} - {module.TUNED} == module._PINS.keys()


def test_a_cached_main_is_used_whatever_its_commit_but_the_pin_comes_first(hub, fill):
    assert fill("main", WHOLE) == find_checkpoint(GENERATOR)
    assert fill(PIN, WHOLE) == find_checkpoint(GENERATOR)
    assert not hub.called


def test_a_host_without_the_pin_gives_its_latest_and_says_so_once(hub, caplog):
    missing = errors.RevisionNotFoundError("404", response=mock.MagicMock(status_code=404))
    hub.side_effect = [missing, hub.return_value]
    assert find_checkpoint(GENERATOR).name == find_checkpoint(GENERATOR).name == OTHER
    assert ["lacks the tested revision" in line for line in caplog.messages] == [True, False]


@pytest.mark.parametrize(
    ("files", "is_whole"),
    [
        ({"model.safetensors": ""}, False),
        ({"model.safetensors": "", "tokenizer_config.json": '{"tokenizer_class": "T5Tokenizer"}'}, False),
        ({"model.safetensors": "", "tokenizer_config.json": '{"tokenizer_class": "ByT5Tokenizer"}'}, True),
        ({"model.safetensors": "", "vocab.json": "{}"}, False),
        ({"model.safetensors": "", "vocab.json": "{}", "merges.txt": ""}, True),
        ({"pytorch_model.bin": "", "spiece.model": ""}, True),
        ({"vocab.txt": "", "a": "", "model.safetensors.index.json": '{"weight_map": {"x": "a"}}'}, True),
        ({"vocab.txt": "", "a": "", "model.safetensors.index.json": '{"weight_map": {"x": "b"}}'}, False),
    ],
)
def test_a_cache_that_lacks_its_tokenizer_or_a_shard_is_mended(hub, fill, files, is_whole):
    fill("main", {"config.json": "{}", **files})
    assert find_checkpoint(GENERATOR).name == (OTHER if is_whole else PIN)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (errors.OfflineModeIsEnabled(), "HF_HUB_OFFLINE is set"),
        (
            errors.RepositoryNotFoundError("404\nmore", response=mock.MagicMock(status_code=404)),
            "no such model",
        ),
        (RuntimeError("Name or service not known\nmore"), "check the network"),
    ],
)
def test_a_failure_is_one_line_with_its_cause(hub, caplog, error, cause):
    hub.side_effect = error
    with pytest.raises(QGenError, match=f"^Cannot get the model 'some/model': .*{cause}.*\\Z"):
        find_checkpoint("some/model")
    assert not caplog.messages


def test_pegasus_may_leave_out_its_position_vectors(tmp_path):
    model = random_model("pegasus", 10)
    whole = model.state_dict()
    model.save_pretrained(tmp_path, state_dict={k: v for k, v in whole.items() if "embed_positions" not in k})
    loaded = load_weights(type(model), tmp_path, "generation").state_dict()
    assert all(loaded[key].equal(whole[key]) for key in whole)
