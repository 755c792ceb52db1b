"""A running explorer, and its pages."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import httpx

from benchmarks.features.feature import Feature, Request, Subject

_PAGES = {
    "a word": "word?word=power",
    "a word's trend": "word?word=power&tab=trend",
    "a class's trend": "class?supersense=noun.person&tab=trend",
    "hierarchy": "hierarchy",
    "compare": "compare?where=half%3Dlate",
    "documents": "documents",
    "a document": "document?document=0",
}


def pages(subject: Subject) -> Iterator[Feature]:
    for name, path in _PAGES.items():
        yield Feature(f"page: {name}", request=subject.request(path))


@contextmanager
def client(subject: Subject) -> Iterator[httpx.Client]:
    """The explorer asks some questions of this corpus as it starts, and of no other."""
    serve = ["serve", "--port", "0", "--no-browser", "--corpus", subject.corpus, "--db", subject.db]
    with subprocess.Popen(
        [sys.executable, "-u", "-m", "wsdengine", *serve],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            address = next(match[0] for match in addresses if match)
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as opened:
                yield opened
        finally:
            server.terminate()


def send(client: httpx.Client, request: Request) -> None:
    if request.body is None:
        response = client.get(httpx.URL(request.path).copy_add_param("corpus", request.corpus))
    else:
        response = client.post(request.path, json=request.body | {"corpus": request.corpus})
    response.raise_for_status()
