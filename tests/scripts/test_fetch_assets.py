import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import srsly
from support import ROOT
from weasel.util import load_project_config

from scripts import fetch_assets
from spacy_qgen.research.training.datasets import DATASETS


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """A project whose upstream is a folder served on this machine, and a mirror with a part of it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPACY_QGEN_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name, text in [("upstream/whole.json", "whole"), ("mirror/sciq/part.json", "part")]:
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(text)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "upstream"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    part = {"path": "sciq/part.json", "sha256": digest("part"), "options": ["--x"]}
    url = f"http://127.0.0.1:{server.server_port}/whole.json"
    assets = [
        {"dest": "assets/data/sciq/whole.json", "url": url, "sha256": digest("whole"), "mirror": part},
        {"dest": "assets/data/eli5_law/part.json", "mirror": part},
    ]
    srsly.write_yaml("project.yml", json.loads(json.dumps({"assets": assets})))
    yield
    server.shutdown()
    server.server_close()


def fetched():
    fetch_assets.main()
    sets = json.loads(fetch_assets.SOURCES.read_text())["sets"]
    return {
        name: [(Path(f["file"]).read_text(), f["options"]) for f in files] for name, files in sets.items()
    }


def test_a_download_is_verified_once_and_a_stale_file_is_replaced():
    assert fetched() == {"sciq": [("whole", [])]}
    Path("assets/data/sciq/whole.json").write_text("stale")
    assert fetched() == {"sciq": [("whole", [])]}
    Path("upstream/whole.json").unlink()
    assert fetched() == {"sciq": [("whole", [])]}


def test_a_mirror_gives_its_stand_ins_or_the_upstream_files(monkeypatch):
    monkeypatch.setenv("SPACY_QGEN_MIRROR", "mirror")
    assert fetched() == {"sciq": [("part", ["--x"])], "eli5_law": [("part", ["--x"])]}
    monkeypatch.setenv("SPACY_QGEN_MIRROR", "upstream")
    assert fetched() == {"sciq": [("whole", [])]}


@pytest.mark.parametrize(
    ("mirror", "spoil", "message"),
    [
        ("", lambda: Path("upstream/whole.json").unlink(), "Cannot get .*404"),
        ("", lambda: Path("upstream/whole.json").write_text("other"), "has the SHA-256"),
        ("mirror", lambda: Path("mirror/sciq/part.json").write_text("other"), "has the SHA-256"),
        ("mirror", lambda: Path("mirror/sciq/part.json").unlink(), "no file for the set sciq"),
        ("absent", lambda: None, "which is no folder"),
    ],
)
def test_a_failure_stops_and_names_both_ways_out(mirror, spoil, message, monkeypatch):
    monkeypatch.setenv("SPACY_QGEN_MIRROR", mirror)
    spoil()
    with pytest.raises(SystemExit, match=f"{message}.*SPACY_QGEN_MIRROR.*`smoke` workflow"):
        fetch_assets.main()
    assert not [file for file in Path("assets").rglob("*") if file.is_file()]


def test_the_real_project_is_valid_and_its_sets_have_readers():
    project = load_project_config(ROOT)
    assert project["workflows"]["all"] == ["assets", "prepare", "train", "evaluate", "package"]
    assert all(len(asset["sha256"]) == 64 for asset in project["assets"] if "url" in asset)
    sets = {Path(asset["dest"]).parent.name.removesuffix("_train") for asset in project["assets"]}
    assert sets - set(DATASETS) == {"conceptnet"}  # which is indexed, and holds no pairs
