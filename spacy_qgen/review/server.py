"""Serving the page on loopback."""

import logging
import secrets
import socket
from typing import Any, NamedTuple

from waitress.server import create_server

from ..errors import QGenError
from .access import HOST
from .app import make_app
from .session import Session


class Listening(NamedTuple):
    server: Any  # its `run` serves until an interrupt
    address: str


def listen(session: Session, port: int = 0) -> Listening:
    """Port 0 is any free one."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits is no news
    try:
        own = socket.create_server((HOST, port))
    except OSError as error:
        raise QGenError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from error
    token = secrets.token_urlsafe(24)
    server = create_server(make_app(session, token), sockets=[own])
    return Listening(server, f"http://{HOST}:{own.getsockname()[1]}/?token={token}")
