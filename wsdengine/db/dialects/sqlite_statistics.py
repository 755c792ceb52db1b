"""What SQLite's planner is told about the tables: the sizes of a large corpus, whatever they are.

Plans then never drift, and a test on a small database holds the plan that a large one gets.
"""

from typing import NamedTuple


class Statistic(NamedTuple):
    """A row of `sqlite_stat1`."""

    table: str
    index_name: str | None
    counts: str
    """The table's rows, then the rows that share each prefix of the index's columns."""


STATISTICS = {
    Statistic("lexicons", None, "2"),
    Statistic("corpora", None, "2"),
    Statistic("runs", None, "4"),
    Statistic("synsets", "synsets_by_name", "120000 1"),
    Statistic("synsets", "synsets_by_ili", "120000 1"),
    Statistic("synsets", "synsets_by_alias", "120000 1"),
    Statistic("entries", "entries_by_lemma", "160000 1"),
    Statistic("senses", "senses_by_entry", "200000 2"),
    Statistic("senses", "senses_by_synset", "200000 2"),
    Statistic("senses", "senses_by_key", "200000 1"),
    Statistic("ancestors", "ancestors", "900000 8 1"),
    Statistic("ancestors", "ancestors_by_ancestor", "900000 50"),
    Statistic("texts", "texts_by_name", "10000 1"),
    Statistic("texts", "texts_by_source", "10000 1 1 1"),
    Statistic("texts", "texts_by_digest", "10000 1 1"),
    Statistic("passages", "passages_by_text", "20000 2 1"),
    Statistic("sentence_spans", "sentence_spans", "500000 50 1"),
    Statistic("text_parts", "text_parts", "100000 10 1"),
    Statistic("foreign_spans", "foreign_spans", "100 2 1"),
    Statistic("corrected_spans", "corrected_spans", "1000 5 1"),
    Statistic("own_meanings", "own_meanings", "100 50 1"),
    Statistic("audited_uses", "audited_uses", "50000 5000 5 1"),
    Statistic("unlisted_words", "unlisted_words", "200000 4000 20 1"),
    Statistic("removed_documents", "removed_documents", "1000 500 1"),
    Statistic("rules", "rules", "20 10 1 1"),
    Statistic("words", "words", "5000000 500 10 1"),
    Statistic("scored", "scored", "20000 1 1"),
    Statistic("assignments", "assignments", "5000000 500 250 1"),
    Statistic("assignments", "assignments_by_batch", "5000000 100000 2"),
}
