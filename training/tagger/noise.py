"""Rewrite edited sentences as people write elsewhere: headlines, messages, notes and manuals."""

import random
from itertools import takewhile

from training.tagger.lexicon import TrainingLexicon
from training.tagger.words import UNLISTED_NAME, Tagged, Word
from wsdengine.text.english.morphology import ADJECTIVE, NOUN, VERB
from wsdengine.text.english.stopwords import DETERMINERS
from wsdengine.text.segmenting.tokens import CLITICS
from wsdengine.text.tagging.features import FUNCTION, NAME, STRANGER

_WITHOUT_APOSTROPHE = """
dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent hadnt couldnt wouldnt shouldnt aint
im ive ill id hes hell hed shes shell shed weve well wed youre youve youll youd theyre theyve theyll
theyd thats whats theres its itll lets
"""
WITHOUT_APOSTROPHE = frozenset(_WITHOUT_APOSTROPHE.split())
_ARTICLES = ("a", "an", "the")
_SUBJECT_PRONOUNS = ("i", "you", "he", "she", "it", "we", "they")
_AUXILIARY_LEMMAS = ("be", "have", "do")
_NAME_LABELS = ((STRANGER,), (NAME,), UNLISTED_NAME)
_FINITE = ("VBD", "VBZ", "VBP")
_NOUN_PHRASE_TAGS = ("NN", "NNS", "NNP", "JJ", "VBG", "VBN", "HYPH")


class Noise:
    """Everyday nouns of the lexicon stand in for names, and for a headline's subject and verb.

    A capital proves nothing at the start of a sentence, so only `opening_names` stand in there.
    They are words that are known to be names in that place.
    """

    def __init__(
        self, lexicon: TrainingLexicon, opening_names: list[str], rng: random.Random
    ) -> None:
        self._opening_names, self._rng = opening_names, rng
        self._nouns = lexicon.everyday_words(NOUN)
        self._also_verbs = sorted(set(self._nouns) & set(lexicon.everyday_words(VERB)))

    def restyled(self, sentence: Tagged) -> Tagged:
        styles = {
            _upper_case: 3,
            self._title_case: 2,
            self._careless: 9,
            _without_apostrophes: 3,
            self._with_wordlike_names: 18,
            self._with_emphasis: 4,
            self._with_defined_terms: 5,
            self._with_open_compounds: 5,
            self._lone_word: 3,
            list: 70,
        }
        if sentence.words[0].tag:
            styles |= {self._headline: 18, self._heading: 6, self._command: 8, _note: 6}
        (style,) = self._rng.choices(list(styles), list(styles.values()))
        return sentence._replace(words=style(sentence.words) or sentence.words)

    def _title_case(self, words: list[Word]) -> list[Word]:
        keeps_small_words = self._rng.random() < 0.6
        restyled = []
        for position, word in enumerate(words):
            is_small = word.classes[0] == FUNCTION and len(word.text) < 5 and position > 0
            is_kept = word.text in CLITICS or not word.text.islower()
            if is_kept or (is_small and keeps_small_words):
                restyled.append(word)
            else:
                restyled.append(word._replace(text=word.text.title()))
        return restyled

    def _careless(self, words: list[Word]) -> list[Word]:
        if words[0].tag and self._rng.random() < 0.2:
            words = self._command(words) or _note(words)
        if self._rng.random() < 0.7:
            words = _without_apostrophes(words)
        if self._rng.random() < 0.6:
            words = [word for word in words if word.text not in (".", ",", "?", '"', "``", "''")]
        return [word._replace(text=word.text.lower()) for word in words]

    def _with_wordlike_names(self, words: list[Word]) -> list[Word]:
        """People, firms and products named as Baker, Apple and Slack are."""
        restyled = []
        for position, word in enumerate(words):
            if word.classes == (STRANGER,) and " " in word.text:
                word = word._replace(text=f"{word.text.rpartition(' ')[0]} {self._name()}")
            elif not position:
                if _is_subject_name(word) and self._rng.random() < 0.25:
                    name = self._rng.choice(self._opening_names)
                    word = Word(name, (NAME,), tag=word.tag, touches_next=word.touches_next)
            elif word.classes in _NAME_LABELS and word.text.istitle() and word.text.isalpha():
                word = word._replace(text=self._name())
            elif _is_bare_object(words, position) and self._rng.random() < 0.3:
                word = word._replace(text=self._name(), classes=(NAME,), lemma=None)
            restyled.append(word)
        return restyled

    def _name(self) -> str:
        return self._rng.choice(self._nouns).title()

    def _with_emphasis(self, words: list[Word]) -> list[Word]:
        """Capitals on some content words, as in "Great Food" and "I LOVE it"."""
        emphasised, share = (str.title, 0.4) if self._rng.random() < 0.7 else (str.upper, 0.2)
        return [
            word._replace(text=emphasised(word.text))
            if FUNCTION not in word.classes and word.text.islower() and self._rng.random() < share
            else word
            for word in words
        ]

    def _lone_word(self, words: list[Word]) -> list[Word]:
        """One noun or adjective, as in a search or a cell of a table."""
        lone = [word for word in words if word.classes in ((NOUN,), (ADJECTIVE,))]
        chosen = self._rng.sample(lone, min(len(lone), 1))
        return chosen if self._rng.random() < 0.5 else _capitalised(chosen)

    def _with_defined_terms(self, words: list[Word]) -> list[Word]:
        """Nouns with capitals, as in "the Seller" and "Section 3"."""
        restyled = list(words)
        for position in range(1, len(words) - 1):
            before, word, after = words[position - 1 : position + 2]
            is_determined = before.text.lower() in DETERMINERS and after.classes != (NOUN,)
            is_term = word.classes == (NOUN,) and (is_determined or after.text.isdigit())
            if is_term and word.text.islower() and self._rng.random() < 0.5:
                restyled[position] = word._replace(text=word.text.title())
        return restyled

    def _with_open_compounds(self, words: list[Word]) -> list[Word]:
        """Writes "long term" for "long-term"."""
        return [
            word._replace(text=word.text.replace("-", " ")) if word.lemma or word.tag else word
            for word in words
        ]

    def _headline(self, words: list[Word]) -> list[Word]:
        """The first clause in the present tense, with no articles or auxiliaries."""
        clause = list(takewhile(lambda word: word.tag not in (",", ".", ":", "-LRB-"), words))
        verb = next((at for at, word in enumerate(clause) if word.tag in _FINITE), 0)
        if not 0 < verb < 7:
            return []
        subject = clause[verb - 1]
        if subject.text.lower() in _SUBJECT_PRONOUNS:
            subject = clause[verb - 1] = Word(self._rng.choice(self._nouns), (NOUN,), tag="NN")
        if clause[verb].lemma not in _AUXILIARY_LEMMAS:
            # A verb that could be a noun shows that its place decides, and not the word.
            if self._rng.random() < 0.4:
                clause[verb] = clause[verb]._replace(lemma=self._rng.choice(self._also_verbs))
            clause[verb] = present_tense(clause[verb], is_plural=subject.tag.endswith("S"))
        clause = _without_grammar(clause)[: verb + self._rng.randint(2, 7)]
        draw = self._rng.random()
        if draw < 0.75:
            return self._title_case(clause)
        return _upper_case(clause) if draw < 0.85 else _capitalised(clause)

    def _heading(self, words: list[Word]) -> list[Word]:
        """A noun phrase by itself, so that not every title is taken to have a verb."""
        articles = [at for at, word in enumerate(words) if word.text.lower() in _ARTICLES]
        if not articles:
            return []
        rest = words[self._rng.choice(articles) + 1 :]
        phrase = list(takewhile(lambda word: word.tag in (*_NOUN_PHRASE_TAGS, "IN", "CC"), rest))
        while phrase and not phrase[-1].tag.startswith("NN"):
            phrase.pop()
        return self._title_case(phrase) if self._rng.random() < 0.7 else _capitalised(phrase)

    def _command(self, words: list[Word]) -> list[Word]:
        """What follows "to" or a modal verb reads as an instruction."""
        verbs = [at for at, word in enumerate(words) if word.tag == "VB" and word.lemma != "be"]
        return _capitalised(words[self._rng.choice(verbs) :]) if verbs else []


def _upper_case(words: list[Word]) -> list[Word]:
    return [word._replace(text=word.text.upper()) for word in words]


def _capitalised(words: list[Word]) -> list[Word]:
    first = [word._replace(text=word.text[0].upper() + word.text[1:]) for word in words[:1]]
    return first + words[1:]


def _note(words: list[Word]) -> list[Word]:
    """Writes "Seat broken" for "The seat was broken", and "Loved it" for "I loved it"."""
    has_pronoun = words[0].text.lower() in _SUBJECT_PRONOUNS and not words[0].touches_next
    return _capitalised(_without_grammar(words[1:] if has_pronoun else words))


def _without_grammar(words: list[Word]) -> list[Word]:
    return [word for word in words if word.text.lower() not in _ARTICLES and word.lemma != "be"]


def _without_apostrophes(words: list[Word]) -> list[Word]:
    restyled: list[Word] = []
    for word in words:
        if restyled and word.text in CLITICS:
            joined = restyled[-1].text + word.text.replace("'", "")
            if joined.lower() in WITHOUT_APOSTROPHE:
                restyled[-1] = Word(joined, (FUNCTION,), touches_next=word.touches_next)
                continue
        restyled.append(word)
    return restyled


def _is_subject_name(word: Word) -> bool:
    """A name or "it", as the subject of its sentence."""
    return word.relation == "nsubj" and (word.classes in _NAME_LABELS or word.text == "It")


def _is_bare_object(words: list[Word], position: int) -> bool:
    """A singular noun or "it" with no article, straight after a verb or a preposition."""
    before, word = words[position - 1], words[position]
    after = words[position + 1 : position + 2]
    is_thing = word.tag == "NN" or word.text == "it"
    ends_phrase = not any(NOUN in other.classes or ADJECTIVE in other.classes for other in after)
    return is_thing and ends_phrase and (before.tag == "IN" or VERB in before.classes)


def present_tense(verb: Word, is_plural: bool) -> Word:
    lemma = verb.lemma or verb.text
    if is_plural:
        form = lemma
    elif lemma.endswith(("s", "x", "z", "ch", "sh", "o")):
        form = lemma + "es"
    elif lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        form = lemma[:-1] + "ies"
    else:
        form = lemma + "s"
    return verb._replace(text=form, tag="VBP" if is_plural else "VBZ")
