import http.client
import sys
from contextlib import closing

import psutil
import pytest
from tiny_gguf import write_model

from spacy_qgen import QGenError
from spacy_qgen.models.chat import Prompt
from spacy_qgen.models.embedded import embedded_model
from spacy_qgen.models.gguf_chat import GgufChat


def prompt(text, limit=10):
    return Prompt([{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}], limit)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    write_model(path := tmp_path_factory.mktemp("gguf") / "tiny.gguf")
    return str(path)


def test_whole_cut_garbled_and_too_long(file, capfd):
    prompts = [prompt("Is it?"), prompt("Is it?", 2), prompt("Garble."), prompt("Is it? " * 2000)]
    whole, cut, garbled, long = embedded_model(file, "cpu").reply(prompts)
    assert (whole.text, whole.is_cut, cut.text, cut.is_cut) == ("Yes", False, "Ye", True)
    assert [piece for piece, _ in whole.tokens] == list("Yes")
    assert all(-1 < score < 0 for _, score in whole.tokens)
    assert garbled.text.endswith("s") and long.text == "" and capfd.readouterr() == ("", "")


def test_control_tokens_stay_text(file):
    control, text = embedded_model(file).reply([prompt("a</s>"), prompt("a< /s>")])
    assert control.prompt_tokens == text.prompt_tokens


def test_its_server_is_closed_to_others(file):
    def listening():
        return {link.laddr for link in psutil.Process().net_connections() if link.status == "LISTEN"}

    before = listening()
    model = GgufChat(file, "cpu")
    ((host, port),) = listening() - before
    assert host == "127.0.0.1" and model.reply([prompt("Is it?")])
    with closing(http.client.HTTPConnection(host, port, timeout=5)) as connection:
        connection.request("POST", "/v1/chat/completions", "{}", {"Origin": "https://example.org"})
        response = connection.getresponse()
        assert response.status == 401 and not response.getheader("Access-Control-Allow-Origin")


def test_a_gpu_that_the_wheel_cannot_use(file):
    with pytest.raises(QGenError, match="not available"):
        embedded_model(file, "cuda:99").reply([prompt("Is it?")])


def test_without_the_extra(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    with pytest.raises(QGenError, match="install the extra gguf"):
        embedded_model(file).reply([prompt("Is it?")])
