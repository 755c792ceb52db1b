"""Recognise documents that have moved or been renamed, and give them their new sources.

A new document that has the same text and key as a missing one is its twin, and is taken to be the
same document. Twins also show where a whole file or folder went, and so which edited documents went
with it. A file counts as moved only if at least half of its matched rows are twins, because next
month's survey.csv may share a few short answers with last month's.
"""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from wsdengine.corpus import places
from wsdengine.corpus.places import Relocation
from wsdengine.corpus.plan import Incoming, StoredVersion, free_names, possible_names
from wsdengine.corpus.survey import Survey
from wsdengine.corpus.texts import StoredTexts
from wsdengine.records import DocumentSource, SourceKind


class Move(NamedTuple):
    stored: StoredVersion
    arrival: Incoming

    @property
    def explanation(self) -> Relocation:
        """The widest move of a file or folder that would account for this one."""
        return places.widest_relocation(self.stored.source, self.arrival.source)

    @property
    def is_whole_file(self) -> bool:
        return not self.stored.key and self.stored.source.kind == SourceKind.FILE


class MoveFinder:
    """Finds the stored documents that have moved, and updates their sources and names.

    `arrivals` is the documents that seem new, in groups. It is read several times.
    """

    def __init__(
        self, texts: StoredTexts, survey: Survey, arrivals: Iterable[list[Incoming]]
    ) -> None:
        self._texts = texts
        self._survey = survey
        self._arrivals = arrivals
        self.moved = 0

    def follow(self) -> None:
        unchanged = _tally(self._twins())
        edited = _tally(self._edits(unchanged, self._survey.may_have_left))
        believed = {move for move, count in unchanged.items() if count >= edited[move]}
        for moves in self._twins():
            self._apply([m for m in moves if m.is_whole_file or m.explanation in believed])
        for moves in self._edits(believed, self._survey.has_left):
            self._apply(moves)

    def _unplaced(self) -> Iterator[list[Incoming]]:
        """The arrivals that are not yet matched with a stored document, without repeats."""
        for group in self._arrivals:
            by_place = {(arrival.source, arrival.key): arrival for arrival in reversed(group)}
            for text in self._texts.at(by_place):
                by_place.pop((text.source, text.key), None)
            yield list(reversed(by_place.values()))

    def _twins(self) -> Iterator[list[Move]]:
        """Arrivals that have the text and key of a document that may have left."""
        for group in self._unplaced():
            twins = filter(self._survey.may_have_left, self._texts.twins_of(group))
            yield _pair_twins(list(twins), group)

    def _edits(
        self, relocations: Iterable[Relocation], is_free: Callable[[StoredVersion], bool]
    ) -> Iterator[list[Move]]:
        """Arrivals that are edited versions of documents in a file or folder that has moved."""
        ways_back: dict[DocumentSource, list[Relocation]] = defaultdict(list)
        for relocation in relocations:
            ways_back[relocation.new].append(relocation.reversed())

        @lru_cache(16)
        def former_sources(source: DocumentSource) -> list[DocumentSource]:
            ways = [way for place in places.enclosing(source) for way in ways_back.get(place, ())]
            return [way.applied_to(source) for way in ways]

        if not ways_back:
            return
        for group in self._unplaced():
            came_from = {
                (source, arrival.key): arrival
                for arrival in group
                for source in former_sources(arrival.source)
            }
            texts = filter(is_free, self._texts.at(came_from))
            moves = (Move(text, came_from[text.source, text.key]) for text in texts)
            yield _one_to_one(move for move in moves if move.stored.digest != move.arrival.digest)

    def _apply(self, moves: list[Move]) -> None:
        """Store the moves. A document is renamed only if its name does not suit its new path."""
        to_rename = [move for move in moves if not _fits(move.stored.name, move.arrival)]
        names = free_names([move.arrival for move in to_rename], self._texts.names_among)
        new_names = {move.stored.id: name for move, name in zip(to_rename, names, strict=True)}
        self._texts.move(
            (stored, arrival.source, new_names.get(stored.id, stored.name))
            for stored, arrival in moves
        )
        self.moved += len(moves)


def _tally(groups: Iterable[list[Move]]) -> Counter[Relocation]:
    return Counter(move.explanation for moves in groups for move in moves)


def _fits(name: str, arrival: Incoming) -> bool:
    return name == arrival.name or name in possible_names(arrival)


def _pair_twins(twins: list[StoredVersion], arrivals: list[Incoming]) -> list[Move]:
    """Pair twins with arrivals. Among copies, prefer the same name, then the same file name."""
    moves = []
    for likeness in (_name, _file_name, _anything):
        alike: dict[tuple[str, str, str], deque[StoredVersion]] = defaultdict(deque)
        for twin in twins:
            alike[twin.digest, twin.key, likeness(twin)].append(twin)
        unpaired = []
        for arrival in arrivals:
            if candidates := alike[arrival.digest, arrival.key, likeness(arrival)]:
                moves.append(Move(candidates.popleft(), arrival))
            else:
                unpaired.append(arrival)
        twins = [twin for candidates in alike.values() for twin in candidates]
        arrivals = unpaired
    return _one_to_one(moves)


def _name(document: StoredVersion | Incoming) -> str:
    return document.name


def _file_name(document: StoredVersion | Incoming) -> str:
    return os.path.basename(document.source.member or document.source.root)  # noqa: PTH119 - speed


def _anything(document: StoredVersion | Incoming) -> str:
    return ""


def _one_to_one(moves: Iterable[Move]) -> list[Move]:
    """The first move of each stored document and of each arrival."""
    chosen = []
    departed: set[str] = set()
    arrived: set[Incoming] = set()
    for move in moves:
        if move.stored.name not in departed and move.arrival not in arrived:
            chosen.append(move)
            departed.add(move.stored.name)
            arrived.add(move.arrival)
    return chosen
