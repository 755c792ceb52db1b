"""CoNLL-U: a document for each `# newdoc`, else one for the file. Its tags are used as given."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import conllu
from conllu.models import Token, TokenList

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.tokenised import TokenisedText
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document, GivenWord, Problem
from wsdengine.text.english.morphology import pos_letter

_PARTICLE = "compound:prt"
_UNPARSED: dict[str, Any] = dict.fromkeys(
    ("feats", "head", "deps", "misc"), lambda cells, index: cells[index]
)
"""Parsing these columns takes time, and fails on faults that do not matter here."""


@dataclass
class _Draft:
    name: str
    text: TokenisedText = field(default_factory=TokenisedText)
    untagged_sentences: int = 0


def read(file: Input) -> Iterator[Document]:
    for draft in _drafts(file):
        sentences = len(draft.text.sentence_starts)
        if draft.untagged_sentences and draft.untagged_sentences == sentences:
            reason = "it has no UPOS tags; tag it, or give it as plain text"
            file.notes.fail(draft.name, reason, file.source)
            continue
        if draft.untagged_sentences:
            reason = f"{draft.untagged_sentences} of its {sentences} sentences have no UPOS tags"
            file.notes.skipped.append(Problem(f"part of {draft.name}", reason))
        yield draft.text.document(draft.name, file.source)


def _drafts(file: Input) -> Iterator[_Draft]:
    draft = _Draft(file.name)
    count = 0
    for sentence in _sentences(file):
        comments = {" ".join(key.split()): value for key, value in sentence.metadata.items()}
        if "newdoc" in comments or "newdoc id" in comments:
            if draft.text.length:
                yield draft
            count += 1
            draft = _Draft(comments.get("newdoc id") or f"{file.name}:{count}")
        if sentence:
            draft.text.begin_sentence("newpar" in comments or "newpar id" in comments)
            _add_sentence(draft.text, sentence)
            if all(token["upos"] in ("_", None) for token in sentence):
                draft.untagged_sentences += 1
    yield draft


def _sentences(file: Input) -> Iterator[TokenList]:
    with file.lines(newline=None) as stream:
        try:
            yield from conllu.parse_incr(stream, field_parsers=_UNPARSED)
        except conllu.exceptions.ParseException as error:
            raise InputError(f"it is not valid CoNLL-U ({first_line(error)}); correct it") from None


def _add_sentence(text: TokenisedText, sentence: TokenList) -> None:
    """A range such as `1-2 del` is what was written, and the next lines are its words."""
    particles = {
        token["head"]: _lemma(token).lower()
        for token in sentence
        if token.get("deprel") == _PARTICLE
    }
    gap = ""
    range_end = 0
    written = ""
    written_start = 0
    used = 0  # This many characters of `written` belong to earlier words.
    for token in sentence:
        number = token["id"]
        if "upos" not in token or number is None:
            raise InputError(
                f"the line of '{token.get('form', number)}' lacks CoNLL-U's columns; "
                "separate them with tabs"
            )
        is_range = isinstance(number, tuple)
        if is_range and number[1] == ".":
            continue  # An empty node is not in the text.
        if is_range or number > range_end:
            text.append(gap)
            written = token["form"]
            written_start = text.append(written)
            used = 0
            gap = "" if "SpaceAfter=No" in (token.get("misc") or "") else " "
        if is_range:
            range_end = number[2]
            continue
        pos = pos_letter(token["upos"])
        start = written.find(token["form"], used)
        if start >= 0:
            used = start + len(token["form"])
        elif pos:
            # The words of "del" (di + il) are not spelled in it. The first content word takes it.
            start, used = used, len(written)
        if 0 <= start < used:
            word = GivenWord(
                written_start + start,
                written_start + used,
                _lemma(token),
                pos,
                is_target=token.get("deprel") != _PARTICLE,
                is_name=token["upos"] == "PROPN",
                particle=particles.get(str(number)),
            )
            text.words.append(word)


def _lemma(token: Token) -> str:
    return str(token["form"] if token["lemma"] == "_" else token["lemma"])
