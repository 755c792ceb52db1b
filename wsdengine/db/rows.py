"""Whole rows of the tables that many modules read. tables.py says what each column holds."""

from typing import Any, NamedTuple


class LexiconRow(NamedTuple):
    id: int
    name: str
    label: str
    language: str
    licence: str
    digest: str
    revision: int
    extends_id: int | None
    counts_from: str | None
    glosses_from: str | None
    supplement_id: int | None
    dictionary: str | None


class CorpusRow(NamedTuple):
    id: int
    name: str
    lexicon_id: int
    current_run_id: int | None
    tagger: str | None
    senses: str | None
    layout: str | None
    metadata_sources: dict[str, Any] | None


class RunRow(NamedTuple):
    id: int
    corpus_id: int
    identity: str
    method: str
    options: dict[str, Any]
    model: str | None
    analysis: str
    created: str
    published_batch: int
    statistics: bytes | None
    ingredients: dict[str, Any] | None
    lessons: str | None
    learned_from: int | None


class SynsetRow(NamedTuple):
    id: int
    lexicon_id: int
    extension_id: int | None
    name: str
    alias: str | None
    ili: str | None
    pos: str
    supersense: str | None
    lemmas: str
    definition: str | None
    examples: str
