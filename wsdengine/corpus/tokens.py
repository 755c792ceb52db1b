"""Make a document of tokens that a program has lemmatised and tagged itself."""

from collections.abc import Mapping, Sequence
from typing import Any

from wsdengine.corpus.readers.documents.tokenised import TokenisedText
from wsdengine.errors import InputError
from wsdengine.records import FROM_PYTHON, Document, GivenWord, Token
from wsdengine.text.segmenting.sentences import MAX_SENTENCE_WORDS

# WordNet's own letters, Universal Dependencies' tags, and the Penn Treebank's.
_TAGS = {
    "n": ("n", "NOUN", "PROPN", "NN", "NNS", "NNP", "NNPS"),
    "v": ("v", "VERB", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
    "a": ("a", "s", "ADJ", "JJ", "JJR", "JJS"),
    "r": ("r", "ADV", "RB", "RBR", "RBS"),
}
_PART_OF_SPEECH = {tag.upper(): pos for pos, tags in _TAGS.items() for tag in tags}
_NAME_TAGS = ("PROPN", "NNP", "NNPS")
_SENTENCE_ENDS = (".", "!", "?")


def document_of(name: str, tokens: Sequence[Any]) -> Document:
    """From a list of tokens, or a list of sentences of them. The text is the words, spaced."""
    is_one_list = not len(tokens) or _is_token(tokens[0])
    sentences = _split([_token(item) for item in tokens]) if is_one_list else map(_tokens, tokens)
    text = TokenisedText()
    for sentence in filter(None, sentences):
        text.begin_sentence()
        for number, token in enumerate(sentence):
            if number:
                text.append(" ")
            start = text.append(token.word)
            tag = (token.tag or "").upper()
            word = GivenWord(
                start=start,
                end=text.length,
                lemma=token.lemma or token.word,
                pos=_PART_OF_SPEECH.get(tag),
                is_name=tag in _NAME_TAGS,
            )
            if token.word.strip():
                text.words.append(word)
    return text.document(name, FROM_PYTHON)


def _is_token(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return bool(item) and isinstance(item[0], str)
    return True


def _tokens(sentence: Any) -> list[Token]:
    return [_token(item) for item in sentence]


def _token(item: Any) -> Token:
    values = item
    if isinstance(item, Mapping):
        values = [
            _first_of(item, "word", "text", "form"),
            item.get("lemma"),
            _first_of(item, "tag", "pos", "upos"),
        ]
    if isinstance(values, list | tuple) and len(values) == len(Token._fields):
        word, lemma, tag = values
        if isinstance(word, str) and isinstance(lemma, str | None) and isinstance(tag, str | None):
            return Token(word, lemma, tag)
    raise InputError(
        f"Cannot use {repr(item)[:80]} as a token. Give (word, lemma, tag), such as "
        "('banks', 'bank', 'NOUN'), or give the text as one string."
    )


def _first_of(item: Mapping[str, Any], *keys: str) -> Any:
    return next((item[key] for key in keys if key in item), None)


def _split(tokens: list[Token]) -> list[list[Token]]:
    sentences: list[list[Token]] = [[]]
    for token in tokens:
        sentences[-1].append(token)
        if token.word in _SENTENCE_ENDS or len(sentences[-1]) >= MAX_SENTENCE_WORDS:
            sentences.append([])
    return sentences
