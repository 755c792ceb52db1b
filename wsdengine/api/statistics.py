"""Verbs that count senses: trends, keyness, collocates, and the hierarchy.

They share these arguments. `word`, `sense`, `ancestor`, `supersense` and `pos` say which senses the
question is about. `where` and `min_confidence` say which documents and rows count. `count_by` is
`sense`, `synset`, `supersense`, `lemma`, `depth:N`, or the names of one or more ancestors.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from wsdengine import files
from wsdengine.api.opening import ensure_lexicon, find_corpus, lexicon_home, opened
from wsdengine.corpus import corpora
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, missing_extra, unknown
from wsdengine.files import PathLike
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Progress, no_progress
from wsdengine.results.selecting.selection import Names, Selection, Where
from wsdengine.results.selecting.senses import sense_mask
from wsdengine.results.selecting.texts import SelectedTexts, select
from wsdengine.results.statistics import collocates as collocating
from wsdengine.results.statistics import fields
from wsdengine.results.statistics import hierarchy as hierarchies
from wsdengine.results.statistics import keyness as keywords
from wsdengine.results.statistics import trend as trends
from wsdengine.results.statistics.collocates import Collocate, Measure
from wsdengine.results.statistics.fields import Field
from wsdengine.results.statistics.hierarchy import Hierarchy, SenseWord
from wsdengine.results.statistics.keyness import KeynessRow
from wsdengine.results.statistics.trend import TrendRow
from wsdengine.results.statistics.units import CountBy, unit_for

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


class _Reading(NamedTuple):
    session: Session
    lexicon: Lexicon
    corpus: CorpusRow


@contextmanager
def _reading(db: Address, corpus: str | None) -> Iterator[_Reading]:
    with opened(db) as database, database.read() as session:
        row = corpora.find(session, corpus)
        yield _Reading(session, Lexicon(database, row.lexicon_id), row)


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
    """Uses per million words for each value of the metadata field `by`, or in the whole corpus.

    `bin` merges values: 10 gives decades, and `year` or `month` shortens dates. `limit` keeps the
    commonest senses. `plot` names a PNG, SVG or PDF file to draw. Given only an ancestor or a
    supersense, all of its senses count as one unless `count_by` says otherwise.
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
    with _reading(db, corpus) as (session, lexicon, row):
        texts = select(session, row, selection)
        senses = sense_mask(session, lexicon, selection)
        unit = unit_for(session, lexicon, count_by or _natural_unit(selection), senses)
        groups = trends.group_texts(session, texts, by, bin)
        rows = trends.trend(session, texts, senses, unit, groups, limit)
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


def _natural_unit(selection: Selection) -> CountBy:
    if selection.word or selection.sense:
        return "sense"
    if selection.ancestor:
        return selection.ancestor
    return "supersense" if selection.supersense else "sense"


def keyness(
    word: Names = None,
    *,
    where: Where | None = None,
    against: str | None = None,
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
    """What is typical of the documents `where` against the rest, or against another corpus.

    The most typical comes first. `min_uses` is of both sides together. A `limit` of 0 gives all.
    """
    if not where and not against:
        raise InputError(
            "Say what to compare: --where FIELD=VALUE for a part against the rest, or "
            "--against CORPUS."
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
    with _reading(db, corpus) as (session, lexicon, row):
        part = select(session, row, selection)
        other = _other_side(session, part, against or row.name, min_confidence)
        senses = sense_mask(session, lexicon, selection)
        unit = unit_for(session, lexicon, count_by or "sense", senses)
        return keywords.keyness(session, part, other, unit, min_uses, limit)


def _other_side(
    session: Session, part: SelectedTexts, corpus: str, min_confidence: float | None
) -> SelectedTexts:
    row = corpora.find(session, corpus)
    if row.lexicon_id != part.corpus.lexicon_id:
        raise InputError(
            f"{part.corpus.name} and {row.name} have different lexicons, so their senses cannot "
            "be compared. Annotate both with one --lexicon."
        )
    whole = select(session, row, Selection.of(min_confidence=min_confidence))
    other = whole.only(whole.text_ids[~part.has(whole.text_ids)])
    if not (part.words and other.words):
        raise InputError(
            "One side of the comparison has no documents. Give a --where that leaves some out, "
            "or another corpus with --against."
        )
    return other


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
    """What shares sentences with a word or a sense, strongest first by `log-dice` or `mi`.

    `window` narrows that to so many content words on each side. `min_uses` is of uses together.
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
    with _reading(db, corpus) as (session, lexicon, row):
        wanted = sense_mask(session, lexicon, Selection.of(pos=collocate_pos))
        return collocating.collocates(
            session,
            select(session, row, node),
            sense_mask(session, lexicon, node),
            unit_for(session, lexicon, count_by or "sense", wanted),
            window=window,
            measure=Measure(measure),
            min_uses=min_uses,
            limit=limit,
        )


def hierarchy(
    sense: str | None = None,
    *,
    where: Where | None = None,
    min_confidence: float | None = None,
    db: Address = None,
    corpus: str | None = None,
) -> Hierarchy:
    """A synset, the path to it and its hyponyms, each with the uses of all below it.

    With no `sense`, the top of the hierarchy.
    """
    with _reading(db, corpus) as (session, lexicon, row):
        synset_id = catalogue.resolve(session, lexicon.id, sense).synset_id if sense else None
        texts = select(session, row, Selection.of(where=where, min_confidence=min_confidence))
        return hierarchies.hierarchy(session, lexicon, texts, synset_id)


def expand(
    sense: str,
    *,
    hyponyms: bool = False,
    depth: int | None = None,
    db: Address = None,
    corpus: str | None = None,
    lexicon: str | None = None,
    progress: Progress = no_progress,
) -> list[SenseWord]:
    """A sense's synonyms. `hyponyms` adds all words below it; `depth` only so many steps."""
    if depth is not None and depth < 0:
        raise InputError("The depth must be 0 or more.")
    if corpus and lexicon:
        raise InputError("A corpus has its own lexicon. Give --corpus or --lexicon, not both.")
    if depth is None and not hyponyms:
        depth = 0
    with opened(lexicon_home(db), create=not db) as database:
        if corpus:
            lexicon_id = find_corpus(database, corpus).lexicon_id
        else:
            lexicon_id = ensure_lexicon(database, lexicon, progress)[0].id
        with database.read() as session:
            synset_id = catalogue.resolve(session, lexicon_id, sense).synset_id
            return hierarchies.words_under(session, synset_id, depth)


def metadata_fields(
    *, db: Address = None, corpus: str | None = None, limit: int | None = 100
) -> list[Field]:
    """A corpus's metadata fields, each with its first `limit` values and their sizes."""
    with _reading(db, corpus) as (session, _, row):
        return fields.describe(session, select(session, row), limit)
