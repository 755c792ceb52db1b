"""Rules, each of which settles every use of a word in a corpus."""

from dataclasses import dataclass

import sqlalchemy as sa

from wsdengine import overrides
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError, unknown
from wsdengine.feedback import naming
from wsdengine.text.english.morphology import POS, lemma_form, pos_letter


@dataclass(frozen=True)
class Rule:
    corpus: str
    lemma: str
    pos: str
    sense_key: str | None
    """None if the word is to have no sense."""
    uses: int
    """How many uses it settles now. Corrected uses are not among them."""
    status: str
    """`applied`, or `stale` while its sense is not in the lexicon."""
    definition: str | None


def listing(session: Session, corpus: CorpusRow) -> list[Rule]:
    return session.rows_as(Rule, "feedback/rules", corpus=corpus.id)


def add(
    session: Session, corpus: CorpusRow, lemma: str, sense_name: str, pos: str | None
) -> list[Rule]:
    """Store a rule for a word.

    With no `pos`, a sense settles its own part of speech, and "none" settles them all.
    A meaning stands for the commonest of its senses.
    """
    lemma = lemma_form(lemma)
    possible = _parts_of_speech(session, corpus, lemma)
    if sense_name.strip().lower() == naming.NONE:
        sense_key, settled = None, list(possible)
    else:
        named = naming.senses_named(session, corpus, sense_name, possible.values())
        senses = [sense for sense in named if sense.lemma == lemma]
        # A noun and a verb may both have a meaning of that name.
        senses.sort(key=lambda sense: (sense.pos != pos_letter(pos or ""), POS.index(sense.pos)))
        sense = next(iter(senses), None)
        if sense is None:
            raise InputError(
                f"{sense_name} is not a sense of '{lemma}'. `wsdengine senses WORD` lists them."
            )
        sense_key, settled = sense.key, [sense.pos]
    if pos is not None:
        if pos_letter(pos) not in possible:
            raise unknown(f"part of speech for '{lemma}':", pos, possible)
        settled = [_letter(pos)]
    _delete(session, corpus, lemma, settled)
    for letter in settled:
        insert = tables.rules.insert()
        session.execute(
            insert.values(corpus_id=corpus.id, lemma=lemma, pos=letter, sense_key=sense_key)
        )
    overrides.refresh_corpus(session, corpus.id)
    return _select(session, corpus, lemma, settled)


def drop(session: Session, corpus: CorpusRow, lemma: str, pos: str | None) -> list[Rule]:
    """Returns the rules as they were. With no `pos`, all of the word's rules go."""
    lemma = lemma_form(lemma)
    letters = list(POS) if pos is None else [_letter(pos)]
    dropped = _select(session, corpus, lemma, letters)
    if not dropped:
        raise InputError(
            f"{corpus.name} has no such rule for '{lemma}'. `wsdengine rules list` shows them."
        )
    _delete(session, corpus, lemma, letters)
    overrides.refresh_corpus(session, corpus.id)
    return dropped


def _letter(pos: str) -> str:
    letter = pos_letter(pos)
    if letter is None:
        raise unknown("part of speech", pos, POS)
    return letter


def _parts_of_speech(session: Session, corpus: CorpusRow, lemma: str) -> dict[str, int]:
    """The word's entry for each of its parts of speech."""
    entries = sa.select(*tables.entries.c["pos", "id"])
    by_pos = dict(session.rows(entries.filter_by(lexicon_id=corpus.lexicon_id, lemma=lemma)))
    if not by_pos:
        raise InputError(
            f"The lexicon has no lemma '{lemma}'. Give the word's dictionary form, "
            "or first load a table of your own senses that has it."
        )
    return {pos: by_pos[pos] for pos in POS if pos in by_pos}


def _select(session: Session, corpus: CorpusRow, lemma: str, letters: list[str]) -> list[Rule]:
    return [
        rule for rule in listing(session, corpus) if rule.lemma == lemma and rule.pos in letters
    ]


def _delete(session: Session, corpus: CorpusRow, lemma: str, letters: list[str]) -> None:
    delete = tables.rules.delete().filter_by(corpus_id=corpus.id, lemma=lemma)
    session.execute(delete.where(tables.rules.c.pos.in_(letters)))
