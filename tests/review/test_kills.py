"""The command's server is killed while the page edits."""

import http.client
import json
import os
import random
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from support import write_jsonl

from spacy_qgen import read_set

KILLS = 20
# It imports once, and then runs the command in a child for each line that it reads.
LAUNCHER = """
import os, sys
from spacy.cli import app
import spacy_qgen.cli, spacy_qgen.cli.job, spacy_qgen.review.server

while sys.stdin.readline():
    if os.fork():
        os.wait()
    else:
        print(os.getpid(), flush=True)
        app(["qgen", "review", "set.jsonl", "--no-browser"])
"""


def edit_until_killed(address, confirmed, on_first):
    """`confirmed` gets each wording that the server answered for. Returns the one in flight."""
    connection = http.client.HTTPConnection(address.netloc)

    def call(method, path, body=None):
        connection.request(method, f"/api/{path}?{address.query}", body, {"Content-Type": "application/json"})
        return json.load(connection.getresponse())["quiz"]["questions"]

    questions, number = call("GET", "state"), 0
    with suppress(OSError, http.client.HTTPException):
        while True:
            own = questions[number % len(questions)]
            sent = own["id"], f"Edit {number} at port {address.port}?"
            questions = call("POST", "do/edit", json.dumps({**own, "question": {"text": sent[1]}}))
            confirmed[sent[0]] = sent[1]
            if (number := number + 1) == 1:
                on_first()
    return sent


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_every_edit_that_was_confirmed_survives_a_kill():
    confirmed = {f"q{number}": "Why?" for number in range(5)}
    questions = [{"id": name, "text": text} for name, text in confirmed.items()]
    # A long row makes saving the larger part of an edit, so that kills fall into it.
    write_jsonl("set.jsonl", [{"id": "a", "questions": questions, "notes": "x" * 2_000_000}])
    rng, pipes = random.Random(0), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", LAUNCHER], text=True, **pipes) as launcher:
        for _ in range(KILLS):
            print(file=launcher.stdin, flush=True)
            child, address, _ = (launcher.stdout.readline().split()[-1] for _ in range(3))
            kill = threading.Timer(rng.uniform(0, 0.1), os.kill, [int(child), signal.SIGKILL])
            try:
                name, text = edit_until_killed(urlsplit(address), confirmed, kill.start)
            finally:
                if kill.ident is None:
                    os.kill(int(child), signal.SIGKILL)
            saved = {each.id: each.text for each in read_set("set.jsonl").questions}
            assert saved in (confirmed, {**confirmed, name: text})
            confirmed = saved
