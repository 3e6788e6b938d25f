from contextlib import ExitStack

import pytest
from reviewing import review_of, write_set


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve(monkeypatch):
    with ExitStack() as stack:
        yield lambda path: stack.enter_context(review_of(path, monkeypatch))


@pytest.fixture
def review(serve):
    return serve(write_set())
