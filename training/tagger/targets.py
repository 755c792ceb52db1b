"""Turn tagged sentences into the tagger's input, and the answers that it should give."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from training.tagger.data import Tagged, Word
from wsdengine.text.english.morphology import NOUN, VERB, fold
from wsdengine.text.english.stopwords import PARTICLES
from wsdengine.text.entry_index import NONE, Matches
from wsdengine.text.segmenting.tokens import CLITICS
from wsdengine.text.tagging import features
from wsdengine.text.tagging.features import (
    CLASSES,
    IS_INFLECTED,
    IS_MULTIWORD,
    IS_PARTICLE,
    OUTPUTS,
    PERSON,
    TaggerInput,
)
from wsdengine.text.tagging.vocabulary import Flag, Tokens, Vocabulary

ParticleVerbs = set[tuple[str | None, str]]
"""Pairs of a verb's lemma and a particle."""

UNKNOWN = -1
_ALSO_PREPOSITIONS = ("on", "in", "over", "by", "off", "through", "about", "around")


class Examples(NamedTuple):
    given: TaggerInput
    targets: np.ndarray
    """A row per token: 1 for each class that is right, then 1, 0 or UNKNOWN for each question."""


def particle_verbs(sentences: list[Tagged]) -> ParticleVerbs:
    """Pairs such as "go on", whose second word is often a particle and otherwise a preposition.

    "They went on holiday" is no use of such a verb. "Depend on" is not one of them.
    """
    uses: Counter[tuple[str | None, str]] = Counter()
    as_particle: Counter[tuple[str | None, str]] = Counter()
    for sentence in sentences:
        for verb, following in pairwise(sentence.words):
            if verb.lemma and following.text in _ALSO_PREPOSITIONS:
                uses[verb.lemma, following.text] += 1
                as_particle[verb.lemma, following.text] += following.tag in ("RP", "RB")
    return {pair for pair, count in uses.items() if as_particle[pair] >= 0.2 * count}


class ExampleMaker:
    def __init__(self, vocabulary: Vocabulary, with_particles: ParticleVerbs) -> None:
        self._vocabulary, self._with_particles = vocabulary, with_particles

    def examples(self, sentences: list[Tagged]) -> Examples:
        words = [word for sentence in sentences for word in sentence.words]
        text, starts = _running_text(words)
        first_words = np.cumsum([len(sentence.words) for sentence in sentences[:-1]], dtype=int)
        tokenised = features.tokenise(self._vocabulary, text, np.append(0, starts[first_words]))
        tokens = tokenised.tokens
        matches = features.possible_multiwords(self._vocabulary, tokenised)
        word_of = np.maximum(np.searchsorted(starts, tokens.start, "right") - 1, 0)
        sources = [words[number] for number in word_of.tolist()]

        targets = np.full((len(tokens), OUTPUTS), UNKNOWN, np.float32)
        targets[:, :CLASSES] = 0
        rows = [token for token, word in enumerate(sources) for _ in word.classes]
        targets[rows, [label for word in sources for label in word.classes]] = 1

        is_inside = word_of[matches.first] == word_of[matches.last]
        is_whole = is_inside & (tokens.start[matches.first] == starts[word_of[matches.first]])
        is_shown = np.array([sources[first].shows_multiwords for first in matches.first], bool)
        is_judged = is_shown & (is_whole | ~is_inside)
        targets[matches.first[is_judged], IS_MULTIWORD] = is_whole[is_judged]

        # The parts of a multiword or compound keep no label, unless it is a name or a known entry.
        is_part = np.bincount(word_of)[word_of] > 1
        is_entry = np.isin(word_of, word_of[matches.first[is_whole]])
        is_name = targets[:, PERSON:CLASSES].any(1)
        targets[is_part & ~is_entry & ~is_name, :CLASSES] = 1

        self._judge_by_tags(targets, matches, sources)
        self._mark_inflections(targets, tokens, sources, is_part)
        for token in np.flatnonzero(tokens.has(Flag.PARTICLE)).tolist():
            if sources[token].tag:
                targets[token, IS_PARTICLE] = sources[token].tag in ("RP", "RB")
        lemmas = self._vocabulary.index.lemmas
        return Examples(features.tagger_input(tokenised, matches, lemmas), targets)

    def _judge_by_tags(self, targets: np.ndarray, matches: Matches, sources: list[Word]) -> None:
        """The teacher joins no multiwords, but its tags often show whether there is one."""
        for first, last, entries in zip(*(column.tolist() for column in matches), strict=True):
            words = sources[first : last + 1]
            if not all(word.tag for word in words):
                continue
            parts_of_speech = [pos for pos, entry in enumerate(entries) if entry != NONE]
            verdict = self._is_multiword(words, parts_of_speech)
            targets[first, IS_MULTIWORD] = verdict
            if verdict != 0:  # SemCor gives each part the class of the whole
                targets[first : last + 1, parts_of_speech] = 1

    def _is_multiword(self, words: list[Word], parts_of_speech: list[int]) -> int:
        first, last = words[0], words[-1]
        if VERB in parts_of_speech and first.tag.startswith("VB") and len(words) == 2:
            if last.tag == "RP" and last.text.lower() in PARTICLES:
                return 1
            if last.tag == "IN" and (first.lemma, last.text.lower()) in self._with_particles:
                return 0
        if parts_of_speech == [VERB] and first.tag.startswith(("NN", "JJ")):
            return UNKNOWN if words[1].tag == "HYPH" else 0
        if parts_of_speech == [NOUN]:
            if last.tag in ("VB", "VBZ", "VBP", "VBD") or first.tag in ("VBZ", "VBP", "VBD"):
                return 0
            if first.tag == "NN" and all(word.tag in ("NN", "NNS") for word in words):
                return 1
        return UNKNOWN

    def _mark_inflections(
        self, targets: np.ndarray, tokens: Tokens, sources: list[Word], is_part: np.ndarray
    ) -> None:
        lemmas = self._vocabulary.index.lemmas
        has_both = (tokens.exact != NONE) & (tokens.base != NONE) & ~is_part[:, None]
        for token, pos in np.argwhere(has_both).tolist():
            word = sources[token]
            if word.lemma and word.classes == (pos,):
                targets[token, IS_INFLECTED] = word.lemma != lemmas[tokens.exact[token, pos]]


def _running_text(words: list[Word]) -> tuple[str, np.ndarray]:
    """The words as text, and where each starts. Clitics and hyphens are joined, as when typed."""
    pieces = [words[0].text]
    for before, word in pairwise(words):
        is_joined = fold(word.text) in CLITICS or "HYPH" in (before.tag, word.tag)
        pieces.append(word.text if is_joined else " " + word.text)
    ends = np.cumsum([len(piece) for piece in pieces])
    return "".join(pieces), ends - [len(word.text) for word in words]
