"""Simulations that show whether tests and intervals claim no more certainty than there is."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

import wsdengine
from benchmarks.bench import Bench, Row
from wsdengine.results.statistics import chance, correcting, measures

_SPLITS = 40
_FEWEST_USES = 5
_FREQUENT = 100
_PLANTED = 100
_AUDITS = 100
_ANSWERS = 60
_POPULATION = 3000
_FEWEST_LABELS = 60


def of_documents(bench: Bench) -> Iterator[Row]:
    db = bench.fresh_database()
    wsdengine.annotate(bench.all_speeches, workers=1, db=db)
    yield from random_parts(db)


def random_parts(db: str) -> Iterator[Row]:
    """Parts of a corpus that are drawn at random differ only by chance."""
    uses, words = _counts(db)
    random = np.random.default_rng(0)
    for size in (len(words) // 2, 10, 3, 1):
        splits = [_split(uses, words, random.permutation(len(words)), size) for _ in range(_SPLITS)]
        means = {name: round(np.mean([one[name] for one in splits]), 3) for name in splits[0]}
        yield {"documents": f"{size} against {len(words) - size}"} | means
    yield {"documents": "1 alone"} | _alone(uses, words)
    for times, is_clustered in product((2, 3, 5), (False, True)):
        found = [_planted(uses, words, times, is_clustered, random) for _ in range(_SPLITS // 4)]
        planted = f"{times} times the rate, {'clustered' if is_clustered else 'spread evenly'}"
        yield {"documents": f"halves: {planted}", "found": round(np.mean(found), 3)}


def _counts(db: str) -> tuple[np.ndarray, np.ndarray]:
    """Documents by senses, and the documents' sizes."""
    sizes = wsdengine.query("SELECT document, words FROM documents ORDER BY document", db=db)
    rows = wsdengine.query("SELECT document, sense_key FROM sense_assignments", db=db)
    position = {row["document"]: number for number, row in enumerate(sizes)}
    _, sense = np.unique([row["sense_key"] for row in rows], return_inverse=True)
    uses = np.zeros((len(sizes), sense.max() + 1), np.int64)
    np.add.at(uses, ([position[row["document"]] for row in rows], sense), 1)
    return uses, np.array([row["words"] for row in sizes])


def _compared(
    uses: np.ndarray, words: np.ndarray, order: np.ndarray, size: int
) -> tuple[chance.Spread, chance.Spread]:
    matrix = csr_array(uses)
    sides = chance.spread(matrix, words, [order[:size], order[size:]])
    return sides, chance.spread(matrix, words, [order])


def _split(uses: np.ndarray, words: np.ndarray, order: np.ndarray, size: int) -> Row:
    sides, both = _compared(uses, words, order, size)
    p_values = chance.p_values(sides, both)
    low, high = chance.rate_interval(sides.uses, sides.words, chance.inflation(sides, both))
    rate = both.uses[0] / words.sum()
    covers = (low[0] <= rate) & (rate <= high[0])
    likelihood = measures.log_likelihood(
        sides.uses[0], sides.words[0, 0], sides.uses[1], sides.words[1, 0]
    )
    is_counted, is_frequent = both.uses[0] >= _FEWEST_USES, both.uses[0] >= _FREQUENT
    return {
        "p < 0.05": np.mean(p_values[is_counted] < 0.05),
        "of frequent senses": np.mean(p_values[is_frequent] < 0.05),
        "called real": np.sum(chance.q_values(p_values, sides) < 0.05),
        "log-likelihood > 15": np.sum(likelihood > 15),
        "covered": np.mean(covers[is_counted]),
        "frequent covered": np.mean(covers[is_frequent]),
    }


def _alone(uses: np.ndarray, words: np.ndarray) -> Row:
    """Each document is taken as a whole corpus, so it has no others to borrow from."""
    totals = uses.sum(0)
    rate, covers = totals / words.sum(), []
    for document in range(len(words)):
        one = chance.spread(csr_array(uses[[document]]), words[[document]], [np.arange(1)])
        low, high = chance.rate_interval(one.uses, one.words, chance.inflation(one, one))
        covers.append((low[0] <= rate) & (rate <= high[0]))
    share = np.mean(covers, axis=0)
    return {
        "covered": round(share[totals >= _FEWEST_USES].mean(), 3),
        "frequent covered": round(share[totals >= _FREQUENT].mean(), 3),
    }


def _planted(
    uses: np.ndarray, words: np.ndarray, times: int, is_clustered: bool, random: np.random.Generator
) -> float:
    """The share of some frequent senses that are called real, once one half has more of them."""
    order, size = random.permutation(len(words)), len(words) // 2
    chosen = random.choice(np.flatnonzero(uses.sum(0) >= _FREQUENT), _PLANTED, replace=False)
    cells = np.ix_(order[:size], chosen)
    planted = uses.copy()
    if is_clustered:
        planted[cells] *= times
    else:
        rates = uses[:, chosen].sum(0) / words.sum()
        planted[cells] += random.poisson((times - 1) * np.outer(words[order[:size]], rates))
    sides, both = _compared(planted, words, order, size)
    return float(np.mean(chance.q_values(chance.p_values(sides, both), sides)[chosen] < 0.05))


class _Labelled(NamedTuple):
    """One word's uses. Its meanings are numbered from 0."""

    chosen: np.ndarray
    true: np.ndarray


def of_audits(bench: Bench) -> Iterator[Row]:
    db = bench.fresh_database()
    folder = bench.data / "senseval2-lexical-sample"
    wsdengine.annotate(folder / "eng-lex-samp.evaluation.xml", workers=1, db=db)
    yield from simulated_audits(db, (folder / "paper-subset.wn30.key").read_text())


def simulated_audits(db: str, key_file: str) -> Iterator[Row]:
    """Each word's labelled uses are resampled into a large corpus, which is audited many times."""
    words = _labelled_words(db, key_file)
    random = np.random.default_rng(0)
    # Each group's errors are made so many times as likely as the tagger's are.
    for case, errors in {
        "one group": [1],
        "three groups, errors x0.2, x1, x4": [0.2, 1, 4],
        "twelve groups, errors x0.2 to x4": np.geomspace(0.2, 4, 12).tolist(),
    }.items():
        audits = np.concatenate([_audits(word, errors, random) for word in words], axis=2)
        covers, width, sample_width = audits.mean(axis=2)
        yield {
            "case": case,
            "words": len(words),
            "tagger right": round(
                np.mean([np.mean(word.chosen == word.true) for word in words]), 3
            ),
            "covered": round(covers.mean(), 3),
            "in the worst group": round(covers.min(), 3),
            "width": round(width.mean(), 3),
            "sample's width": round(sample_width.mean(), 3),
        }


def _labelled_words(db: str, key_file: str) -> list[_Labelled]:
    senses = wsdengine.query("SELECT sense_key, meaning FROM sense_meanings", db=db)
    meaning_of = {row["sense_key"]: row["meaning"] for row in senses}
    rows = wsdengine.query("SELECT source_id, meaning FROM sense_assignments", db=db)
    chosen_for = {row["source_id"]: row["meaning"] for row in rows}
    by_word = defaultdict(list)
    for word, instance, key, *_ in map(str.split, key_file.splitlines()):
        by_word[word].append((chosen_for.get(instance, "none"), meaning_of.get(key, "none")))
    words = []
    for pairs in by_word.values():
        if len(pairs) >= _FEWEST_LABELS:
            numbers = np.unique(pairs, return_inverse=True)[1].reshape(-1, 2)
            words.append(_Labelled(*numbers.T))
    return words


def _audits(word: _Labelled, errors: list[float], random: np.random.Generator) -> np.ndarray:
    """Coverage and both widths, by group, for each audit and each meaning with 5% of the uses."""
    groups, size = len(errors), _POPULATION // len(errors)
    items = max(word.chosen.max(), word.true.max()) + 1
    picked = []
    for times in errors:
        odds = np.where(word.chosen == word.true, 1, times)
        picked.append(random.choice(len(odds), size, p=odds / odds.sum()))
    chosen, true = word.chosen[np.concatenate(picked)], word.true[np.concatenate(picked)]
    group = np.repeat(np.arange(groups), size)

    def by_group(values: np.ndarray, uses: np.ndarray | slice = slice(None)) -> np.ndarray:
        cells = group[uses] * items + values[uses]
        return np.bincount(cells, minlength=groups * items).reshape(groups, items)

    share = by_group(true) / size
    is_counted = np.bincount(word.true, minlength=items) >= 0.05 * len(word.true)
    results = []
    each = _ANSWERS // groups
    for _ in range(_AUDITS):
        firsts = range(0, len(group), size)
        drawn = np.concatenate([first + random.choice(size, each, False) for first in firsts])
        answers = np.full(len(group), correcting.UNANSWERED)
        answers[drawn] = true[drawn]
        sample = correcting.Sample(chosen, answers, group)
        _, low, high = (part / size for part in correcting.true_uses(sample, group, groups, items))
        sample_low, sample_high = measures.wilson_interval(by_group(true, drawn), each)
        covers = (low <= share) & (share <= high)
        measured = np.stack([covers, high - low, sample_high - sample_low])
        results.append(measured[:, :, is_counted])
    return np.concatenate(results, axis=2)
