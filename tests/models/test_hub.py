"""The Hub is a mock throughout: these tests open no connection."""

from types import SimpleNamespace
from unittest import mock

import pytest
from huggingface_hub import errors
from tiny import random_model

from spacy_qgen import QGenError
from spacy_qgen.models.hub import GENERATOR, find_checkpoint, load_weights


@pytest.fixture
def hub(monkeypatch, tmp_path):
    def download(name, allow_patterns, ignore_patterns, local_files_only):
        if local_files_only and not any(tmp_path.iterdir()):
            raise errors.LocalEntryNotFoundError("not cached")
        if not local_files_only:
            (tmp_path / allow_patterns[-1].replace("*", "")).touch()
        return str(tmp_path)

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("huggingface_hub.model_info", info := mock.Mock())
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
    assert [file.name for file in find_checkpoint(GENERATOR).iterdir()] == [fetched]
    find_checkpoint(GENERATOR)
    (line,) = caplog.messages
    assert line.startswith("Downloading google/flan-t5-base (990 MB)") and hub.call_count == 1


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
