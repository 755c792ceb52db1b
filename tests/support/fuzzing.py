"""Damage valid files at random, and say what must hold for whatever is then read."""

import io
import re
import traceback
import zipfile
import zlib
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import wsdengine
from tests.support import documents
from tests.support.samples import PROSE, SAMPLES
from wsdengine.corpus import reading
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers import capped, dispatch
from wsdengine.corpus.readers.base import ReadOptions

_ODD_PIECES = [
    *(character.encode() for character in "\0\t\n\r\f \"'\\<>&{}[]()$*_-.,;:=/#%@`|0"),
    *(character.encode() for character in "\ufeff\u2028\xad\u0301İßﬁ😀日"),
    b"\r\n", b"\n\n", b"\x81", b"\xe9", b"\xff\xfe", b"\xed\xa0\x80", b"-1", b"9" * 20, b"1e999",
    b"NaN", b"null", b"\\ud800", b"\\u0000", b"&#0;", b"&#xD800;", b"<![CDATA[", b"<!--",
]  # fmt: skip
_TOKEN = re.compile(rb"\w+|<[^<>]*>|.", re.DOTALL)
_PDF_STREAM = re.compile(rb"\nstream\n(.*?)\nendstream", re.DOTALL)
_PACKAGE = Path(wsdengine.__file__).parent
_MISTAKES = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)
"""Raised by a line of ours, one of these means that a reader did not foresee its input."""
_FRAGMENTS = [
    *re.findall(r"\w+|\W", PROSE),
    *(piece.decode(errors="ignore") for piece in _ODD_PIECES),
    *["the", "dog", "ran", "mice", "hot", "up", "of", "n't", "'s", "&#39;", "â€™", "<b>", "</b>"],
    *["-\n", " - ", "...", "U.S.", "1,000", "`", "://", "@", "ʼ", "\u200b", "\u2060", "\u0085"],
]


def damaged(name, rng):
    """The sample of that name, with a few random edits."""
    return _changed(name, rng, _edit)


def swollen(name, rng, size):
    """The sample with a short stretch repeated to `size` bytes, which shows up slow patterns."""

    def repeat_a_stretch(data, rng):
        tokens = _TOKEN.findall(data)
        start = rng.randrange(len(tokens))
        end = start + rng.choice([1, 1, 2, 3, 5, 12])
        stretch = b"".join(tokens[start:end]) if rng.random() < 0.8 else rng.choice(_ODD_PIECES)
        rest = b"".join(tokens[end + rng.choice([0, 1, len(tokens)]) :])
        return b"".join(tokens[:start]) + stretch * (size // len(stretch)) + rest

    return _changed(name, rng, repeat_a_stretch)


def odd_text(rng):
    """Words, marks and rare characters in any order, often with no space between them."""
    gaps = rng.choice([[""], ["", " "], [" "] * 5 + ["", "-", "\n"]])
    recase = rng.choice([str, str, str.upper, str.title])
    pieces = rng.choices(_FRAGMENTS, k=rng.choice([1, 3, 10, 40]))
    return recase("".join(piece + rng.choice(gaps) for piece in pieces))


def _changed(name, rng, change):
    """Most changes go inside a package or a PDF, since few others get past its checksums."""
    data = SAMPLES[name]
    if rng.random() < 0.2:
        return change(data, rng)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            members = {member: package.read(member) for member in package.namelist()}
        (member,) = rng.choices(list(members), [min(len(part), 1000) for part in members.values()])
        return documents.package({**members, member: change(members[member], rng)})
    if data.startswith(b"%PDF"):
        first, *others = map(zlib.decompress, _PDF_STREAM.findall(data))
        return documents.pdf([change(first, rng)], *([page] for page in others))
    return change(data, rng)


def _edit(data, rng):
    """Whole words and tags are moved, so that many files stay valid enough to be read."""
    tokens = _TOKEN.findall(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randrange(len(tokens))
        end = start + rng.choice([0, 1, 1, 2, 8])
        source = rng.randrange(len(tokens))
        replacements = [
            [b""],
            [rng.choice(_ODD_PIECES)],
            [rng.randbytes(1)],
            tokens[start:end] * 2,
            tokens[source : source + rng.choice([1, 3, 8])],
        ]
        tokens[start:end] = rng.choice(replacements)
    return b"".join(tokens)


def uncapped():
    return patch.object(capped, "items_of", lambda file, format: iter(format.reader()(file)))


def reading_faults(path):
    """A file must give sound documents, or be refused by a library or with an `InputError`."""
    with (
        uncapped(),
        patch.object(dispatch, "failure_reason", wraps=dispatch.failure_reason) as failures,
    ):
        read = list(reading.read_paths([path], ReadOptions(), Notes()))
    for document in read:
        for spans in (document.parts, document.frame, document.given_words or []):
            edges = [0, *(edge for span in spans for edge in span[:2]), len(document.text)]
            if edges != sorted(edges):
                yield f"spans that overlap or lie outside the text: {edges}"
    for call in failures.call_args_list:
        (error,) = call.args
        place = traceback.extract_tb(error.__traceback__)[-1]
        is_a_mistake = isinstance(error, _MISTAKES) and not isinstance(error, UnicodeError)
        if is_a_mistake and Path(place.filename).is_relative_to(_PACKAGE):
            yield f"{error!r} at line {place.lineno} of {Path(place.filename).name}"


def analysis_faults(texts, disambiguator):
    """Words must be at their offsets and apart, and the same alone as among other texts."""
    for text, together in zip(texts, disambiguator.pipe(texts), strict=True):
        stored = text.replace("\0", "\ufffd")
        edges = [edge for one in together for edge in (one.start_char, one.end_char)]
        if edges != sorted(edges):
            yield f"{text!r}: words overlap"
        for one in together:
            if not one.word.strip() or stored[one.start_char : one.end_char] != one.word:
                yield f"{text!r}: {one.word!r} is not at {one.start_char}"
        (alone,) = disambiguator.pipe([text])
        if list(map(_choice, alone)) != list(map(_choice, together)):
            yield f"{text!r}: its senses depend on the texts beside it"


def _choice(assignment):
    return assignment.start_char, assignment.end_char, assignment.sense_key


def annotation_faults(source, db, method="gloss-dfr"):
    """Whatever is read must be annotated, with each word and sentence at its offsets."""
    corpus = f"corpus {len(wsdengine.list_corpora(db=db))}"
    wsdengine.annotate(source, db=db, corpus=corpus, method=method, language="en", workers=1)

    def rows_of(view):
        sql = f"SELECT * FROM {view} WHERE corpus = :corpus"
        return wsdengine.query(sql, {"corpus": corpus}, db=db)

    for problem in rows_of("problems"):
        if problem["stage"] not in ("reading", "skipped"):
            yield f"{problem['name']}: {problem['reason']}"
    texts = {row["document"]: row["text"] for row in rows_of("documents")}
    for view, column in (("sense_assignments", "word"), ("sentences", "text")):
        rows = sorted(rows_of(view), key=lambda row: (row["document"], row["start_char"]))
        for row in rows:
            if texts[row["document"]][row["start_char"] : row["end_char"]] != row[column]:
                yield f"{row['document']}: {row[column]!r} is not at {row['start_char']}"
        for row, following in pairwise(rows):
            is_same_document = row["document"] == following["document"]
            if is_same_document and row["end_char"] > following["start_char"]:
                yield f"{row['document']}: {row[column]!r} overlaps {following[column]!r}"
