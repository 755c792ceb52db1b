"""Turn a user's plain table of senses into a lexicon extension."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from wn.constants import LEXICOGRAPHER_FILES

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError, LexiconError
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.content import Lmf
from wsdengine.text.morphology import POS, lemma_form, pos_letter


def as_extension(
    session: Session, base: Any, name: str, rows: Iterable[tuple[str, Mapping[str, str]]]
) -> Lmf:
    """Each row, with its place, has lemma, pos, definition, and maybe hypernym and example."""
    name = re.sub(r"\W+", "_", name.lower())
    entries, synsets = [], []
    seen: Counter[tuple[str, str]] = Counter()
    for place, row in rows:
        pos = pos_letter(row["pos"])
        if not (row["lemma"] and row["definition"] and pos):
            raise LexiconError(
                f"{place} needs a lemma, a definition, and a part of speech (n, v, a or r). "
                "Fill it in, or delete the row."
            )
        lemma = lemma_form(row["lemma"]).replace(" ", "_")
        seen[lemma, pos] += 1
        synset: Lmf = {
            "id": f"{name}-{lemma}-{pos}-{seen[lemma, pos]}",
            "partOfSpeech": pos,
            "definitions": [{"text": row["definition"]}],
            "examples": [{"text": row["example"]}] if row.get("example") else [],
        }
        if row.get("hypernym"):
            try:
                number, _ = catalogue.resolve(session, base.id, row["hypernym"])
            except InputError as error:
                raise LexiconError(f"{place}: {error}") from None
            parent = session.row(tables.synsets.select().where(tables.synsets.c.id == number))
            synset["lexfile"] = parent.supersense
            synset["relations"] = [{"relType": "hypernym", "target": parent.name}]
        file_number = LEXICOGRAPHER_FILES.get(synset.get("lexfile") or "", 99)
        key = f"{lemma}%{POS.index(pos) + 1}:{file_number:02}:{seen[lemma, pos]:02}:{name}:"
        sense = {"id": f"{synset['id']}-s", "synset": synset["id"], "meta": {"identifier": key}}
        written = {"writtenForm": row["lemma"], "partOfSpeech": pos}
        entries.append({"id": f"{synset['id']}-e", "lemma": written, "senses": [sense]})
        synsets.append(synset)
    base_id, _, base_version = base.name.partition(":")
    return {
        "id": name,
        "version": "own",
        "label": "Senses from a table",
        "language": base.language,
        "extends": {"id": base_id, "version": base_version},
        "entries": entries,
        "synsets": synsets,
    }
