"""Load lexicons and extensions, each call in one transaction."""

from dataclasses import dataclass
from typing import Any

from wsdengine import files
from wsdengine.db import tables
from wsdengine.db.database import Database, Session
from wsdengine.errors import LexiconError
from wsdengine.lexicon import borrowing, catalogue, sources, store
from wsdengine.lexicon.content import Content, Lmf, flatten, specifier
from wsdengine.records import Loaded, Progress

_STAGE = "Loading the lexicon"
_STEPS = 7


def load(database: Database, source: str | None, progress: Progress) -> list[Loaded]:
    progress(_STAGE, 0, _STEPS)
    with files.collector_paused():
        lexicons, origin = sources.read(source)
        return store_all(database, lexicons, origin, progress)


def store_all(
    database: Database, lexicons: list[Lmf], origin: str, progress: Progress
) -> list[Loaded]:
    results = []
    with database.write() as session:
        for lexicon in lexicons:
            is_new = _Load(session, lexicon, origin, progress).run()
            results.append(Loaded(specifier(lexicon), origin, is_new))
        for borrower in borrowing.lend_counts(session):
            _revise(session, borrower)
        session.refresh_statistics(
            tables.lexicons, tables.synsets, tables.entries, tables.senses, tables.forms,
            tables.synset_relations, tables.ancestors, tables.gloss_tokens, tables.terms,
        )  # fmt: skip
    progress(_STAGE, _STEPS, _STEPS)
    return results


def _revise(session: Session, lexicon_id: int) -> None:
    """Outdate the analyses, runs and prepared arrays that came from a lexicon's former state."""
    lexicons, prepared = tables.lexicons, tables.prepared
    update = lexicons.update().where(lexicons.c.id == lexicon_id)
    session.execute(update.values(revision=lexicons.c.revision + 1))
    session.execute(prepared.delete().where(prepared.c.lexicon_id == lexicon_id))


@dataclass
class _Load:
    session: Session
    lexicon: Lmf
    origin: str
    progress: Progress

    def run(self) -> bool:
        name, lexicons = specifier(self.lexicon), tables.lexicons
        stored = self.session.row(lexicons.select().where(lexicons.c.name == name))
        if self.lexicon.get("extends"):
            return self._extend(stored)
        if stored:
            return False
        content = self._flatten({})
        if not content.entries:
            raise LexiconError(f"{name} has no entries. Get a complete copy of {self.origin}.")
        has_counts = any(sense.count for own in content.entries.values() for sense in own)
        borrows = borrowing.needs_english(content)
        lexicon_id = self._register(
            content,
            digest="",
            counts_from=name if has_counts else None,
            glosses_from=borrowing.borrow_structure(self.session, content) if borrows else None,
        )
        self._write(content, lexicon_id, None)
        return True

    def _extend(self, stored: Any) -> bool:
        """Loading a changed extension again replaces its senses."""
        session, lexicons = self.session, tables.lexicons
        name, wanted = specifier(self.lexicon), specifier(self.lexicon["extends"])
        base = catalogue.find(session, wanted)
        if base is None:
            raise LexiconError(
                f"{name} extends {wanted}. First run: wsdengine lexicon load {wanted}"
            )
        if stored and stored.extends_id != base.id:
            raise LexiconError(f"{name} is already loaded for another lexicon. Rename this one.")
        digest = files.digest(repr(self.lexicon))
        if stored and stored.digest == digest:
            return False
        senses = session.rows("lexicon/sense_names", lexicon=base.id)
        content = self._flatten({sense.entry_name: (sense.written, sense.pos) for sense in senses})
        if stored:
            store.retire(session, stored.id)
            session.execute(
                lexicons.update().where(lexicons.c.id == stored.id).values(digest=digest)
            )
        own_id = stored.id if stored else self._register(content, digest=digest, extends_id=base.id)
        self._write(content, base.id, own_id)
        _revise(session, base.id)
        return True

    def _flatten(self, base_entries: dict[str, tuple[str, str]]) -> Content:
        self.progress(_STAGE, 1, _STEPS)
        try:
            return flatten(self.lexicon, base_entries)
        except sources.UNREADABLE as error:
            raise sources.unreadable(self.origin, error) from None

    def _register(self, content: Content, **columns: Any) -> int:
        insert = tables.lexicons.insert().values(
            name=content.name,
            label=content.label,
            language=content.language,
            licence=content.licence,
            revision=1,
            **columns,
        )
        return int(self.session.value(insert.returning(tables.lexicons.c.id)))

    def _write(self, content: Content, lexicon_id: int, extension_id: int | None) -> None:
        writer = store.Writer(self.session, content, lexicon_id, extension_id)
        steps = (
            writer.write_synsets, writer.write_senses, writer.write_relations,
            writer.write_ancestors, writer.write_gloss_tokens,
        )  # fmt: skip
        for number, step in enumerate(steps, 2):
            self.progress(_STAGE, number, _STEPS)
            step()
