"""Words whose lemmas and parts of speech came with the text, and are used as given."""

from collections.abc import Sequence

from wsdengine.records import GivenWord, Kind
from wsdengine.text.english.morphology import fold
from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.words import Words


def given_words(given: Sequence[GivenWord], index: EntryIndex) -> Words:
    """Look each word up. One with no entry is kept as context, unless it is a stop word."""
    starts, ends, entries, kinds = [], [], [], []
    for number, word in enumerate(given):
        entry = _entry(word, index)
        admitted = Kind.ANY if word.is_target and entry != NONE else 0
        if word.is_name:
            # One word of "New York" is not York, and a name is never a common noun.
            is_alone = not _adjoins_a_name(given, number)
            admitted &= int(index.kinds[entry]) & (Kind.PROPER | Kind.BODY) if is_alone else 0
            entry = entry if admitted else NONE
        if entry != NONE or (word.lemma.isalpha() and fold(word.lemma) not in STOP_WORDS):
            starts.append(word.start)
            ends.append(word.end)
            entries.append(entry)
            kinds.append(admitted)
    return Words.certain(starts, ends, entries, kinds)


def _entry(word: GivenWord, index: EntryIndex) -> int:
    if word.pos is None:
        return NONE
    if word.particle:
        phrasal = index.exact_entry(f"{word.lemma} {word.particle}", word.pos)
        if phrasal != NONE:
            return phrasal
    return index.entry(word.lemma, word.pos)


def _adjoins_a_name(given: Sequence[GivenWord], number: int) -> bool:
    word = given[number]
    before, after = given[max(number - 1, 0) : number], given[number + 1 : number + 2]
    return any(other.is_name and word.start - other.end <= 1 for other in before) or any(
        other.is_name and other.start - word.end <= 1 for other in after
    )
