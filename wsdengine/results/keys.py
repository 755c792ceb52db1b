"""Read key files, sense maps and test sets of running text."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from wsdengine import files
from wsdengine.errors import InputError, first_line
from wsdengine.lexicon.catalogue import normal_key
from wsdengine.records import Document
from wsdengine.results.stored import instance_id

Key = dict[str, list[str]]
"""The senses named for each instance."""

_SENSEVAL_MARKS = ("P", "U")  # a proper name, and a use that no sense fits


def read_key(path: files.PathLike) -> Key:
    """Lines of `instance sense...`, or of Senseval's `item instance sense...`."""
    key: Key = {}
    for number, line in enumerate(files.read_text(path).splitlines(), 1):
        fields = line.partition("!!")[0].split()
        if not fields or fields[0].startswith("#"):
            continue
        if len(fields) < 2:
            raise InputError(
                f"Line {number} of {path} names no sense. Write it as an instance's id, "
                "a space, and sense keys."
            )
        if len(fields) > 2 and _is_key(fields[2]) and not _is_key(fields[1]):
            del fields[0]
        senses = [normal_key(re.sub(r"/[\d.]+$", "", sense)) for sense in fields[1:]]
        key[fields[0]] = list(dict.fromkeys([*key.get(fields[0], ()), *senses]))
    if not key:
        raise InputError(f"{path} has no instances. Give a key file.")
    return key


def _is_key(field: str) -> bool:
    return "%" in field or field in _SENSEVAL_MARKS


def beside(data: Path) -> Path:
    """Where a test set's gold key is by convention."""
    return data.with_name(re.sub(r"(\.data)?\.\w+$", "", data.name) + ".gold.key.txt")


def read_sense_map(path: files.PathLike) -> dict[str, str]:
    """Each sense's group. A line begins with a sense and ends with its group or its parent."""
    lines = [line.split() for line in files.read_text(path).splitlines()]
    parents = {normal_key(fields[0]): normal_key(fields[-1]) for fields in lines if fields}
    groups = {}
    for sense in parents:
        chain = [sense]
        while (parent := parents.get(chain[-1], chain[-1])) not in chain:
            chain.append(parent)
        groups[sense] = min(chain[chain.index(parent) :])
    return groups


def span_id(document: str, start: int, end: int) -> str:
    return f"{instance_id(document, start, None)}-{end}"


def read_running_text(path: Path) -> tuple[list[Document], Key]:
    """JSON Lines with `id`, `text`, and `gold` as a list of [start, end, sense keys]."""
    documents, key = [], {}
    for number, line in _lines(path):
        try:
            record = json.loads(line)
            documents.append(Document(str(record["id"]), "" + record["text"], source=path.name))
            for start, end, senses in record["gold"]:
                if not senses or isinstance(senses, str):
                    raise ValueError("a target has no list of keys")
                key[span_id(documents[-1].name, start, end)] = list(map(normal_key, senses))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"Cannot use line {number} of {path} ({first_line(error)}). It needs id, text, "
                "and gold as a list of [start, end, keys]."
            ) from None
    if not key:
        raise InputError(f"{path} has no targets. List them under gold, as [start, end, keys].")
    return documents, key


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    numbered = enumerate(files.read_text(path).split("\n"), 1)
    return ((number, line) for number, line in numbered if line.strip())
