"""The addresses that the page uses."""

import mimetypes
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from ..errors import QGenError
from ..kinds.catalog import KINDS
from .access import restrict
from .actions import ACTIONS, Given
from .downloads import DOWNLOADS, content_of
from .session import Session, Work
from .store import ConflictError
from .uploads import documents_of
from .view import Cards, Json, jobs_view, quiz_view, texts_view

_MOST_QUESTIONS = 500


def make_app(session: Session, token: str) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app = Flask(__package__, static_folder="page")
    restrict(app, token)
    cards = Cards()

    def work() -> Work:
        if (own := session.work) is None:
            raise QGenError("No quiz is open yet.")
        return own

    def state(seen: int | None = None) -> Json:
        """Without the quiz, if the page has `seen` it as it is."""
        if (opened := session.work) is None:
            return {"serial": 0, "jobs": []}
        store, assistant = opened
        jobs = jobs_view(assistant.jobs.all())  # first, so that a job that is done has its question there
        snapshot = store.refresh()
        own = {"serial": snapshot.serial, "jobs": jobs, "file": store.path.name}
        if snapshot.serial == seen:
            return own
        assistant.jobs.wake()  # a question may be waiting for its check
        return own | {"quiz": quiz_view(snapshot, cards)}

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/state")
    def poll() -> Json:
        return state(request.args.get("seen", type=int))

    @app.get("/api/texts")
    def texts() -> Json:
        return texts_view(work().store.refresh().quiz)

    @app.post("/api/start")
    def start() -> Json:
        settings, pages = _settings(), request.form.get("pages", "").strip() or None
        session.start(documents_of(request.files.getlist("files"), session.markdown, pages), settings)
        return state()

    @app.post("/api/do/<name>")
    def act(name: str) -> Json:
        (ACTIONS.get(name) or abort(404))(work(), Given(request.get_json()))
        return state()

    @app.get("/api/downloads")
    def downloads() -> list[Json]:
        return [each._asdict() | {"has_versions": each.has_versions} for each in DOWNLOADS]

    @app.post("/api/downloads/<int:place>")
    def download(place: int) -> Response:
        chosen = DOWNLOADS[place] if place < len(DOWNLOADS) else abort(404)
        given, quiz = Given(request.get_json()), work().store.refresh().quiz
        quiz = quiz.accepted() if given.may("accepted", bool) else quiz
        content = content_of(quiz, chosen, given.may("version", str), given.may("category", str))
        return Response(content, mimetype="application/octet-stream")

    @app.errorhandler(ConflictError)
    def conflict(error: ConflictError) -> tuple[Json, int]:
        return {"error": str(error), **state()}, 409

    @app.errorhandler(QGenError)
    @app.errorhandler(OSError)
    def refusal(error: Exception) -> tuple[Json, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def plain(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    return app


def _settings() -> dict[str, Any]:
    """Those of `qgen`, from the form."""
    form = request.form
    if (total := form.get("n", 0, type=int)) not in range(1, _MOST_QUESTIONS + 1):
        raise QGenError(f"Ask for 1 to {_MOST_QUESTIONS} questions.")
    if not (kinds := form.getlist("kind")):
        raise QGenError("Choose at least one kind of question.")
    given = {"level": form.get("level", "").strip(), "topics": form.get("topics", "").splitlines()}
    own = {"total": total, "kind": "mix" if set(kinds) == KINDS.keys() else kinds}
    return own | {name: value for name, value in given.items() if value}
