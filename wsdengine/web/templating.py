"""The templates that the explorer and the report share, and the filters that they use."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from wsdengine.results.by_meaning import by_meaning
from wsdengine.results.selecting.selection import Selection
from wsdengine.results.selecting.words import AS_WRITTEN
from wsdengine.web import wording

STATIC = Path(__file__).parent / "static"

_UNSURE_BELOW = 0.5
_LEAST_WEIGHT = 0.005
_NO_CLASS = "none"
_CHARTS = 6
_COLUMNS_A_CHART = 200
_WORD = re.compile(r"[^\W_]+")


def environment() -> jinja2.Environment:
    """Everything that a template prints is escaped, so users' text stays text."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    templates.globals["reasons"] = wording.REASONS
    templates.filters.update(
        as_options=lambda names: [(name, name) for name in names],
        by_meaning=by_meaning,
        charts=charts,
        counted=wording.counted,
        dictionary=wording.dictionary,
        grouping=wording.grouping,
        item_name=wording.item_name,
        with_article=wording.with_article,
        with_bare_words=with_bare_words,
        meanings_together=meanings_together,
        narrowed_to=narrowed_to,
        evidence=wording.evidence,
        first_upper=lambda text: text[:1].upper() + text[1:],
        from_whole_word=wording.from_whole_word,
        to_whole_word=wording.to_whole_word,
        group_name=wording.group_name,
        is_series=is_series,
        headword=wording.headword,
        number=wording.number,
        part_of_speech=wording.part_of_speech,
        percent=wording.percent,
        strongest_first=strongest_first,
        supersense=wording.supersense,
        word_attributes=word_attributes,
    )
    return templates


def narrowed_to(selection: Selection, row: Any) -> Selection | None:
    """The uses that one row of statistics counted. None if no selection has just those."""
    if row.other or row.sense_key:
        return selection.changed(sense=row.other or row.sense_key)
    if row.meaning:
        return selection.changed(sense=f"{row.lemma}.{row.pos} ({row.meaning})")
    if selection.names_something:
        return selection
    if row.synset:
        return selection.changed(sense=row.synset)
    if row.supersense:
        return selection.changed(supersense=row.supersense)
    is_written_word = not row.lemma and row.label != _NO_CLASS
    return selection.changed(word=AS_WRITTEN + row.label) if is_written_word else None


def meanings_together(alternatives: Sequence[Any]) -> list[Any]:
    """Move each sense up to the first one of its meaning."""
    meanings = [alternative.meaning for alternative in alternatives]
    return sorted(alternatives, key=lambda alternative: meanings.index(alternative.meaning))


class BareWord(NamedTuple):
    """A word with no row. It can be selected, so that it can be given a sense."""

    start_char: int
    word: str
    sense_key: None = None
    confidence: None = None
    decided_by: None = None


def with_bare_words(document: Any) -> Iterator[tuple[str, Any]]:
    """As the document's `pieces`, with the words that lie between those."""
    start = document.start_char
    for gap, word in document.pieces():
        position = 0
        for match in _WORD.finditer(gap):
            yield gap[position : match.start()], BareWord(start + match.start(), match[0])
            position = match.end()
        yield gap[position:], word
        if word:
            start = word.start_char + len(word.word)


def word_attributes(word: Any) -> dict[str, object]:
    """The HTML attributes by which reader.js knows a document's word or a concordance line's."""
    if word.decided_by is None:
        classes = "word bare"
    elif word.decided_by in ("correction", "rule"):
        classes = "word settled"
    elif word.confidence is not None and word.confidence < _UNSURE_BELOW:
        classes = "word unsure"
    else:
        classes = "word"
    return {
        "class": classes,
        "tabindex": -1,
        "data-start": word.start_char,
        "data-sense": word.sense_key,
        "data-confidence": word.confidence,
        "data-meaning-confidence": getattr(word, "meaning_confidence", None),
        "data-reason": word.decided_by,
        "data-second": getattr(word, "second_sense_key", None),
        "data-second-confidence": getattr(word, "second_confidence", None),
    }


def glossary(senses: Iterable[Any]) -> dict[str, dict[str, str | None]]:
    """What the card says about each sense, by key."""
    return {
        sense.sense_key: {
            "lemma": sense.lemma,
            "partOfSpeech": wording.part_of_speech(sense.pos),
            "supersense": wording.supersense(sense.supersense),
            "meaning": sense.meaning,
            "definition": sense.definition,
        }
        for sense in senses
        if sense.sense_key
    }


def strongest_first(evidence: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
    """Where rows of evidence have weights, those that weigh nothing are left out."""
    if not all("weight" in row for row in evidence):
        return evidence
    telling = [row for row in evidence if abs(row["weight"]) >= _LEAST_WEIGHT]
    return sorted(telling, key=lambda row: -abs(row["weight"]))


class Charts(NamedTuple):
    series: list[list[Any]]
    """For each sense that is drawn, its trend rows in the order of the groups."""
    top: float
    senses_left_out: int
    groups_left_out: int


def charts(trend_rows: Sequence[Any]) -> Charts:
    """Arrange a trend's rows for drawing, the commonest senses first."""
    by_item: dict[tuple[str | None, ...], list[Any]] = {}
    uses: Counter[tuple[str | None, ...]] = Counter()
    for row in trend_rows:
        by_item.setdefault((row.label, row.sense_key, row.pos), []).append(row)
        uses[row.label, row.sense_key, row.pos] += row.uses
    series = [by_item[item][:_COLUMNS_A_CHART] for item, _ in uses.most_common(_CHARTS)]
    groups = max(map(len, by_item.values()), default=0)
    highest = max((row.high for rows in series for row in rows if row.uses), default=0)
    highest = max([highest, *(row.corrected_high or 0 for rows in series for row in rows)])
    return Charts(
        series=series,
        top=_round_up(highest or 1),
        senses_left_out=len(by_item) - len(series),
        groups_left_out=max(0, groups - _COLUMNS_A_CHART),
    )


def _round_up(value: float) -> float:
    """To two digits, which makes a better end for a scale."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return math.ceil(value / unit) * unit


def is_series(trend_rows: Sequence[Any]) -> bool:
    """Whether the groups are numbers or dates, whose order means something."""
    return all(row.group is None or row.group[:1].isdecimal() for row in trend_rows)
