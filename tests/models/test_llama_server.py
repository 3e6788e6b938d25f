"""The endpoint against a real llama.cpp server, which `make llama` installs."""

import http.client
import shutil
import socket
import subprocess
import time
from contextlib import closing, suppress

import pytest
from support import ROOT
from tiny_gguf import write_model

from spacy_qgen import QGenError
from spacy_qgen.models.chat import Prompt
from spacy_qgen.models.endpoint import Endpoint

SERVER = shutil.which("llama-server", path=ROOT / ".llama/bin") or shutil.which("llama-server")
pytestmark = pytest.mark.skipif(not SERVER, reason="no llama-server")

KEY = "key-of-this-test"


def is_ready(port):
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    model = tmp_path_factory.mktemp("llama") / "tiny.gguf"
    write_model(model)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --threads 1 --parallel 2 --ctx-size 1024"
    with subprocess.Popen([SERVER, "--model", model, *options.split()]) as process:
        try:
            while not is_ready(port):
                assert process.poll() is None, "the server did not start"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


@pytest.fixture
def endpoint(url, monkeypatch):
    monkeypatch.setenv("QGEN_API_KEY", KEY)
    return Endpoint(url)


def prompt(text, limit, system="Be brief."):
    return Prompt([{"role": "system", "content": system}, {"role": "user", "content": text}], limit)


def test_whole_cut_and_too_long(endpoint):
    (whole,) = endpoint.reply([prompt("Is it?", 10)])
    assert (whole.text, whole.is_cut, whole.reply_tokens) == ("Yes", False, 4), "thinking was on"
    assert [piece for piece, _ in whole.tokens] == list("Yes") and whole.prompt_tokens > 20
    assert all(-1 < score < 0 for _, score in whole.tokens)
    long, cut = endpoint.reply([prompt("Is it? " * 200, 10), prompt("Is it?", 2)])
    assert (long.text, cut.text, cut.is_cut) == ("", "Ye", True)


def test_a_model_that_thinks_all_the_same(endpoint):
    (reply,) = endpoint.reply([prompt("Is it?", 2, system="Think.")])
    assert (reply.text, reply.is_cut) == ("Yes", False) and reply.reply_tokens > 8
    assert [piece for piece, _ in reply.tokens] == list("Yes")


def test_a_garbled_reply_costs_only_its_prompt(endpoint):
    garbled, whole = endpoint.reply([prompt("Garble.", 10), prompt("Is it?", 10)])
    assert (garbled.text, whole.text) == ("", "Yes")


def test_a_context_too_short_for_any_prompt(endpoint):
    with pytest.raises(QGenError, match="exceeds the available context size"):
        endpoint.reply([prompt("Is it?", 2, system="Be brief. " * 200)])


def test_a_wrong_key(endpoint, monkeypatch):
    monkeypatch.setenv("QGEN_API_KEY", "another")
    with pytest.raises(QGenError, match="refuses the key"):
        endpoint.reply([prompt("Is it?", 2)])
