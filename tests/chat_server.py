"""An OpenAI-compatible server on loopback, whose model is a function from messages to text.

with ChatServer(lambda messages: "Yes") as server:
    Endpoint(server.url).reply(prompts)
    server.fault = lambda request: error(429)
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict  # with names in lower case
    body: dict

    @property
    def text(self):
        """Of the last message."""
        return self.body["messages"][-1]["content"] if self.body else ""

    @property
    def limit(self):
        return self.body.get("max_tokens") or self.body.get("max_completion_tokens", 0)


@dataclass
class Response:
    body: object  # bytes, or else what JSON can hold
    status: int = 200
    headers: dict = field(default_factory=dict)


def error(status, message="It went wrong."):
    return Response({"error": {"message": message}}, status, {"retry-after-ms": "1"})


def completion(content, end="stop", *, logprobs=None, usage=None, **message):
    message = {"role": "assistant", "content": content, **message}
    choice = {"message": message, "finish_reason": end, "logprobs": logprobs and {"content": logprobs}}
    return Response({"choices": [choice], "usage": usage})


class ChatServer:
    """A token is a word. `fault` sees each request first, and may return a `Response` of its own."""

    def __init__(self, write=lambda messages: "Yes", models=("tiny",)):
        self.write, self.models = write, models
        self.fault = lambda request: None
        self.requests = []
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.respond = self._respond
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def stop(self):
        """An outage: connections are refused from now on."""
        self._http.shutdown()
        self._http.server_close()

    @property
    def chats(self):
        return [request for request in self.requests if request.body]

    def _respond(self, request):
        self.requests.append(request)
        if response := self.fault(request):
            return response
        if request.path == "/v1/models":
            return Response({"data": [{"id": name} for name in self.models]})
        if request.path != "/v1/chat/completions" or request.body["model"] not in self.models:
            return error(404, "Not found.")
        messages = request.body["messages"]
        whole = re.findall(r"\s*\S+|\s+", self.write(messages))
        words = whole[: request.limit]
        scores = [{"token": word, "logprob": -0.05} for word in words]
        read = sum(len(message["content"].split()) for message in messages)
        return completion(
            "".join(words),
            "stop" if words == whole else "length",
            logprobs=scores if request.body.get("logprobs") else None,
            usage={"prompt_tokens": read, "completion_tokens": len(words)},
        )


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(Request(self.path, headers, json.loads(sent or "{}")))
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        headers = {"content-type": "application/json", "content-length": len(body), **response.headers}
        try:
            self.send_response(response.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:  # the client gave up
            pass

    do_GET = do_POST

    def log_message(self, *args):
        pass
