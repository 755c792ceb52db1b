"""Decide which stored document each incoming one is. Nothing here touches a database or a file.

A document is known by its source and its key there. Its name is only what users see, and its
digest tells whether its text has changed.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import count
from pathlib import PurePath
from typing import Any, NamedTuple

from wsdengine.db.tables import TextState
from wsdengine.records import DocumentSource, SourceKind


class Incoming(NamedTuple):
    """A document that was just read, without its text."""

    name: str
    source: DocumentSource
    key: str
    digest: str


class StoredVersion(NamedTuple):
    """One stored version of a document. All its versions share a name, a source and a key."""

    id: int
    state: TextState
    name: str
    source: DocumentSource
    key: str
    digest: str
    sheet: str | None = None
    metadata: dict[str, Any] | None = None
    added_metadata: dict[str, Any] | None = None


class Verdict(Enum):
    NEW = auto()
    CHANGED = auto()
    UNCHANGED = auto()
    REPEATED = auto()
    """Its source has already given a document with this key."""


class Change(NamedTuple):
    """What one incoming document means for the corpus."""

    verdict: Verdict
    versions: Sequence[StoredVersion] = ()
    """The stored versions of that document."""
    same_text: StoredVersion | None = None
    """The version that has the incoming text, if any has."""


def plan(
    stored: Iterable[StoredVersion], incoming: Iterable[Incoming], seen: Container[int] = ()
) -> list[Change]:
    """A change for each incoming document. `seen` has the texts that earlier ones accounted for."""
    versions_at: dict[tuple[DocumentSource, str], list[StoredVersion]] = defaultdict(list)
    for text in stored:
        versions_at[text.source, text.key].append(text)

    changes = []
    met: set[tuple[DocumentSource, str]] = set()
    for document in incoming:
        place = document.source, document.key
        versions = versions_at.get(place, [])
        if place in met or any(version.id in seen for version in versions):
            changes.append(Change(Verdict.REPEATED))
        elif not versions:
            changes.append(Change(Verdict.NEW))
        else:
            changes.append(_change_to(versions, document.digest))
        met.add(place)
    return changes


def _change_to(versions: list[StoredVersion], digest: str) -> Change:
    for version in versions:
        if version.digest == digest:
            # A retired version comes back, with its corrections, as any other edit would.
            is_in_use = version.state != TextState.RETIRED
            return Change(Verdict.UNCHANGED if is_in_use else Verdict.CHANGED, versions, version)
    return Change(Verdict.CHANGED, versions)


def possible_names(document: Incoming) -> list[str]:
    """Its own name, and then that name lengthened with more and more of its source's path."""
    source, name = document.source, document.name
    steps = [*PurePath(source.root).parts, *PurePath(source.member).parts]
    tails = [PurePath(*steps[-length:]).as_posix() for length in range(1, len(steps) + 1)]
    is_named_by_path = source.kind == SourceKind.FILE and document.key != name
    if not is_named_by_path:
        return [name, *(f"{tail}:{name}" for tail in tails)]
    paths = (tail + document.key for tail in tails)
    return [name, *(path for path in paths if len(path) > len(name))]


def free_names(
    documents: Sequence[Incoming], taken_among: Callable[[list[str]], Iterable[str]]
) -> list[str]:
    """For each document, the first of its possible names that no other document has."""
    names = [document.name for document in documents]
    alternatives: dict[int, Iterator[str]] = {}
    taken: set[str] = set()
    unsettled = list(range(len(names)))
    while unsettled:
        taken.update(taken_among([names[position] for position in unsettled]))
        clashing = []
        for position in unsettled:
            if names[position] in taken:
                if position not in alternatives:
                    alternatives[position] = _alternatives(documents[position])
                names[position] = next(alternatives[position])
                clashing.append(position)
            else:
                taken.add(names[position])
        unsettled = clashing
    return names


def _alternatives(document: Incoming) -> Iterator[str]:
    names = possible_names(document)
    yield from names[1:]
    for number in count(2):
        yield f"{names[-1]}~{number}"
