"""A corpus at a glance: its size, what its words are about, and how sure the choices are."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wsdengine import files
from wsdengine.db.database import Session
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.records import ONLY_SENSE
from wsdengine.results.inventory import inventory_of
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts
from wsdengine.text.english.morphology import POS
from wsdengine.text.english.stopwords import STOP_WORDS

_SENSES_A_SUPERSENSE = 12
# Ranked together, verbs such as make and take would fill the list.
_AMBIGUOUS_WORDS = {"n": 10, "v": 5, "a": 3}
_WORDS_SAMPLED = 400_000


@dataclass(frozen=True)
class CountedSense:
    lemma: str
    sense_key: str
    synset: str | None
    definition: str | None
    uses: int


@dataclass(frozen=True)
class SupersenseUses:
    supersense: str | None
    uses: int
    commonest_senses: list[CountedSense]


@dataclass(frozen=True)
class ConfidenceBand:
    low: float
    high: float
    share: float
    """Of the words that had several senses to choose from."""


@dataclass(frozen=True)
class AmbiguousWord:
    lemma: str
    pos: str
    uses: int
    senses: int
    """How many of its senses the corpus uses."""
    meanings: int


@dataclass(frozen=True)
class Overview:
    corpus: str
    lexicon: str
    method: str
    documents: int
    words: int
    assignments: int
    distinct_senses: int
    supersenses: list[SupersenseUses]
    confidence: list[ConfidenceBand]
    """Always of the whole corpus. It is empty if the method gives no confidences."""
    is_confidence_sampled: bool
    ambiguous_words: list[AmbiguousWord]
    """Those that are used most often outside their commonest meaning."""


def overview(session: Session, lexicon: Lexicon, texts: SelectedTexts) -> Overview:
    whole = texts.whole
    current_ids = inventory_of(lexicon).sense
    uses = np.bincount(current_ids, counts.totals(session, texts, len(current_ids))).astype(int)
    commonest_first = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    passage_step = whole.words // _WORDS_SAMPLED + 1
    return Overview(
        corpus=whole.corpus.name,
        lexicon=lexicon.name,
        method=whole.run.method,
        documents=len(np.unique(texts.text_ids)),
        words=texts.words,
        assignments=int(uses.sum()),
        distinct_senses=len(commonest_first),
        supersenses=_supersenses(lexicon, commonest_first, uses),
        confidence=_confidence(session, whole, passage_step),
        is_confidence_sampled=passage_step > 1,
        ambiguous_words=_ambiguous_words(lexicon, commonest_first, uses),
    )


def _supersenses(lexicon: Lexicon, sense_ids: np.ndarray, uses: np.ndarray) -> list[SupersenseUses]:
    """Add up the uses of each supersense. `sense_ids` are those in use, commonest first."""
    classes = inventory_of(lexicon).supersense[sense_ids]
    groups = [sense_ids[classes == one_class] for one_class in np.unique(classes)]
    leading = [group[:_SENSES_A_SUPERSENSE].tolist() for group in groups]
    details = lexicon.details(sense_id for group in leading for sense_id in group)
    supersenses = [
        SupersenseUses(
            supersense=details[commonest[0]].supersense,
            uses=int(uses[group].sum()),
            commonest_senses=[_counted(details[sense_id], uses) for sense_id in commonest],
        )
        for group, commonest in zip(groups, leading, strict=True)
    ]
    return sorted(supersenses, key=lambda row: (-row.uses, row.supersense or ""))


def _counted(sense: SenseDetails, uses: np.ndarray) -> CountedSense:
    count = int(uses[sense.id])
    return CountedSense(sense.lemma, sense.sense_key, sense.synset, sense.definition, count)


def _ambiguous_words(
    lexicon: Lexicon, sense_ids: np.ndarray, uses: np.ndarray
) -> list[AmbiguousWord]:
    """Find the words most often used outside their commonest sense. `sense_ids` is as above."""
    inventory = inventory_of(lexicon)
    words = []
    for pos, wanted in _AMBIGUOUS_WORDS.items():
        of_pos = sense_ids[inventory.pos[sense_ids] == POS.index(pos)]
        _, firsts, lemmas, sense_counts = np.unique(
            inventory.lemma[of_pos], return_index=True, return_inverse=True, return_counts=True
        )
        lemma_uses = np.bincount(lemmas, uses[of_pos]).astype(int)
        commonest = of_pos[firsts]
        _, of_meaning, meanings = np.unique(
            lexicon.meanings[of_pos], return_index=True, return_inverse=True
        )
        meaning_counts = np.bincount(lemmas[of_meaning])
        in_commonest_meaning = np.zeros(len(lemma_uses))
        np.maximum.at(in_commonest_meaning, lemmas[of_meaning], np.bincount(meanings, uses[of_pos]))
        other_uses = lemma_uses - in_commonest_meaning
        ranked = np.argsort(-other_uses, kind="stable")[: np.count_nonzero(other_uses)]
        # Some spare words are read, since stop words are passed over.
        ranked = ranked[: 5 * wanted]
        details = lexicon.details(commonest[ranked].tolist())
        candidates = [
            AmbiguousWord(
                lemma=details[int(commonest[lemma])].lemma,
                pos=pos,
                uses=int(lemma_uses[lemma]),
                senses=int(sense_counts[lemma]),
                meanings=int(meaning_counts[lemma]),
            )
            for lemma in ranked
        ]
        words += [word for word in candidates if word.lemma not in STOP_WORDS][:wanted]
    return words


def _confidence(session: Session, whole: SelectedTexts, passage_step: int) -> list[ConfidenceBand]:
    rows = session.rows(
        "results/confidence_tenths",
        corpus=whole.corpus.id,
        run=whole.run.id,
        n=passage_step,
        only_sense=ONLY_SENSE,
    )
    by_tenth: Counter[int] = Counter()
    for row in rows:
        by_tenth[min(row.tenth, 9)] += row.uses  # The last band includes 100%.
    if not by_tenth:
        return []
    return [
        ConfidenceBand(tenth / 10, (tenth + 1) / 10, by_tenth[tenth] / by_tenth.total())
        for tenth in range(10)
    ]


def versions(session: Session) -> dict[str, str]:
    rows = session.rows("results/corpus_versions")
    return {row.name: files.digest(repr(tuple(row))) for row in rows}
