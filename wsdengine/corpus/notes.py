"""What reading left out, or had to assume."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wsdengine.records import DocumentSource, Problem


class Unread(NamedTuple):
    """A source that was not read whole. With a `sheet`, only that sheet was left out."""

    source: DocumentSource
    sheet: str | None = None


@dataclass
class Notes:
    """What the readers skipped, failed on or assumed during one command.

    `skip` and `fail` also mark the source as unread, so that `--prune` keeps its stored documents.
    """

    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    windows_1252: list[str] = field(default_factory=list)
    unread: set[Unread] = field(default_factory=set)
    layouts: dict[str, set[DocumentSource | str]] = field(default_factory=dict)
    """The sources that each layout was used for."""
    unused_layouts: set[str] = field(default_factory=set)
    """Those that would have been used, if the corpus were not older than layouts."""

    def note_layout(self, name: str, source: DocumentSource | str, is_used: bool = True) -> None:
        if is_used:
            self.layouts.setdefault(name, set()).add(source)
        else:
            self.unused_layouts.add(name)

    def add(self, other: "Notes") -> None:
        """Take in the notes that another process made."""
        self.skipped += other.skipped
        self.failed += other.failed
        self.windows_1252 += other.windows_1252
        self.unread |= other.unread
        self.unused_layouts |= other.unused_layouts
        for name, sources in other.layouts.items():
            self.layouts.setdefault(name, set()).update(sources)

    def skip(
        self, name: str, reason: str, source: DocumentSource, sheet: str | None = None
    ) -> None:
        """Record a file, folder, member or sheet that has no text to read. It is not an error."""
        self.skipped.append(Problem(name, reason))
        self.unread.add(Unread(source, sheet))

    def fail(self, name: str, reason: str, source: DocumentSource) -> None:
        """Record a file or a row that cannot be used. For a row, `source` is its file."""
        self.failed.append(Problem(name, reason))
        self.unread.add(Unread(source))
