import hashlib
import shutil
from unittest.mock import Mock

import pytest

from spacy_qgen.models.int8 import conversion_folder, convert_once

SNAPSHOT = "hub/models--some--model/snapshots/" + "1" * 40


@pytest.fixture
def convert(monkeypatch):
    """Gives the conversion of a snapshot in a cache. A new one holds the cache's name."""

    def convert(home, snapshot=SNAPSHOT):
        monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(home / "assets"))
        folder = conversion_folder(home / snapshot, 1)
        convert_once("some/model", folder, lambda partial: (partial / "made").write_text(home.name))
        return (folder / "made").read_text()

    return convert


@pytest.fixture
def home(tmp_path):
    (source := tmp_path / "first" / SNAPSHOT).mkdir(parents=True)
    (source / "model.safetensors").write_text("weights")
    return tmp_path / "first"


def copy_of(home):
    """At another path, and with other times."""
    return shutil.copytree(home, home.with_name("copy"), copy_function=shutil.copy)


def convert_as_released(home):
    source = home / SNAPSHOT
    files = [("model.safetensors", 7, (source / "model.safetensors").stat().st_mtime_ns)]
    name = hashlib.sha256(repr((1, str(source), files)).encode()).hexdigest()[:16]
    (folder := home / "assets/spacy-qgen/ctranslate2/int8" / name).mkdir(parents=True)
    (folder / "made").write_text("release")
    return folder / "made"


def test_a_copied_cache_is_not_converted_again_nor_locked(home, convert, monkeypatch):
    convert(home)
    monkeypatch.setattr("spacy_qgen.models.int8.FileLock", Mock(side_effect=PermissionError))
    assert convert(copy_of(home)) == "first"


def test_another_commit_or_a_changed_file_is(home, convert):
    convert(home)
    copy, other = copy_of(home), SNAPSHOT.replace("1", "2")
    shutil.copytree(copy / SNAPSHOT, copy / other)
    (copy / SNAPSHOT / "model.safetensors").write_text("other weights")
    assert convert(copy, other) == convert(copy) == "copy"


def test_the_last_releases_conversion_stays_in_place_and_is_used_in_a_copy_too(home, convert):
    made = convert_as_released(home)
    assert convert(home) == convert(copy_of(home)) == made.read_text() == "release"


def test_it_is_used_where_nothing_can_be_written(home, convert, monkeypatch):
    convert_as_released(home)
    monkeypatch.setattr("pathlib.Path.write_text", Mock(side_effect=PermissionError))
    assert convert(home) == "release"
