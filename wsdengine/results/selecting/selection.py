"""The one filter that commands and pages share: some documents, and some uses in them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlencode

from wsdengine.errors import InputError
from wsdengine.pairs import conditions
from wsdengine.results.selecting.ranges import shared_with_group, split_range
from wsdengine.text.english.morphology import pos_letter

Value = str | int | float | bool
Where = Mapping[str, Value | Iterable[Value]] | str | Sequence[str]
"""Conditions on metadata: a dict, or strings as on the command line, such as "year=1990..1999"."""
Names = str | Sequence[str] | None
"""One name, or several that are alternatives."""

_ABOUT_USES = ("word", "sense", "ancestor", "supersense", "pos")
_PARTS_OF_SPEECH = {"n": "a noun", "v": "a verb", "a": "an adjective", "r": "an adverb"}


class Other(StrEnum):
    """Why a use of a word has none of that word's senses. Each can be given as a `sense`."""

    NONE = "none"
    MULTIWORD = "multiword"
    OTHER_WORD = "other-word"

    def in_words(self) -> str:
        return {
            "none": "with no sense",
            "multiword": "inside a multiword",
            "other-word": "as a form of another word",
        }[self]


class Condition(NamedTuple):
    """A metadata field, and the values or ranges of which a document must have one."""

    field: str
    """As it was written. In `speaker!=Interviewer` it is "speaker!"."""
    values: tuple[str, ...]

    @property
    def is_negated(self) -> bool:
        """Whether a document must have none of the values."""
        return self.field.endswith("!")

    @property
    def field_name(self) -> str:
        return self.field.removesuffix("!").rstrip()


class Clause(NamedTuple):
    """One part of a selection, as a page shows it beside a link that clears it."""

    argument: str
    """The argument that it comes from, such as `where` or `sense`."""
    words: str
    without: "Selection"


@dataclass(frozen=True)
class Selection:
    """Some documents of a corpus, and some uses in them. Make one with `Selection.of`.

    The fields are named as the arguments of `trend` and the other functions that count. A use
    must meet every field that is given, and the values of one field are alternatives.

    Example:
        >>> chosen = Selection.of(word="power", where="year=1990..1999")
        >>> chosen.in_words()
        'uses of “power” in documents whose year is 1990 to 1999'
        >>> chosen.as_query()
        'word=power&where=year%3D1990..1999'
        >>> rows = wsdengine.trend(**chosen.arguments(), by="year")
    """

    corpus: str | None = None
    word: tuple[str, ...] = ()
    sense: tuple[str, ...] = ()
    ancestor: tuple[str, ...] = ()
    supersense: tuple[str, ...] = ()
    pos: tuple[str, ...] = ()
    where: tuple[Condition, ...] = ()
    min_confidence: float | None = None

    @classmethod
    def of(
        cls,
        word: Names = None,
        *,
        sense: Names = None,
        ancestor: Names = None,
        supersense: Names = None,
        pos: Names = None,
        where: Where | None = None,
        min_confidence: float | None = None,
        corpus: str | None = None,
    ) -> "Selection":
        """A selection from the arguments that `trend` takes, in any form that it takes them."""
        if min_confidence and not 0 < min_confidence <= 1:
            raise InputError(f"--min-confidence is from 0 to 1, such as 0.8, not {min_confidence}.")
        return cls(
            corpus=corpus,
            word=_names(word),
            sense=_names(sense),
            ancestor=_names(ancestor),
            supersense=_names(supersense),
            pos=_names(pos),
            where=_conditions(where or {}),
            min_confidence=min_confidence or None,
        )

    @classmethod
    def from_query(cls, query: str) -> "Selection":
        """The reverse of `as_query`. Blank parameters, and those of other things, are ignored."""
        given = parse_qs(query)
        confidence = given.get("min_confidence", ["0"])[-1]
        try:
            min_confidence = float(confidence)
        except ValueError:
            raise InputError(f"min_confidence is from 0 to 1, not '{confidence}'.") from None
        return cls.of(
            **{name: given.get(name) for name in _ABOUT_USES},
            where=given.get("where"),
            min_confidence=min_confidence,
            corpus=given["corpus"][-1] if "corpus" in given else None,
        )

    def arguments(self) -> dict[str, Any]:
        """What is given, as keyword arguments for `of`, `trend` and the like."""
        arguments = {
            "corpus": self.corpus,
            **{name: list(getattr(self, name)) for name in _ABOUT_USES},
            "where": {field: list(values) for field, values in self.where},
            "min_confidence": self.min_confidence,
        }
        return {name: value for name, value in arguments.items() if value}

    def as_query(self) -> str:
        """The part of a URL that follows the question mark."""
        where = [f"{field}={value}" for field, values in self.where for value in values]
        return urlencode(self.arguments() | {"where": where}, doseq=True)

    def changed(self, **arguments: Any) -> "Selection":
        """A copy with other values for some arguments of `of`. None clears one."""
        return self.of(**self.arguments() | arguments)

    def in_group(self, field: str, group: str | None) -> "Selection":
        """A copy that is narrowed to one group of a trend by `field`, such as "1990..1999".

        If the selection cuts through the group, as 1995..2005 does through that one, only what
        they share is left.
        """
        where = self.arguments().get("where", {})
        where[field] = shared_with_group(where.get(field, ()), group or "")
        return self.changed(where=where)

    def of_documents(self) -> "Selection":
        """The filter that goes from page to page: all but the words and senses looked for."""
        return Selection(self.corpus, where=self.where, min_confidence=self.min_confidence)

    @property
    def names_something(self) -> bool:
        """Whether it says what to look for. A part of speech alone does not."""
        return bool(self.word or self.sense or self.ancestor or self.supersense)

    def clauses(self, labels: Mapping[str, str] | None = None) -> list[Clause]:
        """Each part in words, with the selection that is left without it.

        `labels` has plainer names for senses, ancestors and supersenses, by the name given.
        """

        def listed(names: Iterable[str]) -> str:
            return " or ".join((labels or {}).get(name, name) for name in names)

        parts_of_speech = [_PARTS_OF_SPEECH.get(pos_letter(pos) or "", pos) for pos in self.pos]
        senses = [
            Other(name).in_words() if name in list(Other) else f"in the sense {listed([name])}"
            for name in self.sense
        ]
        wording = {
            "word": "of " + " or ".join(map(_word_in_words, self.word)),
            "sense": " or ".join(senses),
            "ancestor": f"that are a kind of {listed(self.ancestor)}",
            "supersense": f"in the class {listed(self.supersense)}",
            "pos": "as " + " or ".join(parts_of_speech),
            "min_confidence": f"with a confidence of {100 * (self.min_confidence or 0):g}% or more",
        }
        clauses = [
            Clause(name, words, self.changed(**{name: None}))
            for name, words in wording.items()
            if getattr(self, name)
        ]
        for condition in self.where:
            others = tuple(other for other in self.where if other != condition)
            values = " or ".join(map(_value_in_words, condition.values))
            field = "name" if condition.field_name == "document" else condition.field_name
            words = f"{field} is {'not ' * condition.is_negated}{values}"
            clauses.append(Clause("where", words, replace(self, where=others)))
        return clauses

    def in_words(self, labels: Mapping[str, str] | None = None) -> str:
        """The whole selection as a phrase for a heading. `labels` is as for `clauses`."""
        clauses = self.clauses(labels)
        about_uses = [clause.words for clause in clauses if clause.argument != "where"]
        about_documents = [clause.words for clause in clauses if clause.argument == "where"]
        documents = "all documents"
        if about_documents:
            documents = "documents whose " + " and whose ".join(about_documents)
        if self.corpus:
            documents += f", from {self.corpus}"
        return f"uses {' '.join(about_uses)} in {documents}" if about_uses else documents


def _names(given: Names) -> tuple[str, ...]:
    names = [given] if isinstance(given, str) else given or ()
    return tuple(dict.fromkeys(name for name in names if name))


def _conditions(where: Where) -> tuple[Condition, ...]:
    if isinstance(where, Mapping):
        by_field = where
    else:
        by_field = conditions([where] if isinstance(where, str) else where)
    listed = []
    for field, given in by_field.items():
        values = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        listed.append(Condition(field, tuple(dict.fromkeys(map(_as_text, values)))))
    return tuple(listed)


def _as_text(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _word_in_words(word: str) -> str:
    return f"“{word[1:]}” as written" if word.startswith("=") else f"“{word}”"


def _value_in_words(value: str) -> str:
    ends = split_range(value)
    if ends is None:
        return value or "not given"
    if not ends.high:
        return f"{ends.low} or more"
    if ends.leaves_out_high:
        return f"{ends.low} to under {ends.high}" if ends.low else f"under {ends.high}"
    return f"{ends.low} to {ends.high}" if ends.low else f"up to {ends.high}"
