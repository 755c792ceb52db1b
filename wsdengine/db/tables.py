"""The tables as the code expects them. A test holds the migrations to this declaration.

Tables with a row per word or per lexicon item have no foreign keys, which would cost more than
the insert itself; `db check` verifies their links.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import BigInteger, Boolean, Float, Integer, LargeBinary, SmallInteger, Text
from sqlalchemy.dialects.postgresql import JSONB

metadata = sa.MetaData()

CORRECTIONS = 0
"""The run id and batch id of corrections, which are assignments that belong to no run."""
CONFIDENCE_SCALE = 10_000

# A text's states: shown; waiting to replace the shown one; replaced, but kept for its corrections.
LIVE, WAITING, RETIRED = range(3)
# The parts of a gloss.
LEMMAS, DEFINITION, EXAMPLES = range(3)

_Json = sa.JSON().with_variant(JSONB(), "postgresql")
_Id = BigInteger().with_variant(Integer(), "sqlite")


def _table(name: str, key: str, /, *extras: Any, **columns: Any) -> sa.Table:
    """Columns are NOT NULL unless their type is in a list. A table is clustered on its key."""
    is_generated = name in ("lexicons", "corpora", "runs", "batches")
    return sa.Table(
        name,
        metadata,
        *(
            sa.Column(
                column,
                kind[0] if isinstance(kind, list) else kind,
                nullable=isinstance(kind, list),
                autoincrement=is_generated and column == key,
            )
            for column, kind in columns.items()
        ),
        sa.PrimaryKeyConstraint(*key.split()),
        *extras,
        sqlite_autoincrement=is_generated,
        sqlite_with_rowid=" " not in key or name == "prepared",
    )


def _link(column: str, table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{table}.id"])


# fmt: off
lexicons = _table(
    "lexicons", "id", sa.UniqueConstraint("name"), _link("extends_id", "lexicons"),
    id=Integer, name=Text, label=Text, language=Text, licence=Text, digest=Text,
    revision=Integer, extends_id=[Integer], counts_from=[Text], glosses_from=[Text],
)
synsets = _table(
    "synsets", "id",
    sa.Index("synsets_by_name", "name"), sa.Index("synsets_by_ili", "ili"),
    sa.Index("synsets_by_alias", "alias"),
    id=Integer, lexicon_id=Integer, extension_id=[Integer], name=Text, alias=[Text], ili=[Text],
    pos=Text, supersense=[Text], lemmas=Text, definition=[Text], examples=Text,
)
entries = _table(
    "entries", "id", sa.Index("entries_by_lemma", "lemma"),
    id=Integer, lexicon_id=Integer, lemma=Text, pos=Text,
)
forms = _table("forms", "entry_id form", entry_id=Integer, form=Text)
senses = _table(
    "senses", "id",
    sa.Index("senses_by_entry", "entry_id"), sa.Index("senses_by_synset", "synset_id"),
    sa.Index("senses_by_key", "key"),
    id=Integer, lexicon_id=Integer, extension_id=[Integer], entry_id=Integer, synset_id=Integer,
    name=Text, entry_name=Text, key=Text, written=Text, rank=Integer, count=Integer,
    kind=SmallInteger, is_retired=Boolean,
)
sense_relations = _table(
    "sense_relations", "source_id type target_id",
    source_id=Integer, type=Text, target_id=Integer, extension_id=[Integer],
)
synset_relations = _table(
    "synset_relations", "source_id type target_id",
    source_id=Integer, type=Text, target_id=Integer, extension_id=[Integer],
)
ancestors = _table(
    "ancestors", "synset_id ancestor_id", sa.Index("ancestors_by_ancestor", "ancestor_id"),
    synset_id=Integer, ancestor_id=Integer, depth=SmallInteger,
)
terms = _table("terms", "lexicon_id id", lexicon_id=Integer, id=Integer, term=Text)
gloss_tokens = _table(
    "gloss_tokens", "synset_id part term_id",
    synset_id=Integer, part=SmallInteger, term_id=Integer, count=SmallInteger,
)
prepared = _table(
    "prepared", "lexicon_id revision name chunk", _link("lexicon_id", "lexicons"),
    lexicon_id=Integer, revision=Integer, name=Text, chunk=Integer, data=LargeBinary,
)

counters = _table("counters", "name", name=Text, last=BigInteger)
corpora = _table(
    "corpora", "id", sa.UniqueConstraint("name"), _link("lexicon_id", "lexicons"),
    id=Integer, name=Text, lexicon_id=Integer, current_run_id=[Integer],
)
texts = _table(
    "texts", "id", _link("corpus_id", "corpora"),
    sa.Index("texts_by_name", "name"), sa.Index("texts_by_source", "source", "given_name"),
    id=_Id, corpus_id=Integer, state=SmallInteger, name=Text, given_name=Text, source=Text,
    digest=Text, metadata=_Json,
)
passages = _table(
    "passages", "id", sa.Index("passages_by_text", "text_id", "start_char"),
    id=_Id, text_id=_Id, start_char=Integer, first_sentence=Integer, last_sentence=Integer,
    words=Integer, is_tokenised=Boolean, is_one_context=Boolean, marks=[Text], text=Text,
)
sentence_spans = _table(
    "sentence_spans", "text_id number",
    text_id=_Id, number=Integer, passage_id=_Id, paragraph=Integer, start_char=Integer,
    end_char=Integer,
)
analysed = _table("analysed", "passage_id", passage_id=_Id, analysis=Text)
words = _table(
    "words", "text_id sentence start_char",
    text_id=_Id, sentence=Integer, start_char=Integer, word=Text, entry_id=[Integer],
    pos=[SmallInteger], kinds=SmallInteger, source_id=[Text],
)

runs = _table(
    "runs", "id", _link("corpus_id", "corpora"), sa.UniqueConstraint("corpus_id", "identity"),
    id=Integer, corpus_id=Integer, identity=Text, method=Text, options=_Json, model=[Text],
    analysis=Text, created=Text, published_batch=Integer, statistics=[LargeBinary],
)
batches = _table(
    "batches", "id", _link("run_id", "runs"), sa.Index("batches_by_run", "run_id"),
    id=Integer, run_id=Integer, words=Integer, seconds=Float,
)
scored = _table("scored", "passage_id run_id", passage_id=_Id, run_id=Integer, batch_id=Integer)
assignments = _table(
    "assignments", "text_id run_id start_char",
    sa.Index("assignments_by_batch", "batch_id", "sense_id").ddl_if(dialect="sqlite"),
    sa.Index("assignments_by_sense", "sense_id").ddl_if(dialect="postgresql"),
    sa.Index(
        "corrected", "text_id", "start_char", postgresql_where=sa.text("run_id = 0")
    ).ddl_if(dialect="postgresql"),
    text_id=_Id, run_id=Integer, start_char=Integer, batch_id=Integer, sentence=Integer,
    sense_id=[Integer], confidence=[SmallInteger], decided_by=SmallInteger, word=Text,
    source_id=[Text],
)
problems = _table(
    "left_out", "corpus_id stage name", _link("corpus_id", "corpora"),
    corpus_id=Integer, stage=Text, name=Text, reason=Text,
)
# fmt: on
