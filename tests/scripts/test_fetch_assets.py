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
    assert json.loads(fetch_assets.SOURCES.read_text())["mirror"]
    monkeypatch.setenv("SPACY_QGEN_MIRROR", "upstream")
    assert fetched() == {"sciq": [("whole", [])]}
    assert not json.loads(fetch_assets.SOURCES.read_text())["mirror"]


def change(*more, **settings):
    first, *rest = srsly.read_yaml("project.yml")["assets"]
    srsly.write_yaml("project.yml", json.loads(json.dumps({"assets": [first | settings, *rest, *more]})))
    return first


@pytest.mark.parametrize(
    ("mirror", "spoil", "message"),
    [
        ("", lambda: Path("upstream/whole.json").unlink(), "(?s)404.*save it as .*sciq/whole.json"),
        ("", lambda: Path("upstream/whole.json").write_text("other"), "has the SHA-256"),
        ("mirror", lambda: Path("mirror/sciq/part.json").write_text("other"), "has the SHA-256"),
        ("absent", lambda: None, "which is no folder"),
    ],
)
def test_a_failure_stops_and_names_a_way_out(mirror, spoil, message, monkeypatch):
    monkeypatch.setenv("SPACY_QGEN_MIRROR", mirror)
    spoil()
    with pytest.raises(SystemExit, match=message) as stop:
        fetch_assets.main()
    assert "`smoke` workflow" in str(stop.value)
    assert not [file for file in Path("assets").rglob("*") if file.is_file()]


def test_the_first_address_with_the_right_file_is_used(capsys):
    Path("upstream/moved.json").write_text("This page has moved.")
    url = change()["url"]
    dead, moved, unused = (url.replace("whole", name) for name in ("dead", "moved", "unused"))
    change(url=dead, fallbacks=[moved, url, unused], megabytes=1200)
    assert fetched() == {"sciq": [("whole", [])]}
    said = capsys.readouterr().out
    assert said.index("about 1,200 MB") < said.index(dead) and unused not in said
    fetched()
    assert "MB" not in capsys.readouterr().out


@pytest.mark.parametrize("has_address", [True, False])
def test_a_file_placed_by_hand_is_accepted_and_a_wrong_one_is_kept(has_address, capsys):
    file = Path("assets/data/mine/file.json")
    address = {"url": change()["url"].replace("whole", "dead")} if has_address else {}
    change({"dest": str(file), "sha256": digest("mine"), "test_set": True, **address}, test_set=True)
    file.parent.mkdir(parents=True)
    file.write_text("unpacked")
    assert "mine" not in fetched() and file.read_text() == "unpacked"
    assert "has another SHA-256" in capsys.readouterr().err
    file.write_text("mine")
    assert fetched()["mine"] == [("mine", [])]


def test_a_missing_test_set_is_a_warning_unless_it_is_the_last(capsys):
    asset = change()
    dead = {"dest": "assets/data/nq/dead.json", "url": asset["url"] + "x", "sha256": "0", "test_set": True}
    change(dead, test_set=True)
    assert fetched() == {"sciq": [("whole", [])]}
    assert "Warning: going on without the set nq" in capsys.readouterr().err
    change(test_set=False)
    with pytest.raises(SystemExit, match="No test set could be had"):
        fetch_assets.main()


def test_a_set_that_the_mirror_lacks_is_downloaded(monkeypatch):
    monkeypatch.setenv("SPACY_QGEN_MIRROR", "mirror")
    change({"dest": "assets/data/nq/other.json", "url": change()["url"], "sha256": digest("whole")})
    assert fetched()["nq"] == [("whole", [])] and fetched()["sciq"] == [("part", ["--x"])]


def test_deep_fetches_only_its_training_pairs(monkeypatch):
    Path("project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    fetch_assets.SOURCES.parent.mkdir(parents=True)
    monkeypatch.setattr(fetch_assets, "_download", lambda asset: asset)
    fetch_assets.main(["deep"])
    sets = json.loads(fetch_assets.sources_of("deep").read_text())["sets"]
    assert list(sets) == ["cosmos_qa_train", "mcscript_train"]


def test_the_real_project_is_valid_and_its_sets_have_readers():
    project = load_project_config(ROOT)
    assert project["workflows"]["all"] == ["assets", "prepare", "train", "evaluate", "package"]
    assert all(len(asset["sha256"]) == 64 for asset in project["assets"] if "url" in asset)
    sets = {Path(asset["dest"]).parent.name.removesuffix("_train") for asset in project["assets"]}
    assert sets - set(DATASETS) == {"conceptnet"}  # which is indexed, and holds no pairs
