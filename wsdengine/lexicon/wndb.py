"""Turn a WordNet dict folder into wn's LMF structures, so that there is one loader.

The files' formats are those of the manual pages wndb(5WN) and senseidx(5WN).
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wn.constants import LEXICOGRAPHER_FILES

from wsdengine import files
from wsdengine.errors import LexiconError
from wsdengine.lexicon.content import Lmf

Folder = Path | zipfile.Path

# Offsets differ between builds of one version, so these ids never pose as omw-en's.
_ID = "wndb"
_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_NEEDED_FILES = ("index.sense", "data.noun", "data.verb", "data.adj", "data.adv")
_POS_IN_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_SUPERSENSES = {number: name for name, number in LEXICOGRAPHER_FILES.items()}
_POINTERS = {
    "!": "antonym", "@": "hypernym", "@i": "instance_hypernym", "~": "hyponym",
    "~i": "instance_hyponym", "#m": "holo_member", "#s": "holo_substance", "#p": "holo_part",
    "%m": "mero_member", "%s": "mero_substance", "%p": "mero_part", "=": "attribute",
    "+": "derivation", ";c": "domain_topic", "-c": "has_domain_topic", ";r": "domain_region",
    "-r": "has_domain_region", ";u": "exemplifies", "-u": "is_exemplified_by", "*": "entails",
    ">": "causes", "^": "also", "$": "similar", "&": "similar", "<": "participle",
    "\\": "pertainym",
}  # fmt: skip
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")
_EXAMPLES_BEGIN = re.compile(r'(?:[;:,.] ?|\) )(?=")')
_NEXT_EXAMPLE = re.compile(r'[;:,] *(?=")')


class _IndexedSense(NamedTuple):
    key: str
    rank: int
    tag_count: int


_SenseIndex = dict[tuple[str, str], _IndexedSense]
"""By lemma and synset id."""


class _Pointer(NamedTuple):
    symbol: str
    offset: str
    pos: str
    ends: str
    """The numbers of the two words that it links, or zeros for whole synsets."""


class _Line(NamedTuple):
    """A line of a data file, which describes one synset."""

    synset_id: str
    file_number: int
    words: list[str]
    pointers: list[_Pointer]
    gloss: str


def is_dict_folder(folder: Folder) -> bool:
    return (folder / "data.noun").is_file()


def is_complete(folder: Folder) -> bool:
    """False also for a folder that this user may not look into."""
    try:
        return not _missing_files(folder)
    except OSError:
        return False


def _missing_files(folder: Folder) -> list[str]:
    return [name for name in _NEEDED_FILES if not (folder / name).is_file()]


def digest(folder: Folder) -> str:
    names = [*_NEEDED_FILES, *(f"{name}.exc" for name in _FILES.values())]
    present = [folder / name for name in names if (folder / name).is_file()]
    return files.digest(*(file.read_bytes() for file in present))


def read_dict_folder(folder: Folder) -> Lmf:
    """Its synsets and entries are read as they are asked for, since all would take 600 MB."""
    if missing := _missing_files(folder):
        raise LexiconError(
            f"{folder} lacks {', '.join(missing)}. Install all of WordNet "
            "(on Debian: wordnet-base and wordnet-sense-index)."
        )
    licence = (folder / "data.adv").read_text("utf-8")[:4000]
    version = re.search(r"WordNet (\d[\d.]*\d)", licence)
    return {
        "id": _ID,
        "version": version[1] if version else "0",
        "label": "Princeton WordNet, from a dict folder",
        "language": "en",
        "license": "https://wordnet.princeton.edu/license-and-commercial-use",
        "entries": _entries(folder),
        "synsets": _synsets(folder),
    }


def _lines(file: Folder) -> Iterator[str]:
    """Without the licence, whose lines begin with a space."""
    text = file.read_text("utf-8") if file.is_file() else ""
    return (line for line in text.splitlines() if line and not line.startswith(" "))


def _synset_id(offset: str, pos: str) -> str:
    return f"{_ID}-{offset}-{pos.replace('s', 'a')}"


def _read_sense_index(file: Folder) -> _SenseIndex:
    index = {}
    for line in _lines(file):
        key, offset, rank, count = line.split()
        lemma, _, rest = key.partition("%")
        synset_id = _synset_id(offset, _POS_IN_KEY[rest[0]])
        index[lemma, synset_id] = _IndexedSense(key, int(rank), int(count))
    return index


def _read_irregular_forms(file: Folder) -> dict[str, list[Lmf]]:
    """By lemma."""
    forms = defaultdict(list)
    for line in _lines(file):
        form, *lemmas = line.split()
        for lemma in lemmas:
            forms[lemma].append({"writtenForm": form})
    return forms


def _data_lines(folder: Folder, pos: str) -> Iterator[_Line]:
    """A line is: offset, file number, type, counted words, counted pointers, `|`, the gloss."""
    for line in _lines(folder / f"data.{_FILES[pos]}"):
        head, _, gloss = line.partition("|")
        offset, file_number, _, word_count, *fields = head.split()
        word_fields = 2 * int(word_count, 16)  # Each word has a number that we do not need.
        starts = range(word_fields + 1, word_fields + 1 + 4 * int(fields[word_fields]), 4)
        pointers = [_Pointer._make(fields[start : start + 4]) for start in starts]
        words = fields[:word_fields:2]
        yield _Line(_synset_id(offset, pos), int(file_number), words, pointers, gloss)


def _synsets(folder: Folder) -> Iterator[Lmf]:
    for pos in _FILES:
        for line in _data_lines(folder, pos):
            definition, examples = _split_gloss(line.gloss)
            yield {
                "id": line.synset_id,
                "partOfSpeech": pos,
                "lexfile": _SUPERSENSES[line.file_number],
                "definitions": [{"text": definition}],
                "examples": [{"text": example} for example in examples],
                "members": [f"{line.synset_id}-{n}" for n in range(1, len(line.words) + 1)],
                "relations": [_relation(one) for one in line.pointers if one.ends == "0000"],
            }


def _entries(folder: Folder) -> Iterator[Lmf]:
    """A word's entry comes once for each of its senses."""
    sense_index = _read_sense_index(folder / "index.sense")
    for pos, file_name in _FILES.items():
        forms = _read_irregular_forms(folder / f"{file_name}.exc")
        for line in _data_lines(folder, pos):
            relations = defaultdict(list)
            for pointer in line.pointers:
                if pointer.ends != "0000":
                    relations[int(pointer.ends[:2], 16)].append(_relation(pointer))
            for number, marked in enumerate(line.words, 1):
                written = _ADJECTIVE_POSITION.sub("", marked) if pos == "a" else marked
                indexed = sense_index[written.lower(), line.synset_id]
                sense = {
                    "id": f"{line.synset_id}-{number}",
                    "synset": line.synset_id,
                    "n": indexed.rank,
                    "meta": {"identifier": indexed.key},
                    "counts": [{"value": indexed.tag_count}],
                    "relations": relations.get(number, ()),
                }
                yield {
                    "id": f"{_ID}-{written}-{pos}",
                    "lemma": {"writtenForm": written, "partOfSpeech": pos},
                    "forms": forms.get(written.lower(), ()),
                    "senses": [sense],
                }


def _relation(pointer: _Pointer) -> Lmf:
    target = _synset_id(pointer.offset, pointer.pos)
    if pointer.ends != "0000":
        target += f"-{int(pointer.ends[2:], 16)}"
    return {"relType": _POINTERS[pointer.symbol], "target": target}


def _split_gloss(gloss: str) -> tuple[str, list[str]]:
    """The definition, and the examples that follow it in quotes."""
    definition, *rest = _EXAMPLES_BEGIN.split(gloss.strip(), 1)
    if definition.count("(") > definition.count(")"):
        definition += ")"
    examples = _NEXT_EXAMPLE.split(rest[0]) if rest else []
    return definition.rstrip("; "), [text.replace('"', "").strip("; ") for text in examples]
