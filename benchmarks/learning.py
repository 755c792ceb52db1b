"""The learning curve: errors on some uses of a word after corrections of others.

Every labelled use is first corrected and turned into a lesson, as `learn` would do it. Each trial
then teaches a random few of a word's lessons, and scores the word's other lessons. Half of the
words served to choose the constants of learning, and the other half are the test.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row
from benchmarks.systems import System
from training.data import jargon
from wsdengine.api.opening import find_corpus, opened
from wsdengine.feedback import making_lessons
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods import catalogue
from wsdengine.methods.learning import lessons
from wsdengine.methods.learning.lessons import Lesson
from wsdengine.methods.learning.taught import senses_in
from wsdengine.methods.learning.taught_word import Sense, TaughtWord
from wsdengine.methods.learning.use_vectors import UseVectors
from wsdengine.methods.loaded_model import LoadedModel
from wsdengine.methods.neural.uses import Use
from wsdengine.text.entry_index import EntryIndex

_TRIALS = 5
_TRIALS_OF_FEW_WORDS = 30
_FEW_WORDS = 10
_FEWEST_OF_A_CLEAR_SENSE = 10
_NONES = 4
_OWN = ":jargon:"


class Word(NamedTuple):
    lessons: list[Lesson]
    is_test: bool
    kind_of: Callable[[str | None], object] = str
    """Two sense keys count as one answer if this gives the same for both."""


class _RememberedVectors(UseVectors):
    """Each use is read once, however many trials it is in."""

    def __init__(self, lexicon: Lexicon, model: LoadedModel | None) -> None:
        super().__init__(lexicon, model)
        self._known: dict[tuple[str, int, int], np.ndarray] = {}
        self._centres: dict[str, np.ndarray] = {}

    def of_uses(self, uses: Sequence[Use]) -> np.ndarray:
        new = [use for use in uses if (use.text, use.start, use.pos) not in self._known]
        if new:
            for use, row in zip(new, super().of_uses(new), strict=True):
                self._known[use.text, use.start, use.pos] = row
        return np.array([self._known[use.text, use.start, use.pos] for use in uses])

    def centre(self, uses: Sequence[Use]) -> np.ndarray:
        for use in uses:
            if use.text not in self._centres:
                self._centres[use.text] = super().centre([use])
        return np.mean([self._centres[use.text] for use in uses], axis=0)


class Pupil(NamedTuple):
    """What it takes to learn from lessons and to answer."""

    reader: UseVectors
    senses: dict[str | None, Sense]
    index: EntryIndex


def curve(bench: Bench) -> Iterator[Row]:
    """The percentage of wrong answers."""
    db = jargon.database(bench.lexicon_database, bench.cache, examples=0)
    _correct_lexical_sample(bench, db)
    _correct_jargon(db)
    for system in bench.systems:
        if catalogue.settings(*system).method.gives_probabilities:
            pupil, (of_sample, of_jargon) = prepared(db, system, ["sample", "jargon"])
            sets = {
                "clearly different senses": list(filter(None, map(_clear_pair, _words(of_sample)))),
                "jargon": list(_jargon_words(of_jargon)),
                "lexical sample": _words(of_sample),
            }
            for split in ("test", "tuning"):
                for name, words in sets.items():
                    chosen = [word for word in words if word.is_test == (split == "test")]
                    row = {"system": system.name, "words": f"{name} ({split}: {len(chosen)})"}
                    yield row | errors(chosen, pupil)


def reach_of_none(bench: Bench) -> Iterator[Row]:
    """The percentage of a word's other uses that lose their row after four answers of `none`."""
    db = bench.fresh_database()
    _correct_lexical_sample(bench, db)
    pupil, (of_sample,) = prepared(db, System("hybrid", {}), ["sample"])
    for split in ("test", "tuning"):
        words = [word for word in _words(of_sample) if word.is_test == (split == "test")]
        yield {"words": f"{split}: {len(words)}"} | removed(words, pupil)


def removed(words: list[Word], pupil: Pupil) -> Row:
    """The four are either any uses at all, or uses of one sense, as if the lexicon lacked it."""
    is_removed = defaultdict(list)
    for trial in range(_TRIALS):
        for word in words:
            uses = random.Random(trial).sample(word.lessons, len(word.lessons))
            taught = [replace(lesson, sense_key=None) for lesson in uses[:_NONES]]
            answers = _answers(taught, uses[_NONES:], pupil)
            is_removed["after any four"] += [answer is None for answer in answers]

            counts = Counter(lesson.sense_key for lesson in word.lessons).most_common(2)
            missing, count = counts[-1]
            if len(counts) < 2 or count < 2 * _NONES:
                continue
            uses.sort(key=lambda lesson: lesson.sense_key != missing)
            uses = [_without(lesson, missing) for lesson in uses]
            answers = _answers(uses[:_NONES], uses[_NONES:], pupil)
            for lesson, answer in zip(uses[_NONES:], answers, strict=True):
                kind = "of other senses" if lesson.sense_key else "of the missing sense"
                is_removed[kind].append(answer is None)
    return {name: round(100 * float(np.mean(flags)), 1) for name, flags in is_removed.items()}


def _without(lesson: Lesson, missing: str) -> Lesson:
    others = {key: value + 1e-4 for key, value in lesson.untaught.items() if key != missing}
    untaught = {key: value / sum(others.values()) for key, value in others.items()}
    answer = None if lesson.sense_key == missing else lesson.sense_key
    return replace(lesson, sense_key=answer, untaught=untaught)


def _correct_lexical_sample(bench: Bench, db: str) -> None:
    """The instances that have one right sense."""
    folder = bench.data / "senseval2-lexical-sample"
    lines = (line.split() for line in (folder / "paper-subset.wn30.key").read_text().splitlines())
    gold = {instance: keys[0] for _, instance, *keys in lines if len(keys) == 1}
    source = folder / "eng-lex-samp.evaluation.xml"
    wsdengine.annotate(source, db=db, corpus="sample", method="first-sense")
    rows = wsdengine.query("SELECT * FROM sense_assignments WHERE corpus = 'sample'", db=db)
    corrections = [
        wsdengine.Correction(row["document"], row["start_char"], gold[row["source_id"]])
        for row in rows
        if gold.get(row["source_id"], "").startswith(f"{row['lemma']}%")
    ]
    wsdengine.correct(corrections, db=db, corpus="sample")


def _correct_jargon(db: str) -> None:
    """Uses that do not mean the own sense get the first sense here, and are relabelled later."""
    records, corrections = [], []
    for sense in jargon.senses():
        known = wsdengine.senses(sense.lemma, pos=sense.pos, db=db)
        own_key = next(one.sense_key for one in known if one.definition == sense.definition)
        for sentence in sense.meant + sense.other:
            name = str(len(records))
            records.append((name, sentence.replace("*", "")))
            answer = own_key if sentence in sense.meant else known[0].sense_key
            corrections.append(wsdengine.Correction(name, sentence.index("*"), answer))
    wsdengine.ingest(records, db=db, corpus="jargon")
    wsdengine.correct(corrections, db=db, corpus="jargon")


def prepared(db: str, system: System, names: list[str]) -> tuple[Pupil, list[list[Lesson]]]:
    """The lessons of some corpora, and a pupil that has read them all."""
    with opened(db) as database:
        corpora = [find_corpus(database, name) for name in names]
        method = catalogue.settings(*system).build(Lexicon(database, corpora[0].lexicon_id))
        with database.read() as session:
            by_corpus = [making_lessons.lessons_of(session, corpus, method) for corpus in corpora]
        every_lesson = [lesson for some in by_corpus for lesson in some]
        senses = senses_in(every_lesson, method.lexicon)
        pupil = Pupil(_RememberedVectors.of(method), senses, method.lexicon.index)
        pupil.reader.of_uses([lesson.use for lesson in every_lesson])
    return pupil, by_corpus


def _words(of_sample: list[Lesson]) -> list[Word]:
    by_word = lessons.by_word(of_sample)
    return [Word(by_word[word], number % 2 == 1) for number, word in enumerate(sorted(by_word))]


def _clear_pair(word: Word) -> Word | None:
    """A noun's commonest sense, and its commonest in another supersense."""
    counts = Counter(lesson.sense_key for lesson in word.lessons)
    common = [key for key, count in counts.most_common() if count >= _FEWEST_OF_A_CLEAR_SENSE]
    unlike = [key for key in common if key.split(":")[1] != common[0].split(":")[1]]
    if word.lessons[0].pos != "n" or not unlike:
        return None
    pair = common[0], unlike[0]
    return word._replace(lessons=[one for one in word.lessons if one.sense_key in pair])


def _jargon_words(of_jargon: list[Lesson]) -> Iterator[Word]:
    """A use that does not mean the own sense is taught as WordNet's likeliest, and any counts."""
    by_word = lessons.by_word(of_jargon)
    for sense in jargon.senses():
        texts = {sentence.replace("*", "") for sentence in sense.meant + sense.other}
        of_word = by_word.get((sense.lemma, sense.pos), [])
        relabelled = []
        for lesson in (lesson for lesson in of_word if lesson.text in texts):
            others = {key: value for key, value in lesson.untaught.items() if _OWN not in key}
            keeps_answer = _OWN in lesson.sense_key or not others
            answer = lesson.sense_key if keeps_answer else max(others, key=others.get)
            relabelled.append(replace(lesson, sense_key=answer))
        yield Word(relabelled, sense.split == "test", lambda key: _OWN in str(key))


def _for_each_sense(count: int, word: Word, pool: list[Lesson]) -> list[Lesson]:
    of_kind = defaultdict(list)
    for lesson in pool:
        of_kind[word.kind_of(lesson.sense_key)].append(lesson)
    return [lesson for some in of_kind.values() for lesson in some[:count]]


def _with_one_wrong(count: int, word: Word, pool: list[Lesson]) -> list[Lesson]:
    """The last of the pool is given the answer of a use of another sense."""
    kind = word.kind_of(pool[-1].sense_key)
    wrong = [one.sense_key for one in pool if word.kind_of(one.sense_key) != kind][:1]
    mistakes = [replace(pool[-1], sense_key=key) for key in wrong]
    return _for_each_sense(count, word, pool[:-1]) + mistakes


def _mistakes_only(count: int, word: Word, pool: list[Lesson]) -> list[Lesson]:
    mistakes = [one for one in pool if word.kind_of(_best(one)) != word.kind_of(one.sense_key)]
    return mistakes[:count]


_TEACHINGS = {
    "untaught": partial(_for_each_sense, 0),
    "1 a sense": partial(_for_each_sense, 1),
    "2": partial(_for_each_sense, 2),
    "5": partial(_for_each_sense, 5),
    "10": partial(_for_each_sense, 10),
    "5 mistakes only": partial(_mistakes_only, 5),
    "1 wrong alone": partial(_with_one_wrong, 0),
    "5 and 1 wrong": partial(_with_one_wrong, 5),
}


def errors(words: list[Word], pupil: Pupil) -> Row:
    """Three uses in ten of each sense are tested, and the others are the pool to teach from."""
    is_wrong = defaultdict(list)
    for trial in range(_TRIALS if len(words) > _FEW_WORDS else _TRIALS_OF_FEW_WORDS):
        for word in words:
            shuffled = random.Random(trial).sample(word.lessons, len(word.lessons))
            shuffled.sort(key=lambda lesson: str(word.kind_of(lesson.sense_key)))
            is_tested = [(number + trial) % 10 in (0, 3, 7) for number in range(len(shuffled))]
            tested = list(compress(shuffled, is_tested))
            pool = list(compress(shuffled, np.logical_not(is_tested)))
            random.Random(trial).shuffle(pool)
            for name, choose in _TEACHINGS.items():
                answers = _answers(choose(word, pool), tested, pupil)
                for lesson, answer in zip(tested, answers, strict=True):
                    is_wrong[name].append(word.kind_of(answer) != word.kind_of(lesson.sense_key))
    return {name: round(100 * float(np.mean(flags)), 1) for name, flags in is_wrong.items()}


def _best(lesson: Lesson) -> str:
    return max(lesson.untaught, key=lesson.untaught.get)


def _answers(taught: list[Lesson], tested: list[Lesson], pupil: Pupil) -> list[str | None]:
    if not taught:
        return [_best(lesson) for lesson in tested]
    keys = list({key: 0 for one in taught + tested for key in (one.sense_key, *one.untaught)})
    scores = TaughtWord(taught, pupil.senses, pupil.reader, pupil.index).scores(
        vectors=pupil.reader.of_uses([lesson.use for lesson in tested]),
        owner=np.repeat(np.arange(len(tested)), len(keys)),
        senses=np.tile([pupil.senses[key].id for key in keys], len(tested)),
        untaught=np.array([lesson.untaught.get(key, 0) for lesson in tested for key in keys]),
    )
    return [keys[best] for best in scores.reshape(len(tested), -1).argmax(1)]
