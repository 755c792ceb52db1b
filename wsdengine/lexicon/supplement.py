"""The dictionary's new senses, as an extension of an English wordnet."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import sqlalchemy as sa
from wn.constants import LEXICOGRAPHER_FILES

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow
from wsdengine.lexicon import catalogue, dictionary
from wsdengine.lexicon.content import (
    Content,
    Headword,
    IrregularForm,
    Relation,
    Sense,
    Synset,
    kind_of,
)
from wsdengine.lexicon.dictionary import SUPPLEMENT, NewSense
from wsdengine.text.english.morphology import lemma_form

_SUPERSENSES = {number: name for name, number in LEXICOGRAPHER_FILES.items()}
_LINK_TO_PARENT = {"n": "hypernym", "v": "hypernym", "a": "similar", "r": "similar"}
_SHORTEST_PREFIX, _SHORTEST_ENDING = 2, 4


def content_for(session: Session, base: LexiconRow) -> Content | None:
    """The senses that `base` lacks, or None if it is not a version of the English WordNet."""
    if not catalogue.is_english(base.language):
        return None
    senses = dictionary.new_senses()
    keys = {key for sense in senses for key in (sense.parent, *sense.oewn.split())}
    synset_of_key = _synsets_by_key(session, base.id, keys)
    # Each version of WordNet lacks a few of the parents. One that lacks most is another work.
    if sum(sense.parent in synset_of_key for sense in senses) <= len(senses) / 2:
        return None

    content = Content(
        name=f"{SUPPLEMENT}:{base.name.replace(':', '-')}",
        label="Today's English, from wsdengine's dictionary",
        language=base.language,
        licence="MIT",
        extends=base.name,
        requires=[],
    )
    for sense in senses:
        if not any(key in synset_of_key for key in sense.oewn.split()):
            _add(content, sense, synset_of_key.get(sense.parent))
    content.forms.update(_irregular_forms(session, base.id, content.entries))
    content.last_ranks = dict.fromkeys(content.entries, catalogue.SUPPLEMENT_RANKS)
    return content


def _synsets_by_key(session: Session, lexicon_id: int, keys: Collection[str]) -> dict[str, str]:
    """The names of the synsets of those keys that the wordnet itself has."""
    senses, synsets = tables.senses.c, tables.synsets.c
    query = sa.select(senses.key, synsets.name).where(
        synsets.id == senses.synset_id,
        senses.lexicon_id == lexicon_id,
        senses.extension_id.is_(None),
        senses.key.in_(sorted(keys)),
    )
    return dict(session.rows(query))


def _irregular_forms(
    session: Session, lexicon_id: int, headwords: Collection[Headword]
) -> Iterator[IrregularForm]:
    """A new word inflects as the old word that it ends with does: rewound, meta-analyses."""
    forms = defaultdict(list)
    for lemma, pos, form in session.rows("lexicon/wordnet_forms", lexicon=lexicon_id):
        forms[Headword(lemma, pos)].append(form)
    entries, senses = tables.entries.c, tables.senses.c
    in_wordnet = sa.select(entries.lemma, entries.pos).where(
        senses.entry_id == entries.id,
        senses.lexicon_id == lexicon_id,
        senses.extension_id.is_(None),
        entries.lemma.in_(sorted({headword.lemma for headword in headwords})),
    )
    for headword in set(headwords) - set(session.rows_as(Headword, in_wordnet)):
        lemma = headword.lemma
        for cut in range(_SHORTEST_PREFIX, len(lemma) - _SHORTEST_ENDING + 1):
            for form in forms.get(Headword(lemma[cut:], headword.pos), ()):
                yield IrregularForm(lemma[:cut] + form, headword)


def _add(content: Content, new: NewSense, parent_synset: str | None) -> None:
    # The name thread.n.s1 gives the id wsd-supplement-thread-n-s1.
    synset_id = "-".join([SUPPLEMENT, *new.name.rsplit(".", 2)])
    file_number = int(new.key.rpartition("%")[2].split(":")[1])
    synset = content.synsets[synset_id] = Synset(
        name=synset_id,
        ili=None,
        pos=new.pos,
        supersense=_SUPERSENSES[file_number],
        definition=new.definition,
        examples=[new.example] if new.example else [],
        alias=new.name,
        lemmas=[new.lemma],
    )
    sense = Sense(
        name=f"{synset_id}-s",
        entry_name=f"{synset_id}-e",
        key=new.key,
        written=new.lemma,
        synset=synset_id,
        count=0,
        given_rank=0,
    )
    sense.kind = kind_of(sense, synset, is_instance=False)
    content.entries[Headword(lemma_form(new.lemma), new.pos)].append(sense)
    if parent_synset:
        link = Relation(synset_id, _LINK_TO_PARENT[new.pos], parent_synset)
        content.synset_relations.append(link)
