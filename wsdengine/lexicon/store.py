"""Write a lexicon or an extension into the tables, with those that are precomputed from it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple, NoReturn

import numpy as np
import sqlalchemy as sa
from scipy.sparse import csr_array
from wn.constants import REVERSE_RELATIONS

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import LexiconError
from wsdengine.lexicon import catalogue, lmf_ids
from wsdengine.lexicon.content import HYPERNYMS, Content, Headword
from wsdengine.lexicon.lmf_ids import LmfIds
from wsdengine.scoring import sparse
from wsdengine.text.segmenting.tokens import gloss_words


class Link(NamedTuple):
    source_id: int
    type: str
    target_id: int


class _FormRow(NamedTuple):
    entry_id: int
    form: str


class _SynsetIds(dict[str, int]):
    """Each synset's id by its name. A name that is missing is a fault in the wordnet's file."""

    def __init__(self, lexicon: str) -> None:
        self._lexicon = lexicon

    def __missing__(self, name: str) -> NoReturn:
        raise LexiconError(
            f"{self._lexicon} refers to '{name}', which it does not define. "
            "Correct the file, or get a complete copy."
        )


class Writer:
    """An extension's rows join its base's, and are marked with the extension's id.

    Call the `write_` methods in their order here: each uses the ids that the earlier ones gave.
    """

    def __init__(
        self, session: Session, content: Content, lexicon_id: int, extension_id: int | None
    ) -> None:
        self._session = session
        self._content = content
        self._lexicon_id = lexicon_id
        self._extension_id = extension_id
        # What the lexicon has in the tables so far.
        self._synset_ids = _SynsetIds(content.name)
        self._sense_ids: dict[str, int] = {}
        self._synset_of_sense: dict[int, int] = {}
        self._entry_ids: dict[Headword, int] = {}
        self._terms: list[str] = []
        self._last_ranks: dict[Headword, int] = {}
        self._synset_links: list[Link] = []
        self._sense_links: list[Link] = []
        self._forms: set[_FormRow] = set()
        if extension_id is not None:
            self._read_base()
        # Sorting by each field in turn is several times quicker than comparing whole headwords.
        self._headwords = sorted(content.entries, key=lambda headword: headword.pos)
        self._headwords.sort(key=lambda headword: headword.lemma)

    def _read_base(self) -> None:
        session, lexicon = self._session, self._lexicon_id

        def in_id_order(table: sa.Table, *columns: str) -> sa.Select[Any]:
            return sa.select(*table.c[columns]).filter_by(lexicon_id=lexicon).order_by(table.c.id)

        self._synset_ids.update(session.rows(in_id_order(tables.synsets, "name", "id")))
        self._terms = session.values(in_id_order(tables.terms, "term"))
        for entry in session.rows(in_id_order(tables.entries, "lemma", "pos", "id")):
            self._entry_ids[Headword(entry.lemma, entry.pos)] = entry.id
        names = lmf_ids.read(session, lexicon)
        for sense in catalogue.named_senses(session, lexicon):
            self._sense_ids[names[sense.id].name] = sense.id
            self._synset_of_sense[sense.id] = sense.synset_id
            self._last_ranks[Headword(sense.lemma, sense.pos)] = sense.rank
        self._synset_links = session.rows_as(Link, "lexicon/relations", lexicon=lexicon)
        sense_links = sa.select(*tables.sense_relations.c[Link._fields])
        self._sense_links = session.rows_as(Link, sense_links)
        self._forms = set(session.rows_as(_FormRow, "lexicon/forms", lexicon=lexicon))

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

    def write_synsets(self) -> None:
        synsets = self._content.synsets.values()
        ids = self._new_ids(tables.synsets, len(synsets))
        self._synset_ids.update(zip(self._content.synsets, ids, strict=True))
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

    def write_entries(self) -> None:
        new = [headword for headword in self._headwords if headword not in self._entry_ids]
        ids = self._new_ids(tables.entries, len(new))
        self._entry_ids.update(zip(new, ids, strict=True))
        self._insert(
            tables.entries,
            id=ids,
            lemma=[headword.lemma for headword in new],
            pos=[headword.pos for headword in new],
        )
        forms = {
            _FormRow(self._entry_ids[headword], form)
            for form, headword in self._content.forms
            if headword in self._entry_ids and form != headword.lemma
        }
        self._session.insert_rows(tables.forms, sorted(forms - self._forms))

    def write_senses(self) -> None:
        senses, entry_ids, ranks = [], [], []
        for headword in self._headwords:
            entry_id = self._entry_ids[headword]
            first_rank = self._last_ranks.get(headword, 0) + 1
            for rank, sense in enumerate(self._content.entries[headword], first_rank):
                senses.append(sense)
                entry_ids.append(entry_id)
                ranks.append(rank)
        ids = self._new_ids(tables.senses, len(senses))
        synset_ids = [self._synset_ids[sense.synset] for sense in senses]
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
        self._sense_ids.update({sense.name: sense.sense_id for sense in names})
        self._synset_of_sense.update(zip(ids, synset_ids, strict=True))

    def write_relations(self) -> None:
        """Links between senses are also lifted to their synsets, where the methods read them."""
        synset_ids, synset_of_sense = self._synset_ids, self._synset_of_sense
        synset_links = [
            Link(synset_ids[source], kind, synset_ids[target])
            for source, kind, target in self._content.synset_relations
        ]
        sense_links = []
        for relation in self._content.sense_relations:
            source = self._sense_ids.get(relation.source)
            target = self._sense_ids.get(relation.target)
            if source and target:
                sense_links.append(Link(source, relation.type, target))
            if source:
                target_synset = synset_of_sense[target] if target else synset_ids[relation.target]
                synset_links.append(Link(synset_of_sense[source], relation.type, target_synset))
        if self._content.extends:
            # The base cannot have stated its links to the extension.
            synset_links += [
                Link(link.target_id, REVERSE_RELATIONS[link.type], link.source_id)
                for link in synset_links
                if link.type in REVERSE_RELATIONS
            ]
        self._add_links(tables.sense_relations, sense_links, self._sense_links)
        self._add_links(tables.synset_relations, synset_links, self._synset_links)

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

    def write_ancestors(self) -> None:
        """The hypernym closure, with each synset as its own ancestor at depth 0."""
        hypernyms = [link for link in self._synset_links if link.type in HYPERNYMS]
        size = max(self._synset_ids.values(), default=0) + 1
        parents = sparse.from_cells(
            np.array([link.source_id for link in hypernyms]),
            np.array([link.target_id for link in hypernyms]),
            (size, size),
        )
        synsets = np.array([self._synset_ids[name] for name in self._content.synsets])
        chains = _shortest_chains(synsets, parents).tocoo()
        self._session.insert_arrays(
            tables.ancestors,
            synset_id=chains.row,
            ancestor_id=chains.col,
            depth=chains.data.astype(int) - 1,
        )

    def write_gloss_tokens(self) -> None:
        # The ids are kept as text, ready to be joined. A term that is new gets the next one.
        next_ids = map(str, count())
        term_ids: dict[str, str] = defaultdict(next_ids.__next__)
        term_ids.update(zip(self._terms, next_ids, strict=False))

        def as_ids(text: str) -> str:
            return ",".join(map(term_ids.__getitem__, gloss_words(text))) if text else ""

        synsets = self._content.synsets.values()
        self._insert(
            tables.gloss_tokens,
            synset_id=[self._synset_ids[synset.name] for synset in synsets],
            lemmas=[as_ids(" ".join(synset.lemmas)) for synset in synsets],
            definition=[as_ids(synset.definition or "") for synset in synsets],
            examples=[as_ids(" ".join(synset.examples)) for synset in synsets],
        )
        first_new = len(self._terms)
        self._insert(
            tables.terms, id=range(first_new, len(term_ids)), term=list(term_ids)[first_new:]
        )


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
    session.execute(senses.values(is_retired=True))
    for table in (tables.sense_relations, tables.synset_relations):
        session.execute(table.delete().filter_by(extension_id=extension_id))
    synsets = sa.select(tables.synsets.c.id).filter_by(extension_id=extension_id)
    for table in (tables.ancestors, tables.gloss_tokens):
        session.execute(table.delete().where(table.c.synset_id.in_(synsets)))
