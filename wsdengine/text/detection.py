"""Find the stretches of a text that are surely not in the language that was expected."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from wsdengine.text.language import ENGLISH
from wsdengine.text.tagging import tagger

# Jargon and lists of names reach 1e-4. A plain sentence of another language is under 1e-7.
_SURELY_NOT = 1e-5
_SAMPLE_CHARACTERS = 2000
_NOT_A_LANGUAGE = "zxx"
_SHORTEST_JUDGED = 12

# Words that English hardly shares with another language. Most sentences have one, so plain English
# never pays for loading and running the detector.
_ENGLISH_WORD = re.compile(
    r"\b(?:the|and|that|with|this|you|have|from|they|were|which|would|what|there|their|his|she|it"
    r"|not|said|been|your|when|our|who)\b",
    re.IGNORECASE,
)
_ADDRESS_OR_TAG = re.compile(r"://\S+|[@#]\w+")
_WORD = re.compile(r"[^\W\d_]+")
_LIST_MARK = re.compile(r"[,;|\n\t]")


class ForeignStretch(NamedTuple):
    """Sentences `first` up to, but not including, `stop`, and the code of their language."""

    first: int
    stop: int
    language: str

    def reason(self, expected: str) -> str:
        """Why it was left unscored, for the list of problems."""
        return (
            f"it reads as '{self.language}', and the lexicon is for '{expected}'. "
            f"If that is wrong, give --language {expected}."
        )


def foreign_stretches(
    text: str, sentence_starts: Sequence[int], expected: str
) -> list[ForeignStretch]:
    """The runs of sentences that are surely in another language than `expected`."""
    bounds = [*sentence_starts, len(text)]

    def other_language(first: int, stop: int) -> str | None:
        end = min(bounds[stop], bounds[first] + _SAMPLE_CHARACTERS)
        return _surely_other(text[bounds[first] : end], expected)

    if expected == ENGLISH:
        doubtful = [not _ENGLISH_WORD.search(text, start, end) for start, end in pairwise(bounds)]
        if not any(other_language(first, stop) for first, stop in _runs(doubtful)):
            return []
    elif expected not in _detector().labels:
        return []

    doubtful = [not _reads_as(text[start:end], expected) for start, end in pairwise(bounds)]
    return [
        ForeignStretch(first, stop, language)
        for first, stop in _runs(doubtful)
        if (language := other_language(first, stop))
    ]


def release_model() -> None:
    """Free the detector's 100 MB, if some text made it load."""
    _detector.cache_clear()
    _english_words.cache_clear()


def _runs(flags: list[bool]) -> Iterator[tuple[int, int]]:
    """The bounds of each run of true flags."""
    first = 0
    for flag, run in groupby(flags):
        stop = first + len(list(run))
        if flag:
            yield first, stop
        first = stop


def _reads_as(sentence: str, expected: str) -> bool:
    """Whether a sentence could well be in the expected language, going by itself alone."""
    ranking = _detector().rank(sentence[:_SAMPLE_CHARACTERS])
    best = ranking[0][1]
    return bool(_WORD.search(sentence)) and dict(ranking)[expected] > 0.2 * best


def _surely_other(sample: str, expected: str) -> str | None:
    sample = _ADDRESS_OR_TAG.sub(" ", sample).strip()
    words = _WORD.findall(sample)
    if sum(map(len, words)) < _SHORTEST_JUDGED:
        return None
    # A list of people, dishes or species says nothing of the language of whoever wrote it.
    is_list = 3 * len(_LIST_MARK.findall(sample)) >= len(words) > 3
    is_names = 4 * sum(word.istitle() for word in words) > 3 * len(words)
    if is_list or is_names:
        return None
    if expected == ENGLISH and _is_mostly_english(words):
        return None
    ranking = _detector().rank(sample)
    language: str = ranking[0][0]
    if language == _NOT_A_LANGUAGE or dict(ranking)[expected] > _SURELY_NOT:
        return None
    return language


def _is_mostly_english(words: list[str]) -> bool:
    """Short words are not counted, because those of many languages look English."""
    longer = [word.lower() for word in words if len(word) > 3]
    return 2 * sum(word in _english_words() for word in longer) >= len(longer) > 0


@cache
def _english_words() -> frozenset[str]:
    return frozenset(tagger.known_words())


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
