"""Split running text, lemmas and glosses into tokens."""

import re

from tokenizers import Regex, pre_tokenizers

from wsdengine.text.morphology import fold

# Every repeat that can fail is bounded, so a very long run still takes linear time.
_ADDRESS = (
    r"(?i:(?:[a-z]{2,10}://|www\.|mailto:)[^\s<>\"]*[^\s<>\".,;:!?)\]'”’])"
    r"|[\w.+\-]{0,63}\w@[\w\-]{1,63}(?:\.[\w\-]{1,63})+"
    r"|(?i:(?:[\w\-]{1,63}\.){1,6}(?:com|org|net|edu|gov|io|info|co\.uk|html?|pdf|txt|docx?|jpg|png)"
    r"\b(?:/[^\s<>\"]*[\w/])?)"
    r"|(?<!\w)@\w+"
)
_LETTER = r"[\p{L}\p{M}\p{N}\x{AD}\x{200B}\x{2060}]"
_PATTERN = "|".join(
    [
        _ADDRESS,
        r"(?:\p{L}\.){2,}(?!\p{L})",
        r"\p{N}+(?:[.,:/]\p{N}+)+",
        r"\p{L}{1,6}(?=(?i:n['’]t)\b)",
        r"(?<=\p{L})(?i:n['’]t)\b",
        r"(?<=[\p{L}\p{M}.])(?i:['’](?:s|d|m|ll|re|ve))\b",
        rf"{_LETTER}+(?:(?:[\-‐‑]|['’](?!(?i:s|d|m|ll|re|ve)\b)){_LETTER}+)*",
        r"\.{2,}|-{2,}|``|''",
        r"\S",
    ]
)
_SPLIT = pre_tokenizers.Split(Regex(_PATTERN), "removed", invert=True)
CLITICS = frozenset(["n't", "'s", "'d", "'m", "'ll", "'re", "'ve"])
_ATTACH_LEFT = CLITICS | frozenset(".,;:!?)%")
_GLOSS_WORD = re.compile(r"\w+(?:'\w+)*")


def split(chunk: str) -> list[tuple[str, tuple[int, int]]]:
    """Each token with its span. A hyphenated word and an address are one token each."""
    if chunk.isalpha():
        return [(chunk, (0, len(chunk)))]
    tokens: list[tuple[str, tuple[int, int]]] = _SPLIT.pre_tokenize_str(chunk)
    return tokens


def parts(phrase: str) -> list[str]:
    """The tokens by which a folded lemma is matched: hyphens count as spaces."""
    chunks = phrase.replace("-", " ").split()
    if all(map(str.isalpha, chunks)):
        return chunks
    return [token for chunk in chunks for token, _ in split(chunk)]


def gap_before(token: str) -> str:
    """What goes before a token when tokenised text is put together again."""
    return "" if token in _ATTACH_LEFT else " "


def gloss_words(text: str) -> list[str]:
    """The folded words of a gloss or lemma, where punctuation and offsets do not matter."""
    return _GLOSS_WORD.findall(fold(text))
