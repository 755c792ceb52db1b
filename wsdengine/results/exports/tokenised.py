"""Exports that hold every token: CoNLL-U, and corrections as an all-words test set."""

import re
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.errors import InputError
from wsdengine.records import CORRECTION
from wsdengine.results import keys
from wsdengine.results.stored import Stored, document_id, instance_id, probability
from wsdengine.text import tokens

_UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NO_SPACE = "SpaceAfter=No"


@lru_cache(100_000)
def _tokens(gap: str) -> list[tuple[str, bool]]:
    """The tokens between two words with senses, and whether a space follows each."""
    found = []
    for match in re.finditer(r"(\S+)(\s*)", gap):
        own = tokens.split(match[1])
        found += [(token, bool(match[2]) and end == len(match[1])) for token, (_, end) in own]
    return found


@lru_cache(100_000)
def _plain_lines(gap: str) -> list[str]:
    columns = "\t_\tX" + "\t_" * 5
    return [f"\t{word}{columns}\t{'_' if spaced else _NO_SPACE}\n" for word, spaced in _tokens(gap)]


def conllu(stored: Stored, path: Path) -> int:
    """A multiword is one token. Words with no sense have no lemma, and the tag X."""

    @cache
    def middle(sense: int) -> str:
        own = stored.senses[sense]
        misc = f"Sense={own.sense_key}|Synset={own.synset_id}"
        return f"\t{own.lemma}\t{_UNIVERSAL[own.pos]}\t_\t_\t_\t_\t_\t{misc}"

    @cache
    def sureness(confidence: int | None) -> str:
        return "" if confidence is None else f"|Confidence={probability(confidence)}"

    count, endings = 0, {True: "\n", False: f"|{_NO_SPACE}\n"}
    with path.open("w", encoding="utf-8", newline="") as file:
        for document, sentences in groupby(stored.sentences(), lambda sentence: sentence.document):
            file.write(f"# newdoc id = {' '.join(document.split())}\n")
            name = document_id(document)
            for sentence in sentences:
                lines, text = [], sentence.text + " "
                for gap, row in sentence.pieces():
                    lines += _plain_lines(gap if row else gap + " ")
                    if row:
                        word = row[3] if row[3].isalpha() else " ".join(row[3].split())
                        ending = endings[text[row[2] - sentence.start + len(row[3])].isspace()]
                        lines.append(f"\t{word}{middle(row[4])}{sureness(row[5])}{ending}")
                if lines:
                    body = "".join([f"{number}{line}" for number, line in enumerate(lines, 1)])
                    shown = " ".join(text.split())
                    file.write(f"# sent_id = {name}-{sentence.number}\n# text = {shown}\n{body}\n")
                count += len(sentence.rows)
    return count


def gold(stored: Stored, path: Path) -> int:
    """The passages that hold corrections, as all-words XML, with their key beside it."""
    passages, assignments = tables.passages, tables.assignments
    corrected = sa.select(assignments.c.start_char).where(
        assignments.c.text_id == passages.c.text_id,
        assignments.c.run_id == tables.CORRECTIONS,
        assignments.c.start_char >= passages.c.start_char,
        assignments.c.start_char < passages.c.start_char + sa.func.length(passages.c.text),
    )
    own_texts = sa.select(tables.texts.c.id).filter_by(
        corpus_id=stored.corpus.id, state=tables.LIVE
    )
    query = sa.select(passages.c.id, passages.c.words).where(passages.c.text_id.in_(own_texts))
    wanted = stored.session.rows(query.where(corrected.exists()).order_by(passages.c.id))
    root, lines = ElementTree.Element("corpus", lang=stored.lexicon.row.language), []
    for document, sentences in groupby(stored.sentences(wanted), lambda own: own.document):
        text = ElementTree.SubElement(root, "text", id=document)
        for sentence in sentences:
            element = ElementTree.SubElement(text, "sentence", id=f"{document}.s{sentence.number}")
            for gap, row in sentence.pieces():
                for token, _ in _tokens(gap):
                    ElementTree.SubElement(element, "wf", pos="X").text = token
                if row:
                    sense = stored.senses[row[4]]
                    tags = {"lemma": sense.lemma.replace(" ", "_"), "pos": _UNIVERSAL[sense.pos]}
                    if row[6] == CORRECTION:
                        tags["id"] = instance_id(document, row[2], row[7])
                        lines.append(f"{tags['id']} {sense.sense_key}\n")
                    kind = "instance" if "id" in tags else "wf"
                    ElementTree.SubElement(element, kind, tags).text = row[3]
    if not lines:
        raise InputError(
            f"{stored.corpus.name} has no corrected sense to export. "
            "Set some with `wsdengine correct`; those that are stale do not count."
        )
    ElementTree.indent(root)
    path.write_text(_NOT_XML.sub("", ElementTree.tostring(root, "unicode")), encoding="utf-8")
    keys.beside(path).write_text("".join(lines), encoding="utf-8")
    return len(lines)
