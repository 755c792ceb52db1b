"""Corpora, their texts, and the words that are found in them."""

from enum import IntEnum

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Float, Integer, LargeBinary, SmallInteger, Table, Text

from wsdengine.db.tables.columns import (
    Json,
    LargeId,
    generated_key,
    key,
    metadata,
    optional,
    required,
)


class TextState(IntEnum):
    LIVE = 0
    """Shown by the views."""
    WAITING = 1
    """Will replace the shown version of its document, once a run has scored it."""
    RETIRED = 2
    """Replaced, but kept for its corrections."""


# The last id that was handed out for each table whose ids are reserved in bulk.
counters = Table(
    "counters",
    metadata,
    key("name", Text),
    required("last", BigInteger),
)
corpora = Table(
    "corpora",
    metadata,
    generated_key("id"),
    required("name", Text),
    required("lexicon_id", Integer, sa.ForeignKey("lexicons.id")),
    optional("current_run_id", Integer),
    optional("tagger", Text),  # such as spacy:it_core_news_md; NULL for the shipped one
    optional("senses", Text),  # 'wordnet' leaves the supplement out; NULL is the same as 'all'
    optional("layout", Text),  # a setting, which corpus/readers/layouts/catalogue.py defines
    optional("metadata_sources", Json),  # a MetadataSources, which corpus/metadata.py defines
    sa.UniqueConstraint("name"),
    sqlite_autoincrement=True,
)
# A text is one version of a document.
texts = Table(
    "texts",
    metadata,
    key("id", LargeId),
    required("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    required("state", SmallInteger),  # a TextState
    required("name", Text),  # unique among the corpus's live texts
    required("digest", Text),
    required("metadata", Json),
    required("source_kind", Text),  # the three parts of a records.DocumentSource
    required("source_root", Text),
    required("source_member", Text),
    required("key", Text),  # tells it from the other documents of its source
    optional("sheet", Text),  # of a workbook
    optional("added_metadata", Json),  # the part of `metadata` from a pattern or a joined table
    optional("version", BigInteger),  # as in the view `documents`; see versions.py
    sa.Index("texts_by_name", "name"),
    sa.Index("texts_by_source", "source_root", "source_member", "key"),
    sa.Index("texts_by_digest", "digest", "key"),
)
# The names that a shown document has had and lost, for the feed of changes.
removed_documents = Table(
    "removed_documents",
    metadata,
    key("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    key("name", Text),
    required("version", BigInteger),
    sqlite_with_rowid=False,
)
# A passage is a stretch of whole sentences, and the unit of work.
passages = Table(
    "passages",
    metadata,
    key("id", LargeId),
    required("text_id", LargeId),
    required("start_char", Integer),
    required("first_sentence", Integer),
    required("last_sentence", Integer),
    required("words", Integer),  # counted between spaces, without the frame
    required("is_tokenised", Boolean),
    required("is_one_context", Boolean),
    optional("marks", Text),  # the tokens that came with the text, as JSON
    required("text", Text),
    optional("frame", Text),  # the stretches of `text` that are not the author's words, as JSON
    sa.Index("passages_by_text", "text_id", "start_char"),
)
sentence_spans = Table(
    "sentence_spans",
    metadata,
    key("text_id", LargeId),
    key("number", Integer),
    required("passage_id", LargeId),
    required("paragraph", Integer),
    required("start_char", Integer),
    required("end_char", Integer),
    sqlite_with_rowid=False,
)
# Where a stretch of a text stands in its file.
text_parts = Table(
    "text_parts",
    metadata,
    key("text_id", LargeId),
    key("start_char", Integer),
    required("end_char", Integer),
    optional("page", Integer),
    optional("start_seconds", Float),
    optional("end_seconds", Float),
    optional("text_column", Text),
    optional("speaker", Text),
    optional("words", Integer),  # only for a part that has a speaker
    sqlite_with_rowid=False,
)
# The stretches of a text that are surely in another language, and are left unscored.
foreign_spans = Table(
    "foreign_spans",
    metadata,
    key("text_id", LargeId),
    key("start_char", Integer),
    required("end_char", Integer),
    required("language", Text),
    sqlite_with_rowid=False,
)
# The passages whose words are stored, each with the fingerprint of its analysis.
analysed = Table(
    "analysed",
    metadata,
    key("passage_id", LargeId),
    required("analysis", Text),
)
words = Table(
    "words",
    metadata,
    key("text_id", LargeId),
    key("sentence", Integer),
    key("start_char", Integer),
    required("word", Text),
    optional("entry_id", Integer),  # NULL for a word that the lexicon lacks
    optional("pos", SmallInteger),
    required("kinds", SmallInteger),  # the bits of records.Kind that it admits; 0 for context
    optional("source_id", Text),
    optional("certainty", SmallInteger),  # the tagger's confidence in the entry
    optional("letter_case", SmallInteger),
    optional("other_entry_id", Integer),  # the tagger's second reading
    optional("other_share", SmallInteger),  # its confidence in that reading
    sqlite_with_rowid=False,
)
# Every written word of some consecutive passages, as arrays. See corpus/word_index.py.
word_blocks = Table(
    "word_blocks",
    metadata,
    key("first_passage_id", LargeId),
    required("last_passage_id", LargeId),
    required("corpus_id", Integer),
    required("first_text_id", LargeId),
    required("last_text_id", LargeId),
    required("words", Integer),
    required("data", LargeBinary),
)
# How often each text of a block has each word that the wordnet lacks.
unlisted_words = Table(
    "unlisted_words",
    metadata,
    key("first_passage_id", LargeId),
    key("text_id", LargeId),
    key("word", Text),
    required("uses", Integer),
    sqlite_with_rowid=False,
)
problems = Table(
    "left_out",  # the view has the name `problems`
    metadata,
    key("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    key("stage", Text),
    key("name", Text),
    required("reason", Text),
    sqlite_with_rowid=False,
)
