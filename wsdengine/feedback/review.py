"""Choose the uses whose correction would teach most.

A use is worth much if the run doubted between two really different senses of a frequent word.
It is worth less for each use of that word already chosen, and nothing if it repeats one.
"""

import heapq
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.feedback.questions import NO_SENSE_FITS, Alternative, Question
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.methods.deciding import supersenses
from wsdengine.methods.evidence import gloss_profiles
from wsdengine.records import NO_SENSE, Kind
from wsdengine.results.contexts import Context, contexts
from wsdengine.results.selecting.selection import Selection
from wsdengine.results.selecting.senses import sense_mask
from wsdengine.results.stored import Stored, probability
from wsdengine.scoring.profiles import unit_rows
from wsdengine.text.english.morphology import VERB

MOST_ALTERNATIVES = 8
_CONTEXT_WIDTH = 120
_SAMPLE_WORDS_A_ROW = 4000
"""Of a large corpus, evenly spaced passages are read. Frequent words show in any sample."""
_FEWEST_SAMPLE_WORDS = 80_000
_MOST_SAMPLE_PASSAGES = 10_000
_MOST_USES = 50_000
_SHORTLIST = 5
"""How many uses have their context read, for each one that is wanted."""
_NEXT_OF_A_WORD = 0.85
"""What a use is worth beside the one of the same word that was chosen before it."""
_SAME_SUPERSENSE = 0.4
_VERB = 0.4
"""The senses of a verb are closer than those of a noun, even across supersenses."""
_TWO_NAMES = 0.05
"""Two senses of a name are mostly one thing seen in two ways, as a country and its government."""
_NAME = Kind.PROPER | Kind.BODY | Kind.PERSON
_FEW_SENSES = 6
"""A word with more senses than this has fine ones, of which a correction teaches little."""
_TOPICS = 64
_UNKNOWN = -1
"""How the statements give a confidence that the run did not store."""


ReviewRow = Question
"""A row of a review sheet is a question."""


class _Uses(NamedTuple):
    """A value per use, as it is stored."""

    text_id: np.ndarray
    start_char: np.ndarray
    sense: np.ndarray
    second_sense: np.ndarray
    confidence: np.ndarray
    second_confidence: np.ndarray

    def take(self, chosen: np.ndarray | slice) -> "_Uses":
        return _Uses._make(column[chosen] for column in self)

    def followed_by(self, more: "_Uses") -> "_Uses":
        return _Uses._make(map(np.concatenate, zip(self, more, strict=True)))


class _Place(NamedTuple):
    document: str
    text_id: int
    start_char: int
    end_char: int


@dataclass
class _Contender:
    """A use on the shortlist. `number` is its position among the uses."""

    number: int
    worth: float
    place: _Place
    context: Context
    words: frozenset[str]


def queue(stored: Stored, lemma: str | None, limit: int) -> list[Question]:
    """The uses to review, with each word's together and the most useful word first."""
    uses = _sample_of_uses(stored, limit) if lemma is None else _uses_of_word(stored, lemma)
    is_cleared = uses.sense == NO_SENSE
    best_sense = np.where(is_cleared, uses.second_sense, uses.sense)
    entry = _by_id(stored.lexicon, stored.lexicon.senses.entry, best_sense)
    worth = _worth(stored.lexicon, uses, entry)
    if lemma is None:
        # A word with one sense leaves nothing to choose.
        worth[(np.diff(stored.lexicon.senses.first)[entry] < 2) & ~is_cleared] = 0
    shortlist = _shortlist(worth, entry, _SHORTLIST * limit)
    contenders: dict[int, list[_Contender]] = defaultdict(list)
    for contender in _with_contexts(stored, uses, worth, shortlist):
        contenders[int(entry[contender.number])].append(contender)
    return [
        _question(stored, uses, entry_id, contender)
        for entry_id, chosen in _choose(contenders, limit).items()
        for contender in chosen
    ]


def _uses_of_word(stored: Stored, lemma: str) -> _Uses:
    senses = np.flatnonzero(
        sense_mask(stored.session, stored.lexicon, Selection.of(lemma))
    ).tolist()
    uses = _read(
        stored, "feedback/review_senses", senses=senses, corpus=stored.corpus.id, limit=_MOST_USES
    )
    cleared = _cleared_uses(stored)
    return uses.followed_by(cleared.take(np.isin(cleared.second_sense, senses)))


def _sample_of_uses(stored: Stored, limit: int) -> _Uses:
    passages = stored.session.rows("feedback/shown_passages", corpus=stored.corpus.id)
    words = sum(passage.words for passage in passages)
    wanted_words = max(_SAMPLE_WORDS_A_ROW * limit, _FEWEST_SAMPLE_WORDS)
    step = max(words // wanted_words, len(passages) // _MOST_SAMPLE_PASSAGES, 1)
    sample = [passage.id for passage in passages[::step]]
    uses = _read(stored, "feedback/review_passages", passages=sample, run=stored.run.id)
    return uses.followed_by(_cleared_uses(stored).take(slice(None, None, step)))


def _cleared_uses(stored: Stored) -> _Uses:
    """No view shows the uses that lessons have left without a sense, but they may be wrong too."""
    if not stored.run.lessons:
        return _Uses._make(np.zeros((len(_Uses._fields), 0), np.int64))
    return _read(stored, "feedback/review_cleared", run=stored.run.id, limit=_MOST_USES)


def _read(stored: Stored, statement: str, **parameters: Any) -> _Uses:
    columns = stored.session.columns(statement, **parameters)
    return _Uses._make(np.array(column, np.int64) for column in columns)


def _by_id(lexicon: Lexicon, column: np.ndarray, sense_ids: np.ndarray) -> np.ndarray:
    """Some senses' values in a column of `lexicon.senses`. It is 0 for a sense not in use."""
    ids = lexicon.senses.id
    values = np.zeros(sense_ids.max(initial=ids.max()) + 1, np.int64)
    values[ids] = column
    return np.asarray(values[sense_ids])


def _worth(lexicon: Lexicon, uses: _Uses, entry: np.ndarray) -> np.ndarray:
    confidence = np.where(
        uses.confidence == _UNKNOWN, 0.5, uses.confidence / tables.CONFIDENCE_SCALE
    )
    runner_up = np.where(
        uses.second_confidence == _UNKNOWN,
        1 - confidence,
        uses.second_confidence / tables.CONFIDENCE_SCALE,
    )
    # This is 1 for an even contest of two senses, and small where many senses share the doubt.
    doubt = 2 * np.sqrt(confidence * runner_up) + 0.01

    difference = _difference(lexicon, uses.sense, uses.second_sense)
    difference[lexicon.index.pos[entry] == VERB] *= _VERB
    difference /= np.maximum(np.diff(lexicon.senses.first)[entry] / _FEW_SENSES, 1)

    # A lesson can mend only as many rows as are in such doubt.
    at_stake = np.bincount(entry, doubt * difference)[entry]
    return np.asarray(doubt * difference * np.log1p(at_stake) * (entry != 0))


def _difference(lexicon: Lexicon, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How unlike two senses are, up to 1: by their supersenses, and the topics of their glosses."""
    pairs, pair_of_use = np.unique(first << 32 | second, return_inverse=True)
    sense_ids = np.stack([pairs >> 32, pairs & 0xFFFFFFFF])
    one, other = _by_id(lexicon, lexicon.senses.synset, sense_ids)
    topics = [_topics(lexicon, synsets) for synsets in (one, other)]
    unlike_topic = 1 - np.maximum((topics[0] * topics[1]).sum(1), 0)
    supersense = supersenses(lexicon)
    are_names = (_by_id(lexicon, lexicon.senses.kind, sense_ids) & _NAME != 0).all(0)
    difference = unlike_topic.astype(float) ** 2
    difference[supersense[one] == supersense[other]] *= _SAME_SUPERSENSE
    difference[are_names] *= _TWO_NAMES
    return np.asarray(difference[pair_of_use] + 0.001)


def _topics(lexicon: Lexicon, synsets: np.ndarray) -> np.ndarray:
    """A row of length 1 per synset. A short copy is kept, as whole profiles are slow to read."""

    def build() -> Arrays:
        profiles = gloss_profiles.Profiles.of(lexicon)
        # The strongest topics come last.
        return {"row": profiles.row, "topics": profiles.sense_vectors[:, -_TOPICS:].copy()}

    arrays = lexicon.prepared(f"review topics {gloss_profiles.VERSION}", build)
    return unit_rows(arrays["topics"][arrays["row"][synsets]].astype(np.float32))


def _shortlist(worth: np.ndarray, entry: np.ndarray, size: int) -> list[int]:
    """The uses that would be chosen if none repeated another."""
    order = np.lexsort((-worth, entry))
    order = order[worth[order] > 0]
    better_uses = np.arange(len(order)) - np.searchsorted(entry[order], entry[order])
    # Logarithms, since a high power of the discount would round to zero.
    discounted = np.log(worth[order]) + better_uses * np.log(_NEXT_OF_A_WORD) / _SHORTLIST
    return sorted(order[np.argsort(-discounted, kind="stable")[:size]].tolist())


def _with_contexts(
    stored: Stored, uses: _Uses, worth: np.ndarray, numbers: list[int]
) -> list[_Contender]:
    places = [
        stored.session.one_as(
            _Place,
            "feedback/review_place",
            text=int(uses.text_id[number]),
            run=stored.run.id,
            start=int(uses.start_char[number]),
        )
        for number in numbers
    ]
    around = contexts(stored.session, places, _CONTEXT_WIDTH)
    return [
        _Contender(number, float(worth[number]), place, context, _nearest_words(context))
        for number, place, context in zip(numbers, places, around, strict=True)
    ]


def _nearest_words(context: Context) -> frozenset[str]:
    before, after = (re.findall(r"\w+", side.lower()) for side in (context.left, context.right))
    return frozenset([*before[-4:], *after[:4]])


def _choose(contenders: dict[int, list[_Contender]], limit: int) -> dict[int, list[_Contender]]:
    """By entry. Each choice lowers the worth of the other uses of its word."""
    chosen: dict[int, list[_Contender]] = defaultdict(list)
    best_of_each = [(-max(use.worth for use in uses), entry) for entry, uses in contenders.items()]
    heapq.heapify(best_of_each)
    for _ in range(limit):
        if not best_of_each:
            break
        _, entry = heapq.heappop(best_of_each)
        best = max(contenders[entry], key=lambda use: use.worth)
        chosen[entry].append(best)
        others = [use for use in contenders[entry] if use.words != best.words]
        for use in others:
            likeness = len(use.words & best.words) / len(use.words | best.words)
            use.worth *= _NEXT_OF_A_WORD * (1 - likeness**2)
        contenders[entry] = others
        if others:
            heapq.heappush(best_of_each, (-max(use.worth for use in others), entry))
    return chosen


def _question(stored: Stored, uses: _Uses, entry: int, use: _Contender) -> Question:
    first_two = [int(uses.sense[use.number]), int(uses.second_sense[use.number])]
    senses = _alternatives(stored.lexicon, entry, first_two)
    confidence = int(uses.confidence[use.number])
    alternatives = [Alternative.of(sense) for sense in senses]
    if first_two[0] == NO_SENSE:
        alternatives = [NO_SENSE_FITS, *alternatives][:MOST_ALTERNATIVES]
    return Question(
        corpus=stored.corpus.name,
        document=use.place.document,
        start_char=use.place.start_char,
        left=use.context.left,
        word=use.context.word,
        right=use.context.right,
        lemma=senses[0].lemma,
        pos=senses[0].pos,
        sense_key=alternatives[0].sense_key,
        confidence=None if confidence == _UNKNOWN else probability(confidence),
        alternatives=alternatives,
    )


def _alternatives(lexicon: Lexicon, entry: int, first_two: list[int]) -> list[SenseDetails]:
    """The run's choice, its runner-up, own senses, one of each other meaning, then the rest."""
    senses = lexicon.senses
    of_entry = slice(senses.first[entry], senses.first[entry + 1])
    by_rank = senses.id[of_entry]
    own_senses = by_rank[senses.kind[of_entry] & Kind.OWN != 0]
    leading = [*first_two, *own_senses.tolist()]
    _, first_of_each_meaning = np.unique(lexicon.meanings[by_rank], return_index=True)
    commonest = by_rank[np.sort(first_of_each_meaning)]
    of_other_meanings = commonest[~np.isin(lexicon.meanings[commonest], lexicon.meanings[leading])]
    ordered = dict.fromkeys([*leading, *of_other_meanings.tolist(), *by_rank.tolist()])
    shown = [sense for sense in ordered if sense != NO_SENSE][:MOST_ALTERNATIVES]
    details = lexicon.details(shown)
    return [details[sense] for sense in shown]
