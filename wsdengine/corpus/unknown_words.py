"""Tell which written words a wordnet lacks."""

from collections.abc import Collection, Sequence
from itertools import chain

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.lexicon import catalogue
from wsdengine.text.english.morphology import POS, fold, regular_bases
from wsdengine.text.english.stopwords import OTHER_GRAMMAR, STOP_WORDS

_WORDS_A_QUERY = 10_000
_LONGEST = 40


class UnknownWords:
    """Remembers its verdicts, since each block of a corpus repeats most words of the last.

    It judges by the wordnet's own words, which never change. The `unknown_words` view takes out
    those that the supplement or the user has added.
    """

    def __init__(self) -> None:
        self._is_unknown: dict[str, bool] = {}

    def among(self, connection: sa.Connection, corpus_id: int, words: Sequence[str]) -> list[bool]:
        """For each word, whether the wordnet lacks it. Numbers and grammar do not count."""
        if new := [word for word in words if word not in self._is_unknown]:
            self._is_unknown |= dict.fromkeys(new, False)
            self._is_unknown |= dict.fromkeys(_lacking(connection, corpus_id, new), True)
        return [self._is_unknown[word] for word in words]


def _lacking(connection: sa.Connection, corpus_id: int, words: list[str]) -> list[str]:
    lexicons, corpora = tables.lexicons.c, tables.corpora.c
    query = sa.select(lexicons.id, lexicons.language).where(lexicons.id == corpora.lexicon_id)
    lexicon_id, language = connection.execute(query.where(corpora.id == corpus_id)).one()
    is_english = catalogue.is_english(language)
    words = [word for word in words if 1 < len(word) <= _LONGEST and word[0].isalpha()]
    if is_english:
        grammar = STOP_WORDS | OTHER_GRAMMAR
        words = [word for word in words if word not in grammar and not word.endswith("n't")]
    lemmas = _lemmas_among(connection, lexicon_id, words)
    words = [word for word in words if word not in lemmas]

    bases = {word: [fold(word)] for word in words}
    for word in words if is_english else ():
        for pos in range(len(POS)):
            bases[word] += regular_bases(fold(word), pos)
    known = _lemmas_among(connection, lexicon_id, set(chain(*bases.values())))
    forms = sa.select(tables.forms.c.form).where(tables.forms.c.entry_id == tables.entries.c.id)
    known.update(connection.scalars(forms.where(tables.entries.c.lexicon_id + 0 == lexicon_id)))
    return [word for word in words if word not in known and known.isdisjoint(bases[word])]


def _lemmas_among(connection: sa.Connection, lexicon_id: int, words: Collection[str]) -> set[str]:
    entries, senses = tables.entries.c, tables.senses.c
    is_wordnets = sa.exists().where(senses.entry_id == entries.id, senses.extension_id.is_(None))
    query = sa.select(entries.lemma).where(entries.lexicon_id + 0 == lexicon_id, is_wordnets)
    query = query.where(entries.lemma.in_(sa.bindparam("words", expanding=True)))
    listed = list(words)
    lemmas: set[str] = set()
    for first in range(0, len(listed), _WORDS_A_QUERY):
        lemmas.update(connection.scalars(query, {"words": listed[first : first + _WORDS_A_QUERY]}))
    return lemmas
