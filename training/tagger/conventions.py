"""Relabel the words that other sources call content words, but that get no row here.

These patterns only correct the training text. The tagger learns from it where they hold.
"""

import re
from itertools import accumulate

from training.tagger.words import Tagged
from wsdengine.text.tagging.features import FUNCTION

# Phrases that work as one preposition, conjunction, pronoun or auxiliary.
_PHRASES = (
    "in order (?:to|that|for|not)|as well as|so as to|as long as|as opposed to|in spite of|such as"
    "|according to|rather than|instead of|each other|one another|due to|other than|if not"
    "|up to|about to|on it|on that"
)
# These join a word with a hyphen, and do not mean there what they mean alone.
_PREFIXES = (
    "auto|anti|pro|post|sub|super|ex|mid|semi|multi|micro|macro|mini|bio|geo|eco|inter|intra|extra"
    "|ultra|meta|mono|bi|tri|poly|pan|para|neo|pseudo|quasi|hyper|hypo|trans|cis|counter|vice|mis"
    "|dis|bis|di|ortho|photo|radio|hydro|electro"
)
_NO_SENSE = re.compile(
    rf"\b(?i:(?:{_PHRASES})\b|(?:{_PREFIXES})(?=-\w)|(?<=-)(?:fold|wise)\b|(?<=\d )fold\b)"
)


def relabelled(sentence: Tagged) -> Tagged:
    """The sentence, with FUNCTION for each word that lies within one of the patterns."""
    pieces = sentence.pieces()
    spans = [match.span() for match in _NO_SENSE.finditer("".join(pieces))]
    if not spans:
        return sentence
    words = []
    for word, end in zip(sentence.words, accumulate(map(len, pieces)), strict=True):
        if any(first <= end - len(word.text) and end <= last for first, last in spans):
            word = word._replace(classes=(FUNCTION,), lemma=None, shows_multiwords=True)
        words.append(word)
    return sentence._replace(words=words)
