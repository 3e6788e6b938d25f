"""Requests through the `openai` client, with each failure as one line that says what to do."""

import json
import re
from typing import Any

import openai

from ..errors import QGenError, first_line
from .endpoint_access import is_loopback, is_openai, key_for

_CONNECT_SECONDS = 10
_QUOTE_CHARS = 300
_LISTED_MODELS = 20
CHECK_URL = "Check its URL, which usually ends in /v1."


class StatusError(QGenError):
    """The server answered with an error. `said` holds its own words, without the key."""

    def __init__(self, message: str, status: int = 0, said: str = "") -> None:
        super().__init__(message)
        self.status, self.said = status, said


class Client:
    def __init__(self, url: str, is_trusted: bool, timeout: float, retries: int) -> None:
        self.url, self._is_trusted, self._timeout = url, is_trusted, timeout
        self._key = key_for(url, is_trusted)
        try:
            self._openai = openai.AsyncOpenAI(
                base_url=url,
                api_key="unused",  # or it would read OPENAI_API_KEY
                timeout=openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
                max_retries=retries,
                # A redirect or a proxy would take the text to a machine that nobody named.
                http_client=openai.DefaultAsyncHttpxClient(
                    follow_redirects=False, trust_env=not is_loopback(url)
                ),
            )
        except Exception as error:  # the HTTP library's errors share no base
            raise QGenError(f"Cannot use the endpoint {url}: {first_line(error)}") from None
        # The client fills its headers from OPENAI_* variables, which are for OpenAI alone.
        unwanted = () if is_trusted and is_openai(url) else self._openai.default_headers
        self._headers: dict[str, Any] = {name.lower(): openai.omit for name in unwanted} | {
            "accept": "application/json",
            "content-type": "application/json",
            "user-agent": "spacy-qgen",
            "authorization": f"Bearer {self._key}" if self._key else openai.omit,
        }

    async def close(self) -> None:
        await self._openai.close()

    async def complete(self, request: dict[str, Any]) -> bytes:
        try:
            body = await self._send(self._openai.post, "chat/completions", body=request)
        except StatusError as error:
            if error.status == 404 and request["model"] not in (names := await self._models()) and names:
                raise self._choice(f"has no model {request['model']!r}", names) from None
            raise
        if fault := _fault_in(body):
            raise self._status_error(*fault)
        return body

    async def only_model(self) -> str:
        names = await self._models()
        if not names:
            raise QGenError(f"The endpoint {self.url} lists no model. Load or name one. {CHECK_URL}")
        if len(names) > 1:
            raise self._choice("has several models", names)
        return names[0]

    async def _models(self) -> list[str]:
        try:
            return [
                str(each["id"]) for each in json.loads(await self._send(self._openai.get, "models"))["data"]
            ]
        except QGenError as error:
            if getattr(error, "status", None) not in (404, 405):
                raise
        except (ValueError, LookupError, TypeError):
            pass
        return []

    def _choice(self, problem: str, names: list[str]) -> QGenError:
        more = f", and {len(names) - _LISTED_MODELS} more" if len(names) > _LISTED_MODELS else ""
        listed = ", ".join(map(self._quote, sorted(names)[:_LISTED_MODELS]))
        return QGenError(
            f"The endpoint {self.url} {problem}. Name one of these as the model: {listed}{more}."
        )

    async def _send(self, method: Any, path: str, **body: Any) -> bytes:
        # The client's errors are not chained, since a traceback would print a key that the server echoed.
        try:
            return bytes(await method(path, cast_to=bytes, options={"headers": self._headers}, **body))
        except openai.APITimeoutError:
            raise QGenError(
                f"The endpoint {self.url} timed out (the limit for a reply is {self._timeout:g} seconds). "
                "Check that it is running and not overloaded, or choose a smaller model."
            ) from None
        except openai.APIConnectionError as error:
            cause = self._quote(first_line(error.__cause__ or error))
            raise QGenError(
                f"Cannot reach the endpoint {self.url} ({cause}). Start its server, or check the URL."
            ) from None
        except openai.APIStatusError as error:
            said = error.response.headers.get("location") or _message(error.body)
            raise self._status_error(error.status_code, said) from None

    def _status_error(self, status: int, said: str) -> StatusError:
        # The message for a wrong key tends to show some of it.
        said = "" if status == 401 else self._quote(said)
        detail = f"status {status}: {said}" if said else f"status {status}"
        problem, advice = self._explain(status)
        return StatusError(f"The endpoint {self.url} {problem} ({detail}). {advice}", status, said)

    def _explain(self, status: int) -> tuple[str, str]:
        if status < 400:
            return "redirects elsewhere", "If you trust that address, name it as the endpoint."
        if status in (401, 403):
            if not self._is_trusted:
                return "needs a key", "A saved pipeline's endpoint is sent none: name the endpoint yourself."
            if not self._key:
                return "needs a key", "Put it in QGEN_API_KEY."
            names = "QGEN_API_KEY, or else OPENAI_API_KEY" if is_openai(self.url) else "QGEN_API_KEY"
            return "refuses the key", f"Check {names}."
        if status in (402, 429):
            return "limits your requests", "Try again later, or check your account's quota."
        if status in (404, 405):
            return "has no such model or path", f"Check the model's name. {CHECK_URL}"
        if status >= 500 or status == 408:
            return "failed", "Try again later, or see its server's log."
        return "refuses even a short request", "Check the model's name, and that its context is long enough."

    def _quote(self, text: str) -> str:
        """A server's words, fit to print."""
        text = text.replace(self._key, "[key]") if self._key else text
        text = re.sub(r"\S*\*{3}\S*", "[key]", text)  # as in sk-ab***yz
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:_QUOTE_CHARS]


def _fault_in(body: bytes) -> tuple[int, str] | None:
    """Some gateways send status 200, and put the real one in the body."""
    try:
        error = json.loads(body)["error"]
    except (ValueError, LookupError, TypeError):
        return None
    if not error:
        return None
    code = error.get("code") if isinstance(error, dict) else None
    status = code if isinstance(code, int) and 400 <= code < 600 else 502
    return status, _message(error)


def _message(body: object) -> str:
    """Of an error's body, in any of the shapes that servers give it. A web page has none."""
    if isinstance(body, list):
        return " ".join(map(_message, body))
    if isinstance(body, dict):
        return _message([body[key] for key in ("error", "message", "detail", "loc", "msg") if body.get(key)])
    return body if isinstance(body, str) and not body.startswith("<") else ""
