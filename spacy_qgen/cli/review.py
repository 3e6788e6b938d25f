"""`qgen review`: a local page on which to make, review and download a quiz."""

import os
import sys
import threading
import webbrowser
from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option

from .options import Markdown, WriterOptions, spread


@dataclass(frozen=True, kw_only=True)
class ReviewOptions(WriterOptions):
    path: Annotated[
        str | None,
        Argument(
            metavar="[SET]", help="A question set, as JSONL, JSON or CSV. Without one, the page makes it."
        ),
    ] = None
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on (default: any free one).")] = 0
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False
    markdown: Markdown = False


@spread
def review(options: ReviewOptions) -> None:
    """Review, edit and download a quiz in your browser."""
    from ..review.server import listen
    from ..review.session import Session
    from .job import check_transcript, order_of

    order = order_of(options, {"writer": "chat"} | options.settings(), is_for_people=False)
    check_transcript(options, [*filter(None, [options.path]), *options.parts()], ())
    if options.settings() or options.parts() or options.entities:
        order.load()  # a wrong option is an error now. With none, the page need not wait for the pipeline
    session = Session(order, options.markdown)
    try:
        server, address = listen(session, options.port)
        if options.path:
            session.open(options.path)
        print(
            f"Review your quiz at {address}",
            "Every change is saved at once. Press Ctrl+C to end.",
            sep="\n",
            flush=True,
        )
        if not options.no_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        sys.setswitchinterval(0.0005)  # a request takes many turns, and spaCy may be reading a book meanwhile
        server.run()
    finally:
        if not session.close():
            os._exit(0)  # all is saved, and Python's own exit would crash under a model that is at work
