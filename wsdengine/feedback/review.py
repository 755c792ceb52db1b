"""Choose the uses whose answers would teach most.

stakes.py says which words and senses to ask about. Within each, a use is chosen if the run doubts
it and it resembles many others, unless it repeats one that has been chosen or answered.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.feedback import stakes
from wsdengine.feedback.questions import NO_SENSE_FITS, Alternative, Question
from wsdengine.feedback.stakes import Group
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import NO_SENSE, WORDNET_ONLY, Kind
from wsdengine.results.contexts import Context, contexts
from wsdengine.results.selecting.selection import Selection
from wsdengine.results.selecting.senses import sense_mask
from wsdengine.results.stored import Stored, probability

_USUAL_ALTERNATIVES = 8
"""A word with fewer meanings than this has its list filled up with finer senses."""
_CONTEXT_WIDTH = 120
_SAMPLE_WORDS_A_ROW = 4000
"""Of a large corpus, evenly spaced passages are read. Frequent words show in any sample."""
_FEWEST_SAMPLE_WORDS = 80_000
_MOST_SAMPLE_PASSAGES = 10_000
_MOST_USES = 50_000
_SPARE = 1.3
"""More uses are planned for than are wanted, since some groups have nothing but repeats."""
_SHORTLIST = 6
"""How many uses have their context read, for each one that is planned for."""
_WITHIN_A_MEANING = 0.2
"""What a person's answer on two senses of one meaning is worth, beside one on two meanings."""
_LEAST_DOUBT = 0.03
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
    meaning_confidence: np.ndarray

    def take(self, chosen: np.ndarray | slice) -> "_Uses":
        return _Uses._make(column[chosen] for column in self)

    def followed_by(self, more: "_Uses") -> "_Uses":
        return _Uses._make(map(np.concatenate, zip(self, more, strict=True)))


class _Place(NamedTuple):
    document: str
    text_id: int
    start_char: int
    end_char: int


class _Answered(NamedTuple):
    """A row of feedback/review_answered.sql."""

    text_id: int
    start_char: int
    end_char: int
    entry_id: int
    sense_id: int


class _Contender(NamedTuple):
    """A use on the shortlist. `number` is its position among the uses."""

    number: int
    doubt: float
    place: _Place
    context: Context
    words: frozenset[str]


class _Shortlist:
    """Some uses of one group, and how well the chosen and answered uses already stand for each."""

    def __init__(self, uses: list[_Contender]) -> None:
        self._uses = uses
        self._doubts = np.array([use.doubt for use in uses])
        self._alike = np.array([self._likeness(use.words) for use in uses])
        self._covered = np.zeros(len(uses))

    def cover(self, words: frozenset[str]) -> None:
        """Take into account a use that has these words around it."""
        self._covered = np.maximum(self._covered, self._likeness(words))

    def best(self) -> _Contender | None:
        """The use that stands for most of the remaining doubt. None if only repeats are left."""
        is_new = self._covered < 1
        if not is_new.any():
            return None
        gains = np.maximum(self._alike - self._covered, 0) @ self._doubts
        return self._uses[int(np.argmax(gains * is_new))]

    def _likeness(self, words: frozenset[str]) -> list[float]:
        return [len(words & use.words) / len(words | use.words) for use in self._uses]


def queue(
    stored: Stored,
    lemma: str | None,
    limit: int,
    every_sense: bool = False,
    passed_over: Container[tuple[str, int]] = (),
) -> list[Question]:
    """The uses to ask about, with each word's together and the most useful word first.

    A person is asked about meanings. With `every_sense`, finer differences count as much, and all
    senses are offered. `passed_over` has the document and start_char of uses to leave out.
    """
    lexicon = stored.lexicon
    if stored.corpus.senses == WORDNET_ONLY:
        lexicon = lexicon.without_supplement()
    uses = _sample_of_uses(stored, limit) if lemma is None else _uses_of_word(stored, lemma)
    doubts = _doubts(uses, 1 if every_sense else _WITHIN_A_MEANING)
    answered = stored.session.rows_as(
        _Answered, "feedback/review_answered", corpus=stored.corpus.id
    )
    groups = _groups(lexicon, uses, doubts, answered)

    planned, shortlists = [], []
    for position, share in stakes.shares(groups, round(_SPARE * limit)).items():
        planned.append(groups[position])
        shortlists.append(_drawn(groups[position], doubts, _SHORTLIST * share))
    read = _contenders(stored, uses, doubts, [number for some in shortlists for number in some])
    available = {
        number: use
        for number, use in read.items()
        if (use.place.document, use.place.start_char) not in passed_over
    }
    contenders = [
        _Shortlist([available[number] for number in some if number in available])
        for some in shortlists
    ]
    _cover_answered(stored, planned, contenders, answered)
    return _questions(stored, lexicon, uses, _choose(planned, contenders, limit), every_sense)


def open_uses(stored: Stored, limit: int) -> int:
    """How many uses could still be asked about, or `limit` if there are more."""
    rows = stored.session.value("feedback/count_unsettled", corpus=stored.corpus.id, limit=limit)
    return min(int(rows) + len(_cleared_uses(stored).sense), limit)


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


def _doubts(uses: _Uses, within_a_meaning: float) -> np.ndarray:
    """The chance that each use is wrong. A slip within its meaning may count for less."""
    scale = tables.CONFIDENCE_SCALE
    sense = np.where(uses.confidence == _UNKNOWN, 0.5, uses.confidence / scale)
    meaning = np.where(uses.meaning_confidence == _UNKNOWN, sense, uses.meaning_confidence / scale)
    return np.asarray(1 - meaning + within_a_meaning * (meaning - sense))


def _groups(
    lexicon: Lexicon, uses: _Uses, doubts: np.ndarray, answered: Sequence[_Answered]
) -> list[Group]:
    senses = lexicon.senses
    best_sense = np.where(uses.sense == NO_SENSE, uses.second_sense, uses.sense)
    entries = _by_id(lexicon, senses.entry, best_sense)
    is_first_of_meaning = lexicon.meanings[senses.id] == senses.id
    meanings_of_entry = np.bincount(senses.entry, is_first_of_meaning)
    answers = Counter((use.entry_id, use.sense_id) for use in answered)

    order = np.lexsort((uses.sense, entries))
    order = order[entries[order] != 0]
    is_boundary = (np.diff(entries[order]) != 0) | (np.diff(uses.sense[order]) != 0)
    groups = []
    for members in np.split(order, np.flatnonzero(is_boundary) + 1) if len(order) else ():
        entry, sense = int(entries[members[0]]), int(uses.sense[members[0]])
        group = Group(
            entry=entry,
            sense=sense,
            uses=members,
            doubts=float(doubts[members].sum()),
            has_one_meaning=meanings_of_entry[entry] < 2,
            answers=answers[entry, sense],
        )
        groups.append(group)
    return groups


def _drawn(group: Group, doubts: np.ndarray, count: int) -> list[int]:
    """A sample of a group's uses that favours the doubtful ones. It is the same every time."""
    chances = doubts[group.uses] + _LEAST_DOUBT
    generator = np.random.default_rng(group.answers)
    size = min(count, len(group.uses))
    return sorted(generator.choice(group.uses, size, False, chances / chances.sum()).tolist())


def _contenders(
    stored: Stored, uses: _Uses, doubts: np.ndarray, numbers: list[int]
) -> dict[int, _Contender]:
    numbers = sorted(numbers)  # Uses of one passage are then read together.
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
    return {
        number: _Contender(number, doubts[number] + _LEAST_DOUBT, place, context, _nearest(context))
        for number, place, context in zip(numbers, places, around, strict=True)
    }


def _nearest(context: Context) -> frozenset[str]:
    """The four words on each side. The two next to the use count again, with their side."""
    before, after = (re.findall(r"\w+", side.lower()) for side in (context.left, context.right))
    neighbours = "".join(before[-1:]) + " _", "_ " + "".join(after[:1])
    return frozenset([*before[-4:], *after[:4], *neighbours])


def _cover_answered(
    stored: Stored, groups: list[Group], shortlists: list[_Shortlist], answered: list[_Answered]
) -> None:
    of_entry = defaultdict(list)
    for group, shortlist in zip(groups, shortlists, strict=True):
        of_entry[group.entry].append(shortlist)
    relevant = [use for use in answered if use.entry_id in of_entry]
    around = contexts(stored.session, relevant, _CONTEXT_WIDTH)
    for use, context in zip(relevant, around, strict=True):
        for shortlist in of_entry[use.entry_id]:
            shortlist.cover(_nearest(context))


def _choose(
    groups: list[Group], shortlists: list[_Shortlist], limit: int
) -> dict[int, list[_Contender]]:
    """By entry. Each choice lowers the worth of its group."""
    chosen: dict[int, list[_Contender]] = defaultdict(list)
    best_first = [(-group.worth(), position) for position, group in enumerate(groups)]
    heapq.heapify(best_first)
    while best_first and limit:
        _, position = heapq.heappop(best_first)
        group, shortlist = groups[position], shortlists[position]
        if use := shortlist.best():
            chosen[group.entry].append(use)
            shortlist.cover(use.words)
            group.answers += 1
            limit -= 1
            heapq.heappush(best_first, (-group.worth(), position))
    return chosen


def _questions(
    stored: Stored,
    lexicon: Lexicon,
    uses: _Uses,
    chosen: dict[int, list[_Contender]],
    every_sense: bool,
) -> list[Question]:
    offered = {}
    for entry, of_word in chosen.items():
        for use in of_word:
            first_two = [int(uses.sense[use.number]), int(uses.second_sense[use.number])]
            offered[use] = _alternatives(lexicon, entry, first_two, every_sense)
    details = lexicon.details(sense for senses in offered.values() for sense in senses)
    questions = []
    for use, senses in offered.items():
        alternatives = [Alternative.of(details[sense]) for sense in senses]
        if uses.sense[use.number] == NO_SENSE:
            alternatives.insert(0, NO_SENSE_FITS)
        question = Question(
            corpus=stored.corpus.name,
            document=use.place.document,
            start_char=use.place.start_char,
            left=use.context.left,
            word=use.context.word,
            right=use.context.right,
            lemma=details[senses[0]].lemma,
            pos=details[senses[0]].pos,
            sense_key=alternatives[0].sense_key,
            confidence=probability(int(uses.confidence[use.number])),
            alternatives=alternatives,
        )
        questions.append(question)
    return questions


def _alternatives(
    lexicon: Lexicon, entry: int, first_two: list[int], every_sense: bool
) -> list[int]:
    """The run's choice, its runner-up, own senses, one of each other meaning, then the rest."""
    senses = lexicon.senses
    of_entry = slice(senses.first[entry], senses.first[entry + 1])
    by_rank = senses.id[of_entry]
    own_senses = by_rank[senses.kind[of_entry] & Kind.OWN != 0]
    leading = [sense for sense in (*first_two, *own_senses.tolist()) if sense != NO_SENSE]
    _, first_of_each_meaning = np.unique(lexicon.meanings[by_rank], return_index=True)
    commonest = by_rank[np.sort(first_of_each_meaning)]
    of_other_meanings = commonest[~np.isin(lexicon.meanings[commonest], lexicon.meanings[leading])]
    needed = dict.fromkeys([*leading, *of_other_meanings.tolist()])
    ordered = list(needed | dict.fromkeys(by_rank.tolist()))
    return ordered if every_sense else ordered[: max(len(needed), _USUAL_ALTERNATIVES)]
