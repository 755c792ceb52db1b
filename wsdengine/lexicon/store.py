"""Write a lexicon or an extension into the tables, with those that are precomputed from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from wn.constants import REVERSE_RELATIONS

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import LexiconError
from wsdengine.lexicon.content import HYPERNYMS, Content
from wsdengine.text.tokens import gloss_words

Link = tuple[int, str, int]


class Writer:
    """An extension's rows join its base's, and are marked with the extension's id."""

    def __init__(
        self, session: Session, content: Content, lexicon_id: int, extension_id: int | None
    ) -> None:
        self._session, self._content = session, content
        self._owner = (lexicon_id, extension_id)
        self._synsets: dict[str, int] = {}
        self._senses: dict[str, tuple[int, int]] = {}
        self._entries: dict[tuple[str, str], int] = {}
        self._ranks: Counter[tuple[str, str]] = Counter()
        self._terms: dict[str, int] = {}
        self._links: set[Link] = set()
        self._forms: set[tuple[int, str]] = set()
        if extension_id is not None:
            self._read_base(lexicon_id)

    def _read_base(self, lexicon_id: int) -> None:
        def own(table: sa.Table, *columns: str) -> Any:
            query = sa.select(*table.c[columns]).where(table.c.lexicon_id == lexicon_id)
            return self._session.rows(query.order_by(table.c.id))

        self._synsets = dict(own(tables.synsets, "name", "id"))
        self._terms = dict(own(tables.terms, "term", "id"))
        self._entries = {row[:2]: row.id for row in own(tables.entries, "lemma", "pos", "id")}
        for sense in self._session.rows("lexicon/sense_names", lexicon=lexicon_id):
            self._senses[sense.name] = sense.id, sense.synset_id
            self._ranks[sense.lemma, sense.pos] = sense.rank
        self._links = set(map(tuple, self._session.rows("lexicon/relations", lexicon=lexicon_id)))
        forms = self._session.rows("lexicon/forms", lexicon=lexicon_id)
        self._forms = {(entry, form) for form, entry in forms}

    def _next_id(self, table: sa.Table) -> int:
        return int(self._session.value(sa.select(sa.func.max(table.c.id))) or 0) + 1

    def _synset_id(self, name: str) -> int:
        if name not in self._synsets:
            raise LexiconError(
                f"{self._content.name} refers to '{name}', which it does not define. "
                "Correct the file, or get a complete copy."
            )
        return self._synsets[name]

    def write_synsets(self) -> None:
        rows = []
        for number, y in enumerate(self._content.synsets.values(), self._next_id(tables.synsets)):
            self._synsets[y.name] = number
            gloss = ", ".join(y.lemmas), y.definition, "\n".join(y.examples)
            rows.append((number, *self._owner, y.name, y.alias, y.ili, y.pos, y.supersense, *gloss))
        self._session.insert(tables.synsets, rows)

    def write_senses(self) -> None:
        entries: list[tuple[Any, ...]] = []
        senses: list[tuple[Any, ...]] = []
        first_entry, first_sense = self._next_id(tables.entries), self._next_id(tables.senses)
        for entry, own in sorted(self._content.entries.items()):
            if entry not in self._entries:
                self._entries[entry] = first_entry + len(entries)
                entries.append((self._entries[entry], self._owner[0], *entry))
            for rank, s in enumerate(own, self._ranks[entry] + 1):
                number, synset = first_sense + len(senses), self._synset_id(s.synset)
                self._senses[s.name] = number, synset
                links = *self._owner, self._entries[entry], synset
                names = s.name, s.entry_name, s.key, s.written
                senses.append((number, *links, *names, rank, s.count, s.kind, False))
        forms = {
            (self._entries[lemma, pos], form)
            for form, lemma, pos in self._content.forms
            if (lemma, pos) in self._entries and form != lemma
        }
        self._session.insert(tables.entries, entries)
        self._session.insert(tables.senses, senses)
        self._session.insert(tables.forms, sorted(forms - self._forms))

    def write_relations(self) -> None:
        """Links between senses are also lifted to their synsets, where the methods read them."""
        links = {
            (self._synset_id(source), kind, self._synset_id(target))
            for source, kind, target in self._content.synset_relations
        }
        sense_links = set()
        for source, kind, target in self._content.sense_relations:
            if source in self._senses:
                sense, synset = self._senses[source]
                if target in self._senses:
                    sense_links.add((sense, kind, self._senses[target][0]))
                    links.add((synset, kind, self._senses[target][1]))
                else:
                    links.add((synset, kind, self._synset_id(target)))
        if self._content.extends:
            links |= {(b, REVERSE_RELATIONS[k], a) for a, k, b in links if k in REVERSE_RELATIONS}
            known = self._session.rows(sa.select(*tables.sense_relations.c[0, 1, 2]))
            sense_links -= set(map(tuple, known))
        for table, new in (
            (tables.sense_relations, sense_links),
            (tables.synset_relations, links - self._links),
        ):
            self._session.insert(table, [(*link, self._owner[1]) for link in sorted(new)])
        self._links |= links

    def write_ancestors(self) -> None:
        """The hypernym closure, with each synset as its own ancestor at depth 0."""
        parents = defaultdict(list)
        for source, kind, target in self._links:
            if kind in HYPERNYMS:
                parents[source].append(target)
        rows: list[tuple[int, int, int]] = []
        for synset in map(self._synsets.__getitem__, self._content.synsets):
            depths, queue = {synset: 0}, [synset]
            for current in queue:
                for parent in parents[current]:
                    if parent not in depths:  # hypernyms can form a cycle
                        depths[parent] = depths[current] + 1
                        queue.append(parent)
            rows += [(synset, ancestor, depths[ancestor]) for ancestor in sorted(queue)]
        self._session.insert(tables.ancestors, rows)

    def write_gloss_tokens(self) -> None:
        terms, known = self._terms, len(self._terms)
        rows: list[tuple[int, int, int, int]] = []
        for y in self._content.synsets.values():
            number = self._synsets[y.name]
            parts: Iterable[str] = " ".join(y.lemmas), y.definition or "", " ".join(y.examples)
            for part, text in enumerate(parts):
                ids = [terms.setdefault(word, len(terms)) for word in gloss_words(text)]
                rows += [(number, part, term, ids.count(term)) for term in sorted(set(ids))]
        new = [(self._owner[0], number, term) for term, number in terms.items() if number >= known]
        self._session.insert(tables.terms, new)
        self._session.insert(tables.gloss_tokens, rows)


def retire(session: Session, extension_id: int) -> None:
    """Take an extension's senses out of use. They stay, because earlier runs point to them."""
    senses, synsets = tables.senses, tables.synsets
    session.execute(
        senses.update().where(senses.c.extension_id == extension_id).values(is_retired=True)
    )
    for table in (tables.sense_relations, tables.synset_relations):
        session.execute(table.delete().where(table.c.extension_id == extension_id))
    own = sa.select(synsets.c.id).where(synsets.c.extension_id == extension_id)
    for table in (tables.ancestors, tables.gloss_tokens):
        session.execute(table.delete().where(table.c.synset_id.in_(own)))
