"""The tables as the code expects them. A test holds the migrations to this declaration.

Tables with a row per word or per lexicon item have no foreign keys, which would cost more than
the insert itself; `db check` verifies their links. `sqlite_with_rowid=False` stores a table in the
order of its key.
"""

from enum import IntEnum
from typing import Any

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Float, Integer, LargeBinary, SmallInteger, Table, Text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeEngine

metadata = sa.MetaData()

OVERRIDES = 0
"""The run id and batch id of the assignments that follow from corrections and rules."""
CONFIDENCE_SCALE = 10_000
"""A confidence is stored as a whole number: the probability times this."""


class TextState(IntEnum):
    LIVE = 0
    """Shown by the views."""
    WAITING = 1
    """Will replace the shown version of its document, once a run has scored it."""
    RETIRED = 2
    """Replaced, but kept for its corrections."""


class GlossPart(IntEnum):
    LEMMAS = 0
    DEFINITION = 1
    EXAMPLES = 2


ColumnType = TypeEngine[Any] | type[TypeEngine[Any]]
Json = sa.JSON().with_variant(JSONB(), "postgresql")
LargeId = BigInteger().with_variant(Integer(), "sqlite")


def generated_key(name: str) -> sa.Column[Any]:
    return sa.Column(name, Integer, primary_key=True, autoincrement=True)


def key(name: str, kind: ColumnType, *links: sa.ForeignKey) -> sa.Column[Any]:
    """The primary key, or a part of it."""
    return sa.Column(name, kind, *links, primary_key=True, autoincrement=False)


def required(name: str, kind: ColumnType, *links: sa.ForeignKey) -> sa.Column[Any]:
    return sa.Column(name, kind, *links, nullable=False)


def optional(name: str, kind: ColumnType, *links: sa.ForeignKey) -> sa.Column[Any]:
    return sa.Column(name, kind, *links, nullable=True)


def only_on(dialect: str, index: sa.Index) -> sa.Index:
    index.info["only_on"] = dialect
    return index.ddl_if(dialect=dialect)


def exists_on(item: object, dialect: str) -> bool:
    """False for an index that only the other database has."""
    return not isinstance(item, sa.Index) or item.info.get("only_on", dialect) == dialect


# Lexicons. An extension's items carry the `lexicon_id` of the lexicon that it extends, and its
# own id as `extension_id`.

lexicons = Table(
    "lexicons",
    metadata,
    generated_key("id"),
    required("name", Text),  # wn's specifier, such as omw-en:2.0
    required("label", Text),
    required("language", Text),
    required("licence", Text),
    required("digest", Text),  # of its source, or empty, so that loading it again is quick
    required("revision", Integer),  # rises whenever the content or an extension changes
    optional("extends_id", Integer, sa.ForeignKey("lexicons.id")),
    optional("counts_from", Text),  # the lexicon that lent its sense counts
    optional("glosses_from", Text),  # the lexicon that lent its glosses
    optional("supplement_id", Integer),  # the extension that holds the dictionary's new senses
    optional("dictionary", Text),  # the edition that gave it its supplement and its meanings
    sa.UniqueConstraint("name"),
    sqlite_autoincrement=True,
)
synsets = Table(
    "synsets",
    metadata,
    key("id", Integer),
    required("lexicon_id", Integer),
    optional("extension_id", Integer),
    required("name", Text),  # the wordnet's own id, which the views call synset_id
    optional("alias", Text),  # the readable name, such as bank.n.02
    optional("ili", Text),
    required("pos", Text),
    optional("supersense", Text),
    required("lemmas", Text),
    optional("definition", Text),
    required("examples", Text),
    sa.Index("synsets_by_name", "name"),
    sa.Index("synsets_by_ili", "ili"),
    sa.Index("synsets_by_alias", "alias"),
)
# An entry is a lemma with one part of speech.
entries = Table(
    "entries",
    metadata,
    key("id", Integer),
    required("lexicon_id", Integer),
    required("lemma", Text),
    required("pos", Text),
    sa.Index("entries_by_lemma", "lemma"),
)
# An entry's irregular forms.
forms = Table(
    "forms",
    metadata,
    key("entry_id", Integer),
    key("form", Text),
    sqlite_with_rowid=False,
)
senses = Table(
    "senses",
    metadata,
    key("id", Integer),
    required("lexicon_id", Integer),
    optional("extension_id", Integer),
    required("entry_id", Integer),
    required("synset_id", Integer),
    required("key", Text),
    required("written", Text),  # the lemma with its capitals
    required("rank", Integer),  # among its entry's senses
    required("count", Integer),  # of uses in tagged text
    required("kind", SmallInteger),  # a bit of records.Kind
    required("is_retired", Boolean),  # gone from its extension, but kept for rows that use it
    optional("replaced_by", Integer),  # the user's sense that takes the place of the supplement's
    sa.Index("senses_by_entry", "entry_id"),
    sa.Index("senses_by_synset", "synset_id"),
    sa.Index("senses_by_key", "key"),
)
# The name of each sense's meaning. The senses of one entry that share a name are one meaning.
meanings = Table(
    "meanings",
    metadata,
    key("sense_id", Integer),
    required("name", Text),
)
# The wordnet's own ids of the senses and entries that one load brought. See lexicon/lmf_ids.py.
lmf_ids = Table(
    "lmf_ids",
    metadata,
    key("lexicon_id", Integer),
    key("first_sense_id", Integer),
    required("data", LargeBinary),
)
sense_relations = Table(
    "sense_relations",
    metadata,
    key("source_id", Integer),
    key("type", Text),
    key("target_id", Integer),
    optional("extension_id", Integer),
    sqlite_with_rowid=False,
)
synset_relations = Table(
    "synset_relations",
    metadata,
    key("source_id", Integer),
    key("type", Text),
    key("target_id", Integer),
    optional("extension_id", Integer),
    sqlite_with_rowid=False,
)
# Every synset above each synset, and the synset itself at depth 0.
ancestors = Table(
    "ancestors",
    metadata,
    key("synset_id", Integer),
    key("ancestor_id", Integer),
    required("depth", SmallInteger),
    sa.Index("ancestors_by_ancestor", "ancestor_id"),
    sqlite_with_rowid=False,
)
# The words that glosses are made of.
terms = Table(
    "terms",
    metadata,
    key("lexicon_id", Integer),
    key("id", Integer),
    required("term", Text),
    sqlite_with_rowid=False,
)
# The words of each part of a gloss, as term ids with commas between them. A row for each word
# would take more than twice the space.
gloss_tokens = Table(
    "gloss_tokens",
    metadata,
    key("synset_id", Integer),
    required("lemmas", Text),
    required("definition", Text),
    required("examples", Text),
)
# Arrays that a method has derived from a lexicon, compressed and cut into chunks.
prepared = Table(
    "prepared",
    metadata,
    key("lexicon_id", Integer, sa.ForeignKey("lexicons.id")),
    key("revision", Integer),
    key("name", Text),
    key("chunk", Integer),
    required("data", LargeBinary),
)

LEXICON_TABLES = (
    lexicons,
    synsets,
    entries,
    forms,
    senses,
    meanings,
    lmf_ids,
    sense_relations,
    synset_relations,
    ancestors,
    terms,
    gloss_tokens,
)
"""What loading a wordnet fills."""

# Corpora.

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

# Runs.

runs = Table(
    "runs",
    metadata,
    generated_key("id"),
    required("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    required("identity", Text),  # a digest of all that decides its answers
    required("method", Text),
    required("options", Json),
    optional("model", Text),
    required("analysis", Text),
    required("created", Text),
    required("published_batch", Integer),  # the views show its batches up to this one
    optional("statistics", LargeBinary),  # the corpus's word counts, if the method needs them
    optional("ingredients", Json),  # the fingerprints that `identity` is made of, by name
    optional("lessons", Text),  # what it has learned from corrections, as JSON
    optional("learned_from", Integer),  # the run that was current when `learn` made this one so
    sa.UniqueConstraint("corpus_id", "identity"),
    sqlite_autoincrement=True,
)
batches = Table(
    "batches",
    metadata,
    generated_key("id"),
    required("run_id", Integer, sa.ForeignKey("runs.id")),
    required("words", Integer),
    required("seconds", Float),
    sa.Index("batches_by_run", "run_id"),
    sqlite_autoincrement=True,
)
# The passages that each run has finished.
scored = Table(
    "scored",
    metadata,
    key("passage_id", LargeId),
    key("run_id", Integer),
    required("batch_id", Integer),
    sqlite_with_rowid=False,
)
assignments = Table(
    "assignments",
    metadata,
    key("text_id", LargeId),
    key("run_id", Integer),
    key("start_char", Integer),
    required("batch_id", Integer),
    required("sentence", Integer),
    optional("sense_id", Integer),  # NULL for a correction to "no sense"
    optional("confidence", SmallInteger),
    required("decided_by", SmallInteger),  # an index into records.DECIDED_BY
    required("word", Text),
    optional("source_id", Text),
    optional("supersense_confidence", SmallInteger),
    optional("second_sense_id", Integer),  # the runner-up
    optional("second_confidence", SmallInteger),
    optional("meaning_confidence", SmallInteger),
    # Led by the batch, so that inserts stay at its end however large it grows. A look-up by
    # sense skips from batch to batch, which the planner's fixed statistics allow.
    only_on("sqlite", sa.Index("assignments_by_batch", "batch_id", "sense_id")),
    only_on("postgresql", sa.Index("assignments_by_sense", "sense_id")),
    only_on(
        "postgresql",
        sa.Index("corrected", "text_id", "start_char", postgresql_where=sa.text("run_id = 0")),
    ),
    sqlite_with_rowid=False,
)

# A corpus's own names for the meanings of some senses. They are shown in place of the lexicon's.
own_meanings = Table(
    "own_meanings",
    metadata,
    key("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    key("sense_key", Text),
    required("name", Text),
    sqlite_with_rowid=False,
)

# What users have said. The assignments of the run OVERRIDES follow from these two tables.

corrected_spans = Table(
    "corrected_spans",
    metadata,
    key("text_id", LargeId),
    key("start_char", Integer),
    required("sentence", Integer),
    required("word", Text),
    optional("sense_key", Text),  # NULL for "no sense"
    optional("source_id", Text),
    optional("model", Text),  # the language model that answered; NULL for a person
    optional("definition", Text),  # the model's own, where it found that no sense fits
    sqlite_with_rowid=False,
)
rules = Table(
    "rules",
    metadata,
    key("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    key("lemma", Text),
    key("pos", Text),
    optional("sense_key", Text),  # NULL for "no sense"
    sqlite_with_rowid=False,
)

# Audits, which measure how right a word's counts are.

audits = Table(
    "audits",
    metadata,
    generated_key("id"),
    required("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    required("lemma", Text),
    optional("grouped_by", Text),  # the metadata field over which the sample is spread
    optional("bin", Text),
    required("sample_size", Integer),  # as it was asked for
    required("run_id", Integer),  # the run that was current; it may since have been dropped
    sa.UniqueConstraint("corpus_id", "lemma"),
    sqlite_autoincrement=True,
)
# Every use of an audited word, as it stood when the sample was drawn.
audited_uses = Table(
    "audited_uses",
    metadata,
    key("audit_id", Integer),
    key("text_id", LargeId),
    key("start_char", Integer),
    required("end_char", Integer),
    required("stratum", Integer),  # its group, from 1
    optional("sense_key", Text),  # NULL if it had no sense
    optional("draw", Integer),  # its place in the sample; NULL if it was not drawn
    optional("answer", Text),  # a sense key or 'none'; NULL until it is answered
    optional("model", Text),  # the language model that answered; NULL for a person
    sqlite_with_rowid=False,
)
