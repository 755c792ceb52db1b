"""Metadata that documents do not carry themselves: from their paths, or from a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath, PurePosixPath
from typing import NamedTuple

from wsdengine.corpus import places, reading
from wsdengine.corpus.intake import AddedFields
from wsdengine.corpus.plan import Incoming, possible_names
from wsdengine.corpus.readers.tables.rows import column_key
from wsdengine.errors import InputError
from wsdengine.files import PathLike
from wsdengine.records import SourceKind

Fields = Mapping[str, str]
_FIELD_OR_WILDCARD = re.compile(r"(\{[^{}]*\}|\*)")
_SUFFIX = re.compile(r"\.[A-Za-z]\w*$")
_EXAMPLES_KEPT = 10


class MetadataSources(NamedTuple):
    """Where a corpus's documents get their added metadata. The corpus remembers it."""

    patterns: Sequence[str] = ()
    table: str | None = None
    """Its full path. It is read afresh each time, since new documents need new rows."""
    key: str = "document"


class NamePattern:
    """A pattern such as `{genre}/{year}-*`, for the end of a path. The suffix may be left out."""

    def __init__(self, pattern: str) -> None:
        self._fields: list[str] = []
        expression = ""
        for piece in _FIELD_OR_WILDCARD.split(pattern.replace("\\", "/").removesuffix(".*")):
            if piece == "*":
                expression += "[^/]*?"
            elif piece.startswith("{") and piece.endswith("}"):
                self._fields.append(piece[1:-1].strip())
                expression += "([^/]+?)"
            else:
                expression += re.escape(piece)
        if not self._fields or "" in self._fields or len(set(self._fields)) < len(self._fields):
            raise InputError(
                f"The pattern '{pattern}' must name each of its fields once, in braces, "
                "as in '{genre}/{year}-{author}.txt'."
            )
        self._expression = re.compile(rf"(?:^|/){expression}$")

    def fields(self, document: Incoming) -> Fields | None:
        """A row of a file is tried by its file's path, and then by its id."""
        source = document.source
        names = [document.name]
        if source.kind == SourceKind.FILE:
            path = PurePath(source.root, source.member).as_posix()
            unpacked = places.without_compression(path)
            names = [_SUFFIX.sub("", unpacked), unpacked, path, document.name]
        for name in names:
            if match := self._expression.search(name):
                return dict(zip(self._fields, match.groups(), strict=True))
        return None


class NamePatterns:
    """Alternatives, of which the first that matches is used."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = [NamePattern(pattern) for pattern in patterns]

    def fields(self, document: Incoming) -> Fields | None:
        matches = (pattern.fields(document) for pattern in self._patterns)
        return next(filter(None, matches), None)


class MetadataTable:
    """A table with a row for each document, which the column `key` names."""

    def __init__(self, path: PathLike, key: str) -> None:
        self._rows: dict[str, Fields] = {}
        key = column_key(key)
        try:
            rows = list(reading.read_table(path, [key]))
        except InputError as error:
            advice = " --metadata-key names another column." if "no column" in str(error) else ""
            raise InputError(f"{error}{advice}") from None
        for place, cells in rows:
            name = cells[key].replace("\\", "/").removeprefix("./")
            fields = {column: cell for column, cell in cells.items() if cell and column != key}
            if name and self._rows.setdefault(name, fields) != fields:
                raise InputError(f"{place} is the second row for '{name}'. Keep one of them.")

    def fields(self, document: Incoming) -> Fields | None:
        for name in _names_in_a_table(document):
            if name in self._rows:
                return self._rows[name]
        return None


def _names_in_a_table(document: Incoming) -> Iterator[str]:
    """The names by which a table may list a document, from its full path to its bare name."""
    names = possible_names(document)[::-1]
    is_whole_file = not document.key
    if not is_whole_file:
        yield from names
        return
    names.append(PurePosixPath(document.name).name)
    yield from names
    yield from (_SUFFIX.sub("", name) for name in names)


class _Finder(NamedTuple):
    source: NamePatterns | MetadataTable
    is_named: bool
    """Whether this command named it. Otherwise the corpus only remembered it."""


class AddedMetadata:
    """Finds each document's fields, and keeps count of the documents that it could not match."""

    def __init__(self, sources: MetadataSources, names_patterns: bool, names_table: bool) -> None:
        self._finders: list[_Finder] = []
        if sources.patterns:
            self._finders.append(_Finder(NamePatterns(sources.patterns), names_patterns))
        if sources.table is not None:
            self._finders.append(_Finder(MetadataTable(sources.table, sources.key), names_table))
        self.is_asked_for = bool(self._finders)
        self.unmatched = 0
        self.unmatched_examples: list[str] = []

    def __call__(self, document: Incoming) -> AddedFields:
        matches = [finder.source.fields(document) for finder in self._finders]
        if None in matches:
            self.unmatched += 1
            if len(self.unmatched_examples) < _EXAMPLES_KEPT:
                self.unmatched_examples.append(document.name)
        every: dict[str, str] = {}
        asked_for: list[str] = []
        for finder, match in zip(self._finders, matches, strict=True):
            if match:
                every.update(match)
                if finder.is_named:
                    asked_for += match
        return AddedFields(every, {field: every[field] for field in asked_for})
