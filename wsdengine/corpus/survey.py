"""Tell which stored documents are still in their sources, and which have gone."""

from collections.abc import Collection
from functools import cached_property, lru_cache

from wsdengine.corpus import places
from wsdengine.corpus.notes import Unread
from wsdengine.corpus.plan import StoredVersion
from wsdengine.records import DocumentSource, SourceKind


class TextIds:
    """A set of text ids. It takes one byte for each id, where a Python `set` takes sixty."""

    def __init__(self) -> None:
        self._flags = bytearray()

    def __contains__(self, text_id: object) -> bool:
        return isinstance(text_id, int) and text_id < len(self._flags) and self._flags[text_id] > 0

    def update(self, text_ids: Collection[int]) -> None:
        missing = max(text_ids, default=0) + 1 - len(self._flags)
        self._flags += bytes(max(missing, 0))
        for text_id in text_ids:
            self._flags[text_id] = 1


class Survey:
    """Records which documents a command has read, so that `--prune` can tell a deleted file from
    one that was not looked at.

    `scope` is the sources that the command reads, and `unread` is those that it skipped or failed
    on. Only `could_move` and `is_in_scope` may be asked before all the reading is done.
    """

    def __init__(self, scope: Collection[DocumentSource], unread: Collection[Unread]) -> None:
        self.seen = TextIds()
        """The stored texts whose documents were met in their sources."""
        self._scope = set(scope)
        self._unread = unread
        self._queried = {source.root for source in scope if source.kind == SourceKind.QUERY}
        self._is_abandoned = lru_cache(4096)(self._check_abandoned)

    def could_move(self, source: DocumentSource) -> bool:
        """Whether this command might find a source's documents in some other source."""
        if source.kind != SourceKind.FILE:
            return self._scope != {source}
        return self.is_in_scope(source) or self._is_abandoned(source)

    def is_gone(self, text: StoredVersion) -> bool:
        """Whether a text's source was read and no longer has it, so that it may be pruned."""
        return self._is_missing(text) and self.is_in_scope(text.source)

    def has_left(self, text: StoredVersion) -> bool:
        """Whether a text is surely no longer in its source, so that it may have moved."""
        if text.source.kind == SourceKind.PYTHON:
            return False
        return self.is_gone(text) or (self._is_missing(text) and self._is_abandoned(text.source))

    def may_have_left(self, text: StoredVersion) -> bool:
        """As `has_left`, but also true of an unread stream or table, which cannot be checked."""
        if text.source.kind == SourceKind.FILE:
            return self.has_left(text)
        return self._is_missing(text)

    def is_in_scope(self, source: DocumentSource) -> bool:
        return not self._scope.isdisjoint(places.enclosing(source))

    def _check_abandoned(self, source: DocumentSource) -> bool:
        """Whether the source is a file that is gone, or a query that another has replaced."""
        if source.kind == SourceKind.QUERY and source.root in self._queried:
            return source not in self._scope
        return places.has_vanished(source)

    def _is_missing(self, text: StoredVersion) -> bool:
        return text.id not in self.seen and not self._was_left_out(text)

    def _was_left_out(self, text: StoredVersion) -> bool:
        if any(Unread(place) in self._unread for place in places.enclosing(text.source)):
            return True
        if text.sheet is not None:
            return Unread(text.source, text.sheet) in self._unread
        # Release 0.1 did not record sheets, so the row may be from any sheet of its file.
        return text.source in self._with_unread_sheets

    @cached_property
    def _with_unread_sheets(self) -> set[DocumentSource]:
        return {unread.source for unread in self._unread if unread.sheet is not None}
