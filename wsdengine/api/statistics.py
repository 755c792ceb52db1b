"""Functions that count senses: trends, keyness and collocates."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from wsdengine import files
from wsdengine.api.opening import reading_corpus
from wsdengine.corpus import corpora
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, missing_extra, unknown
from wsdengine.files import PathLike
from wsdengine.results.finding.uses import all_spans, searches
from wsdengine.results.selecting.selection import Names, Selection, Where
from wsdengine.results.selecting.senses import sense_mask
from wsdengine.results.selecting.speakers import is_speaker_field
from wsdengine.results.selecting.texts import SelectedTexts, select
from wsdengine.results.statistics import collocates as collocating
from wsdengine.results.statistics import fields
from wsdengine.results.statistics import keyness as keywords
from wsdengine.results.statistics import trend as trends
from wsdengine.results.statistics.collocates import Collocate, Measure
from wsdengine.results.statistics.fields import Field
from wsdengine.results.statistics.keyness import KeynessRow
from wsdengine.results.statistics.tally import tally
from wsdengine.results.statistics.trend import TrendRow
from wsdengine.results.statistics.units import CountBy, is_written_word, unit_for

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def trend(
    word: Names = None,
    *,
    by: str | None = None,
    bin: int | str | None = None,
    sense: Names = None,
    ancestor: Names = None,
    supersense: Names = None,
    pos: Names = None,
    count_by: CountBy | None = None,
    where: Where | None = None,
    min_confidence: float | None = None,
    limit: int | None = None,
    plot: PathLike | None = None,
    overwrite: bool = False,
    db: Address = None,
    corpus: str | None = None,
) -> list[TrendRow]:
    """Count uses per million words, for each value of a metadata field.

    Given only an ancestor or a supersense, all of its senses count as one item, unless `count_by`
    says otherwise.

    Args:
        word: A word in any of its forms, a phrase, or a pattern such as "econom*"; or several.
        by: A metadata field, or "document". Default: the whole corpus together.
        bin: Merge the field's values: 10 gives decades, and "year" or "month" shortens dates.
        sense: Only these senses, such as "bank.n.01", or meanings, such as "bank (money)".
        ancestor: Only the kinds of these senses, such as "animal.n.01".
        supersense: Only senses of these classes, such as "noun.animal".
        pos: Only these parts of speech, such as "n".
        count_by: What counts as one item, such as "sense", "meaning", "synset", "supersense",
            "lemma", "word", "depth:3" or the names of ancestors. Default: "sense".
        where: Only documents with this metadata, such as {"year": 2020}.
        min_confidence: Only uses with at least this confidence, from 0 to 1.
        limit: Keep only so many of the commonest items.
        plot: A PNG, SVG or PDF file to draw the trend in.
        overwrite: Replace the plot's file if it exists.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `TrendRow` for each group of documents and each item.

    Example:
        >>> rows = wsdengine.trend("mouse", by="year", bin=10)
    """
    if plot is not None:
        _check_plot(Path(plot))
    selection = Selection.of(
        word,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        where=where,
        min_confidence=min_confidence,
    )
    with reading_corpus(db, corpus) as (session, lexicon, row):
        texts = select(session, row, selection)
        if is_speaker_field(session, [row.id], by):
            texts = texts.by_speaker()
        groups = trends.group_texts(texts, by, bin)
        counted = tally(lexicon, [texts.whole], selection, count_by or _natural_unit(selection))
        rows = trends.trend(lexicon, texts, counted, groups, limit)
    if plot is not None:
        from wsdengine.results.statistics.plot import draw

        with files.atomic_output(plot, overwrite) as draft:
            draw(rows, by, draft)
    return rows


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in _PLOT_SUFFIXES:
        raise InputError(f"Cannot plot to {path}. End its name with .png, .svg or .pdf.")
    if find_spec("matplotlib") is None:
        raise missing_extra("A plot", "plot")


def _natural_unit(selection: Selection) -> CountBy | None:
    if selection.word or selection.sense:
        return None
    if selection.ancestor:
        return selection.ancestor
    return "supersense" if selection.supersense else "sense"


def keyness(
    word: Names = None,
    *,
    where: Where | None = None,
    against: Where | None = None,
    sense: Names = None,
    ancestor: Names = None,
    supersense: Names = None,
    pos: Names = None,
    count_by: CountBy | None = None,
    min_confidence: float | None = None,
    min_uses: int = 1,
    limit: int | None = 50,
    db: Address = None,
    corpus: str | None = None,
) -> list[KeynessRow]:
    """List what is typical of some documents, compared with others.

    Args:
        word: A word in any of its forms, a phrase, or a pattern such as "econom*"; or several.
        where: The metadata of the documents to describe, such as {"year": 2020}.
        against: What to compare them with: other documents, such as "year=2010", or the name of
            another corpus. Default: the rest of this one.
        sense: Only these senses, such as "bank.n.01", or meanings, such as "bank (money)".
        ancestor: Only the kinds of these senses, such as "animal.n.01".
        supersense: Only senses of these classes, such as "noun.animal".
        pos: Only these parts of speech, such as "n".
        count_by: What counts as one item, such as "sense", "meaning", "synset", "supersense",
            "lemma", "word", "depth:3" or the names of ancestors. Default: "sense".
        min_confidence: Only uses with at least this confidence, from 0 to 1.
        min_uses: The fewest uses that an item needs, on both sides together.
        limit: How many rows to give. 0 gives all.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `KeynessRow` for each item, the most typical first.

    Example:
        >>> rows = wsdengine.keyness(where={"year": 2020})
    """
    if not where and not against:
        raise InputError(
            "Say what to compare: --where FIELD=VALUE for a part against the rest, or "
            "--against FIELD=VALUE or CORPUS for the other side."
        )
    selection = Selection.of(
        word,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        where=where,
        min_confidence=min_confidence,
    )
    with reading_corpus(db, corpus) as (session, lexicon, row):
        part = select(session, row, selection)
        other = _other_side(part, against, min_confidence)
        if part.shares or other.shares:
            part, other = part.by_speaker(), other.by_speaker()
        if not where and other.corpus.id == row.id:
            part = other.rest()
        elif other.corpus.id == row.id:
            other = other.narrowed(~part.mask)
        if not (part.words and other.words):
            raise InputError(
                "One side of the comparison has no documents. Give a --where that leaves some "
                "out, or other documents with --against."
            )
        return keywords.keyness(lexicon, part, other, selection, count_by, min_uses, limit)


def _other_side(
    part: SelectedTexts, against: Where | None, min_confidence: float | None
) -> SelectedTexts:
    """The documents that `against` names: a corpus, some conditions, or both."""
    session, corpus = part.session, part.corpus
    where = against
    if against and not isinstance(against, Mapping):
        given = [against] if isinstance(against, str) else list(against)
        names = [name for name in given if "=" not in name or corpora.named(session, name)]
        where = [condition for condition in given if condition not in names]
        if len(names) > 1:
            raise InputError(f"--against takes one corpus, and has {', '.join(names)}. Keep one.")
        if names:
            corpus = corpora.find(session, names[0])
    if corpus.lexicon_id != part.corpus.lexicon_id:
        raise InputError(
            f"{part.corpus.name} and {corpus.name} have different lexicons, so their senses cannot "
            "be compared. Annotate both with one --lexicon."
        )
    return select(session, corpus, Selection.of(where=where, min_confidence=min_confidence))


def collocates(
    word: Names = None,
    *,
    sense: Names = None,
    ancestor: Names = None,
    supersense: Names = None,
    pos: Names = None,
    window: int | None = None,
    measure: str = "log-dice",
    count_by: CountBy | None = None,
    collocate_pos: Names = None,
    where: Where | None = None,
    min_confidence: float | None = None,
    min_uses: int | None = None,
    limit: int | None = 20,
    db: Address = None,
    corpus: str | None = None,
) -> list[Collocate]:
    """List what shares sentences with a word or a sense.

    Args:
        word: A word in any of its forms, a phrase, or a pattern such as "econom*"; or several.
        sense: Only these senses, such as "bank.n.01", or meanings, such as "bank (money)".
        ancestor: Only the kinds of these senses, such as "animal.n.01".
        supersense: Only senses of these classes, such as "noun.animal".
        pos: Only these parts of speech, such as "n".
        window: Look only at so many content words on each side. Default: the sentence.
        measure: "log-dice", or "mi" for mutual information.
        count_by: What counts as one item, such as "sense", "meaning", "synset", "supersense",
            "lemma", "word", "depth:3" or the names of ancestors. Default: "sense".
        collocate_pos: Only collocates of these parts of speech.
        where: Only documents with this metadata, such as {"year": 2020}.
        min_confidence: Only uses with at least this confidence, from 0 to 1.
        min_uses: The fewest uses together. Default: 1, or 3 for "mi".
        limit: How many rows to give. 0 gives all.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Collocate` for each item, the strongest first.

    Example:
        >>> rows = wsdengine.collocates("bank", window=3, collocate_pos="n")
    """
    node = Selection.of(
        word,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        where=where,
        min_confidence=min_confidence,
    )
    if not node.names_something:
        raise InputError("Say what to look for: a word, --sense, --ancestor or --supersense.")
    if measure not in list(Measure):
        raise unknown("measure", measure, Measure)
    if window is not None and window < 1:
        raise InputError("The window must be 1 or more. Leave it out for the whole sentence.")
    if collocate_pos and is_written_word(count_by):
        raise InputError("A written word has no part of speech. Count by lemma, or leave that out.")
    with reading_corpus(db, corpus) as (session, lexicon, row):
        texts = select(session, row, node)
        unit = None
        if not is_written_word(count_by):
            wanted = sense_mask(session, lexicon, Selection.of(pos=collocate_pos))
            unit = unit_for(session, lexicon, count_by or "sense", wanted)
        return collocating.collocates(
            texts,
            all_spans(texts, searches(session, lexicon, node)),
            unit,
            window=window,
            measure=Measure(measure),
            min_uses=min_uses,
            limit=limit,
        )


def metadata_fields(
    *, db: Address = None, corpus: str | None = None, limit: int | None = 100
) -> list[Field]:
    """List a corpus's metadata fields.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        limit: How many values to list for each field.

    Returns:
        A `Field` for each, with its first values and their sizes.

    Example:
        >>> fields = wsdengine.metadata_fields(limit=10)
    """
    with reading_corpus(db, corpus) as (session, _, row):
        return fields.describe(session, select(session, row), limit)
