"""The review server, as the page calls it."""

import io
import json
import socket
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from reviewing import STEMS, TEXT, write_set
from support import qgen, read_jsonl, write_jsonl
from test_docs import reason_codes

from spacy_qgen import QGenError, read_set
from spacy_qgen.exporting.formats import FORMATS
from spacy_qgen.review.app import make_app
from spacy_qgen.review.downloads import DOWNLOADS
from spacy_qgen.review.reasons import NO_DRAFTS, REASONS


class Page:
    def __init__(self, review):
        self._client = make_app(review.session, "t").test_client()

    def post(self, path, **given):
        return self._client.post(f"/api/{path}?token=t", **given)

    def do(self, name, number=None, **body):
        own = (
            {} if number is None else {key: self.quiz["questions"][number][key] for key in ("id", "version")}
        )
        return self.post(f"do/{name}", json=own | body)

    @property
    def state(self):
        return self._client.get("/api/state?token=t").json

    @property
    def quiz(self):
        return self.state["quiz"]

    def settled(self):
        while True:
            state = self.state
            is_busy = any(job["state"] in ("waiting", "running") for job in state["jobs"])
            if not is_busy and not any(each["unchecked"] for each in state["quiz"]["questions"]):
                return state["quiz"]
            time.sleep(0.01)


@pytest.fixture
def page(review):
    return Page(review)


def status(review, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(review.address).netloc)
    connection.request(method, path, "{}" if method == "POST" else None, headers)
    return connection.getresponse().status


def test_it_listens_on_loopback_only(review):
    port = urlsplit(review.address).port
    own = [each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"]
    assert [each.ip for each in own if each.port == port] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/"),
        ("GET", "/api/state"),
        ("GET", "/api/texts"),
        ("POST", "/api/do/drop"),
        ("POST", "/api/start"),
    ],
)
def test_each_address_needs_the_token_its_own_host_and_its_own_origin(review, method, path):
    address = urlsplit(review.address)
    own = f"{path}?{address.query}"
    for host in (address.netloc, f"localhost:{address.port}"):
        assert status(review, own, method, Host=host, Origin=f"http://{host}") != 403
    refused = [
        status(review, path, method),
        status(review, f"{own}x", method),
        status(review, f"{path}?token=%C3%A9", method),
        status(review, own, method, Host=f"example.com:{address.port}"),
        *(
            status(review, own, method, Origin=each)
            for each in ("http://example.com", "null", "http://127.0.0.1:1")
        ),
    ]
    assert set(refused) == {403}


def test_looking_changes_no_file(serve):
    before = write_set().read_bytes()
    assert len(Page(serve("dam.jsonl")).settled()["questions"]) == 3
    assert Path("dam.jsonl").read_bytes() == before


def test_every_format_can_be_downloaded(page):
    assert {each.format for each in DOWNLOADS} == FORMATS.keys()
    for place, download in enumerate(DOWNLOADS):
        response = page.post(f"downloads/{place}", json={})
        assert (response.status_code == 200) == (download.format != "triplets") and response.data


def test_every_reason_has_words_for_a_teacher():
    assert {*REASONS, *NO_DRAFTS} == set(reason_codes())


def test_a_stale_page_neither_drops_nor_undoes_what_it_has_not_seen(page, review):
    page.do("accept", 1, accepted=True)
    seen = page.quiz
    page.do("edit", 0, question={"text": "Who built it?"})
    for name, body in (("drop", seen["questions"][0]), ("undo", seen["undo"])):
        assert page.post(f"do/{name}", json=body).status_code == 409
    assert [each.text for each in review.saved.questions] == ["Who built it?", *STEMS[1:]]


def test_a_change_on_disk_is_kept_by_the_next_edit(page, review):
    seen = page.quiz["questions"]
    Path("dam.jsonl").write_text(Path("dam.jsonl").read_text().replace(STEMS[0], "Who, then?"))
    assert page.post("do/drop", json=seen[0]).status_code == 409
    assert "changed on disk" in page.post("do/drop", json=seen[2]).json["quiz"]["notice"]
    assert [each.text for each in review.saved.questions] == ["Who, then?", STEMS[1]]


def test_a_file_that_was_broken_is_left_until_it_is_mended(page, review):
    whole = Path("dam.jsonl").read_text()
    Path("dam.jsonl").write_text(whole[:-20])
    assert "dam.jsonl, line 1: Not valid JSON" in page.do("drop", 0).json["error"]
    assert Path("dam.jsonl").read_text() == whole[:-20] and len(page.quiz["questions"]) == 3
    Path("dam.jsonl").write_text(whole)
    assert page.do("drop", 0).status_code == 200 and len(review.saved.questions) == 2


def test_a_file_that_was_deleted_is_saved_again(page, review):
    Path("dam.jsonl").unlink()
    assert "moved or deleted" in page.quiz["notice"]
    assert page.do("drop", 0).json["quiz"]["notice"] == "" and len(review.saved.questions) == 2


def test_an_edit_that_cannot_be_saved_is_not_confirmed(page, review, monkeypatch):
    def fail(file):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    assert "No space left" in page.do("drop", 0).json["error"]
    assert len(page.quiz["questions"]) == len(review.saved.questions) == 3


def test_an_edit_is_kept_when_its_check_cannot_run(page, review):
    review.model.fault = QGenError("The model is out.")
    page.do("edit", 0, question={"text": "Who built the dam?", "answer": "Mara Quill"})
    warning = page.settled()["questions"][0]["warning"]
    assert warning.startswith("It could not be checked.") and "The model is out." in warning
    review.model.fault = None
    page.do("edit", 0, question=page.quiz["questions"][0])
    assert not page.settled()["questions"][0]["warning"]


def test_an_edit_that_repeats_another_question_gets_a_warning(page):
    page.do("edit", 0, question={"text": STEMS[2], "answer": "its mooring"})
    assert page.settled()["questions"][0]["warning"] == "It repeats another question."


def test_a_check_that_a_kill_cut_short_is_done_at_the_next_start(serve):
    (row,) = read_jsonl(write_set())
    row["questions"][0] |= {"answer": "Ivo Brandt", "meta": {"review": {"unchecked": True}}}
    assert "Ivo Brandt" in Page(serve(write_jsonl("dam.jsonl", [row]))).settled()["questions"][0]["warning"]


def test_a_question_that_is_edited_while_it_is_being_replaced_stays(page, review):
    review.model.may_write.clear()
    page.do("replace", 0)
    page.do("edit", 0, question={"text": "Who built the dam?", "answer": "Mara Quill"})
    review.model.may_write.set()
    stems = [each["text"] for each in page.settled()["questions"]]
    assert stems[0] == "Who built the dam?" and stems[2:] == STEMS[1:]


def test_more_questions_repeat_none_and_end_with_a_message(page):
    for _ in range(6):
        page.do("ask", kind="short", document=0, texts=page.quiz["texts"])
    stems = [each["text"] for each in page.settled()["questions"]]
    assert 3 < len(stems) == len(set(stems)) < 9
    assert "No new question passed" in page.state["jobs"][-1]["note"] and page.quiz["drafts"]


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("retitle", {"title": "Mine", "seen": "An earlier title"}, "changed meanwhile"),
        ("drop", {"id": 3}, "needs 'id'"),
        ("ask", {"kind": "short", "document": 0, "start": 5, "end": 10**6}, "Select some"),
        ("ask", {"kind": "short", "document": 1}, "text was changed"),
        ("write", {"document": 0, "question": {"text": "Why?", "kind": "essay"}}, "Unknown kind"),
        ("write", {"document": 0, "question": {"text": "Why\ud83d?"}}, "surrogate"),
    ],
)
def test_a_wrong_request_changes_nothing(page, name, body, cause):
    before = page.state
    assert cause in page.do(name, texts=page.quiz["texts"], **body).json["error"]
    assert page.state == before


@pytest.mark.parametrize(
    ("name", "content", "form", "cause"),
    [
        ("notes.pages", "x", {}, "notes.pages: .pages files are not read"),
        ("../up/broken.pdf", "x", {}, "broken.pdf: "),
        ("dam.txt", " ", {}, "There is no text"),
        ("dam.md", TEXT, {"pages": "2"}, "dam.md has no pages"),
        ("dam.md", TEXT, {"n": "0"}, "Ask for 1 to"),
        ("dam.md", TEXT, {"kind": "essay"}, "Unknown kind"),
    ],
)
def test_an_upload_that_will_not_do_is_named_and_leaves_no_file(serve, name, content, form, cause):
    data = {"files": (io.BytesIO(content.encode()), name), "n": "2", "kind": "short", **form}
    assert Page(serve(None)).post("start", data=data).json["error"].startswith(cause)
    assert not list(Path().iterdir())


def test_a_csv_is_reviewed_as_a_new_set_beside_it(serve):
    read_set(write_set()).export("dam.csv")
    before = Path("dam.csv").read_bytes()
    Page(serve("dam.csv")).do("drop", 0)
    assert Path("dam.csv").read_bytes() == before
    assert [each.text for each in read_set("dam.quiz.jsonl").questions] == STEMS[1:]


def test_the_command_refuses_before_it_serves(review):
    Path("bad.jsonl").write_text(json.dumps({"text": "It sank."}))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        causes = {
            ("dam.jsonl",): "open in another review",
            ("missing.jsonl",): "No such file",
            ("bad.jsonl",): 'needs "questions"',
            ("chapter.pdf",): "not a .pdf file",
            ("--port", taken.getsockname()[1]): "Choose another --port",
            ("--preset", "fast"): "A preset chooses",
            ("--device", "abacus"): "abacus",
        }
        for options, cause in causes.items():
            result = qgen("review", "--no-browser", *options)
            assert result.exit_code == 2 and cause in result.stderr


def test_with_several_documents_a_new_question_finds_its_own(serve):
    other = {"id": "bees", "text": "Worker bees keep the whole hive cool by fanning.", "questions": []}
    (dam,) = read_jsonl(write_set())
    page = Page(review := serve(write_jsonl("two.jsonl", [dam, other])))
    page.do("write", texts=page.quiz["texts"], question={"text": "What do bees keep cool?", "answer": "hive"})
    assert not page.settled()["questions"][-1]["warning"]
    assert review.saved.document_of(review.saved.questions[-1]).id == "bees"
