"""Every sense that a correction could give to the word at one place."""

import re
from dataclasses import dataclass

from wsdengine.corpus import corpora
from wsdengine.feedback import corrections, spans
from wsdengine.results.stored import Stored


@dataclass(frozen=True)
class Choice:
    """A sense for one stretch of text: the word itself, a part of it, or a phrase around it."""

    start_char: int
    word: str
    lemma: str
    pos: str
    sense_key: str
    meaning: str
    definition: str | None


def at(stored: Stored, document: str, offset: int) -> list[Choice]:
    text = corpora.live_text(stored.session, stored.corpus, document)
    sentence = spans.sentence_at(stored.session, text.id, offset)
    if sentence is None or not (covering := sentence.spans_at(offset)):
        raise corrections.no_word(document, offset)
    # Each word of a multiword can be given a sense of its own.
    for part in re.finditer(r"\w+", covering[0].word):
        covering = covering + sentence.spans_at(covering[0].start_char + part.start())
    covering = list(dict.fromkeys(covering))
    senses = stored.lexicon.senses
    entries_by_span = stored.lexicon.index.entries_of_each(span.word for span in covering)
    offered = [
        (span, sense_id)
        for span, entries in zip(covering, entries_by_span, strict=True)
        for entry in entries
        for sense_id in senses.id[senses.first[entry] : senses.first[entry + 1]].tolist()
    ]
    details = stored.lexicon.details(sense_id for _, sense_id in offered)
    choices = []
    for span, sense_id in offered:
        sense = details[sense_id]
        choice = Choice(
            start_char=span.start_char,
            word=span.word,
            lemma=sense.lemma,
            pos=sense.pos,
            sense_key=sense.sense_key,
            meaning=sense.meaning,
            definition=sense.definition,
        )
        choices.append(choice)
    return choices
