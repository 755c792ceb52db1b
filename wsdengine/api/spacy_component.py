"""The spaCy component: `nlp.add_pipe("wsdengine")`.

spaCy imports this module whenever it builds any pipeline. So the engine is imported, and tokens get
their attributes, only once the component is really added. What is put on a `Doc` is plain data,
which `Doc.to_bytes` can keep.
"""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby, tee
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

from wsdengine.errors import InputError
from wsdengine.records import Assignment, Document

if TYPE_CHECKING:
    from wsdengine.api.disambiguator import Disambiguator

logger = logging.getLogger(__name__)

SPANS = "senses"
_FIELDS = "wsdengine"
"""With a token's offset, the key in `doc.user_data` of the fields of its `Assignment`."""
_PUNCTUATION_AT_ENDS = re.compile(r"^\W+|\W+$")


def add_extensions() -> None:
    """Give tokens `_.sense` and `_.assignment`, unless another program has taken those names."""
    for name, getter in (("sense", _sense), ("assignment", _assignment)):
        if not Token.has_extension(name):
            Token.set_extension(name, getter=getter)
        elif Token.get_extension(name)[2] is not getter:
            logger.warning("token._.%s is another program's. Read doc.spans['senses'].", name)


def _sense(token: Token) -> str | None:
    assignment = _assignment(token)
    return assignment.sense_key if assignment else None


def _assignment(token: Token) -> Assignment | None:
    """A token that holds other words too, as a merged entity does, has no one sense."""
    fields = token.doc.user_data.get(_key(token))
    if fields and _PUNCTUATION_AT_ENDS.sub("", token.text) in fields["word"]:
        return Assignment(**fields)
    return None


def _key(token: Token) -> Any:
    """The key of a token's assignment in `doc.user_data`.

    It has the form of an extension's key, so that spaCy moves it when it cuts or joins docs.
    """
    return "._.", _FIELDS, token.idx, None


@Language.factory(
    "wsdengine",
    assigns=["token._.sense", "token._.assignment", "doc.spans"],
    default_config=dict.fromkeys(
        ("db", "corpus", "lexicon", "senses", "method", "options", "lessons", "language")
    ),
)
def make_component(
    nlp: Language,
    name: str,
    db: str | None,
    corpus: str | None,
    lexicon: str | None,
    senses: str | None,
    method: str | None,
    options: dict[str, Any] | None,
    lessons: str | None,
    language: str | None,
) -> "SenseComponent":
    from wsdengine.api.disambiguator import Disambiguator
    from wsdengine.db import urls
    from wsdengine.lexicon.advice import wordnet_for
    from wsdengine.text.language import plain_code

    if db and (urls.parse(db).password or "password" in urls.parse(db).query):
        raise InputError(
            "spaCy saves a component's config with the pipeline, so `db` must not hold a password. "
            "Put the password in $PGPASSWORD, or the whole URL in $WSDENGINE_DB."
        )
    disambiguator = Disambiguator(
        db=db,
        corpus=corpus,
        lexicon=lexicon,
        senses=senses,
        method=method,
        options=options,
        lessons=lessons,
        language=language,
    )
    wordnet = disambiguator._workbench.lexicon
    if plain_code(nlp.lang or "xx") not in (wordnet.language.code, "xx"):
        example = wordnet_for(plain_code(nlp.lang or "")) or "my-wordnet.xml"
        raise InputError(
            f"The pipeline is for '{nlp.lang}', and {wordnet.name} is for "
            f"'{wordnet.language.code}'. Name a wordnet for the pipeline's language, as in "
            f"config={{'lexicon': '{example}'}}."
        )
    return SenseComponent(disambiguator)


class SenseComponent:
    def __init__(self, disambiguator: "Disambiguator") -> None:
        self.disambiguator = disambiguator
        add_extensions()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process needs the extensions too."""
        return SenseComponent, (self.disambiguator,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        docs, to_read = tee(stream)
        senses = self.disambiguator.pipe(map(self._document, to_read), batch_size)
        for doc, assignments in zip(docs, senses, strict=True):
            _set_senses(doc, assignments)
            yield doc

    def _document(self, doc: Doc) -> Document:
        """A spaCy doc as our `Document`, with the pipeline's tags and lemmas if it has both."""
        from wsdengine.text.segmenting import sentences
        from wsdengine.text.tagging.spacy_tags import doc_marks

        text, lexicon = doc.text, self.disambiguator._workbench.lexicon
        if not (doc.has_annotation("POS") and doc.has_annotation("LEMMA")):
            return Document("text", text)
        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents if sentence.text.strip()]
        else:
            starts = lexicon.language.sentence_starts(text, sentences.paragraph_starts(text))
        words = doc_marks(doc, lexicon.index)
        return Document("text", text, sentence_starts=starts, given_words=words)


def _set_senses(doc: Doc, assignments: list[Assignment]) -> None:
    """Each token of a multiword gets its sense."""
    for token in doc:
        doc.user_data.pop(_key(token), None)
    for assignment in assignments:
        span = doc.char_span(assignment.start_char, assignment.end_char, alignment_mode="expand")
        for token in span or ():
            doc.user_data.setdefault(_key(token), asdict(assignment))
    doc.spans[SPANS] = _SenseSpans(doc, name=SPANS, spans=_spans(doc))


def _spans(doc: Doc) -> list[Span]:
    spans = []
    for assignment, run_of_tokens in groupby(doc, key=_assignment):
        if assignment:
            tokens = list(run_of_tokens)
            start, end = tokens[0].i, tokens[-1].i + 1
            spans.append(Span(doc, start, end, assignment.sense_key, kb_id=assignment.synset_id))
    return spans


class _SenseSpans(SpanGroup):
    """Spans that stay on their words when a later component merges or splits tokens.

    spaCy keeps a group's spans by token number, and does not renumber them.
    """

    def __init__(self, doc: Doc, name: str, spans: list[Span]) -> None:
        self._token_count = len(doc)
        super().__init__(doc, name=name, spans=spans)

    def __len__(self) -> int:
        self._follow_tokens()
        return super().__len__()

    def __iter__(self) -> Iterator[Span]:
        return (self[position] for position in range(len(self)))

    def __getitem__(self, position: int) -> Span:
        self._follow_tokens()
        return super().__getitem__(position)

    def to_bytes(self) -> bytes:
        self._follow_tokens()
        return super().to_bytes()

    def _follow_tokens(self) -> None:
        doc = self.doc
        if len(doc) != self._token_count:
            self._token_count = len(doc)
            self.from_bytes(SpanGroup(doc, name=self.name, spans=_spans(doc)).to_bytes())
