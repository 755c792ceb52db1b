"""What one lexicon takes from another: sense counts, and English relations and glosses."""

from collections import Counter

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow, SynsetRow
from wsdengine.errors import LexiconError
from wsdengine.lexicon import catalogue, sources
from wsdengine.lexicon.content import Content, Relation, Synset


def needs_english(content: Content) -> bool:
    """Whether most of a foreign wordnet's synsets lack a definition, or it has no relations."""
    if content.extends or catalogue.is_english(content.language):
        return False
    synsets = content.synsets.values()
    defined = [synset for synset in synsets if synset.definition]
    is_thin = len(defined) < len(synsets) / 2 or not content.synset_relations
    return is_thin and any(synset.ili for synset in synsets)


def borrow_structure(session: Session, content: Content) -> str:
    """Fill `content` from English through the ILI. Returns the lender's name.

    Concepts that the language lacks come along without senses, so that no chain of hypernyms
    breaks. Synsets gain their English lemmas, through which its words meet English glosses.
    """
    lender, english_synsets = _english_lender(session, content)
    by_ili = {synset.ili: synset for synset in content.synsets.values()}
    names = {}
    for english in english_synsets:
        synset = by_ili.get(english.ili) or Synset(english.name, english.ili, english.pos)
        synset.alias = english.alias
        synset.supersense = synset.supersense or english.supersense
        synset.definition = synset.definition or english.definition
        synset.examples += english.examples.splitlines()
        synset.lemmas += english.lemmas.split(", ")
        content.synsets[synset.name] = synset
        names[english.id] = synset.name
    content.synset_relations += [
        Relation(names[source], kind, names[target])
        for source, kind, target in catalogue.relations(session, lender.id)
        if source in names and target in names
    ]
    return lender.name


def _english_lender(session: Session, content: Content) -> tuple[LexiconRow, list[SynsetRow]]:
    """An English lexicon with its synsets that have an ILI. One that `content` requires is best."""
    english = [row for row in catalogue.bases(session) if catalogue.is_english(row.language)]
    with_ili = tables.synsets.select().where(tables.synsets.c.ili.is_not(None)).order_by("id")
    for lender in sorted(english, key=lambda row: row.name not in content.requires):
        if synsets := session.rows_as(SynsetRow, with_ili.filter_by(lexicon_id=lender.id)):
            return lender, synsets
    wanted = content.requires[0] if content.requires else sources.DEFAULT
    raise LexiconError(
        f"{content.name} borrows its glosses and relations from an English wordnet with ILI "
        f"links. First run: wsdengine lexicon load {wanted}"
    )


def lend_counts(session: Session) -> list[int]:
    """Give counts to each lexicon that has none, whichever came first. Returns those changed."""
    lexicons = catalogue.bases(session)
    lenders = [row for row in lexicons if row.counts_from == row.name]
    borrowers = [row for row in lexicons if row.counts_from is None]
    changed = []
    for borrower in borrowers:
        for lender in lenders:
            if counts := _matching_counts(session, lender, borrower):
                update_sense = tables.senses.update().filter_by(id=sa.bindparam("sense"))
                changes = [{"sense": sense, "count": count} for sense, count in counts.items()]
                session.connection.execute(update_sense, changes)
                update_lexicon = tables.lexicons.update().filter_by(id=borrower.id)
                session.execute(update_lexicon.values(counts_from=lender.name))
                changed.append(borrower.id)
                break
    return changed


def _matching_counts(session: Session, lender: LexiconRow, borrower: LexiconRow) -> dict[int, int]:
    """By sense key, else by ILI and lemma; across languages, the whole concept's count."""
    by_key: Counter[str] = Counter()
    by_word: Counter[tuple[str | None, str]] = Counter()
    by_concept: Counter[str | None] = Counter()
    for sense in catalogue.named_senses(session, lender.id):
        if sense.tag_count:
            by_key[sense.key] = sense.tag_count
        if sense.tag_count and sense.ili:
            by_word[sense.ili, sense.lemma] = sense.tag_count
            by_concept[sense.ili] += sense.tag_count
    counts = {}
    for sense in catalogue.named_senses(session, borrower.id):
        if lender.language == borrower.language:
            count = by_key[sense.key] or by_word[sense.ili, sense.lemma]
        else:
            count = by_key[sense.key] or by_concept[sense.ili]
        if count:
            counts[sense.id] = count
    return counts
