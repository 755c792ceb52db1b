"""Wordnets, and what is precomputed from them.

An extension's items carry the `lexicon_id` of the lexicon that it extends, and its own id as
`extension_id`.
"""

from enum import IntEnum

import sqlalchemy as sa
from sqlalchemy import Boolean, Integer, LargeBinary, SmallInteger, Table, Text

from wsdengine.db.tables.columns import (
    generated_key,
    key,
    metadata,
    optional,
    required,
)


class GlossPart(IntEnum):
    LEMMAS = 0
    DEFINITION = 1
    EXAMPLES = 2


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
