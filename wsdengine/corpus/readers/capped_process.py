"""The process that `capped` starts. It reads one file after another, until its input is closed.

It first sends its process id. It answers each `Request` with lists of rows or documents, and then
with an `Ending`. All these are pickled.
"""

import os
import pickle
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wsdengine.corpus.formats import Format
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import Budget, Input, ReadOptions, failure_reason
from wsdengine.errors import InputError
from wsdengine.records import DocumentSource

_ITEMS_AT_ONCE = 100


class Request(NamedTuple):
    format: Format
    name: str
    source: DocumentSource
    path: Path
    options: ReadOptions


class Ending(NamedTuple):
    notes: Notes
    error: InputError | None = None


def serve() -> None:
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    messages: Iterator[object] = iter([os.getpid()])
    while True:
        for message in messages:
            pickle.dump(message, answers)
            answers.flush()
        messages = _answers(pickle.load(sys.stdin.buffer))


def _answers(request: Request) -> Iterator[object]:
    name, source, path, notes = request.name, request.source, request.path, Notes()
    try:
        with path.open("rb") as stream:
            file = Input(name, source, stream, request.options, notes, Budget(0), path)
            items = iter(request.format.reader()(file))
            while some := list(islice(items, _ITEMS_AT_ONCE)):
                yield some
    except InputError as error:
        yield Ending(notes, error)
    except Exception as error:  # A library's own error may not survive pickling.
        yield Ending(notes, InputError(failure_reason(error)))
    else:
        yield Ending(notes)
