"""Write a lexicon or an extension into the tables, with those that are precomputed from it."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from scipy.sparse import csr_array
from wn.constants import REVERSE_RELATIONS

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import LexiconError
from wsdengine.lexicon import catalogue, lmf_ids
from wsdengine.lexicon.catalogue import Link
from wsdengine.lexicon.content import HYPERNYMS, Content, Headword
from wsdengine.lexicon.lmf_ids import LmfIds
from wsdengine.scoring import sparse
from wsdengine.text.segmenting.tokens import gloss_words


class _FormRow(NamedTuple):
    entry_id: int
    form: str


@dataclass
class _Written:
    """Those of a lexicon's rows that new content may refer to. A `Writer` adds its own."""

    synset_ids: dict[str, int] = field(default_factory=dict)
    sense_ids: dict[str, int] = field(default_factory=dict)
    synset_of_sense: dict[int, int] = field(default_factory=dict)
    entry_ids: dict[Headword, int] = field(default_factory=dict)
    terms: list[str] = field(default_factory=list)
    synset_links: list[Link] = field(default_factory=list)
    sense_links: list[Link] = field(default_factory=list)
    forms: set[_FormRow] = field(default_factory=set)


def _needed_by(extension: Content, session: Session, lexicon_id: int) -> _Written:
    """An extension touches little of its base, and reading it all would take seconds."""
    relations = [*extension.synset_relations, *extension.sense_relations]
    names = {name for link in relations for name in (link.source, link.target)}
    names.update(sense.synset for senses in extension.entries.values() for sense in senses)
    lemmas = {headword.lemma for headword in extension.entries}
    lemmas.update(form.headword.lemma for form in extension.forms)

    def named(statement: str, wanted: set[str]) -> Sequence[Any]:
        return session.rows(statement, lexicon=lexicon_id, names=json.dumps(sorted(wanted)))

    entries = named("lexicon/entries_named", lemmas)
    terms = sa.select(tables.terms.c.term).filter_by(lexicon_id=lexicon_id)
    written = _Written(
        synset_ids=dict(named("lexicon/synsets_named", names)),
        entry_ids={Headword(lemma, pos): entry_id for lemma, pos, entry_id in entries},
        terms=session.values(terms.order_by(tables.terms.c.id)),
        forms=set(session.rows_as(_FormRow, "lexicon/forms", lexicon=lexicon_id)),
    )
    if extension.sense_relations:
        lmf_names = lmf_ids.read(session, lexicon_id)
        for sense in catalogue.named_senses(session, lexicon_id):
            if lmf_names[sense.id].name in names:
                written.sense_ids[lmf_names[sense.id].name] = sense.id
                written.synset_of_sense[sense.id] = sense.synset_id
        sense_links = sa.select(*tables.sense_relations.c[Link._fields])
        written.sense_links = session.rows_as(Link, sense_links)
    synsets = {*written.synset_ids.values(), *written.synset_of_sense.values()}
    written.synset_links = _links_upwards(session, synsets)
    return written


def _links_upwards(session: Session, synsets: set[int]) -> list[Link]:
    """The links that start from some synsets, or from any synset above them."""
    links: list[Link] = []
    visited: set[int] = set()
    while synsets:
        found = session.rows_as(Link, "lexicon/links_from", synsets=json.dumps(sorted(synsets)))
        links += found
        visited |= synsets
        synsets = {link.target_id for link in found if link.type in HYPERNYMS} - visited
    return links


class Writer:
    """An extension's rows join its base's, and are marked with the extension's id."""

    def __init__(
        self, session: Session, content: Content, lexicon_id: int, extension_id: int | None = None
    ) -> None:
        self._session = session
        self._content = content
        self._written = _needed_by(content, session, lexicon_id) if content.extends else _Written()
        self._lexicon_id = lexicon_id
        self._extension_id = extension_id
        # Sorting by each field in turn is several times quicker than comparing whole headwords.
        self._headwords = sorted(content.entries, key=lambda headword: headword.pos)
        self._headwords.sort(key=lambda headword: headword.lemma)

    def steps(self) -> Sequence[Callable[[], None]]:
        """Call them in this order: each uses the ids that the earlier ones gave."""
        return (
            self._write_synsets,
            self._write_entries,
            self._write_senses,
            self._write_relations,
            self._write_ancestors,
            self._write_gloss_tokens,
        )

    def _synset_id(self, name: str) -> int:
        if name not in self._written.synset_ids:
            raise LexiconError(
                f"{self._content.name} refers to '{name}', which it does not define. "
                "Correct the file, or get a complete copy."
            )
        return self._written.synset_ids[name]

    def _new_ids(self, table: sa.Table, rows: int) -> range:
        first = int(self._session.value(sa.select(sa.func.max(table.c.id))) or 0) + 1
        return range(first, first + rows)

    def _insert(self, table: sa.Table, **columns: Sequence[Any]) -> None:
        """Fills in the ids of the lexicon and the extension, where the table has them."""
        rows = len(next(iter(columns.values())))
        if "lexicon_id" in table.c:
            columns["lexicon_id"] = [self._lexicon_id] * rows
        if "extension_id" in table.c and self._extension_id is not None:
            columns["extension_id"] = [self._extension_id] * rows
        self._session.insert_columns(table, **columns)

    def _write_synsets(self) -> None:
        synsets = self._content.synsets.values()
        ids = self._new_ids(tables.synsets, len(synsets))
        self._written.synset_ids.update(zip(self._content.synsets, ids, strict=True))
        self._insert(
            tables.synsets,
            id=ids,
            name=[synset.name for synset in synsets],
            alias=[synset.alias for synset in synsets],
            ili=[synset.ili for synset in synsets],
            pos=[synset.pos for synset in synsets],
            supersense=[synset.supersense for synset in synsets],
            lemmas=[", ".join(synset.lemmas) for synset in synsets],
            definition=[synset.definition for synset in synsets],
            examples=["\n".join(synset.examples) for synset in synsets],
        )

    def _write_entries(self) -> None:
        new = [headword for headword in self._headwords if headword not in self._written.entry_ids]
        ids = self._new_ids(tables.entries, len(new))
        self._written.entry_ids.update(zip(new, ids, strict=True))
        self._insert(
            tables.entries,
            id=ids,
            lemma=[headword.lemma for headword in new],
            pos=[headword.pos for headword in new],
        )
        forms = {
            _FormRow(self._written.entry_ids[headword], form)
            for form, headword in self._content.forms
            if headword in self._written.entry_ids and form != headword.lemma
        }
        self._session.insert_rows(tables.forms, sorted(forms - self._written.forms))

    def _write_senses(self) -> None:
        senses, entry_ids, ranks = [], [], []
        for headword in self._headwords:
            entry_id = self._written.entry_ids[headword]
            first_rank = self._content.last_ranks.get(headword, 0) + 1
            for rank, sense in enumerate(self._content.entries[headword], first_rank):
                senses.append(sense)
                entry_ids.append(entry_id)
                ranks.append(rank)
        ids = self._new_ids(tables.senses, len(senses))
        synset_ids = [self._synset_id(sense.synset) for sense in senses]
        self._insert(
            tables.senses,
            id=ids,
            entry_id=entry_ids,
            synset_id=synset_ids,
            key=[sense.key for sense in senses],
            written=[sense.written for sense in senses],
            rank=ranks,
            count=[sense.count for sense in senses],
            kind=[sense.kind for sense in senses],
            is_retired=[False] * len(senses),
        )
        names = [
            LmfIds(sense_id, sense.name, sense.entry_name)
            for sense_id, sense in zip(ids, senses, strict=True)
        ]
        lmf_ids.write(self._session, self._lexicon_id, names)
        self._written.sense_ids.update({sense.name: sense.sense_id for sense in names})
        self._written.synset_of_sense.update(zip(ids, synset_ids, strict=True))

    def _write_relations(self) -> None:
        """Links between senses are also lifted to their synsets, where the methods read them."""
        synset_id, synset_of_sense = self._synset_id, self._written.synset_of_sense
        synset_links = [
            Link(synset_id(source), kind, synset_id(target))
            for source, kind, target in self._content.synset_relations
        ]
        sense_links = []
        for relation in self._content.sense_relations:
            source = self._written.sense_ids.get(relation.source)
            target = self._written.sense_ids.get(relation.target)
            if source and target:
                sense_links.append(Link(source, relation.type, target))
            if source:
                target_synset = synset_of_sense[target] if target else synset_id(relation.target)
                synset_links.append(Link(synset_of_sense[source], relation.type, target_synset))
        if self._content.extends:
            # The base cannot have stated its links to the extension.
            synset_links += [
                Link(link.target_id, REVERSE_RELATIONS[link.type], link.source_id)
                for link in synset_links
                if link.type in REVERSE_RELATIONS
            ]
        self._add_links(tables.sense_relations, sense_links, self._written.sense_links)
        self._add_links(tables.synset_relations, synset_links, self._written.synset_links)

    def _add_links(self, table: sa.Table, links: Iterable[Link], stored: list[Link]) -> None:
        """Add those that `stored` lacks, both to it and to the table."""
        known = set(stored)
        # A dict keeps the links in the file's order, which is nearly sorted and so quick to sort.
        new = sorted(link for link in dict.fromkeys(links) if link not in known)
        self._insert(
            table,
            source_id=[link.source_id for link in new],
            type=[link.type for link in new],
            target_id=[link.target_id for link in new],
        )
        stored += new

    def _write_ancestors(self) -> None:
        """The hypernym closure, with each synset as its own ancestor at depth 0."""
        hypernyms = [link for link in self._written.synset_links if link.type in HYPERNYMS]
        size = self._new_ids(tables.synsets, 0).start
        parents = sparse.from_cells(
            np.array([link.source_id for link in hypernyms]),
            np.array([link.target_id for link in hypernyms]),
            (size, size),
        )
        synsets = np.array([self._written.synset_ids[name] for name in self._content.synsets])
        chains = _shortest_chains(synsets, parents).tocoo()
        self._session.insert_arrays(
            tables.ancestors,
            synset_id=chains.row,
            ancestor_id=chains.col,
            depth=chains.data.astype(int) - 1,
        )

    def _write_gloss_tokens(self) -> None:
        # The ids are kept as text, ready to be joined. A term that is new gets the next one.
        next_ids = map(str, count())
        term_ids: dict[str, str] = defaultdict(next_ids.__next__)
        term_ids.update(zip(self._written.terms, next_ids, strict=False))

        def as_ids(text: str) -> str:
            return ",".join(map(term_ids.__getitem__, gloss_words(text))) if text else ""

        synsets = self._content.synsets.values()
        self._insert(
            tables.gloss_tokens,
            synset_id=[self._written.synset_ids[synset.name] for synset in synsets],
            lemmas=[as_ids(" ".join(synset.lemmas)) for synset in synsets],
            definition=[as_ids(synset.definition or "") for synset in synsets],
            examples=[as_ids(" ".join(synset.examples)) for synset in synsets],
        )
        first_new = len(self._written.terms)
        new_terms = list(term_ids)[first_new:]
        self._insert(tables.terms, id=range(first_new, len(term_ids)), term=new_terms)


def _shortest_chains(synsets: np.ndarray, parents: csr_array) -> csr_array:
    """Synsets by ancestors: the fewest synsets in a chain between the two, both ends counted."""
    chains = newly_reached = sparse.from_cells(synsets, synsets, parents.shape)
    length = 1
    while newly_reached.nnz:
        length += 1
        one_step_on = sparse.as_sets(newly_reached @ parents)
        # An ancestor can be reached by several chains, and hypernyms can even form a cycle.
        newly_reached = one_step_on - sparse.as_sets(one_step_on.multiply(chains))
        chains = chains + length * newly_reached
    chains.sort_indices()
    return chains


def retire(session: Session, extension_id: int) -> None:
    """Take an extension's senses out of use. They stay, because earlier runs point to them."""
    senses = tables.senses.update().filter_by(extension_id=extension_id)
    session.execute(senses.values(is_retired=True, replaced_by=None))
    for table in (tables.sense_relations, tables.synset_relations):
        session.execute(table.delete().filter_by(extension_id=extension_id))
    synsets = sa.select(tables.synsets.c.id).filter_by(extension_id=extension_id)
    for table in (tables.ancestors, tables.gloss_tokens):
        session.execute(table.delete().where(table.c.synset_id.in_(synsets)))
