"""Draw a random sample of a word's uses, ask about it, and report how right the tagger was.

The answers arrive as corrections do. `results/statistics/audited.py` corrects counts with them.
"""

import math
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.corpus.word_index import offset_of, places, text_of
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.feedback.naming import NONE
from wsdengine.feedback.questions import Alternative, Question
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.results.concordance import Line, lines_at
from wsdengine.results.finding.spans import Spans
from wsdengine.results.finding.uses import searches
from wsdengine.results.inventory import inventory_of
from wsdengine.results.selecting import words
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import audited, correcting, trend, units
from wsdengine.results.statistics.audited import Audited
from wsdengine.results.statistics.correcting import UNANSWERED
from wsdengine.text.english.morphology import POS, lemma_form

DEFAULT_USES = 60
PERSON = "a person"
_CONTEXT_WIDTH = 200


@dataclass(frozen=True)
class AuditedMeaning:
    """How well the tagger finds one meaning. Each `_low` and `_high` is a 95% interval."""

    label: str
    pos: str | None
    meaning: str | None
    """None for the uses that have no sense, or should have none."""
    uses: int
    """As the tagger counted them when the sample was drawn."""
    answers: int
    """How many answers gave this meaning."""
    precision: float | None
    """The share of the tagger's uses of it that are right. None if none of them was answered."""
    precision_low: float | None
    precision_high: float | None
    recall: float | None
    """The share of its true uses that the tagger found. None if no answer gave it."""
    recall_low: float | None
    recall_high: float | None
    share: float
    """Of the word's uses, by the tagger."""
    corrected_share: float
    corrected_low: float
    corrected_high: float


@dataclass(frozen=True)
class Audit:
    """A word's audit: what is still to be answered, and what the answers show."""

    corpus: str
    lemma: str
    by: str | None
    bin: str | None
    uses: int
    sample_size: int
    answered_by: dict[str, int]
    """How many answers came from "a person", and from each language model."""
    questions: list[Question]
    """Those still open. They are in random order, so any first few are a fair sample."""
    meanings: list[AuditedMeaning]
    """It is empty until there is an answer."""
    new_uses: int
    """Those in documents that were added or edited after the sample was drawn."""
    is_outgrown: bool
    is_of_current_run: bool
    """If not, precision and recall describe an earlier run. The corrected counts still hold."""
    skipped: int = 0
    """How many open questions come before an answered one. They widen the intervals."""


class Draw(NamedTuple):
    """A sample that has been drawn, ready to be stored."""

    audit: dict[str, object]
    uses: dict[str, list[object]]


class Sampled(NamedTuple):
    document: str
    text_id: int
    start_char: int
    end_char: int
    answer: str | None
    model: str | None


def lemma_of(texts: SelectedTexts, lexicon: Lexicon, word: str) -> str:
    """The lemma that is audited for a word: the word itself, or else its commonest reading."""
    (search,) = searches(texts.session, lexicon, Selection.of(word))
    if search.own_senses is None:
        raise words.not_in_lexicon(lexicon, word)
    if not search.phrases:
        raise InputError(f"An audit is of all the senses of a word. Give the word, not {word}.")
    found = search.uses(texts).sense
    senses = lexicon.details(np.flatnonzero(search.own_senses).tolist())
    uses = Counter(senses[sense].lemma for sense in found[found > 0].tolist())
    if lemma_form(word) in uses:
        return lemma_form(word)
    return max(sorted({sense.lemma for sense in senses.values()}), key=uses.__getitem__)


def draw(
    texts: SelectedTexts,
    lexicon: Lexicon,
    lemma: str,
    by: str | None,
    bin: str | None,
    size: int | None,
    random: np.random.Generator,
) -> Draw:
    """Take the same number of uses at random from each group, as far as it has that many."""
    uses = audited.uses_to_audit(texts, lexicon, lemma)
    if not len(uses.start):
        raise InputError(f"{texts.corpus.name} has no use of '{lemma}' to audit.")
    stratum_of_text = np.zeros(len(texts.text_ids), np.int64)
    for number, positions in enumerate(trend.group_texts(texts, by, bin).values()):
        stratum_of_text[positions] = number
    _, stratum = np.unique(
        stratum_of_text[texts.positions(text_of(uses.start))], return_inverse=True
    )
    sizes = np.bincount(stratum)
    size = max(DEFAULT_USES, len(sizes)) if size is None else size
    if size < len(sizes):
        raise InputError(
            f"{size} uses cannot cover {len(sizes):,} groups. Raise --uses, or merge the groups "
            "with --bin."
        )
    drawn = [
        random.choice(np.flatnonzero(stratum == number), count, replace=False)
        for number, count in enumerate(correcting.allot(sizes, size))
    ]
    order = {
        use: turn for turn, use in enumerate(random.permutation(np.concatenate(drawn)).tolist())
    }
    key_of = {sense: key for key, sense in audited.senses_of_lemma(texts, lexicon, lemma).items()}
    return Draw(
        audit={
            "corpus_id": texts.corpus.id,
            "lemma": lemma,
            "grouped_by": by,
            "bin": bin,
            "sample_size": size,
            "run_id": texts.run.id,
        },
        uses={
            "text_id": text_of(uses.start).tolist(),
            "start_char": offset_of(uses.start).tolist(),
            "end_char": offset_of(uses.end).tolist(),
            "stratum": (stratum + 1).tolist(),
            "sense_key": [key_of.get(sense) for sense in uses.sense.tolist()],
            "draw": [order.get(use) for use in range(len(stratum))],
        },
    )


def generator(session: Session, seed: int) -> np.random.Generator:
    """Each audit gets other random numbers, even for one seed.

    A new sample must not repeat an old one, since the tagger has been told those answers.
    """
    latest = session.value(sa.select(sa.func.max(tables.audits.c.id))) or 0
    return np.random.default_rng([seed, latest])


def store(session: Session, drawn: Draw) -> None:
    """The new audit replaces the word's old one. The old answers stay as corrections."""
    audits = tables.audits
    old = sa.select(audits.c.id).filter_by(
        corpus_id=drawn.audit["corpus_id"], lemma=drawn.audit["lemma"]
    )
    uses = tables.audited_uses
    session.execute(uses.delete().where(uses.c.audit_id.in_(old)))
    session.execute(audits.delete().where(audits.c.id.in_(old)))
    audit_id = session.value(audits.insert().values(drawn.audit).returning(audits.c.id))
    session.insert_columns(uses, audit_id=[audit_id] * len(drawn.uses["draw"]), **drawn.uses)


def sampled_uses(audit: Audited) -> list[Sampled]:
    return audit.whole.session.rows_as(Sampled, "feedback/audit_sample", audit=audit.row.id)


def report(audit: Audited) -> Audit:
    sample = sampled_uses(audit)
    answered_by = Counter(use.model or PERSON for use in sample if use.answer is not None)
    return Audit(
        corpus=audit.whole.corpus.name,
        lemma=audit.row.lemma,
        by=audit.row.grouped_by,
        bin=audit.row.bin,
        uses=audit.uses,
        sample_size=len(sample),
        answered_by=dict(answered_by),
        questions=_questions(audit, [use for use in sample if use.answer is None]),
        meanings=_meanings(audit) if answered_by else [],
        new_uses=audit.new_uses,
        is_outgrown=audit.is_outgrown,
        is_of_current_run=audit.row.run_id == audit.whole.run.id,
        skipped=audit.skipped,
    )


def _questions(audit: Audited, uses: list[Sampled]) -> list[Question]:
    columns = [(use.text_id, use.start_char, use.end_char) for use in uses]
    text_ids, starts, ends = np.array(columns, np.int64).reshape(-1, 3).T
    spans = Spans(places(text_ids, starts), places(text_ids, ends))
    senses = _offered_senses(audit)
    lines = lines_at(audit.lexicon, audit.whole, spans, _CONTEXT_WIDTH)
    return [_question(line, senses) for line in lines]


def _offered_senses(audit: Audited) -> list[SenseDetails]:
    """Every sense of the lemma, with its meanings in alphabetical order, which favours none.

    An audit that left a sense out would count its uses under another.
    """
    lexicon = audit.lexicon
    if audit.whole.corpus.senses == "wordnet":
        lexicon = lexicon.without_supplement()
    in_use = np.intersect1d(lexicon.senses.id, list(audit.sense_ids.values()))
    return sorted(
        lexicon.details(in_use.tolist()).values(),
        key=lambda sense: (
            POS.index(sense.pos),
            (sense.meaning or "").casefold(),
            (sense.definition or "").casefold(),
        ),
    )


def _question(line: Line, senses: list[SenseDetails]) -> Question:
    nearest = min(senses, key=lambda one: (one.sense_key != line.sense_key, one.pos != line.pos))
    is_ours = nearest.sense_key == line.sense_key
    return Question(
        corpus=line.corpus,
        document=line.document,
        start_char=line.start_char,
        left=line.left,
        word=line.word,
        right=line.right,
        lemma=nearest.lemma,
        pos=nearest.pos,
        sense_key=nearest.sense_key if is_ours else NONE,
        confidence=line.confidence if is_ours else None,
        alternatives=[Alternative.of(sense) for sense in senses],
        is_blind=True,
    )


def _meanings(audit: Audited) -> list[AuditedMeaning]:
    lexicon = audit.lexicon
    meaning_of_sense = lexicon.meanings[inventory_of(lexicon).sense]
    items, sample = audit.sample(meaning_of_sense)
    true = correcting.true_uses(sample, np.zeros(audit.uses, np.int64), 1, len(items))
    precision = correcting.agreement(sample, sample.chosen, len(items))
    recall = correcting.agreement(sample, sample.answer, len(items))
    uses = np.bincount(sample.chosen, minlength=len(items))
    answers = np.bincount(sample.answer[sample.answer != UNANSWERED], minlength=len(items))
    described = [
        units.other_item(audit.row.lemma, Other.NONE),
        *units.describe_meanings(lexicon, items[1:].tolist()),
    ]
    rows = [
        AuditedMeaning(
            label=item.label,
            pos=item.pos,
            meaning=item.meaning,
            uses=uses.item(column),
            answers=answers.item(column),
            precision=_known(precision.value[column]),
            precision_low=_known(precision.low[column]),
            precision_high=_known(precision.high[column]),
            recall=_known(recall.value[column]),
            recall_low=_known(recall.low[column]),
            recall_high=_known(recall.high[column]),
            share=uses.item(column) / audit.uses,
            corrected_share=true.value.item(column) / audit.uses,
            corrected_low=true.low.item(column) / audit.uses,
            corrected_high=true.high.item(column) / audit.uses,
        )
        for column, item in enumerate(described)
        if uses[column] or answers[column]
    ]
    return sorted(rows, key=lambda row: -row.corrected_share)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
