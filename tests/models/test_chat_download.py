"""The Hub's real client, against a stand-in for the Hub on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from spacy_qgen import QGenError
from spacy_qgen.models import chat_download
from spacy_qgen.models.chat_download import CHAT_MODEL, find_chat_checkpoint

REVISION = chat_download._REVISIONS[CHAT_MODEL][-1]
SHARDS = {"a": "model-1.safetensors", "b": "model-2.safetensors"}
WANTED = {
    "model-1.safetensors": b"1" * 2_000_000,
    "model-2.safetensors": b"2" * 1_000_000,
    "model.safetensors.index.json": json.dumps({"weight_map": SHARDS}).encode(),
    "chat_template.jinja": b"template",
    "config.json": b"{}",
    "tokenizer.json": b"{   }",
    "tokenizer_config.json": b"{ }",
}
FILES = {**WANTED, "pytorch_model.bin": b"pickle", "onnx/config.json": b"{  }", "modeling.py": b"code"}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        file = self.path.rpartition("/")[2]
        listing = {"id": "x", "sha": REVISION, "siblings": [{"rfilename": name} for name in FILES]}
        body = json.dumps(listing).encode() if self.path.startswith("/api/") else FILES[file]
        is_held = REVISION in self.path or "/main" in self.path
        self.send_response(200 if is_held and (self.command, file) != ("GET", self.server.broken) else 404)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.broken = [], None
        url = f"http://127.0.0.1:{server.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", url)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", [CHAT_MODEL, "some/model"])
def test_one_announcement_one_bar_and_then_no_network(hub, caplog, monkeypatch, name):
    shown = []

    class Bar(chat_download.tqdm):
        def __init__(self, disable, **settings):
            super().__init__(disable=bool(disable), **settings)
            shown.extend([] if disable else [self])

    monkeypatch.setattr(chat_download, "tqdm", Bar)
    folder = find_chat_checkpoint(name)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == WANTED
    assert caplog.messages[0].startswith(f"Downloading {name} (3 MB)") and len(caplog.messages) == 1
    (bar,) = shown
    assert bar.n == bar.total == sum(map(len, WANTED.values()))
    assert any("/main" in path for path in hub.requests) == (name != CHAT_MODEL)
    hub.requests.clear()
    assert find_chat_checkpoint(name) == folder and not hub.requests


def test_a_broken_download_is_finished_by_the_next_run(hub, caplog, tmp_path):
    hub.broken = "model-2.safetensors"
    with pytest.raises(QGenError, match=r"^Cannot get the model .*\Z"):
        find_chat_checkpoint(CHAT_MODEL)
    (blobs,) = tmp_path.glob("models--*/blobs")
    leftover = blobs / f"{hashlib.sha256(FILES[hub.broken]).hexdigest()}.killed.incomplete"
    leftover.write_bytes(b"2")
    hub.broken = None
    assert {file.name for file in find_chat_checkpoint(CHAT_MODEL).iterdir()} == set(WANTED)
    assert "(1 MB)" in caplog.messages[-1] and not leftover.exists()


def test_a_cache_without_its_tokenizer_is_finished(hub):
    (find_chat_checkpoint(CHAT_MODEL) / "tokenizer.json").unlink()
    assert (find_chat_checkpoint(CHAT_MODEL) / "tokenizer.json").exists()


def test_the_default_model_comes_from_no_other_revision(hub, monkeypatch):
    monkeypatch.setitem(chat_download._REVISIONS, CHAT_MODEL, ("0" * 40,))
    with pytest.raises(QGenError, match="no such model"):
        find_chat_checkpoint(CHAT_MODEL)


def test_offline_and_not_cached(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(QGenError, match="HF_HUB_OFFLINE is set"):
        find_chat_checkpoint(CHAT_MODEL)
