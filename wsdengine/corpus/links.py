"""Store a file once, although symbolic links may lead to it by several paths."""

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path

import sqlalchemy as sa

from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers import dispatch
from wsdengine.db import tables
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.records import Document, DocumentSource, SourceKind


class FileLinks:
    """Leaves out a file that the corpus already has by another path.

    A link inside a folder is a source of its own, so that pruning the folder covers it.
    The file that it leads to must then not come in by another path too. The path that the corpus
    already has is kept. Among new paths, the file's own comes first, and then the first link.
    """

    def __init__(
        self, database: Database, corpus: CorpusRow | None, scope: Collection[DocumentSource]
    ) -> None:
        self._database = database
        self._corpus = corpus
        self._named_paths = {Path(place.root) for place in scope if place.kind == SourceKind.FILE}

    def each_file_once(self, documents: Iterable[Document], notes: Notes) -> Iterator[Document]:
        """The documents, without those of a file that the corpus has under another path."""
        for path, of_one_file in groupby(documents, _path_of):
            other_path = self._other_path(path) if path else None
            if path and other_path and not self._is_stored(path):
                reason = f"the same file as {other_path}, so it is read only with that folder"
                notes.skip(Path(path).name, reason, DocumentSource(SourceKind.FILE, path))
            else:
                yield from of_one_file

    def _other_path(self, path: str) -> str | None:
        """Another path by which this file is stored, or is about to be."""
        target = _target_of(path)
        if target is None:
            return self._link_by_target.get(path)
        if self._is_read_too(Path(target)) or self._is_stored(target):
            return target
        first_link = self._link_by_target.setdefault(target, path)
        return None if first_link == path else first_link

    def _is_read_too(self, file: Path) -> bool:
        """Whether this command reaches a file by its own path. It never enters a hidden folder."""
        for place in (file, *file.parents):
            if place in self._named_paths:
                return True
            if dispatch.is_hidden(place.name):
                break
        return False

    @cached_property
    def _link_by_target(self) -> dict[str, str]:
        """The links that the corpus has. Those that this command reads are added as they come."""
        targets = ((_target_of(path), path) for path in self._stored_paths())
        return {target: path for target, path in targets if target}

    def _is_stored(self, path: str) -> bool:
        return bool(self._stored_paths(tables.texts.c.source_root == path))

    def _stored_paths(self, *conditions: sa.ColumnElement[bool]) -> list[str]:
        if self._corpus is None:
            return []
        texts = tables.texts.c
        paths = sa.select(texts.source_root).distinct()
        paths = paths.filter_by(corpus_id=self._corpus.id, source_kind=SourceKind.FILE.value)
        # A pruned document that had corrections is kept, as a retired text.
        paths = paths.where(texts.state != int(tables.TextState.RETIRED), *conditions)
        return self._database.fetch(lambda session: session.values(paths))


def _path_of(document: Document) -> str | None:
    source = document.source
    return (
        source.root
        if isinstance(source, DocumentSource) and source.kind == SourceKind.FILE
        else None
    )


def _target_of(path: str) -> str | None:
    """The file that a link leads to, or None if the path is no link."""
    return os.path.realpath(path) if os.path.islink(path) else None  # noqa: PTH114 - speed
