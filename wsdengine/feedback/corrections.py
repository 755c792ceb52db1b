"""Store a user's verdict on one use of a word: a span of text, and a sense key or none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine import overrides
from wsdengine.corpus import corpora
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError
from wsdengine.feedback import naming, spans
from wsdengine.feedback.naming import Sense
from wsdengine.feedback.spans import Sentence, Span
from wsdengine.text.english.morphology import fold, lemma_form
from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.entry_index import EntryIndex

UNDO = "undo"


@dataclass(frozen=True)
class Correction:
    """A user's answer for one word. `sense` names a sense or a meaning, or is "none" or "undo"."""

    document: str
    start_char: int
    sense: str
    word: str | None = None
    """If given, the word or words that must stand there."""
    end_char: int | None = None
    """If given, where the span ends. Otherwise it is the word or multiword that has the sense."""
    lemma: str | None = None
    """Lets a word have a sense of this lemma, although it is not spelt as a form of it."""
    corpus: str | None = None
    place: str | None = field(default=None, compare=False, repr=False)
    """Where it was read, such as "Row 3 of fixes.csv", for error messages."""


@dataclass(frozen=True)
class Answer(Correction):
    """The answer to a `Question`: a correction that also says who gave it."""

    model: str | None = None
    """The name of the language model that answered, or None for a person."""
    definition: str | None = None
    """What the word means here, if a model found that no listed sense fits."""


class Action(StrEnum):
    SET = "set"
    CLEARED = "cleared"
    UNDONE = "undone"
    BLANK = "blank"


class StoredCorrection(NamedTuple):
    text_id: int
    start_char: int
    word: str
    sense_key: str | None


def apply(
    session: Session,
    corrections: Iterable[Correction],
    default_corpus: str | None,
    indexes: Mapping[int, EntryIndex],
) -> dict[str, int]:
    """Returns how many were set, cleared, undone and left blank. `indexes` is by lexicon id."""
    counts: Counter[str] = Counter()
    changed_texts: dict[int, set[int]] = defaultdict(set)
    for correction in corrections:
        action = _action(correction)
        counts[action.value] += 1
        if action is Action.BLANK:
            continue
        with placed(correction):
            corpus = corpora.find(session, correction.corpus or default_corpus)
            if action is Action.UNDONE:
                text_id = _undo(session, corpus, correction)
            else:
                text_id = _store(session, corpus, indexes[corpus.lexicon_id], correction)
        changed_texts[corpus.id].add(text_id)
    for corpus_id, text_ids in changed_texts.items():
        overrides.refresh_texts(session, corpus_id, sorted(text_ids))
    return dict(counts)


@contextmanager
def placed(correction: Correction) -> Iterator[None]:
    """Make an error say which row of a file it is about."""
    try:
        yield
    except InputError as error:
        if correction.place is None:
            raise
        raise InputError(f"{correction.place}: {error}") from None


def _action(correction: Correction) -> Action:
    actions = {"": Action.BLANK, naming.NONE: Action.CLEARED, UNDO: Action.UNDONE}
    return actions.get(correction.sense.strip().lower(), Action.SET)


def _undo(session: Session, corpus: CorpusRow, correction: Correction) -> int:
    """Returns the id of the text that had the correction."""
    stored = session.row_as(
        StoredCorrection,
        "feedback/correction_at",
        corpus=corpus.id,
        document=correction.document,
        start=spans.storable_offset(correction.start_char),
    )
    if stored is None:
        raise InputError(
            f"{correction.document} has no correction at {correction.start_char}. "
            "The `corrections` view lists them."
        )
    delete = tables.corrected_spans.delete()
    session.execute(delete.filter_by(text_id=stored.text_id, start_char=stored.start_char))
    span = Span(stored.start_char, stored.word)
    _answer_audits(session, corpus, stored.text_id, span, answer=None, model=None)
    return stored.text_id


def _store(session: Session, corpus: CorpusRow, index: EntryIndex, correction: Correction) -> int:
    """Returns the id of the text.

    The new correction replaces those that it overlaps, but a model's never replaces a person's.
    """
    text = corpora.live_text(session, corpus, correction.document)
    sentence = spans.sentence_at(session, text.id, correction.start_char)
    if sentence is None:
        raise no_word(correction.document, correction.start_char)
    possible = _possible_spans(sentence, correction)
    if _action(correction) is Action.CLEARED:
        span, sense_key = possible[0], None
    else:
        entries = {entry for span in possible for entry in _entries_of(span, index)}
        entries.update(index.all_entries(correction.lemma) if correction.lemma else ())
        senses = naming.senses_named(session, corpus, correction.sense, entries)
        span, sense = _match(possible, senses, index, correction)
        of_word = [other for other in senses if other.entry_id == sense.entry_id]
        sense_key = _likeliest(session, corpus, text.id, span, of_word).key
    model = definition = None
    if isinstance(correction, Answer):
        model, definition = correction.model, correction.definition
    was_asked = _answer_audits(session, corpus, text.id, span, sense_key or naming.NONE, model)
    has_nothing_to_clear = not (sense_key or any(word.overlaps(span) for word in sentence.words))
    if has_nothing_to_clear and not was_asked:
        raise no_word(correction.document, correction.start_char)
    place = {"text": text.id, "start": span.start_char, "end": span.end_char}
    if has_nothing_to_clear or (model and session.value("feedback/answered_by_person", **place)):
        return sentence.text_id
    session.execute("feedback/delete_overlapping", **place)
    session.execute(
        tables.corrected_spans.insert().values(
            text_id=text.id,
            start_char=span.start_char,
            sentence=sentence.number,
            word=span.word,
            sense_key=sense_key,
            source_id=span.source_id,
            model=model,
            definition=definition,
        )
    )
    return sentence.text_id


def _entries_of(span: Span, index: EntryIndex) -> list[int]:
    """The words that a span was analysed as, or is spelt as a form of."""
    return [entry for entry in (span.entry_id, *index.all_entries(span.word)) if entry is not None]


def _likeliest(
    session: Session, corpus: CorpusRow, text_id: int, span: Span, senses: list[Sense]
) -> Sense:
    """Of a meaning's senses, the one that the run chose or ranked second, else the commonest."""
    if len(senses) > 1:
        rows = sa.select(*tables.assignments.c["sense_id", "second_sense_id"])
        rows = rows.filter_by(text_id=text_id, run_id=corpus.current_run_id)
        by_id = {sense.id: sense for sense in senses}
        for sense_id in session.row(rows.filter_by(start_char=span.start_char)) or ():
            if sense_id in by_id:
                return by_id[sense_id]
    return senses[0]


def _answer_audits(
    session: Session,
    corpus: CorpusRow,
    text_id: int,
    span: Span,
    answer: str | None,
    model: str | None,
) -> bool:
    """Answer the audits that have the span in their sample. Returns whether any was changed."""
    result = session.execute(
        "feedback/answer_audits",
        corpus=corpus.id,
        text=text_id,
        start=span.start_char,
        end=span.end_char,
        answer=answer,
        model=model,
    )
    return result.rowcount > 0


def no_word(document: str, start_char: int) -> InputError:
    return InputError(
        f"{document} has no content word at {start_char}. Give a start_char that "
        "`wsdengine concordance` or `sense_assignments` shows."
    )


def _possible_spans(sentence: Sentence, correction: Correction) -> list[Span]:
    """The spans that a correction may be about, the likeliest first."""
    document, start = correction.document, correction.start_char
    if correction.end_char is None:
        possible = sentence.spans_at(start)
        if not possible:
            raise no_word(document, start)
    elif span := sentence.span(start, correction.end_char):
        possible = [span]
    else:
        raise InputError(
            f"{start} to {correction.end_char} in {document} is not one or more whole words of "
            "one sentence. Check start_char and end_char."
        )
    if not correction.word:
        return possible
    spelt_so = [span for span in possible if span.word.split() == correction.word.split()]
    if not spelt_so:
        raise InputError(
            f"{document} has '{possible[0].word}' at {possible[0].start_char}, not "
            f"'{correction.word}'. If the text has changed, find the word's new start_char."
        )
    return spelt_so


def _match(
    possible: list[Span], senses: list[Sense], index: EntryIndex, correction: Correction
) -> tuple[Span, Sense]:
    """The likeliest span that is a form of one of the senses' lemmas, and that sense.

    Asking for a form catches wrong offsets and mistyped senses.
    """
    for span in possible:
        entries = _entries_of(span, index)
        fitting = [sense for sense in senses if sense.entry_id in entries]
        if fitting:
            analysed = [sense for sense in fitting if sense.entry_id == span.entry_id]
            is_named = fitting[0].key == correction.sense.strip()
            return span, fitting[0] if is_named or not analysed else analysed[0]
    span = possible[0]
    for sense in senses:
        if sense.lemma == lemma_form(correction.lemma or ""):
            return span, sense
    # A misspelling, an abbreviation or "gave it up" is a form of no lemma, so any may be meant.
    is_in_lexicon = span.entry_id is not None or bool(index.all_entries(span.word))
    if not is_in_lexicon and fold(span.word) not in STOP_WORDS:
        return span, senses[0]
    raise InputError(
        f"{correction.sense} is not a sense of '{span.word}'. `wsdengine senses WORD` lists them. "
        f"If the word does stand for '{senses[0].lemma}' here, give that as its lemma."
    )
