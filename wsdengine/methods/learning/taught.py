"""A method with lessons: one more term in its log-linear score, for the words that were taught.

Lessons wrap a method, and are not listed among its sources, because they can also add candidates:
"no sense", or a sense of another part of speech. Other words are scored exactly as without them.

When a change here, or in what this calls, changes answers, raise runs.identity.LEARNING_VERSION.
"""

from collections.abc import Callable

import numpy as np

from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Evidence, Method, Scores
from wsdengine.methods.batch import Batch
from wsdengine.methods.learning import lessons
from wsdengine.methods.learning.lessons import Lesson
from wsdengine.methods.learning.taught_word import LEAST_PROBABILITY, Sense, TaughtWord
from wsdengine.methods.learning.use_vectors import UseVectors
from wsdengine.records import NO_SENSE
from wsdengine.text.english.morphology import fold
from wsdengine.text.entry_index import NONE

_KEYS_AT_ONCE = 10_000
_NO_SENSE = Sense(key=None, id=NO_SENSE, synset_id=0, entry_id=None, examples="")


def senses_in(all_lessons: list[Lesson], lexicon: Lexicon) -> dict[str | None, Sense]:
    """Look up the senses that the lessons name, by key. Any that the lexicon lacks is omitted."""
    keys = {key for lesson in all_lessons for key in (lesson.sense_key, *lesson.untaught)}
    wanted = sorted(key for key in keys if key is not None)
    senses = [_NO_SENSE]
    with lexicon.database.read() as session:
        for first in range(0, len(wanted), _KEYS_AT_ONCE):
            some_keys = wanted[first : first + _KEYS_AT_ONCE]
            senses += session.rows_as(
                Sense, "feedback/senses_with_keys", lexicon=lexicon.id, keys=some_keys
            )
    return {sense.key: sense for sense in senses}


class Taught(Method):
    gives_probabilities = True

    def __init__(self, untaught: Method, stored_lessons: str | None) -> None:
        super().__init__(untaught.options, untaught.lexicon, untaught.statistics)
        self.untaught = untaught
        # These two are the class's in other methods, but here they depend on the wrapped one.
        self.name = untaught.name  # type: ignore[misc]
        self.scores_lone_candidates = untaught.scores_lone_candidates  # type: ignore[misc]
        all_lessons = lessons.from_json(stored_lessons)
        senses = senses_in(all_lessons, self.lexicon)
        usable = [lesson for lesson in all_lessons if lesson.sense_key in senses]
        reader = UseVectors.of(untaught)
        self.words: dict[int, TaughtWord] = {}
        """By entry. A lesson whose word or answer is not in this lexicon is passed over."""
        for (lemma, pos), word_lessons in lessons.by_word(usable).items():
            entry = self.lexicon.index.entry(lemma, pos)
            if entry != NONE:
                self.words[entry] = TaughtWord(word_lessons, senses, reader, self.lexicon.index)
        self._reader = reader

    def candidates(self, batch: Batch) -> Batch:
        """A taught word may have any answer that it was taught.

        A sense of another lemma needs the same spelling: "saw" may be a tool, but "seen" may not.
        """
        batch = self.untaught.candidates(batch)
        owners, added = [], []
        for target in np.flatnonzero(self._is_taught(batch)).tolist():
            present = batch.sense[batch.candidates.span(target)]
            entry, spelling = batch.targets.entry[target], fold(batch.targets.word[target])
            word = self.words[entry]
            for answer in word.answers:
                fits = answer.entry_id in (entry, None) or (answer.key, spelling) in word.spellings
                if fits and answer.id not in present:
                    owners.append(target)
                    added.append(answer)
        return batch.with_candidates(
            owner=np.array(owners, np.int64),
            sense=np.array([answer.id for answer in added], np.int64),
            synset=np.array([answer.synset_id for answer in added], np.int64),
        )

    def _is_taught(self, batch: Batch) -> np.ndarray:
        is_taught = np.isin(batch.targets.entry, list(self.words))
        return np.asarray(is_taught & (batch.candidates.sizes > 0))

    def score(self, batch: Batch) -> Scores:
        candidates = batch.candidates
        narrow = self.untaught.candidates(batch.plain())
        untaught = self.untaught.score(narrow)
        # Added candidates follow their target's others, and had no probability.
        positions = narrow.candidates.counting_from(candidates.first)
        before = np.full(len(batch.sense), np.log(LEAST_PROBABILITY))
        before[positions] = untaught.values
        is_taught = self._is_taught(narrow)
        after = before.copy()
        if is_taught.any():
            vectors = self._reader.of_targets(narrow, is_taught)
            entries = batch.targets.entry[is_taught]
            for entry in np.unique(entries).tolist():
                is_of_word = candidates.spread(is_taught & (batch.targets.entry == entry))
                _, owner = np.unique(candidates.owner[is_of_word], return_inverse=True)
                after[is_of_word] = self.words[entry].scores(
                    vectors[entries == entry],
                    owner,
                    batch.sense[is_of_word],
                    np.exp(before[is_of_word]),
                )
        is_changed = candidates.spread(is_taught)
        values = np.where(is_changed, candidates.log_softmax(after), before)
        return Scores(
            values=values,
            has_evidence=None
            if untaught.has_evidence is None
            else untaught.has_evidence | is_taught,
            evidence=_evidence(untaught, positions, is_changed, after - before),
            fit=_raised_fit(untaught.fit, is_taught, (after - before)[candidates.best(values)]),
        )


def _evidence(
    untaught: Scores, positions: np.ndarray, is_changed: np.ndarray, gain: np.ndarray
) -> Callable[[int], Evidence]:
    """`positions` says where the untaught method's candidates stand among all."""

    def evidence(candidate: int) -> Evidence:
        rows: Evidence = []
        if is_changed[candidate]:
            rows.append({"evidence": "lessons", "weight": float(gain[candidate])})
        for place in np.flatnonzero(positions == candidate).tolist():
            rows += untaught.evidence(place)
        return rows

    return evidence


def _raised_fit(
    fit: np.ndarray | None, is_taught: np.ndarray, winners_gain: np.ndarray
) -> np.ndarray | None:
    """The odds that any candidate is right grow as much as the lessons favour the winner."""
    if fit is None:
        return None
    weight = fit * np.exp(np.clip(winners_gain, 0, 20))
    return np.where(is_taught, weight / (weight + 1 - fit), fit)
