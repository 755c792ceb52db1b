"""Turn a spaCy document's tags into our words, with multiwords from the lexicon."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from wsdengine.records import GivenWord, Kind
from wsdengine.text.english.morphology import POS, lemma_form, pos_letter
from wsdengine.text.entry_index import NONE, EntryIndex

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_LONGEST_MULTIWORD = 6
_NOUNS = ("NOUN", "PROPN")
_PARTICLE_LINKS = ("prt", "compound:prt", "svp")
_NEGATIONS = {"it": ("non",), "fr": ("ne", "pas"), "es": ("no",), "pt": ("não",), "de": ("nicht",)}
_SEPARATORS = str.maketrans({"-": " ", "’": "' ", "'": "' "})


def doc_marks(doc: "Doc", index: EntryIndex) -> list[GivenWord]:
    """The words of a tagged document, with offsets into `doc.text`."""
    multiwords = _multiwords(index)
    words, at = [], 0
    while at < len(doc):
        if match := multiwords.longest(doc, at):
            span, entry = match
            is_name = span.root.pos_ == "PROPN" and not index.kinds[entry] & Kind.COMMON
            lemma, pos = index.lemmas[entry], POS[index.pos[entry]]
            # A name that is one person has no other senses, so it need not be marked as a name.
            is_name = is_name and int(index.kinds[entry]) != Kind.PERSON
            words.append(GivenWord(span.start_char, span.end_char, lemma, pos, is_name=is_name))
            at = span.end
        else:
            if _is_word(doc[at]):
                words.append(_single_word(doc[at], index))
            at += 1
    return words


def _is_word(token: "Token") -> bool:
    is_address = token.like_url or token.like_email
    # Wordnets file "non" under "never". Like "not", it only serves the grammar.
    is_negation = token.lower_ in _NEGATIONS.get(token.lang_, ())
    return len(token) > 1 and any(map(str.isalpha, token.text)) and not (is_address or is_negation)


def _single_word(token: "Token", index: EntryIndex) -> GivenWord:
    pos = pos_letter(token.pos_)
    lemma = _lemma(token)
    is_unknown = pos is not None and index.exact_entry(lemma, pos) == NONE
    if pos and is_unknown and index.exact_entry(token.text, pos) != NONE:
        lemma = token.text  # lemmatisers invent stems for words that they do not know
    if pos == "v" and (reflexive := _as_reflexive(token, lemma)):
        lemma = reflexive if index.exact_entry(reflexive, pos) != NONE else lemma
    particles = [child.lower_ for child in token.children if child.dep_ in _PARTICLE_LINKS]
    return GivenWord(
        start=token.idx,
        end=token.idx + len(token),
        lemma=lemma,
        pos=pos,
        is_target=token.dep_ not in _PARTICLE_LINKS,
        is_name=token.pos_ == "PROPN",
        particle=particles[0] if particles and pos == "v" else None,
    )


def _lemma(token: "Token") -> str:
    """Italian "farlo" has the lemma "fare lo", of which only the first word has a sense."""
    return (token.lemma_.strip() or token.text).partition(" ")[0]


def _as_reflexive(token: "Token", lemma: str) -> str | None:
    """The lemma "svegliarsi" for "mi sveglio". Wordnets list such verbs under that form."""
    has_pronoun = any(child.dep_ == "expl" for child in token.children)
    has_pronoun |= token.lemma_.endswith(" si")
    if has_pronoun and token.lang_ == "it":
        return lemma.removesuffix("e") + "si"
    return None


def _key(phrase: str) -> str:
    """A phrase without the spaces and hyphens in which tokenisers and wordnets differ."""
    return lemma_form(phrase.translate(_SEPARATORS))


class _Multiwords:
    def __init__(self, index: EntryIndex) -> None:
        self._index = index
        self._entries: dict[str, list[int]] = defaultdict(list)
        for entry, lemma in enumerate(index.lemmas):
            if not lemma.isalpha() and " " in (key := _key(lemma)):
                self._entries[key].append(entry)
        self._first_words = {key.partition(" ")[0] for key in self._entries}

    def longest(self, doc: "Doc", first: int) -> "tuple[Span, int] | None":
        """The longest multiword that begins at a token and agrees with the tags, and its entry."""
        token = doc[first]
        if self._first_words.isdisjoint((_key(token.text), _key(_lemma(token)))):
            return None
        for stop in range(min(first + _LONGEST_MULTIWORD, len(doc)), first + 1, -1):
            span = doc[first:stop]
            if span[-1].is_punct or span[-1].is_space:
                continue
            for key, inflected_as in _spellings(span):
                for entry in self._entries.get(key, ()):
                    pos = POS[self._index.pos[entry]]
                    if pos in inflected_as and self._fits(span, entry, pos):
                        return span, entry
        return None

    def _fits(self, span: "Span", entry: int, pos: str) -> bool:
        words = [token for token in span if not token.is_space]
        if self._index.kinds[entry] == Kind.PERSON and not span.text.istitle():
            return False
        if " " not in span.text:
            return pos == pos_letter(span.root.pos_) or pos == "a"
        is_parsed = span.doc.has_annotation("DEP")
        heads = [token for token in words if token.head not in words or token.head == token]
        if is_parsed and len(heads) > 1:
            return False
        if pos == "n":
            is_clause = any(token.pos_ == "AUX" for token in words) or words[0].pos_ == "DET"
            return span.root.pos_ in _NOUNS and not is_clause
        if pos == "v":
            # "Went on holiday" has a preposition where "went on" has a particle.
            ends_in_preposition = words[-1].pos_ == "ADP" and words[-1].dep_ not in _PARTICLE_LINKS
            return words[0].pos_ == "VERB" and not ends_in_preposition
        # "In fact" is an adverb only if no other word depends on a word of it.
        has_dependents = any(child not in words for token in words for child in token.children)
        # In "un pizzico di sale", "di sale" is a noun with its preposition, and no adjective.
        is_noun_phrase = span.root.dep_ == "nmod"
        return is_parsed and not (has_dependents or is_noun_phrase or span.root.pos_ == "VERB")


def _spellings(span: "Span") -> Iterator[tuple[str, str]]:
    """The lemmas that a span may be a form of, each with the parts of speech that inflect so."""
    written = [token.text for token in span]
    lemmas = [_lemma(token) for token in span]
    yield _key(" ".join(written)), POS
    if reflexive := _as_reflexive(span[0], lemmas[0]):
        yield _key(" ".join([reflexive, *written[1:]])), "v"
    yield _key(" ".join(lemmas[:1] + written[1:])), "nv"
    yield _key(" ".join(written[:-1] + lemmas[-1:])), "nv"
    yield _key(" ".join(lemmas)), "n"


@lru_cache(maxsize=2)
def _multiwords(index: EntryIndex) -> _Multiwords:
    return _Multiwords(index)
