"""Split running text, lemmas and glosses into tokens."""

import html
import re

from tokenizers import Regex, pre_tokenizers

from wsdengine.text.english.morphology import fold

# In these patterns every repeat that can fail is bounded, so a long run takes linear time.
_ADDRESSES = [
    r"(?i:(?:[a-z]{2,10}://|www\.|mailto:)[^\s<>\"]*[^\s<>\".,;:!?)\]'”’])",
    r"[\w.+\-]{0,63}\w@[\w\-]{1,63}(?:\.[\w\-]{1,63})+",
    r"(?i:(?:[\w\-]{1,63}\.){1,6}(?:com|org|net|edu|gov|io|info|co\.uk|html?|pdf|txt|docx?|jpg|png)"
    r"\b(?:/[^\s<>\"]*[\w/])?)",
    r"(?<!\w)@\w+",
]
_ALNUM = "[A-Za-z0-9]"
_NAME = r"[A-Za-z][A-Za-z0-9\-]{0,40}"
_REST_OF_NAME = r"(?:[\w.:/\\\-]*\w)?"
# After a full stop with no space, these begin a sentence. Other small words name a member or type.
_BEGINS_SENTENCE = r"(?:the|i|it|we|he|she|they|you|my|this|but|and|so|if|there|that)\b"
_CODE = [
    r"(?<!\w)`{1,2}[A-Za-z_$.\-/][^`'’]{0,80}`{1,2}",
    rf"(?<![\w/.])(?:~|\.{{1,2}})?/{_NAME}{_REST_OF_NAME}",  # /usr/bin
    rf"(?:[A-Z]:)?\w{{0,40}}\\\w{_REST_OF_NAME}",  # C:\Users
    rf"(?:{_NAME}/){{1,8}}(?:{_NAME}[._][a-z]{_REST_OF_NAME}|(?<=/)(?<!w/)$)",  # src/main.py
    rf"(?:{_NAME}\.){{0,6}}{_ALNUM}{{1,40}}(?:_{{1,2}}|::|=){_ALNUM}{_REST_OF_NAME}",  # max_depth
    r"__[a-z_]{1,40}__",
    rf"(?:{_NAME}\.){{0,6}}{_NAME}(?:=|\((?=[a-z0-9).*\"'])(?!e?s\)))",  # close(), not friend(s)
    rf"{_NAME}{_ALNUM}\.(?!{_BEGINS_SENTENCE})[a-z]{_REST_OF_NAME}",  # package.json
    rf"(?:{_NAME}{_ALNUM}\.){{2,6}}{_NAME}|{_NAME}\.{_NAME}(?=\()",  # System.Console.Write
    rf"^[(\[\"']?(?:--?|\$|\.)[a-z]{_REST_OF_NAME}|\$[A-Z]{_REST_OF_NAME}",  # --force, $HOME
    rf"\{{{_NAME}\}}",
]
_UNITS = (
    "kg|kgs|mg|mcg|km|cm|mm|nm|ml|mph|kph|rpm|lb|lbs|oz|ft|yd|yds|hz|khz|mhz|ghz|kb|mb|gb|tb|kw"
    "|kwh|ms|sec|secs|min|mins|hr|hrs|yr|yrs|tsp|tbsp|am|pm"
)
_ESCAPED = r"&(?:amp;){0,3}"
_APOSTROPHE = rf"(?:['’‘ʼ´`′]|â€™|{_ESCAPED}(?:#0?39|#x27|#8217|#x2019|#146|apos|rsquo);)"
_CLITIC = r"(?i:s|d|m|ll|re|ve)\b"
_LETTER = (
    r"(?:[\p{L}\p{M}\p{Nd}₀-₉\x{AD}\x{200B}\x{2060}&&[^ʼ]]"
    r"|&[A-Za-z](?:acute|grave|uml|circ|tilde|cedil|ring|slash);)"
)
_PROSE = [
    r"(?:\p{L}\.){2,}(?!\p{L})",  # U.S.
    rf"\d{{1,12}}(?:[.,:\-]\d{{1,12}}){{0,4}}(?=(?i:{_UNITS}|[ap]\.m)\b)",  # the 5 of 5kg
    r"\d+(?:[.,:/]\d+)+",
    rf"\p{{L}}{{1,6}}(?=(?i:n{_APOSTROPHE}t)\b)",  # the ca of can't
    rf"(?<=\p{{L}})(?i:n{_APOSTROPHE}t)\b",
    rf"\p{{L}}{{1,30}}?(?=â€™{_CLITIC})",
    rf"(?<=[\p{{L}}\p{{M}}.]){_APOSTROPHE}{_CLITIC}",
    rf"{_LETTER}+(?:(?:[\-‐‑]|['’ʼ](?!{_CLITIC})){_LETTER}+)*",
    rf"{_ESCAPED}(?:#\d{{1,7}}|#x\h{{1,6}}|[A-Za-z]{{2,8}});",  # &quot;
    r"\.{2,}|-{2,}|``|''",
    r"\S",
]
_SPLIT = pre_tokenizers.Split(
    Regex("|".join([*_ADDRESSES, *_CODE, *_PROSE])), "removed", invert=True
)
# Text of this shape holds no address and no code, whose patterns take most of the time.
_SURELY_PROSE = re.compile(r"""[("'“‘]*+[^\W_](?:[^\W_]|[\-—–,;!?)"'“”‘’])*+[.:,;!?)"'”’]*+""")
_SPLIT_PROSE = pre_tokenizers.Split(Regex("|".join(_PROSE)), "removed", invert=True)
_PUNCTUATION_AFTER = frozenset(".,;:!?)")
_STRAIGHT = str.maketrans("’‘ʼ´′", "'''''")
_GLOSS_WORD = re.compile(r"\w+(?:'\w+)*")

CLITICS = frozenset(["n't", "'s", "'d", "'m", "'ll", "'re", "'ve"])
_ATTACHED_LEFT = CLITICS | _PUNCTUATION_AFTER | {"%"}


def split(chunk: str) -> list[tuple[str, tuple[int, int]]]:
    """Each token of some text with no spaces, and its span.

    A hyphenated word, an address and a name from a program are one token each.
    """
    size = len(chunk)
    # Nearly every chunk is a word, with at most a mark after it. That needs no pattern.
    if chunk.isalpha() and "ʼ" not in chunk:
        return [(chunk, (0, size))]
    if size > 2 and chunk[-1] in _PUNCTUATION_AFTER and chunk.isascii() and chunk[:-1].isalpha():
        return [(chunk[:-1], (0, size - 1)), (chunk[-1], (size - 1, size))]
    splitter = _SPLIT_PROSE if _SURELY_PROSE.fullmatch(chunk) else _SPLIT
    tokens: list[tuple[str, tuple[int, int]]] = splitter.pre_tokenize_str(chunk)
    return tokens


def plain(token: str) -> str:
    """A token with its HTML entities decoded and its apostrophe straight."""
    while "&" in token and (decoded := html.unescape(token)) != token:
        token = decoded
    token = token.replace("â€™", "'").translate(_STRAIGHT)
    with_apostrophe = token.replace("`", "'")
    return with_apostrophe if with_apostrophe.lower() in CLITICS else token


def parts(phrase: str) -> list[str]:
    """The tokens by which a folded lemma is matched: hyphens count as spaces."""
    chunks = phrase.replace("-", " ").split()
    if all(map(str.isalpha, chunks)):
        return chunks
    return [token for chunk in chunks for token, _ in split(chunk)]


def gap_before(token: str) -> str:
    """What goes before a token when tokenised text is put together again."""
    return "" if token in _ATTACHED_LEFT else " "


def gloss_words(text: str) -> list[str]:
    """The folded words of a gloss or lemma, where punctuation and offsets do not matter."""
    return _GLOSS_WORD.findall(fold(text))
