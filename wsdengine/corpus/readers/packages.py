"""Open the formats that are zip files inside: xlsx, docx, pptx, odt and EPUB."""

import posixpath
import zipfile
import zlib
from typing import NamedTuple

from wsdengine.corpus.readers import archives
from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Input
from wsdengine.corpus.readers.documents import xml_flow
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.errors import InputError, first_line

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
"""Office puts an encrypted file, or one from before 2007, in this other container."""


def open_package(file: Input) -> zipfile.ZipFile:
    if file.head().startswith(_OLE_SIGNATURE):
        raise InputError(
            "it is encrypted, or in an old Office format; save it again with no password"
        )
    try:
        return archives.open_zip(file.stream)
    except zipfile.BadZipFile:
        raise InputError(
            "it is damaged, or is not what its name says; save it again, or name its --format"
        ) from None


def read_member(package: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = package.getinfo(name)
    except KeyError:
        raise InputError(
            f"it is damaged, or is not what its name says (it lacks {name}); save it again"
        ) from None
    if member.file_size > MAX_DOCUMENT_BYTES:
        raise InputError(TOO_LARGE)
    try:
        return package.read(member)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"it is damaged ({first_line(error)}); get another copy") from None


def parse_member(package: zipfile.ZipFile, name: str) -> xml_flow.Element:
    return xml_flow.parse(read_member(package, name))


class Relation(NamedTuple):
    """One part of an Office file refers to another, as a slide does to its notes."""

    id: str
    role: str
    member: str


def relations(package: zipfile.ZipFile, part: str) -> list[Relation]:
    """What a part refers to. The part "" is the whole package."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    members = package.NameToInfo
    found = []
    for relation in parse_member(package, listing) if listing in members else ():
        member = posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
        if member in members:
            role = relation.get("Type", "").rpartition("/")[2]
            found.append(Relation(relation.get("Id", ""), role, member))
    return found


def parts_by_role(package: zipfile.ZipFile, part: str) -> dict[str, str]:
    return {relation.role: relation.member for relation in relations(package, part)}


def office_description(package: zipfile.ZipFile) -> dict[str, str]:
    """The title, author and date of an Office file."""
    part = parts_by_role(package, "").get("core-properties")
    if part is None:
        return {}
    properties = parse_member(package, part)
    return description(
        title=properties.findtext("{*}title"),
        author=properties.findtext("{*}creator"),
        date=properties.findtext("{*}created"),
    )
