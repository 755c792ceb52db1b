"""Exports that hold every token: CoNLL-U, and corrections as an all-words test set."""

import re
from functools import cache, lru_cache
from itertools import repeat
from operator import add
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from wsdengine.errors import InputError
from wsdengine.records import CORRECTION
from wsdengine.results.instances import document_id, gold_key_path, instance_id
from wsdengine.results.stored import MISSING, Columns, Row, Sentence, Stored, probability
from wsdengine.text.segmenting import tokens

_UNIVERSAL_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WORD_AND_SPACE = re.compile(r"\S+\s*")
_NO_SPACE = "SpaceAfter=No"
# These are XPOS, FEATS, HEAD, DEPREL and DEPS.
_UNUSED_COLUMNS = "_\t_\t_\t_\t_"


class _Token(NamedTuple):
    text: str
    has_space_after: bool


def _tokens(gap: str) -> list[_Token]:
    """The tokens of a gap, which is the text between two words that have senses."""
    return [token for word in _WORD_AND_SPACE.findall(gap) for token in _tokens_of_word(word)]


@lru_cache(10_000)
def _tokens_of_word(word_and_space: str) -> list[_Token]:
    word = word_and_space.rstrip()
    is_spaced = word != word_and_space
    return [_Token(token, is_spaced and end == len(word)) for token, (_, end) in tokens.split(word)]


@lru_cache(100_000)
def _gap_lines(gap: str) -> list[str]:
    """The CoNLL-U lines of a gap, without their numbers."""
    return list(map(_line_without_sense, _tokens(gap)))


@lru_cache(10_000)
def _line_without_sense(token: _Token) -> str:
    misc = "_" if token.has_space_after else _NO_SPACE
    return f"\t{token.text}\t_\tX\t{_UNUSED_COLUMNS}\t{misc}\n"


@lru_cache(200)
def _line_numbers(lines: int) -> list[str]:
    return [str(number) for number in range(1, lines + 1)]


def conllu(stored: Stored, path: Path) -> int:
    """Write CoNLL-U. A multiword is one token, and a word with no sense gets the tag X."""

    @cache
    def sense_columns(sense_id: int) -> str:
        sense = stored.senses[sense_id]
        meaning = sense.meaning.replace("\\", "\\\\").replace("|", "\\p")  # as UD escapes them
        misc = (
            f"Sense={sense.sense_key}|Synset={sense.synset_id}"
            f"|Meaning={meaning}|Origin={sense.origin}"
        )
        return f"{sense.lemma}\t{_UNIVERSAL_TAGS[sense.pos]}\t{_UNUSED_COLUMNS}\t{misc}"

    @cache
    def confidence_item(name: str, confidence: int) -> str:
        return "" if confidence == MISSING else f"|{name}={probability(confidence)}"

    def token_lines(sentence: Sentence, columns: Columns, word_lines: list[str]) -> list[str]:
        """The lines of some tokens, without their leading numbers."""
        lines: list[str] = []
        for gap, row in sentence.pieces(columns):
            if row is None:
                gap += " "  # so that the sentence's last token is followed by a space
            if lines:  # the line of the word before the gap is still open
                lines[-1] += "\n" if gap[:1].isspace() else f"|{_NO_SPACE}\n"
            if gap != " ":
                lines += _gap_lines(gap)
            if row is not None:
                lines.append(word_lines[row])
        return lines

    count = 0
    document, name = None, ""
    with path.open("w", buffering=1 << 20, encoding="utf-8", newline="") as file:
        for chunk in stored.chunks():
            columns = chunk.columns
            forms = [word if word.isalpha() else _one_line(word) for word in columns.word.tolist()]
            senses = map(sense_columns, columns.sense_id.tolist())
            confidences = map(
                add,
                map(confidence_item, repeat("Confidence"), columns.confidence.tolist()),
                map(
                    confidence_item,
                    repeat("MeaningConfidence"),
                    columns.meaning_confidence.tolist(),
                ),
            )
            word_lines = [
                f"\t{form}\t{sense}{confidence}"
                for form, sense, confidence in zip(forms, senses, confidences, strict=True)
            ]
            for sentence in stored.sentences_of(chunk):
                if sentence.document != document:
                    document, name = sentence.document, document_id(sentence.document)
                    file.write(f"# newdoc id = {_one_line(document)}\n")
                if lines := token_lines(sentence, columns, word_lines):
                    numbered = "".join(map(add, _line_numbers(len(lines)), lines))
                    file.write(
                        f"# sent_id = {name}-{sentence.number}\n"
                        f"# text = {_one_line(sentence.text)}\n{numbered}\n"
                    )
            count += chunk.size
    return count


def _one_line(text: str) -> str:
    return " ".join(text.split())


def gold(stored: Stored, path: Path) -> int:
    """The passages that hold corrections, as all-words XML, with their key beside it."""
    passages = stored.passages("results/corrected_passages")
    root = ElementTree.Element("corpus", lang=stored.lexicon.row.language, generator="wsdengine")
    key_lines = []
    for chunk in stored.chunks(passages):
        rows = chunk.rows()
        for sentence in stored.sentences_of(chunk):
            if len(root) == 0 or root[-1].get("id") != sentence.document:
                ElementTree.SubElement(root, "text", id=sentence.document)
            pieces = [
                (gap, None if row is None else rows[row])
                for gap, row in sentence.pieces(chunk.columns)
            ]
            name = f"{sentence.document}.s{sentence.number}"
            element = ElementTree.SubElement(root[-1], "sentence", id=name)
            key_lines += _add_words(element, pieces, stored)
    if not key_lines:
        raise InputError(
            f"{stored.corpus.name} has no corrected sense to export. "
            "Set some with `wsdengine correct`; those that are stale do not count."
        )
    ElementTree.indent(root)
    path.write_text(_NOT_XML.sub("", ElementTree.tostring(root, "unicode")), encoding="utf-8")
    gold_key_path(path).write_text("".join(key_lines), encoding="utf-8")
    return len(key_lines)


def _add_words(
    element: ElementTree.Element, pieces: list[tuple[str, Row | None]], stored: Stored
) -> list[str]:
    """Corrected words are the instances. Returns their lines for the key."""
    key_lines = []
    for gap, row in pieces:
        for token in _tokens(gap):
            ElementTree.SubElement(element, "wf", pos="X").text = token.text
        if row is None:
            break
        sense = stored.senses[row.sense_id]
        attributes = {"lemma": sense.lemma.replace(" ", "_"), "pos": _UNIVERSAL_TAGS[sense.pos]}
        if row.decided_by == CORRECTION:
            instance = instance_id(row.document, row.start_char, row.source_id)
            ElementTree.SubElement(element, "instance", attributes, id=instance).text = row.word
            key_lines.append(f"{instance} {sense.sense_key}\n")
        else:
            ElementTree.SubElement(element, "wf", attributes).text = row.word
    return key_lines
