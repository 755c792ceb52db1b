"""The report: one file about a corpus, which needs no server and no network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

import wsdengine
from wsdengine.api.exporting import draft_of
from wsdengine.db.urls import Address
from wsdengine.files import PathLike
from wsdengine.results.by_meaning import by_meaning
from wsdengine.web import templating, wording

_DOCUMENTS = 12
_EXAMPLES = 5000
_GROUPS = 24
_TYPICAL_MEANINGS = 8
_WRITTEN_WORDS = 30_000

Entries = dict[tuple[str, str], list[Any]]
"""The used senses of each lemma and part of speech, commonest first."""


class _AmbiguousWord(NamedTuple):
    lemma: str
    pos: str
    uses: int
    senses: list[Any]
    trend: list[Any]
    other_uses: list[Any]


class _Group(NamedTuple):
    value: str
    documents: int
    words: int
    typical: list[Any]


class _Comparison(NamedTuple):
    by: str
    supersenses: list[Any]
    groups: list[_Group]
    group_count: int


def report(
    path: PathLike,
    *,
    db: Address = None,
    corpus: str | None = None,
    documents: Sequence[str] = (),
    by: str | None = None,
    bin: int | str | None = None,
    overwrite: bool = False,
) -> None:
    """Write one HTML page about a corpus, which opens without wsdengine.

    Args:
        path: The file to write.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        documents: Show these whole, and quote no others. Default: the beginnings of a dozen.
        by: A metadata field to compare the documents by.
        bin: Merge that field's values: 10 gives decades.
        overwrite: Replace the file if it exists.

    Example:
        >>> wsdengine.report("report.html", by="year", bin=10)
    """
    names = [documents] if isinstance(documents, str) else documents
    with draft_of(path, db, overwrite) as draft:
        draft.write_text(_Report(db, corpus, by, bin).page(names), encoding="utf-8")


@dataclass(frozen=True)
class _Report:
    db: Address
    corpus: str | None
    by: str | None
    bin: int | str | None

    def page(self, document_names: Sequence[str]) -> str:
        # What the user named comes first, so that a mistake in it is reported at once.
        texts = self._texts(document_names)
        comparison = self._comparison() if self.by or self.bin else None
        overview = wsdengine.overview(db=self.db, corpus=self.corpus)
        vocabulary = wsdengine.vocabulary(
            db=self.db, corpus=self.corpus, examples=_EXAMPLES, examples_from=document_names or None
        )
        entries: Entries = {}
        for sense in vocabulary:
            entries.setdefault((sense.lemma, sense.pos), []).append(sense)
        return (
            templating.environment()
            .get_template("report.html")
            .render(
                static=_static,
                overview=overview,
                words=[
                    self._word(word, entries, overview.corpus) for word in overview.ambiguous_words
                ],
                comparison=comparison,
                documents=texts,
                glossary=templating.glossary(
                    sense for text in texts for sense in text.senses.values()
                ),
                index=_index(entries),
                # Names would tell of documents that the report must not quote.
                other_words={} if document_names else self._words_without_sense(vocabulary),
                quotes_only_its_documents=bool(document_names),
                has_senses_without_example=len(vocabulary) > _EXAMPLES,
            )
        )

    def _words_without_sense(self, vocabulary: list[Any]) -> dict[str, int]:
        """How often each of the commoner spellings that never have a sense is written."""
        with_sense = {form for sense in vocabulary for form in sense.forms}
        rows = wsdengine.trend(
            count_by="word", limit=_WRITTEN_WORDS, db=self.db, corpus=self.corpus
        )
        return {row.label: row.uses for row in rows if row.label not in with_sense}

    def _texts(self, names: Sequence[str]) -> list[Any]:
        """Those named, else the first pages of some from all through the corpus."""
        page = None if names else 1
        if not names:
            listed = wsdengine.list_documents(db=self.db, corpus=self.corpus)
            count = min(len(listed), _DOCUMENTS)
            names = [listed[step * len(listed) // count].document for step in range(count)]
        return [
            wsdengine.read_document(name, db=self.db, corpus=self.corpus, page=page)
            for name in dict.fromkeys(names)
        ]

    def _trend(self, word: str | None = None, **options: Any) -> list[Any]:
        return wsdengine.trend(
            word, by=self.by, bin=self.bin, db=self.db, corpus=self.corpus, **options
        )

    def _word(self, word: Any, entries: Entries, corpus: str) -> _AmbiguousWord:
        trend = self._trend(word.lemma, pos=word.pos, count_by="meaning") if self.by else []
        # A word such as "arms" also finds the senses of "arm".
        trend = [row for row in trend if row.lemma == word.lemma]
        counted = wsdengine.senses(word.lemma, db=self.db, corpus=corpus)
        others = [row for row in counted if row.other]
        senses = entries[word.lemma, word.pos]
        return _AmbiguousWord(word.lemma, word.pos, word.uses, senses, trend, others)

    def _comparison(self) -> _Comparison:
        by = str(self.by)
        supersenses = self._trend(count_by="supersense", pos="n")
        # Each of a trend's rows has the size of its group.
        sizes = {row.group: row for row in supersenses}
        values = [value for value in sizes if value is not None]
        largest = set(sorted(values, key=lambda value: -sizes[value].group_words)[:_GROUPS])
        groups = [
            _Group(
                value=value,
                documents=sizes[value].group_documents,
                words=sizes[value].group_words,
                typical=self._typical(by, value) if len(sizes) > 1 else [],
            )
            for value in values
            if value in largest
        ]
        return _Comparison(by, supersenses, groups, len(values))

    def _typical(self, field: str, value: str) -> list[Any]:
        rows = wsdengine.keyness(
            where={field: value},
            count_by="meaning",
            limit=_TYPICAL_MEANINGS,
            db=self.db,
            corpus=self.corpus,
        )
        return [row for row in rows if row.log_ratio > 0]


def _static(name: str) -> Markup:
    return Markup((templating.STATIC / name).read_text(encoding="utf-8"))


def _index(entries: Entries) -> list[list[Any]]:
    """What lookup.js searches. It is lists, because field names would double its size."""
    index = []
    for (lemma, pos), senses in entries.items():
        forms = sorted({form for sense in senses for form in sense.forms} - {lemma})
        meanings = [
            [group.total, group.meaning, list(map(_indexed_sense, group.senses))]
            for group in by_meaning(senses)
        ]
        index.append([lemma, wording.part_of_speech(pos), forms, meanings])
    return index


def _indexed_sense(sense: Any) -> list[Any]:
    return [sense.uses, sense.synset, sense.definition, _quote(sense.example)]


def _quote(example: Any) -> list[str] | None:
    if example is None:
        return None
    left, right = wording.from_whole_word(example.left), wording.to_whole_word(example.right)
    return [left, example.word, right, example.document]
