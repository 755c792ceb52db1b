"""Let a user's sense take the place of one of the supplement's that says the same.

The supplement's sense is then never chosen, and corrections, rules and lessons that name it follow
to the user's. It comes back when the user's sense goes.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow
from wsdengine.lexicon.definitions import Likeness, likeness

SAME_AS = "eq_synonym"
"""The WN-LMF relation by which a user's synset says outright which synset it replaces."""

_STATED = Likeness(share=2, words=2)


class _Pair(NamedTuple):
    """A row of lexicon/rival_senses.sql: a user's sense, and one of ours for the same word."""

    lemma: str
    own_id: int
    own_name: str
    own_synset: int
    own_definition: str | None
    our_id: int
    our_name: str
    our_synset_name: str
    our_definition: str
    is_in_wordnet: bool
    replaced_by: int | None


def refresh(session: Session, lexicon: LexiconRow) -> None:
    """Decide afresh which of the supplement's senses are replaced."""
    if lexicon.supplement_id is None:
        return
    ours = tables.senses.update().filter_by(extension_id=lexicon.supplement_id)
    session.execute(ours.where(tables.senses.c.replaced_by.is_not(None)).values(replaced_by=None))
    settled: set[int] = set()
    for _, pair in sorted(_matches(session, lexicon), key=lambda match: match[0], reverse=True):
        if settled.isdisjoint((pair.own_id, pair.our_id)):
            settled.update((pair.own_id, pair.our_id))
            session.execute(ours.filter_by(id=pair.our_id).values(replaced_by=pair.own_id))


def replacements(session: Session, lexicon: LexiconRow) -> dict[str, str]:
    """For each of the user's senses that replaces one of the supplement's, the two names."""
    pairs = _pairs(session, lexicon)
    return {pair.own_name: pair.our_name for pair in pairs if pair.replaced_by == pair.own_id}


def _pairs(session: Session, lexicon: LexiconRow) -> list[_Pair]:
    return session.rows_as(
        _Pair, "lexicon/rival_senses", lexicon=lexicon.id, supplement=lexicon.supplement_id or 0
    )


def _matches(session: Session, lexicon: LexiconRow) -> Iterator[tuple[Likeness, _Pair]]:
    links: dict[tuple[int, str], set[str]] = defaultdict(set)
    for source, kind, target in session.rows("lexicon/own_links", lexicon=lexicon.id):
        links[source, kind].add(target)
    for pair in _pairs(session, lexicon):
        if stated := links[pair.own_synset, SAME_AS]:
            if pair.our_synset_name in stated:
                yield _STATED, pair
        elif pair.our_synset_name not in links[pair.own_synset, "hypernym"]:
            alike = likeness(pair.lemma, pair.own_definition or "", pair.our_definition)
            # Two people who define a word that WordNet lacks seldom mean different things.
            if alike.says_the_same or (alike.words and not pair.is_in_wordnet):
                yield alike, pair
