"""Spelling and inflection: from a word as written to the base forms it may have."""

import unicodedata

POS = "nvar"
NOUN, VERB, ADJECTIVE, ADVERB = range(4)

_POS_NAMES = {
    name: names[0]
    for names in ("n noun propn", "v verb", "a s j adj adjective", "r adv adverb")
    for name in names.split()
}
_PLAIN = str.maketrans("’‘ʼ´`‐‑", "'''''--", "\u00ad\u200b\u2060\ufeff")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})

# WordNet's rules of detachment, longer stems first so that "hoping" is not "hop".
_SUFFIXES = {
    NOUN: (
        ("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
        ("men", "man"), ("ies", "y"), ("oes", "o"),
    ),
    VERB: (
        ("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ied", "y"),
        ("ing", "e"), ("ing", ""), ("eth", "e"), ("eth", ""),
    ),
    ADJECTIVE: (("er", "e"), ("est", "e"), ("er", ""), ("est", ""), ("ier", "y"), ("iest", "y")),
    ADVERB: (),
}  # fmt: skip
_RULES_BY_LAST_LETTER = {
    (pos, suffix[-1]): [rule for rule in rules if rule[0][-1] == suffix[-1]]
    for pos, rules in _SUFFIXES.items()
    for suffix, _ in rules
}


def fold(word: str) -> str:
    """Lower case without diacritics or typographic variants: how words are matched."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.translate(_PLAIN).casefold().translate(_LIGATURES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def lemma_form(written: str) -> str:
    """How a lemma is stored and shown: lower case, with spaces between its words."""
    return " ".join(unicodedata.normalize("NFC", written).replace("_", " ").lower().split())


def regular_bases(word: str, pos: int) -> list[str]:
    """What a folded English word would be the regular inflection of, likeliest first."""
    rules = _RULES_BY_LAST_LETTER.get((pos, word[-1:]))
    if not rules or (pos == NOUN and word.endswith("ss")):
        return []
    bases = []
    for suffix, ending in rules:
        if word.endswith(suffix) and len(word) + len(ending) > len(suffix) + 1:
            stem = word[: -len(suffix)]
            bases.append(stem + ending)
            if not ending and suffix[-1] != "s" and stem[-1] == stem[-2]:
                bases.append(stem[:-1])
    return bases


def no_bases(word: str, pos: int) -> list[str]:
    """`regular_bases` for a language whose inflections we do not know."""
    return []


def pos_letter(name: str) -> str | None:
    """n, v, a or r for a part of speech as WordNet, Universal Dependencies or people write it."""
    return _POS_NAMES.get(name.strip().lower().rstrip("."))
