"""What one lexicon takes from another: sense counts, and English relations and glosses."""

from collections import Counter
from typing import Any

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import LexiconError
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.content import Content, Synset


def needs_english(content: Content) -> bool:
    """Whether most of a foreign wordnet's synsets lack a definition, or it has no relations."""
    defined = sum(bool(synset.definition) for synset in content.synsets.values())
    is_thin = 2 * defined < len(content.synsets) or not content.synset_relations
    has_ili = any(synset.ili for synset in content.synsets.values())
    return (
        is_thin and has_ili and not content.extends and not catalogue.is_english(content.language)
    )


def borrow_structure(session: Session, content: Content) -> str:
    """Fill `content` from English through the ILI. Returns the lender's name.

    Concepts that the language lacks come along without senses, so that no chain of hypernyms
    breaks. Synsets gain their English lemmas, through which its words meet English glosses.
    """
    lenders = [row for row in catalogue.bases(session) if catalogue.is_english(row.language)]
    for lender in sorted(lenders, key=lambda row: row.name not in content.requires):
        query = tables.synsets.select().where(tables.synsets.c.lexicon_id == lender.id)
        english = [row for row in session.rows(query.order_by("id")) if row.ili]
        if english:
            break
    else:
        raise LexiconError(
            f"{content.name} borrows its glosses and relations from an English wordnet with ILI "
            f"links. First run: wsdengine lexicon load {(content.requires or ['omw-en:2.0'])[0]}"
        )
    own = {synset.ili: synset for synset in content.synsets.values()}
    names = {}
    for row in english:
        synset = own.get(row.ili) or Synset(row.name, row.ili, row.pos, None, None, [])
        content.synsets[synset.name] = synset
        names[row.id] = synset.name
        synset.alias, synset.supersense = row.alias, synset.supersense or row.supersense
        synset.definition = synset.definition or row.definition
        synset.examples += row.examples.splitlines()
        synset.lemmas += row.lemmas.split(", ")
    content.synset_relations += [
        (names[source], kind, names[target])
        for source, kind, target in session.rows("lexicon/relations", lexicon=lender.id)
        if source in names and target in names
    ]
    return str(lender.name)


def lend_counts(session: Session) -> list[int]:
    """Give counts to each lexicon that has none, whichever came first. Returns those changed."""
    rows = catalogue.bases(session)
    lenders = [row for row in rows if row.counts_from == row.name]
    changed = []
    for borrower in (row for row in rows if row.counts_from is None):
        for lender in lenders:
            if counts := _matching_counts(session, lender, borrower):
                senses, lexicons = tables.senses, tables.lexicons
                update = senses.update().where(senses.c.id == sa.bindparam("sense"))
                session.connection.execute(update, counts)
                update = lexicons.update().where(lexicons.c.id == borrower.id)
                session.execute(update.values(counts_from=lender.name))
                changed.append(borrower.id)
                break
    return changed


def _matching_counts(session: Session, lender: Any, borrower: Any) -> list[dict[str, int]]:
    """By sense key, else by ILI and lemma; across languages, the whole concept's count."""
    counts: Counter[object] = Counter()
    for sense in session.rows("lexicon/sense_names", lexicon=lender.id):
        if sense.count:
            counts[sense.key] = sense.count
            if sense.ili:
                counts[sense.ili, sense.lemma] = sense.count
                counts[sense.ili, None] += sense.count
    same_language = lender.language == borrower.language
    return [
        {"sense": sense.id, "count": count}
        for sense in session.rows("lexicon/sense_names", lexicon=borrower.id)
        if (count := counts[sense.key] or counts[sense.ili, sense.lemma if same_language else None])
    ]
