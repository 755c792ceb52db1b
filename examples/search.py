"""A keyword index that senses add to, kept up to date from wsdengine's feed of changes.

It uses SQLite's full-text search. Any engine that can index a list of keywords would do.
"""

import json
import re
import sqlite3
from collections import Counter
from pathlib import Path

SENSE_WEIGHT = 0.2
"""What a match of senses counts for, beside a match of words."""


class Index:
    def __init__(self, path=":memory:"):
        self.db = sqlite3.connect(path)
        # With one table, the many ancestors would make every document seem long.
        self.db.executescript(
            """
            CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, name UNIQUE, version);
            CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize = porter);
            CREATE VIRTUAL TABLE IF NOT EXISTS senses USING fts5(terms);
            """
        )

    @property
    def version(self):
        """What to give `export --since` next."""
        return self.db.execute("SELECT COALESCE(MAX(version), 0) FROM documents").fetchone()[0]

    def follow(self, feed):
        """Apply a file from `wsdengine export --since`, in one transaction."""
        with self.db, Path(feed).open(encoding="utf-8") as lines:
            for change in map(json.loads, lines):
                (row,) = self.db.execute(
                    "INSERT INTO documents (name, version) VALUES (:document, :version) "
                    "ON CONFLICT (name) DO UPDATE SET version = :version RETURNING id",
                    change,
                ).fetchone()
                self.db.execute("DELETE FROM words WHERE rowid = ?", [row])
                self.db.execute("DELETE FROM senses WHERE rowid = ?", [row])
                if not change["removed"]:
                    synsets = " ".join(change["synsets"] + change["ancestors"])
                    insert = "INSERT INTO {} (rowid, terms) VALUES (?, ?)"
                    self.db.execute(insert.format("words"), [row, change["text"]])
                    self.db.execute(insert.format("senses"), [row, synsets])

    def search(self, question, senses=()):
        """Documents, best first. `senses` are the question's, and can only add to a score."""
        scores = Counter(self._scores("words", re.findall(r"\w+", question)))
        nouns = [sense.synset_id for sense in senses if sense.pos == "n"]
        for name, score in self._scores("senses", nouns).items():
            scores[name] += SENSE_WEIGHT * score
        return [name for name, _ in scores.most_common()]

    def _scores(self, table, terms):
        """The BM25 score of each document that has any of the terms."""
        if not terms:
            return {}
        sql = f"SELECT name, -rank FROM {table}(?) AS found JOIN documents ON id = found.rowid"
        return dict(self.db.execute(sql, [" OR ".join(f'"{term}"' for term in terms)]))
