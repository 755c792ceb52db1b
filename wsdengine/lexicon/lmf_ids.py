"""The ids that a wordnet's own file gives to its senses and entries.

Only an extension refers to them. As columns they would take a tenth of the lexicon's space, so
each load stores its ids as one compressed list.
"""

import json
from typing import NamedTuple

import sqlalchemy as sa
import zstandard

from wsdengine.db import tables
from wsdengine.db.database import Session


class LmfIds(NamedTuple):
    sense_id: int
    """The sense's id in our tables."""
    name: str
    entry_name: str


def write(session: Session, lexicon_id: int, senses: list[LmfIds]) -> None:
    if senses:
        data = zstandard.compress(json.dumps(senses).encode())
        row = {"lexicon_id": lexicon_id, "first_sense_id": senses[0].sense_id, "data": data}
        session.execute(tables.lmf_ids.insert().values(row))


def read(session: Session, lexicon_id: int) -> dict[int, LmfIds]:
    """Those of a lexicon and its extensions, by the senses' ids in our tables."""
    query = sa.select(tables.lmf_ids.c.data).filter_by(lexicon_id=lexicon_id)
    senses = (
        LmfIds(*fields)
        for data in session.values(query)
        for fields in json.loads(zstandard.decompress(data))
    )
    return {sense.sense_id: sense for sense in senses}
