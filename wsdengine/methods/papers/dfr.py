"""Divergence from randomness (Fragos and Skourlas 2006), with its framework as options.

A bag holds items, which are related synsets unless the option `bag` says otherwise. SQL counts the
words in each context, and the related synsets that each entry brings. The context bag is the
product of those two tables. A candidate's sense bag is the set of its own items, and its score
depends on how often each of them is in the context bag.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from wsdengine.db import tables
from wsdengine.db.tables import GlossPart
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.lexicon.matrices import Matrices
from wsdengine.methods.base import Evidence, Method, Scores
from wsdengine.methods.batch import Batch, Targets
from wsdengine.methods.papers.dfr_options import DfrOptions, divergence_function, model_function
from wsdengine.scoring import sparse
from wsdengine.scoring.divergence import Model, SenseBags
from wsdengine.scoring.groups import Groups

_CONTEXTS_AT_ONCE = 256  # This bounds the memory that wide bags take.
_WORDS_REMEMBERED = 200_000


class Dfr(Method):
    name = "dfr"
    uses_supplement = False
    lowest_wins = True
    Options = DfrOptions  # type: ignore[assignment]

    def prepare(self) -> None:
        self._items = _Items(self.lexicon, self.options)
        self._model = model_function(self.options.model)
        self._divergence = divergence_function(self.options.divergence)

    def score(self, batch: Batch) -> Scores:
        bags = _BatchBags(batch, self.options, self._items, self._model)
        divergences = np.zeros(len(batch.sense))
        times_seen = np.zeros(len(batch.sense))
        for chunk in bags.chunks():
            divergences[chunk.candidates] = self._divergence(chunk.bags)
            times_seen[chunk.candidates] = chunk.bags.groups.sum(chunk.bags.x)
        has_evidence = batch.candidates.sum(times_seen) > 0
        return Scores(-divergences, has_evidence, bags.evidence)


class _Items:
    """What each word and each sense of a lexicon puts into a bag."""

    def __init__(self, lexicon: Lexicon, options: DfrOptions) -> None:
        self._lexicon = lexicon
        matrices = Matrices(lexicon)
        self._entries_of_word: dict[str, list[int]] = {}
        self._entry_relatives = matrices.entry_relatives(options.context_relations)
        relations_by_pos = (
            options.noun_relations,
            options.verb_relations,
            options.adjective_relations,
            options.adverb_relations,
        )
        # This has a block of rows for each part of speech, with a row for each synset.
        self._sense_relatives = vstack([matrices.relations(r) for r in relations_by_pos], "csr")
        self._words_of_synset: csr_array | None = None
        if options.bag != "synsets":
            lemma_of_term, self._words = matrices.merging(matrices.content_lemma)
            is_synonyms = options.bag == "synonyms"
            parts = (
                [GlossPart.LEMMAS] if is_synonyms else [GlossPart.DEFINITION, GlossPart.EXAMPLES]
            )
            self._words_of_synset = sparse.as_sets(matrices.glosses(parts) @ lemma_of_term)

    def of_words(
        self, words: list[str], column_of_target: np.ndarray, targets: Targets
    ) -> csr_array:
        """Words by items, counted over every entry that a word can be a form of."""
        entries = self._entries_of(words)
        # Tagged input can give a word a lemma that no rule of inflection leads to.
        lacks_entries = np.array([not listed for listed in entries])[column_of_target]
        columns, given = column_of_target[lacks_entries], targets.entry[lacks_entries]
        for column, entry in sorted(zip(columns.tolist(), given.tolist(), strict=True)):
            entries[column] = entries[column] or [entry]
        readings = sparse.from_lists(
            columns=np.fromiter(chain.from_iterable(entries), np.int64),
            sizes=np.array([len(listed) for listed in entries]),
            width=self._entry_relatives.shape[0],
        )
        return self._as_items(readings @ self._entry_relatives)

    def _entries_of(self, words: list[str]) -> list[list[int]]:
        known = self._entries_of_word
        if len(known) > _WORDS_REMEMBERED:
            known.clear()
        new = [word for word in words if word not in known]
        known.update(zip(new, self._lexicon.index.entries_of_each(new), strict=True))
        return [known[word] for word in words]

    def of_candidates(self, batch: Batch) -> tuple[csr_array, np.ndarray]:
        """The batch's distinct sense bags as rows, and the row of each candidate."""
        pos = batch.candidates.spread(self._lexicon.index.pos[batch.targets.entry])
        rows = pos.astype(np.int64) * self._lexicon.synset_count + batch.synset
        relatives, row_of_candidate = sparse.distinct_rows(self._sense_relatives, rows)
        bags = sparse.as_sets(self._as_items(relatives))
        bags.sort_indices()
        return bags, row_of_candidate

    def name(self, item: int) -> str:
        if self._words_of_synset is not None:
            return self._words[item]
        with self._lexicon.database.read() as session:
            synset = session.row(tables.synsets.select().filter_by(id=item))
        return str(synset.alias or synset.name)

    def _as_items(self, synsets: csr_array) -> csr_array:
        return synsets if self._words_of_synset is None else synsets @ self._words_of_synset


class _Chunk(NamedTuple):
    """The sense bags of some consecutive candidates."""

    candidates: slice
    bags: SenseBags
    columns: np.ndarray
    """The column of the item that each value in `bags` is about."""


class _BatchBags:
    """Looks up each candidate's sense bag in its target's context bag."""

    def __init__(self, batch: Batch, options: DfrOptions, items: _Items, model: Model) -> None:
        self._candidates = batch.candidates
        self._include_target = options.include_target
        self._items = items
        self._model = model
        self._contexts, column_of_word = batch.word_bags(options.window)
        self._word_of_target = np.array([column_of_word[word] for word in batch.targets.word])
        word_items = items.of_words(list(column_of_word), self._word_of_target, batch.targets)
        sense_bags, self._sense_bag_of_candidate = items.of_candidates(batch)
        self._item_of_column = sparse.used_columns(word_items, sense_bags)
        self._word_items = sparse.narrowed(word_items, self._item_of_column)
        self._sense_bags = sparse.narrowed(sense_bags, self._item_of_column)

    def chunks(self) -> Iterator[_Chunk]:
        for first in range(0, self._contexts.counts.shape[0], _CONTEXTS_AT_ONCE):
            stop = first + _CONTEXTS_AT_ONCE
            context_bags = self._contexts.counts[first:stop] @ self._word_items
            first_target, stop_target = np.searchsorted(self._contexts.of_target, [first, stop])
            targets = slice(first_target, stop_target)
            yield from self._look_up(
                targets, context_bags, self._contexts.of_target[targets] - first
            )

    def _look_up(
        self, targets: slice, context_bags: csr_array, bag_of_target: np.ndarray
    ) -> Iterator[_Chunk]:
        totals = context_bags.sum(1, dtype=float)[bag_of_target]
        distinct = sparse.row_sizes(context_bags)[bag_of_target].astype(float)
        # Targets share a context bag, so a target's own items are subtracted from what is read.
        left_out = None
        if not self._include_target:
            left_out = self._word_items[self._word_of_target[targets]]
            totals -= left_out.sum(1)
            distinct -= _emptied_items(left_out, context_bags, bag_of_target)
            left_out.sort_indices()

        first = self._candidates.bounds[targets.start]
        stop = self._candidates.bounds[targets.stop]
        target_of_candidate = self._candidates.owner[first:stop] - targets.start
        for tile in sparse.tiles(
            self._sense_bags,
            self._sense_bag_of_candidate[first:stop],
            context_bags,
            bag_of_target[target_of_candidate],
        ):
            by_candidate = Groups(sparse.row_sizes(tile.rows))
            target = by_candidate.spread(target_of_candidate[tile.pairs])
            columns = tile.rows.indices % context_bags.shape[1]
            x = tile.bag_values().astype(float)
            if left_out is not None and len(x):
                x -= left_out[target, columns]
            total = np.maximum(totals[target], 1)
            log_q = self._model(x, total, np.maximum(distinct[target], 1))
            candidates = slice(first + tile.pairs.start, first + tile.pairs.stop)
            yield _Chunk(candidates, SenseBags(x, x / total, log_q, by_candidate), columns)

    def evidence(self, candidate: int) -> Evidence:
        """The items of a candidate's sense bag that the context has, commonest first."""
        chunk = next(chunk for chunk in self.chunks() if candidate < chunk.candidates.stop)
        bags = chunk.bags
        members = bags.groups.span(candidate - chunk.candidates.start)
        shared = [member for member in range(members.start, members.stop) if bags.x[member]]
        return [
            {
                "shared": self._items.name(int(self._item_of_column[chunk.columns[member]])),
                "x": int(bags.x[member]),
                "P": float(bags.p[member]),
                "Q": float(np.exp(bags.log_q[member])),
            }
            for member in sorted(shared, key=lambda member: -bags.x[member])
        ]


def _emptied_items(left_out: csr_array, bags: csr_array, bag_of_target: np.ndarray) -> np.ndarray:
    """For each target, how many items of its context bag come from that target alone."""
    counts = np.zeros(len(bag_of_target))
    for tile in sparse.tiles(left_out, np.arange(len(bag_of_target)), bags, bag_of_target):
        is_emptied = tile.bag_values() == tile.rows.data
        counts[tile.pairs] = Groups(sparse.row_sizes(tile.rows)).sum(is_emptied)
    return counts
