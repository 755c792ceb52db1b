"""Turn labelled sentences into the tagger's input, and the answers that it should give."""

from collections import Counter
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from training.tagger.network import REACH
from training.tagger.words import Tagged, Word
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, POS, VERB
from wsdengine.text.entry_index import NONE, Matches
from wsdengine.text.tagging import features
from wsdengine.text.tagging.features import (
    APART,
    CLASSES,
    FUNCTION,
    IS_INFLECTED,
    IS_PARTICLE,
    MULTIWORD,
    NAME,
    OUTPUTS,
    PERSON,
    PROPER,
    STRANGER,
    TaggerInput,
)
from wsdengine.text.tagging.vocabulary import Flag, Tokens, Vocabulary

ParticleVerbs = set[tuple[str | None, str]]
"""Pairs of a verb's lemma and a particle."""

UNKNOWN = -1
_ALSO_PREPOSITIONS = ("on", "in", "over", "by", "off", "through", "about", "around")
_FINITE = ("VB", "VBZ", "VBP", "VBD", "MD")
_MODIFIERS = ("compound", "amod", "nmod")
_ANY_VERDICT = {NOUN, VERB, ADJECTIVE, ADVERB, APART}
# What each class says of a multiword that is labelled as a whole.
_VERDICT_OF_CLASS = (NOUN, VERB, ADJECTIVE, ADVERB, NOUN, NOUN, APART, APART, APART)


class Examples(NamedTuple):
    """Each array has a row per token."""

    given: TaggerInput
    targets: np.ndarray
    """1 for each class and each verdict that is right, then 1, 0 or UNKNOWN for each question."""
    verdicts_offered: np.ndarray
    """Flags for APART, and for the parts of speech of the multiword that may begin here."""
    weights: np.ndarray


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
        pieces = [piece for sentence in sentences for piece in (*sentence.pieces(), "\n")]
        sizes = np.array([len(sentence.words) + 1 for sentence in sentences])
        piece_ends = np.cumsum(list(map(len, pieces)))
        line_breaks = sizes.cumsum() - 1
        ends = np.delete(piece_ends, line_breaks)
        starts = ends - [len(word.text) for word in words]
        sentence_starts = np.append(0, piece_ends[line_breaks[:-1]])

        text = features.tokenise(self._vocabulary, "".join(pieces), sentence_starts)
        tokens = text.tokens
        matches = features.possible_multiwords(self._vocabulary, text)
        word_of = np.maximum(np.searchsorted(starts, tokens.start, "right") - 1, 0)
        sources = [words[number] for number in word_of.tolist()]
        is_whole_word = (tokens.start == starts[word_of]) & (tokens.end == ends[word_of])

        targets = np.full((len(tokens), OUTPUTS), UNKNOWN, np.int8)
        targets[:, :CLASSES] = _classes(tokens, sources, is_whole_word)
        offered = np.zeros((len(tokens), APART + 1), bool)
        offered[:, APART] = True
        offered[matches.first, :APART] = matches.entries != NONE
        targets[:, MULTIWORD] = offered
        is_one_word = (tokens.start[matches.first] == starts[word_of[matches.first]]) & (
            tokens.end[matches.last] == ends[word_of[matches.first]]
        )
        self._judge_multiwords(targets, matches, sources, is_one_word)
        self._mark_inflections(targets, tokens, sources, is_whole_word)
        for token in np.flatnonzero(tokens.has(Flag.PARTICLE)).tolist():
            if sources[token].tag:
                targets[token, IS_PARTICLE] = sources[token].tag in ("RP", "RB")

        given = features.tagger_input(text, matches, self._vocabulary.index.lemmas)
        weights = np.array([sentence.weight for sentence in sentences], np.float32)[text.sentence]
        return _near_labels(Examples(given, targets, offered, weights))

    def _judge_multiwords(
        self, targets: np.ndarray, matches: Matches, sources: list[Word], is_one_word: np.ndarray
    ) -> None:
        verdicts = targets[:, MULTIWORD]
        columns = (column.tolist() for column in (*matches, is_one_word))
        for first, last, entries, is_one in zip(*columns, strict=True):
            words = [word for word, _ in groupby(sources[first : last + 1])]
            offered = {pos for pos, entry in enumerate(entries) if entry != NONE}
            if words[0].tag and words[-1].tag and len(words) > 1:
                right = self._verdicts_by_tags(words, offered)
            elif is_one:
                right = {_VERDICT_OF_CLASS[label] for label in words[0].classes}
                if right == {VERB} and targets[first, :CLASSES].all():
                    targets[first, :CLASSES] = _flags((VERB,))
            elif len(words) > 1 and words[0].shows_multiwords:
                # SemCor leaves many real compounds apart, such as "hot dog".
                is_compound = words[0].classes == words[-1].classes == (NOUN,)
                right = {APART, NOUN} if is_compound else {APART}
            else:
                continue
            if right := right & {APART, *offered}:
                verdicts[first] = _flags(tuple(right), APART + 1)

    def _verdicts_by_tags(self, words: list[Word], offered: set[int]) -> set[int]:
        """The teacher joins no multiwords, but its tags often show whether there is one."""
        first, last = words[0], words[-1]
        if all(word.classes == (FUNCTION,) and word.shows_multiwords for word in words):
            return {APART}
        is_hyphenated = words[1].tag == "HYPH"
        modifies_noun = last.relation in _MODIFIERS and first.tag[:2] in ("JJ", "NN", "RB")
        if modifies_noun and ADJECTIVE in offered:
            return {ADJECTIVE}
        if is_hyphenated:
            if last.tag in _FINITE:
                return {VERB}
            return offered - {VERB} if last.tag[:2] != "VB" else offered
        if first.classes == (FUNCTION,) and first.tag.startswith("VB"):
            return {APART}

        if VERB in offered and first.tag.startswith("VB") and len(words) == 2:
            if last.tag == "RP":
                return {VERB}
            if last.tag == "IN" and (first.lemma, last.text.lower()) in self._with_particles:
                return {APART}
        if NOUN in offered and all(word.tag in ("NN", "NNS") for word in words):
            return {NOUN} if first.tag == "NN" else {NOUN, APART}
        right = set(_ANY_VERDICT)
        if not first.tag.startswith("VB"):
            right.remove(VERB)
        if first.tag in _FINITE or last.tag in _FINITE:
            right -= {NOUN, ADJECTIVE}
        # The "the" of "the States" and the "on" of "on it" seldom begin a multiword.
        if first.text.lower() == "the" or last.tag in ("PRP", "DT"):
            right -= {NOUN, ADJECTIVE}
        return right

    def _mark_inflections(
        self, targets: np.ndarray, tokens: Tokens, sources: list[Word], is_whole_word: np.ndarray
    ) -> None:
        lemmas = self._vocabulary.index.lemmas
        has_both = (tokens.exact != NONE) & (tokens.base != NONE) & is_whole_word[:, None]
        for token, pos in np.argwhere(has_both).tolist():
            word = sources[token]
            if word.lemma and word.classes == (pos,):
                targets[token, IS_INFLECTED] = word.lemma != lemmas[tokens.exact[token, pos]]


def _classes(tokens: Tokens, sources: list[Word], is_whole_word: np.ndarray) -> np.ndarray:
    """The parts of a word or multiword keep its label only if it is a name, or grammar."""
    bits = np.array([_as_bits(word.classes) for word in sources])
    classes = bits[:, None] >> np.arange(CLASSES) & 1 == 1
    is_person = classes[:, PERSON] & (classes.sum(1) == 1)
    classes[is_person & ~is_whole_word, STRANGER] = True
    has_sense = classes[:, : len(POS)].any(1) | (classes[:, PROPER] & ~classes[:, NAME])
    is_unlabelled = classes.all(1)
    classes[has_sense & ~is_whole_word] = True
    # The teacher cuts "id" and "cant" in two, and tags the halves as it would in a contraction.
    is_taught = np.array([bool(word.tag) for word in sources])
    classes[~is_whole_word & is_taught & classes[:, FUNCTION]] = True
    # With a capital, a function word may yet be a name or an acronym.
    is_function_word = tokens.has(Flag.FUNCTION) & (
        classes[:, FUNCTION] | ~tokens.has(Flag.CAPITAL)
    )
    classes[is_function_word & ~is_unlabelled] = _flags((FUNCTION,))
    return classes


@cache
def _as_bits(classes: tuple[int, ...]) -> int:
    return sum(1 << label for label in set(classes))


@cache
def _flags(chosen: tuple[int, ...], size: int = CLASSES) -> np.ndarray:
    return np.isin(np.arange(size), chosen)


def _near_labels(examples: Examples) -> Examples:
    """Leave out the tokens that are too far from any label for the tagger to see them there."""
    given, targets, offered, weights = examples
    is_labelled = ~targets[:, :CLASSES].all(1) | (targets[:, MULTIWORD] != offered).any(1)
    nearby = np.convolve(is_labelled, np.ones(2 * REACH + 1))[REACH:-REACH]
    kept = np.flatnonzero(nearby)
    given = TaggerInput(given.rows, given.row_of_token[kept], given.sentence[kept])
    return Examples(given, targets[kept], offered[kept], weights[kept])
