"""Put the words of multiwords into sentences where they are one, and where they are not.

Edited text has "the bus stops" almost only as a noun, so from that alone the tagger would learn the
words and ignore the sentence.
"""

import random
from collections import defaultdict
from itertools import pairwise

from training.tagger.noise import present_tense
from training.tagger.targets import ParticleVerbs
from training.tagger.words import Tagged, Word
from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN, POS, VERB
from wsdengine.text.entry_index import EntryIndex

_SHARE_CHANGED, _SHARE_WITH_PARTICLE = 0.15, 0.6
_LEAST_VERB_WEIGHT = 5
_OBJECT_TAGS = ("DT", "PRP$", "JJ", "NN", "NNS", "NNP")


class Contrasts:
    """Each change needs the teacher's tags, and gives None where the sentence does not suit it."""

    def __init__(
        self,
        index: EntryIndex,
        taught: list[Tagged],
        with_particles: ParticleVerbs,
        rng: random.Random,
    ) -> None:
        self._rng = rng
        self._noun_and_verb = []
        for entry, lemma in enumerate(index.lemmas):
            words = lemma.split()
            if len(words) == 2 and index.pos[entry] == NOUN and index.kinds[entry] == Kind.COMMON:
                as_noun = index.weights[index.exact_entry(words[0], POS[NOUN])]
                as_verb = index.weights[index.exact_entry(words[1], POS[VERB])]
                if as_noun and as_verb >= _LEAST_VERB_WEIGHT:
                    self._noun_and_verb.append(words)
        self._forms: dict[tuple[str, str], list[Word]] = defaultdict(list)
        """For a preposition and a tag, uses of verbs that also take that word as a particle."""
        for sentence in taught:
            for verb, following in pairwise(sentence.words):
                if (verb.lemma, following.text) in with_particles and following.tag == "RP":
                    self._forms[following.text, verb.tag].append(verb)

    def changed(self, sentence: Tagged) -> Tagged:
        # Particles are rare, so a sentence that has one is changed more often.
        has_particle = any(word.tag == "RP" for word in sentence.words)
        share = _SHARE_WITH_PARTICLE if has_particle else _SHARE_CHANGED
        if not sentence.words[0].tag or self._rng.random() > share:
            return sentence
        changes = {
            "NN": [self._clause, self._compound],
            "VB": [self._plain_preposition, _separated_particle],
        }
        places = [
            (change, at)
            for at, word in enumerate(sentence.words[:-1])
            for change in changes.get(word.tag[:2], ())
        ]
        self._rng.shuffle(places)
        places.sort(key=lambda place: place[0] is not _separated_particle)
        for change, at in places:
            if words := change(sentence.words, at):
                return sentence._replace(words=words)
        return sentence

    def _clause(self, words: list[Word], at: int) -> list[Word] | None:
        """Makes a subject and its verb "bus stops"."""
        subject, verb = words[at : at + 2]
        if subject.tag != "NN" or verb.tag not in ("VBZ", "VBD") or verb.lemma in ("be", "have"):
            return None
        first, second = self._rng.choice(self._noun_and_verb)
        clause = [
            subject._replace(text=first, classes=(NOUN,)),
            present_tense(verb._replace(lemma=second), is_plural=False),
        ]
        return words[:at] + clause + words[at + 2 :]

    def _compound(self, words: list[Word], at: int) -> list[Word] | None:
        """Makes a plural noun "bus stops"."""
        if words[at].tag != "NNS" or words[at - 1].tag == "NN" or self._rng.random() < 0.7:
            return None
        first, second = self._rng.choice(self._noun_and_verb)
        plural = present_tense(Word(second, (VERB,)), is_plural=False).text
        compound = [Word(first, (NOUN,), tag="NN"), Word(plural, (NOUN,), tag="NNS")]
        return words[:at] + compound + words[at + 1 :]

    def _plain_preposition(self, words: list[Word], at: int) -> list[Word] | None:
        """Makes "sat on the floor" "went on the floor"."""
        verb, following = words[at : at + 2]
        forms = self._forms.get((following.text, verb.tag))
        if not forms or following.tag != "IN":
            return None
        other = self._rng.choice(forms)
        return [*words[:at], verb._replace(text=other.text, lemma=other.lemma), *words[at + 1 :]]


def _separated_particle(words: list[Word], at: int) -> list[Word] | None:
    """Makes "put off the meeting" "put the meeting off"."""
    if not words[at].tag.startswith("VB") or words[at + 1].tag != "RP":
        return None
    end = at + 2
    while end < len(words) and words[end].tag in _OBJECT_TAGS:
        end += 1
    goes_on = end < len(words) and words[end].text in ("of", "-", "'s")
    if not words[end - 1].tag.startswith("NN") or goes_on:
        return None
    particle = words[at + 1]._replace(touches_next=True)
    return [*words[: at + 1], *words[at + 2 : end], particle, *words[end:]]
