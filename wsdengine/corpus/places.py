"""Work out which folders and archives hold a source, and where it goes if they are moved."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from wsdengine.records import DocumentSource, SourceKind

_COMPRESSED = (".gz", ".xz", ".bz2")


@lru_cache(4096)
def enclosing(source: DocumentSource) -> tuple[DocumentSource, ...]:
    """The source itself, and then each place that holds it, from the inside out."""
    return (source, *_around(source))


def _around(source: DocumentSource) -> Iterator[DocumentSource]:
    member = source.member
    while member:
        member = member.rpartition("/")[0]
        yield source._replace(member=member)
    if source.kind == SourceKind.FILE:
        for folder in PurePath(source.root).parents:
            yield DocumentSource(SourceKind.FILE, str(folder))


def has_vanished(source: DocumentSource) -> bool:
    """Whether the source was a file, or a database in one, that is no longer there."""
    is_on_disk = source.kind != SourceKind.PYTHON and os.path.isabs(source.root)  # noqa: PTH117
    return is_on_disk and not os.path.exists(source.root)  # noqa: PTH110 - Path.exists can raise


def key_in_source(name: str, source: DocumentSource) -> str:
    """What tells a document from the others of its source, whatever that source is called.

    It is a row's id, ":7" for the seventh row of a file without ids, or "" for a whole file.
    """
    if source.kind != SourceKind.FILE:
        return name
    folder, _, last = name.rpartition("/")
    above, file_names = _file_names(source)
    if not folder or above.endswith(f"/{folder}"):
        for file_name in file_names:
            if last == file_name or last.startswith(f"{file_name}:"):
                return last.removeprefix(file_name)
    return name


@lru_cache(16)
def _file_names(source: DocumentSource) -> tuple[str, tuple[str, ...]]:
    """The folder of a file, and its name with and without the suffix of a compressor."""
    path = f"{source.root}/{source.member}" if source.member else source.root
    above, _, name = path.replace(os.sep, "/").rpartition("/")
    return above, (name, without_compression(name))


def without_compression(name: str) -> str:
    """a.txt for a.txt.gz."""
    return name.rpartition(".")[0] if name.lower().endswith(_COMPRESSED) else name


class Relocation(NamedTuple):
    """The move of a file, folder or archive from `old` to `new`."""

    old: DocumentSource
    new: DocumentSource
    from_archive: bool = False
    """Whether `old` is an archive, or lies in one."""
    to_archive: bool = False

    def reversed(self) -> "Relocation":
        return Relocation(self.new, self.old, self.to_archive, self.from_archive)

    def applied_to(self, source: DocumentSource) -> DocumentSource:
        """Where a source within `old` has gone."""
        if source == self.old:
            return self.new
        if self.from_archive:
            path, member = source.member.removeprefix(self.old.member).lstrip("/"), ""
        else:
            path = PurePath(source.root).relative_to(self.old.root).as_posix()
            member = source.member
        moved = self.new.inside(path) if self.to_archive else _in_folder(self.new, path)
        return moved.inside(member) if member else moved


@lru_cache(4096)
def widest_relocation(old: DocumentSource, new: DocumentSource) -> Relocation:
    """The largest move that would take `old` to `new`: of the file, its folder, and so on."""
    if old.kind != SourceKind.FILE or new.kind != SourceKind.FILE:
        return Relocation(old, new)
    for old_place, new_place in zip(enclosing(old), enclosing(new), strict=False):
        if _last_name(old_place) != _last_name(new_place):
            break
    return Relocation(
        old_place,
        new_place,
        from_archive=bool(old.member) and old_place.root == old.root,
        to_archive=bool(new.member) and new_place.root == new.root,
    )


def _last_name(place: DocumentSource) -> str:
    return PurePath(place.member or place.root).name


def _in_folder(folder: DocumentSource, path: str) -> DocumentSource:
    return folder._replace(root=str(PurePath(folder.root, path)))
