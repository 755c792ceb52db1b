"""Turn the teacher's Penn tags, parse and names into the tagger's classes.

Where the teacher is often wrong, or cannot know, a word is given several classes. Our own labels
then decide among them.
"""

import re

from training.tagger.lexicon import TrainingLexicon
from training.tagger.teacher import TaggedToken
from training.tagger.words import ANY_CLASS, UNLISTED_NAME, Tagged, Word
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, VERB
from wsdengine.text.tagging.features import FUNCTION, NAME, PERSON, PROPER, STRANGER

_PARTS_OF_SPEECH = {"NN": NOUN, "JJ": ADJECTIVE, "RB": ADVERB}
_DOUBTFUL_TAGS = {
    "CD": (FUNCTION, NOUN, ADJECTIVE),
    "DT": (FUNCTION, ADJECTIVE, ADVERB),
    "PDT": (FUNCTION, ADJECTIVE, ADVERB),
    "RP": (FUNCTION, ADVERB),
    "UH": (FUNCTION, NOUN, ADJECTIVE, ADVERB),
    **dict.fromkeys(("FW", "XX", "ADD", "NFP", "SYM", "LS", "AFX"), ANY_CLASS),
}
# The types of name for which a word in the lexicon is nearly always the lexicon's.
_LISTED_TYPES = ("GPE", "LOC", "NORP", "LANGUAGE", "DATE")
_FIRM_TYPES = ("ORG", "PRODUCT")
_SYMBOL = re.compile(r"(?:[A-Z]+|[A-Z][a-z]{1,2})-\d\w*")  # IL-6, Bcl-2
_EDGE = TaggedToken("", " ", "", "", "", "", False)


def labelled(tokens: list[TaggedToken], lexicon: TrainingLexicon) -> Tagged:
    """The teacher's sentence as the tagger should learn it."""
    padded = [_EDGE, *tokens, _EDGE, _EDGE]
    # The teacher takes most words of a title for names.
    is_title = not any(token.text.islower() and len(token.text) > 4 for token in tokens)
    words = []
    for at, token in enumerate(tokens, start=1):
        is_capitalised_in_name = token.name_type and token.text[0].isupper() and at > 1
        if _SYMBOL.fullmatch(token.text) and not lexicon.classes_of(token.text):
            classes: tuple[int, ...] = (NAME,)
        elif token.tag.startswith("NNP") or (is_capitalised_in_name and token.tag[:2] == "NN"):
            classes = _name_classes(padded, at, lexicon)
            if is_title or token.text.islower():
                classes = (*classes, *lexicon.classes_of(token.text))
        else:
            classes = _word_classes(padded, at, lexicon)
        # Its lemmas of nouns come from a rule, which makes every "savings" a "saving".
        lemma = token.lemma.lower() if token.tag.startswith("VB") else None
        word = Word(token.text, classes, lemma, tag=token.tag, relation=token.relation)
        touches = not padded[at - 1].space_after
        words.append(word._replace(touches_previous=touches, touches_next=not token.space_after))
    return Tagged(words)


def _word_classes(tokens: list[TaggedToken], at: int, lexicon: TrainingLexicon) -> tuple[int, ...]:
    before, token = tokens[at - 1 : at + 1]
    word = token.text.lower()
    if token.tag.startswith("VB"):
        return _verb_classes(tokens, at)
    if token.tag == "UH" and word in ("please", "well", "like"):
        return (ADVERB,) if word == "please" else (FUNCTION,)
    if token.tag in _DOUBTFUL_TAGS:
        return _DOUBTFUL_TAGS[token.tag]
    if token.lemma == "one" and token.tag.startswith("NN") and before.tag in ("DT", "JJ"):
        return (FUNCTION,)
    classes = lexicon.nearest_classes(word, _PARTS_OF_SPEECH.get(token.tag[:2], FUNCTION))
    if token.tag.startswith("NN") and not token.text.islower():
        # A capital at the start of a sentence may hide a name, and an acronym may be anything.
        if token.text.isupper() or token.name_type or not lexicon.classes_of(word):
            classes = (*classes, *UNLISTED_NAME)
        if PROPER in lexicon.classes_of(word):
            classes = (*classes, PROPER)
    return classes


def _verb_classes(tokens: list[TaggedToken], at: int) -> tuple[int, ...]:
    before, token, after, next_after = tokens[at - 1 : at + 3]
    word = token.text.lower()
    if token.relation in ("aux", "auxpass"):
        return (FUNCTION, VERB) if token.lemma == "get" else (FUNCTION,)
    if after.tag == "TO" and next_after.tag in ("VB", "RB"):
        is_habit = word == "used" and token.tag == "VBD" and before.lemma != "be"
        if word == "going" or is_habit:
            return (FUNCTION,)
    if token.tag in ("VBN", "VBG") and token.relation in ("amod", "acomp", "compound", "oprd"):
        return (VERB, ADJECTIVE, NOUN) if token.tag == "VBG" else (VERB, ADJECTIVE)
    return (VERB,)


def _name_classes(tokens: list[TaggedToken], at: int, lexicon: TrainingLexicon) -> tuple[int, ...]:
    before, token, after = tokens[at - 1 : at + 2]
    offered = lexicon.classes_of(token.text)
    if token.name_type == "PERSON":
        return _person_classes(tokens, at, lexicon)
    if not offered:
        return (NAME,) if token.name_type in _LISTED_TYPES else UNLISTED_NAME
    as_noun = tuple(label for label in offered if label in (NOUN, PROPER))
    if as_noun and after.name_type == "PERSON" and lexicon.is_title(token.text):
        return as_noun
    if not _is_alone(tokens, at):
        return _classes_in_long_name(tokens, at, lexicon)

    if token.name_type in _LISTED_TYPES and PROPER in offered:
        return (PROPER, ADJECTIVE) if ADJECTIVE in offered else (PROPER,)
    is_determined = before.tag in ("DT", "PRP$") and not after.tag.startswith("NN")
    is_numbered = after.tag == "CD" and token.name_type in ("", "LAW")
    if NOUN in offered and (is_determined or is_numbered) and not token.text.isupper():
        return as_noun
    if offered == (PROPER,) and (len(token.text) > 3 or is_determined):
        return (PROPER,) if token.name_type not in _FIRM_TYPES or is_determined else (PROPER, NAME)
    return (*offered, *UNLISTED_NAME)


def _person_classes(
    tokens: list[TaggedToken], at: int, lexicon: TrainingLexicon
) -> tuple[int, ...]:
    token = tokens[at]
    offered = lexicon.classes_of(token.text)
    if not _is_alone(tokens, at) or tokens[at - 1].text.rstrip(".") in ("Mr", "Mrs", "Ms", "Dr"):
        return (STRANGER,)
    # The teacher also takes products, and unusual first words of sentences, for people.
    others = offered if at == 1 else [label for label in offered if label in (PROPER, PERSON)]
    return (*UNLISTED_NAME, *others)


def _classes_in_long_name(
    tokens: list[TaggedToken], at: int, lexicon: TrainingLexicon
) -> tuple[int, ...]:
    """A word of a name has no sense. But many runs of capitals are only terms or headings."""
    token = tokens[at]
    offered = lexicon.classes_of(token.text)
    neighbours = [tokens[near] for near in (at - 1, at + 1) if _is_same_name(tokens, at, near)]
    is_all_words = all(
        {NOUN, ADJECTIVE} & set(lexicon.classes_of(one.text)) for one in [token, *neighbours]
    )
    if token.name_type in ("", "DATE", "NORP") or is_all_words:
        return (*offered, *UNLISTED_NAME)
    return (NAME, PROPER) if PROPER in offered else (NAME,)


def _is_alone(tokens: list[TaggedToken], at: int) -> bool:
    return not (_is_same_name(tokens, at, at - 1) or _is_same_name(tokens, at, at + 1))


def _is_same_name(tokens: list[TaggedToken], at: int, near: int) -> bool:
    is_name = tokens[near].tag.startswith("NNP") and tokens[near].name_type == tokens[at].name_type
    return is_name and not tokens[max(at, near)].begins_name
