"""No sequence of moves, edits, skips and prunes loses or doubles a document."""

import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.test_sync import table
from wsdengine.api.opening import opened
from wsdengine.corpus import intake, reading
from wsdengine.corpus.ingest import Destination
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.sections import Splitter
from wsdengine.corpus.sync import sync
from wsdengine.text.language import English


@pytest.fixture
def database(sqlite):
    with opened(sqlite) as database:
        yield database


class World:
    """Files and rows on disk, each with a text of its own, and what must be true of the corpus."""

    def __init__(self, database, base, data):
        self.database = database
        self.base, self.data, self.numbers = base, data, count()
        self.corpus = base.name
        self.top = base / "top"
        self.files = {}  # by path under the top: a text, or a table's texts by id
        self.skipped = set()
        self.superseded = set()
        for folder in ("x", "x", "y"):
            self.files[f"{folder}/{self.name()}.txt"] = self.text()
        self.files[f"y/{self.name()}.csv"] = {key: self.text() for key in range(3)}

    def name(self):
        return f"f{next(self.numbers)}"

    def text(self):
        return f"The dog number {next(self.numbers)} ran."

    def pick(self, choices):
        return self.data.draw(st.sampled_from(list(choices)))

    def texts_in(self, paths):
        contents = [self.files[path] for path in paths]
        return {t for c in contents for t in (c.values() if isinstance(c, dict) else [c])}

    def change(self):
        path = self.pick(sorted(self.files))
        content = self.files[path]
        action = self.pick(["rename", "move", "move all", "edit", "delete", "add", "skip"])
        if action in ("rename", "move"):
            stem = self.name() if action == "rename" else Path(path).stem
            self.files[f"{self.pick('xyz')}/{stem}{Path(path).suffix}"] = self.files.pop(path)
        elif action == "move all":
            self.top = self.base / self.name()
        elif action == "edit" and isinstance(content, dict):
            key = self.pick(content)
            self.superseded.add(content[key])
            content[key] = self.text()
        elif action == "edit":
            self.superseded.add(content)
            self.files[path] = self.text()
        elif action == "delete" and len(self.files) > 1:
            del self.files[path]
        elif action == "add":
            self.files[f"{self.pick('xyz')}/{self.name()}.txt"] = self.text()
        elif action == "skip":
            self.skipped ^= {path}

    def save(self):
        shutil.rmtree(self.base)
        for folder in "xyz":
            (self.top / folder).mkdir(parents=True)
        for path, content in self.files.items():
            saved = table(content) if isinstance(content, dict) else content
            (self.top / path).write_text("" if path in self.skipped else saved)

    def stored(self):
        query = sa.text("SELECT text FROM documents WHERE corpus = :corpus")
        with self.database.read() as session:
            return sorted(session.values(query, corpus=self.corpus))

    def stored_outside(self, folder):
        """The texts whose stored sources do not lie under a folder of the top."""
        query = sa.text(
            "SELECT d.text, t.source_root FROM documents d "
            "JOIN corpora c ON c.name = d.corpus "
            "JOIN texts t ON t.corpus_id = c.id AND t.name = d.document WHERE d.corpus = :corpus"
        )
        with self.database.read() as session:
            sources = session.rows(query, corpus=self.corpus)
        return {text for text, root in sources if not Path(root).is_relative_to(self.top / folder)}

    def sync(self, folder, prune):
        self.save()
        path, notes = self.top / folder, Notes()
        documents = reading.read_paths([path], ReadOptions(), notes)
        target = Destination(self.corpus, 1, Splitter(English(), detects_language=False))
        return sync(self.database, target, documents, [reading.source_of(path)], notes, prune=prune)


@given(data=st.data())
def test_no_history_of_changes_loses_or_doubles_a_document(database, tmp_path, monkeypatch, data):
    monkeypatch.setattr(intake, "GROUP_DOCUMENTS", data.draw(st.sampled_from([2, 2000])))
    world = World(database, Path(tempfile.mkdtemp(dir=tmp_path)), data)
    world.sync("", prune=False)
    for _ in range(4):
        before, old_top, old_files = set(world.stored()), world.top, set(world.files)
        for _ in range(data.draw(st.integers(1, 3))):
            world.change()
        folder, prune = world.pick(["", "", "x", "y"]), data.draw(st.booleans())
        read = {p for p in world.files if p.startswith(folder)} - world.skipped
        if not read:
            world.sync("", prune=True)
            continue
        outside = world.stored_outside(folder)
        world.sync(folder, prune)

        stored = world.stored()
        assert set(stored) >= outside - world.superseded
        assert len(stored) == len(set(stored))
        assert set(stored) >= world.texts_in(read)
        if not prune:
            assert set(stored) >= before - world.superseded
        elif world.top == old_top:
            # Whatever is still where it was stays, whether it was skipped or lies elsewhere.
            assert set(stored) >= before & world.texts_in(old_files & set(world.files))
        again = world.sync(folder, prune)
        assert (again.new, again.changed, again.pruned, again.moved) == (0, 0, 0, 0)
        world.sync("", prune=False)


@given(data=st.data())
def test_pruning_after_each_change_leaves_exactly_what_is_on_disk(database, tmp_path, data):
    world = World(database, Path(tempfile.mkdtemp(dir=tmp_path)), data)
    world.sync("", prune=False)
    for _ in range(5):
        known = world.texts_in(world.files)
        world.change()
        world.skipped.clear()
        report = world.sync("", prune=True)
        on_disk = world.texts_in(world.files)
        assert world.stored() == sorted(on_disk)
        assert report.unchanged == len(known & on_disk)
