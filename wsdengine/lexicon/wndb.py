"""Turn a WordNet dict folder into wn's LMF structures, so that there is one loader."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wn.constants import LEXICOGRAPHER_FILES

from wsdengine.errors import LexiconError
from wsdengine.lexicon.content import Lmf

Folder = Path | zipfile.Path

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_KEY_POS = dict(zip("12345", "nvara", strict=True))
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
_EXAMPLES_BEGIN = re.compile(r'(?:[;:,.] ?|\) )(?=")')
_NEXT_EXAMPLE = re.compile(r'[;:,] *(?=")')
# Offsets differ between builds of one version, so these ids never pose as omw-en's.
_ID = "wndb"


def is_dict_folder(folder: Folder) -> bool:
    return (folder / "data.noun").is_file()


def read_dict_folder(folder: Folder) -> Lmf:
    needed = ["index.sense", *(f"data.{name}" for name in _FILES.values())]
    if missing := [name for name in needed if not (folder / name).is_file()]:
        raise LexiconError(
            f"{folder} lacks {', '.join(missing)}. Install all of WordNet "
            "(on Debian: wordnet-base and wordnet-sense-index)."
        )
    keys = {}
    for line in _lines(folder / "index.sense"):
        key, offset, rank, count = line.split()
        lemma, _, rest = key.partition("%")
        keys[lemma, f"{_ID}-{offset}-{_KEY_POS[rest[0]]}"] = key, int(rank), int(count)
    entries: dict[tuple[str, str], Lmf] = {}
    synsets = []
    for pos, name in _FILES.items():
        forms = defaultdict(list)
        for form, *lemmas in map(str.split, _lines(folder / f"{name}.exc")):
            for lemma in lemmas:
                forms[lemma].append({"writtenForm": form})
        for line in _lines(folder / f"data.{name}"):
            synset, senses = _synset(line, pos, keys)
            synsets.append(synset)
            for word, sense in senses:
                if (word, pos) not in entries:
                    entries[word, pos] = {
                        "id": f"{_ID}-{word}-{pos}",
                        "lemma": {"writtenForm": word, "partOfSpeech": pos},
                        "forms": forms.get(word.lower(), []),
                        "senses": [],
                    }
                entries[word, pos]["senses"].append(sense)
    version = re.search(r"WordNet (\d[\d.]*\d)", (folder / "data.adv").read_text("utf-8")[:4000])
    return {
        "id": _ID,
        "version": version[1] if version else "0",
        "label": "Princeton WordNet, from a dict folder",
        "language": "en",
        "license": "https://wordnet.princeton.edu/license-and-commercial-use",
        "entries": list(entries.values()),
        "synsets": synsets,
    }


def _lines(file: Folder) -> Iterator[str]:
    text = file.read_text("utf-8") if file.is_file() else ""
    return (line for line in text.splitlines() if line and not line.startswith(" "))


def _synset(
    line: str, pos: str, keys: dict[tuple[str, str], tuple[str, int, int]]
) -> tuple[Lmf, list[tuple[str, Lmf]]]:
    head, _, gloss = line.partition("|")
    fields = head.split()
    name = f"{_ID}-{fields[0]}-{pos}"
    pointers_at = 4 + 2 * int(fields[3], 16)
    senses: list[tuple[str, Lmf]] = []
    for number, marked in enumerate(fields[4:pointers_at:2], 1):
        word = re.sub(r"\((a|p|ip)\)$", "", marked) if marked[-1] == ")" else marked
        key, rank, count = keys[word.lower(), name]
        sense = {
            "id": f"{name}-{number}",
            "synset": name,
            "n": rank,
            "meta": {"identifier": key},
            "counts": [{"value": count}],
            "relations": [],
        }
        senses.append((word, sense))
    relations = []
    for at in range(pointers_at + 1, pointers_at + 1 + 4 * int(fields[pointers_at]), 4):
        symbol, offset, target_pos, ends = fields[at : at + 4]
        target, kind = f"{_ID}-{offset}-{target_pos.replace('s', 'a')}", _POINTERS[symbol]
        if ends == "0000":
            relations.append({"relType": kind, "target": target})
        else:
            link = {"relType": kind, "target": f"{target}-{int(ends[2:], 16)}"}
            senses[int(ends[:2], 16) - 1][1]["relations"].append(link)
    definition, *rest = _EXAMPLES_BEGIN.split(gloss.strip(), 1)
    if definition.count("(") > definition.count(")"):
        definition += ")"
    examples = _NEXT_EXAMPLE.split(rest[0]) if rest else []
    synset = {
        "id": name,
        "partOfSpeech": pos,
        "lexfile": _SUPERSENSES[int(fields[1])],
        "members": [sense["id"] for _, sense in senses],
        "definitions": [{"text": definition.rstrip("; ")}],
        "examples": [{"text": text.replace('"', "").strip("; ")} for text in examples],
        "relations": relations,
    }
    return synset, senses
