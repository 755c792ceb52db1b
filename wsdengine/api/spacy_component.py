"""The spaCy component: `nlp.add_pipe("wsdengine")`.

spaCy imports this module whenever it builds any pipeline, so the engine is only imported once the
component is really added. What is put on a `Doc` is plain data, which `Doc.to_bytes` can keep.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import tee
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from wsdengine.errors import InputError
from wsdengine.records import Assignment, Document

if TYPE_CHECKING:
    from wsdengine.api.disambiguator import Disambiguator

SPANS = "senses"
_FIELDS = "wsdengine"
"""With a token's offset, the key in `doc.user_data` of the fields of its `Assignment`."""


def _assignment(token: Token) -> Assignment | None:
    fields = token.doc.user_data.get(_key(token))
    return Assignment(**fields) if fields else None


def _key(token: Token) -> Any:
    """It has the form of an extension's key, so that spaCy moves it when it cuts or joins docs."""
    return "._.", _FIELDS, token.idx, None


Token.set_extension("sense", default=None, force=True)
Token.set_extension("assignment", getter=_assignment, force=True)


@Language.factory(
    "wsdengine",
    assigns=["token._.sense", "token._.assignment", "doc.spans"],
    default_config=dict.fromkeys(("db", "lexicon", "method", "options", "lessons", "language")),
)
def make_component(
    nlp: Language,
    name: str,
    db: str | None,
    lexicon: str | None,
    method: str | None,
    options: dict[str, Any] | None,
    lessons: str | None,
    language: str | None,
) -> "SenseComponent":
    from wsdengine.api.disambiguator import Disambiguator
    from wsdengine.db import urls
    from wsdengine.text.language import plain_code

    if db and (urls.parse(db).password or "password" in urls.parse(db).query):
        raise InputError(
            "spaCy saves a component's config with the pipeline, so `db` must not hold a password. "
            "Put the password in $PGPASSWORD, or the whole URL in $WSDENGINE_DB."
        )
    disambiguator = Disambiguator(
        db=db, lexicon=lexicon, method=method, options=options, lessons=lessons, language=language
    )
    wordnet = disambiguator.lexicon
    if plain_code(nlp.lang or "xx") not in (wordnet.language.code, "xx"):
        raise InputError(
            f"The pipeline is for '{nlp.lang}', and {wordnet.name} is for "
            f"'{wordnet.language.code}'. Name a wordnet for the pipeline's language, as in "
            f"config={{'lexicon': 'omw-{nlp.lang}:2.0'}}."
        )
    return SenseComponent(disambiguator)


class SenseComponent:
    def __init__(self, disambiguator: "Disambiguator") -> None:
        self.disambiguator = disambiguator

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        docs, to_read = tee(stream)
        senses = self.disambiguator.pipe(map(self._document, to_read), batch_size)
        for doc, assignments in zip(docs, senses, strict=True):
            _set_senses(doc, assignments)
            yield doc

    def _document(self, doc: Doc) -> Document:
        """With the pipeline's own tags and lemmas, if it has given both."""
        from wsdengine.text.segmenting import sentences
        from wsdengine.text.tagging.spacy_tags import doc_marks

        text, lexicon = doc.text, self.disambiguator.lexicon
        if not (doc.has_annotation("POS") and doc.has_annotation("LEMMA")):
            return Document("text", text)
        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents if sentence.text.strip()]
        else:
            starts = lexicon.language.sentence_starts(text, sentences.paragraph_starts(text))
        words = doc_marks(doc, lexicon.index)
        return Document("text", text, sentence_starts=starts, given_words=words)


def _set_senses(doc: Doc, assignments: list[Assignment]) -> None:
    """Each token of a multiword gets its sense. A token that holds two words gets the first's."""
    for earlier in doc.spans.get(SPANS, ()):
        for token in earlier:
            token._.sense = None
            doc.user_data.pop(_key(token), None)
    spans = []
    for assignment in assignments:
        span = doc.char_span(
            assignment.start_char,
            assignment.end_char,
            label=assignment.sense_key,
            kb_id=assignment.synset_id,
            alignment_mode="expand",
        )
        if span is not None and span[0]._.sense is None:
            spans.append(span)
            for token in span:
                token._.sense = assignment.sense_key
                doc.user_data[_key(token)] = asdict(assignment)
    doc.spans[SPANS] = spans
