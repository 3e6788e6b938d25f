"""The endpoint against a real llama.cpp server, which `make llama` installs."""

import http.client
import shutil
import socket
import string
import subprocess
import time
from contextlib import closing, suppress

import gguf
import numpy
import pytest
from support import ROOT

from spacy_qgen import QGenError
from spacy_qgen.models.chat import Prompt
from spacy_qgen.models.endpoint import Endpoint

SERVER = shutil.which("llama-server", path=ROOT / ".llama/bin") or shutil.which("llama-server")
pytestmark = pytest.mark.skipif(not SERVER, reason="no llama-server")

KEY = "key-of-this-test"
# The model reads only its last token. After ":" it answers, after "~" it thinks first, and after "G" it
# writes a byte that is no character.
NEXT = {":": "Y", "Y": "e", "e": "s", "s": "</s>", "~": "<think>", "<think>": "h", "h": "m", "m": "</think>"}
NEXT |= {"</think>": "Y", "G": "<0xFF>", "<0xFF>": "s"}
# Like SmolLM3's and Qwen's, it thinks unless told not to. A system message of "Think." overrules that.
TEMPLATE = (
    "{% for m in messages %}{{ m.role }} "
    "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
    "{{ m.content }}\n{% endfor %}"
    "{% if add_generation_prompt %}assistant "
    "{% if messages[-1].content == 'Garble.' %}G"
    "{% elif enable_thinking is false and messages[0].content != 'Think.' %}:{% else %}~{% endif %}"
    "{% endif %}"
)


def write_model(path):
    """A one-layer Llama whose layer does nothing, so that its output weights alone choose the next token."""
    spelled = [*string.ascii_letters, *":~▁", "<think>", "</think>"]
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256)), *spelled]
    kinds = gguf.TokenType
    width = 32
    embedding, output = numpy.zeros((2, len(tokens), width), "float32")
    embedding[:, -1] = 0.01
    for place, (last, following) in enumerate(NEXT.items()):
        embedding[tokens.index(last), place] = output[tokens.index(following), place] = 2
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(2048)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(width)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, *[kinds.BYTE] * 256, *[kinds.NORMAL] * len(spelled)]
    )
    writer.add_chat_template(TEMPLATE)
    tensors = {"token_embd": embedding, "output": output}
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        tensors[name] = numpy.ones(width, "float32")
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        tensors[f"blk.0.{name}"] = numpy.zeros((width, width), "float32")
    for name, tensor in tensors.items():
        writer.add_tensor(f"{name}.weight", tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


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
