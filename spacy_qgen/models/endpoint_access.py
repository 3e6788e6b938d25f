"""Which addresses may be an endpoint, and which key each one gets."""

import os
import re
from urllib.parse import urlsplit

from ..errors import QGenError

_EXAMPLE = "such as http://localhost:11434/v1"
# Matched as text, so that no two URL parsers can disagree about the host.
_OPENAI = re.compile(r"https://([a-z]+\.)?api\.openai\.com(:443)?(/.*)?", re.IGNORECASE | re.ASCII)
_LOOPBACK = re.compile(r"localhost|::1|127(\.\d+){3}|0\.0\.0\.0")


def base_url(url: str) -> str:
    """The URL, checked. No message repeats it, since a wrong one may be a key or hold one."""
    url = url.strip()
    if any(mark in url for mark in "@?#"):
        raise QGenError(
            "The endpoint's URL is saved with the settings, so it cannot hold a user, a password or a query. "
            "Put the key in QGEN_API_KEY."
        )
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable() or " " in url:
        raise QGenError(f"The endpoint must be an http:// or https:// URL, {_EXAMPLE}")
    return url.rstrip("/").removesuffix("/chat/completions")


def is_openai(url: str) -> bool:
    return bool(_OPENAI.fullmatch(url))


def is_loopback(url: str) -> bool:
    return bool(_LOOPBACK.fullmatch(urlsplit(url).hostname or ""))


def key_for(url: str, is_trusted: bool) -> str:
    """From the environment, and empty where there is none or the address may not have it."""
    names = ["QGEN_API_KEY", "OPENAI_API_KEY"] if is_openai(url) else ["QGEN_API_KEY"]
    for name in names if is_trusted else ():
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):  # the HTTP library's own error would print it
                raise QGenError(f"{name} holds a character that no key has: copy the key again.")
            return key
    return ""
