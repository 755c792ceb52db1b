"""A stand-in for a language model's server, on the loopback address."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Asked(NamedTuple):
    """One use in a request."""

    label: str
    text: str
    senses: list[str]


class Response(NamedTuple):
    status: int
    body: str
    headers: tuple[tuple[str, str], ...] = ()


def uses_in(request):
    uses, senses = [], []
    for line in request["messages"][-1]["content"].split("\n"):
        if line.startswith("## "):
            senses = []
        elif use := re.fullmatch(r'(U\d+) (".*")', line):
            uses.append(Asked(use[1], json.loads(use[2]), senses))
        elif line:
            senses.append(line)
    return uses


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"content": text}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return Response(200, json.dumps({"choices": [choice], "usage": usage}))


def failure(status, message="It failed."):
    return Response(status, json.dumps({"error": {"message": message}}), (("retry-after-ms", "1"),))


def answering(answer):
    """A way to respond, from a function that gives the answer to one use."""
    return lambda request: completion(
        "\n".join(f"{use.label}: {answer(use)}" for use in uses_in(request))
    )


class ChatServer(ThreadingHTTPServer):
    """`respond` turns a request's body into a `Response`. `requests` keeps the bodies."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond = answering(lambda use: 1)
        self.requests, self.keys = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    @property
    def uses(self):
        return [use for request in self.requests for use in uses_in(request)]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        response = self.server.respond(request)
        body = response.body.encode()
        with suppress(ConnectionError):  # The client may have stopped waiting.
            self.send_response(response.status)
            for header in (("Content-Type", "application/json"), *response.headers):
                self.send_header(*header)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
