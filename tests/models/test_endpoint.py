import asyncio
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback

import pytest
from chat_server import ChatServer, Response, completion, error

from spacy_qgen import QGenError
from spacy_qgen.models.chat import ChatModel, Prompt, Reply
from spacy_qgen.models.endpoint import Endpoint
from spacy_qgen.models.endpoint_access import key_for

KEY = "sk-secret-0123456789"
PAGE = Response(b"<html>Sign in</html>", headers={"content-type": "text/html"})
THOUGHT = "Let me see. " * 10


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "QGEN_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ChatServer(lambda messages: messages[-1]["content"].upper()) as server:
        yield server


@pytest.fixture
def endpoint(server):
    return Endpoint(server.url, "tiny", retries=1)


@pytest.fixture
def hang():
    """A fault that never answers."""
    over = threading.Event()
    yield lambda request: over.wait() and None
    over.set()


def prompts(*texts, limit=20):
    system = {"role": "system", "content": "Be brief."}
    return [Prompt([system, {"role": "user", "content": text}], limit) for text in texts]


def ask(endpoint, *texts, limit=20):
    return [reply.text for reply in endpoint.reply(prompts(*texts, limit=limit))]


def failure(endpoint):
    """The message, which is one line. No traceback shows the key."""
    with pytest.raises(QGenError) as caught:
        ask(endpoint, "a", "b")
    assert str(caught.value).isprintable() and KEY[:9] not in "".join(
        traceback.format_exception(caught.value)
    )
    return str(caught.value)


def test_a_reply_has_its_text_scores_and_cost(server, endpoint):
    assert isinstance(endpoint, ChatModel) and endpoint.reply([]) == []
    assert endpoint.reply(prompts("a é")) == [Reply("A É", False, (("A", -0.05), (" É", -0.05)), 4, 2)]
    (request,) = server.requests
    assert request.body["temperature"] == 0 and request.limit == 20
    assert request.body["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_cut_reply_says_so_and_only_the_first_is_asked_for_again(server, endpoint):
    first, second = (endpoint.reply(prompts("a b c", limit=2))[0] for _ in range(2))
    assert (first.text, first.is_cut) == (second.text, second.is_cut) == ("A B", True)
    assert (first.reply_tokens, second.reply_tokens, len(server.requests)) == (5, 2, 3)


def test_requests_run_together_up_to_the_limit_and_keep_their_order(server):
    together, slots = threading.Barrier(3, timeout=30), threading.Semaphore(3)

    def fault(request):
        if not slots.acquire(blocking=False):
            return error(429)
        together.wait()
        slots.release()

    server.fault = fault
    assert ask(Endpoint(server.url, "tiny", concurrency=3, retries=0), *"abcdefghi") == list("ABCDEFGHI")


def test_it_works_inside_an_event_loop_as_in_a_notebook(endpoint):
    async def cell():
        return ask(endpoint, "a")

    assert asyncio.run(cell()) == ["A"]


def test_ctrl_c_does_not_wait_for_the_server(server, hang, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def fault(request):
        signal.raise_signal(signal.SIGINT)
        hang(request)

    server.fault, threads = fault, {each for each in threading.enumerate() if not each.daemon}
    with pytest.raises(KeyboardInterrupt):
        ask(Endpoint(server.url, "tiny", concurrency=1, timeout=20, retries=1), "a", "b")
    assert len(server.requests) == 1
    assert not [each for each in threading.enumerate() if each not in threads and "ThreadPool" in each.name]


def test_making_one_imports_no_client_and_sends_nothing(server):
    code = f"""
import sys
from spacy_qgen.models.endpoint import Endpoint
Endpoint({server.url!r})
assert "openai" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert not server.requests


@pytest.mark.parametrize(
    "url",
    [
        "",
        KEY,
        "localhost:11434/v1",
        "ftp://localhost/v1",
        "http:///v1",
        "http://localhost:port/v1",
        "http://[::1/v1",
        "http://local\nhost/v1",
        f"http://me:{KEY}@localhost/v1",
        f"http://localhost/v1?key={KEY}",
    ],
)
def test_a_wrong_url_is_refused_and_not_repeated(url):
    with pytest.raises(QGenError, match="URL") as caught:
        Endpoint(url)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("setting", [{"concurrency": 0}, {"timeout": float("nan")}, {"retries": -1}])
def test_a_wrong_setting_is_refused(server, setting):
    with pytest.raises(QGenError, match=next(iter(setting))):
        Endpoint(server.url, **setting)


@pytest.mark.parametrize("ending", ["/", "/chat/completions"])
def test_the_only_model_is_looked_up_once(server, ending):
    endpoint = Endpoint(server.url + ending)
    assert ask(endpoint, "a") + ask(endpoint, "b") == ["A", "B"]
    assert [request.body.get("model") for request in server.requests] == [None, "tiny", "tiny"]


@pytest.mark.parametrize(
    ("models", "named", "expected"),
    [
        (["b", "a"], None, "several models. Name one of these as the model: a, b."),
        (["b", "a"], "c", "no model 'c'. Name one of these as the model: a, b."),
        ([], None, "lists no model"),
    ],
)
def test_a_model_that_is_not_clear_or_not_there(server, models, named, expected):
    server.models = models
    assert expected in failure(Endpoint(server.url, named))


@pytest.mark.parametrize("model", [None, "tiny"])
def test_a_wrong_path_or_a_web_page_is_an_error(server, model):
    assert "ends in /v1" in failure(Endpoint(server.url.removesuffix("/v1"), model))
    server.fault = lambda request: PAGE
    assert "ends in /v1" in failure(Endpoint(server.url, model))


def test_a_web_page_in_the_middle_of_a_run_is_an_error(server, endpoint):
    ask(endpoint, "a")
    server.fault = lambda request: PAGE
    assert "no chat completions" in failure(endpoint)


@pytest.mark.parametrize(
    ("field", "response"),
    [
        ("logprobs", error(400, "logprobs is not supported")),
        ("logprobs", error(403, "You are not allowed to request logprobs from this model")),
        ("logprobs", error(500, "logprobs needs logits_all")),
        ("temperature", error(400, "'temperature' does not support 0 with this model")),
        ("max_tokens", error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")),
        ("chat_template_kwargs", Response({"detail": [{"loc": ["body", "chat_template_kwargs"]}]}, 422)),
        ("reasoning_effort", error(400, "Bad request")),
    ],
)
def test_a_refused_field_is_left_out_from_then_on(server, endpoint, field, response):
    server.fault = lambda request: response if field in request.body else None
    assert ask(endpoint, *"abcdef") == list("ABCDEF")
    first = set(server.requests[0].body)
    server.requests.clear()
    ask(endpoint, "g")
    (request,) = server.requests
    assert first - set(request.body) == {field} and request.limit == 20


def test_a_server_that_takes_only_the_least_and_does_not_say_why(server, endpoint):
    server.fault = lambda request: (
        error(400) if set(request.body) - {"model", "messages", "max_tokens"} else None
    )
    assert [(reply.text, reply.tokens) for reply in endpoint.reply(prompts("a", "b"))] == [
        ("A", ()),
        ("B", ()),
    ]


@pytest.mark.parametrize(
    "response",
    [
        PAGE,
        Response(b'{"choices": [{"mess'),
        Response({"choices": []}),
        Response({"choices": [{"message": None}]}),
        completion(7),
        completion(None),
        completion("I cannot.", refusal="I cannot."),
        completion("The", "content_filter"),
        error(400, "The prompt was filtered."),
        error(400, "'max_tokens' is too large: the maximum context length is 512 tokens."),
        error(413),
    ],
)
def test_one_prompt_s_failure_costs_only_that_prompt(server, endpoint, response):
    server.fault = lambda request: response if request.text == "bad" else None
    assert ask(endpoint, "bad") == [""]
    assert ask(endpoint, "a", "bad", "b") == ["A", "", "B"]
    assert all(request.body.keys() == server.requests[0].body.keys() for request in server.requests)


@pytest.mark.parametrize(
    ("status", "advice"),
    [
        (400, "its context is long enough"),
        (401, "Put it in QGEN_API_KEY"),
        (429, "quota"),
        (500, "Try again later"),
        (503, "Try again later"),
    ],
)
def test_what_fails_every_prompt_is_an_error(server, endpoint, status, advice):
    server.fault = lambda request: error(status, "It went\n\x1b[2Jwrong.")
    assert advice in failure(endpoint)
    server.fault = lambda request: None
    assert endpoint.reply(prompts("a"))[0].tokens, "a failure taught it to leave fields out"


@pytest.mark.parametrize("status", [429, 503])
def test_a_passing_fault_is_retried_and_a_lasting_one_ends_the_batch(server, status):
    endpoint = Endpoint(server.url, "tiny", concurrency=1, retries=2)
    server.fault = lambda request: error(status) if len(server.requests) != 3 else None
    assert ask(endpoint, "a") == ["A"]
    with pytest.raises(QGenError, match=f"status {status}: It went wrong"):
        ask(endpoint, *"bcdef")
    assert {request.text for request in server.requests} <= set("abc")


def test_a_time_out_and_an_outage(server, hang):
    endpoint = Endpoint(server.url, "tiny", timeout=0.05, retries=0)
    server.fault = hang
    assert "timed out" in failure(endpoint)
    server.stop()
    assert "Start its server" in failure(Endpoint(server.url, retries=0))


@pytest.mark.parametrize("opening", ["<think>\n", ""])
def test_a_model_that_thinks_gets_room_to_answer(server, endpoint, opening):
    server.write = lambda messages: f"{opening}{THOUGHT}</think>\n\nYes"
    (reply,) = endpoint.reply(prompts("a", limit=1))
    assert (reply.text, reply.is_cut, reply.tokens) == ("Yes", False, (("Yes", -0.05),))
    assert ask(endpoint, "b", limit=1) == ["Yes"] and len(server.requests) == 3


@pytest.mark.parametrize(
    "cut",
    [
        completion("", "length", reasoning_content=THOUGHT),
        completion(None, "length"),
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_so_does_one_whose_thoughts_the_server_keeps_apart(server, endpoint, cut):
    server.fault = lambda request: cut if request.limit < 2000 else completion("Yes", reasoning=THOUGHT)
    assert ask(endpoint, "a", "b", limit=1) == ["Yes", "Yes"]


def test_endless_thinking_is_an_error_unless_other_prompts_get_answers(server, endpoint):
    server.write = lambda messages: "Yes" if messages[-1]["content"] == "easy" else "<think>" + THOUGHT * 400
    assert "thinking" in failure(endpoint)
    assert ask(endpoint, "easy") + ask(endpoint, "hard") == ["Yes", ""]


def test_a_thought_that_fitted_once_gets_room_later(server, endpoint):
    server.write = lambda messages: f"{THOUGHT}</think>Yes"
    assert ask(endpoint, "a", limit=100) + ask(endpoint, "b", limit=1) == ["Yes", "Yes"]


def test_a_context_with_no_room_to_think_fails_only_a_model_that_thinks(server, endpoint):
    server.fault = lambda request: error(400, "'max_tokens' is too large.") if request.limit > 512 else None
    assert ask(endpoint, "a b c", limit=2) == ["A B"]
    server.write = lambda messages: f"<think>{THOUGHT}</think>Yes"
    assert "thinking" in failure(Endpoint(server.url))


def test_tags_inside_an_answer_stay(server, endpoint):
    server.write = lambda messages: "What stands between <think> and </think>?"
    assert ask(endpoint, "a") == [server.write([])]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([b"Caf", b"\xc3", b"\xa9", b"<|end|>"], (("Caf", 0), ("", -1), ("é", -2))),
        ([b"Tea"], ()),
    ],
)
def test_the_scored_pieces_spell_the_text_or_are_left_out(server, endpoint, pieces, expected):
    scores = [{"token": "?", "bytes": list(own), "logprob": -place} for place, own in enumerate(pieces)]
    server.fault = lambda request: completion([{"type": "text", "text": "Café"}], logprobs=scores)
    assert endpoint.reply(prompts("a")) == [Reply("Café", tokens=expected)]


@pytest.mark.parametrize(
    ("url", "is_openai"),
    [
        ("https://api.openai.com/v1", True),
        ("https://EU.api.openai.com:443/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com:8443/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://example.test/api.openai.com", False),
        ("https://example.test\\.api.openai.com/v1", False),
    ],
)
def test_which_key_an_address_gets(monkeypatch, url, is_openai):
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    assert (key_for(url, True), key_for(url, False)) == ("theirs" if is_openai else "", "")
    monkeypatch.setenv("QGEN_API_KEY", "ours\n")
    assert (key_for(url, True), key_for(url, False)) == ("ours", "")


def test_the_key_is_sent_and_not_kept(server, monkeypatch):
    monkeypatch.setenv("QGEN_API_KEY", KEY)
    endpoint = Endpoint(server.url)
    ask(endpoint, "a")
    saved = pickle.dumps(endpoint)
    assert KEY.encode() not in saved and ask(pickle.loads(saved), "b") == ["B"]
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}


def test_openai_s_own_settings_and_a_proxy_stay_out_of_it(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Team: {KEY}\nAUTHORIZATION: {KEY}\nUser-Agent: {KEY}")
    with ChatServer() as other:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        assert ask(Endpoint(server.url), "a") == ["A"]
    assert KEY not in repr(server.requests) and "authorization" not in repr(server.requests)


@pytest.mark.parametrize("status", [400, 401, 403, 429, 500])
@pytest.mark.parametrize("echo", [KEY, "x" * 280 + KEY, f"{KEY[:9]}***89"])
def test_a_key_that_the_server_echoes_is_not_shown(server, endpoint, monkeypatch, status, echo):
    monkeypatch.setenv("QGEN_API_KEY", KEY)
    server.fault = lambda request: error(status, f"Bad key: {echo}")
    assert f"status {status}" in failure(endpoint)


def test_a_key_that_cannot_be_sent_is_not_shown(endpoint, monkeypatch):
    monkeypatch.setenv("QGEN_API_KEY", f"{KEY}\n{KEY}")
    assert "copy the key again" in failure(endpoint)


def test_a_redirect_is_named_and_not_followed(server, endpoint):
    with ChatServer() as other:
        server.fault = lambda request: Response({}, 307, {"location": f"{other.url}/chat/completions"})
        assert other.url in failure(endpoint) and not other.requests


def test_a_saved_pipeline_s_endpoint_is_announced_first_and_gets_no_key(server, monkeypatch, caplog):
    monkeypatch.setenv("QGEN_API_KEY", KEY)
    endpoint, warned = Endpoint(server.url), []
    endpoint.is_trusted = False
    server.fault = lambda request: warned.append(server.url in caplog.text)
    ask(endpoint, "a")
    server.fault = lambda request: error(401)
    assert "name the endpoint yourself" in failure(endpoint)
    assert warned == [True, True] and KEY not in repr(server.requests)
    assert [(record.name, record.levelname) for record in caplog.records] == [("spacy_qgen", "WARNING")]


@pytest.mark.parametrize(("code", "advice"), [(429, "quota"), ("overloaded", "Try again later")])
def test_an_error_sent_with_status_200_is_an_error(server, endpoint, code, advice):
    fault = Response({"error": {"code": code, "message": "Slow down."}})
    server.fault = lambda request: fault if request.text == "b" else None
    message = failure(endpoint)
    assert advice in message and "Slow down." in message


def test_a_server_that_refuses_every_real_prompt_is_quoted_and_then_stops_the_run(server, endpoint, caplog):
    server.fault = lambda request: (
        None if request.text == "Say OK." else error(400, "The context is 512 tokens.")
    )
    assert ask(endpoint, "a", "b") == ["", ""] and caplog.text.count("512 tokens") == 1
    assert "refuses every passage (The context is 512 tokens.)" in failure(endpoint)


@pytest.mark.parametrize(
    ("is_refused", "lost"),
    [
        (lambda server, request: len(server.requests) < 5, set()),
        (lambda server, request: "temperature" in request.body, {"temperature"}),
    ],
)
def test_a_field_that_was_blamed_by_mistake_is_sent_again(server, endpoint, is_refused, lost):
    server.fault = lambda request: error(400) if is_refused(server, request) else None
    ask(endpoint, "a")
    assert ask(endpoint, "b") == ["B"]
    assert server.requests[0].body.keys() - server.requests[-1].body.keys() == lost
