"""Load lexicons and extensions, each call in one transaction."""

import json
from dataclasses import dataclass

import sqlalchemy as sa

from wsdengine import files, overrides
from wsdengine.db import tables
from wsdengine.db.database import Database, Session
from wsdengine.db.rows import LexiconRow
from wsdengine.errors import LexiconError
from wsdengine.lexicon import (
    borrowing,
    cache,
    catalogue,
    grouping,
    lmf_ids,
    replacing,
    sources,
    store,
    supplement,
)
from wsdengine.lexicon.content import BaseWords, Content, Headword, Lmf, flatten, specifier
from wsdengine.records import Loaded, Progress
from wsdengine.text.english.morphology import lemma_form

_STAGE = "Loading the lexicon"
_STEPS = 9


def load(database: Database, name: str | None, progress: Progress) -> list[Loaded]:
    """Load a wn specifier, a file or a folder; with no name, the nearest English wordnet."""
    progress(_STAGE, 0, _STEPS)
    described = name or "the default wordnet"
    with sources.reading(described):
        source = sources.find(name)
        fingerprint = source.fingerprint()
    if copied := cache.restore(database, cache.load_digest(fingerprint)):
        progress(_STAGE, _STEPS, _STEPS)
        return [Loaded(copied.name, source.origin, is_new=True)]
    with files.collector_paused():
        with sources.reading(described):
            lexicons = source.read()
            fingerprint = source.fingerprint()  # reading can replace a broken download
        digest = cache.load_digest(fingerprint)
        return store_all(database, lexicons, source.origin, progress, digest)


def store_all(
    database: Database, lexicons: list[Lmf], origin: str, progress: Progress, digest: str = ""
) -> list[Loaded]:
    """With a `digest`, a database's first lexicon is also kept in the user's cache."""
    results = []
    cacheable = None
    with database.write() as session:
        is_first = len(lexicons) == 1 and not catalogue.bases(session)
        empty_tables = tables.LEXICON_TABLES if is_first else ()
        with session.dialect.filling(session.connection, empty_tables):
            for lexicon in lexicons:
                results.append(_Load(session, lexicon, origin, progress).run())
        for borrower in borrowing.lend_counts(session):
            _revise(session, borrower)
        if is_first and catalogue.listing(session)[0].senses >= cache.FEWEST_SENSES:
            _update(session, catalogue.bases(session)[0].id, digest=digest)
            (cacheable,) = catalogue.bases(session)
        session.refresh_statistics(*tables.LEXICON_TABLES)
    if cacheable:
        cache.keep(database, cacheable)
    progress(_STAGE, _STEPS, _STEPS)
    return results


def renew_dictionary(database: Database) -> None:
    """Give this release's supplement and meanings to each lexicon that has another's, or none."""
    with files.collector_paused(), database.write() as session:
        for base in grouping.outdated(session):
            if base.supplement_id:
                store.retire(session, base.supplement_id)
            with grouping.keeping_confidences_true(session, base):
                _add_dictionary(session, base)
            _revise(session, base.id)
            overrides.refresh_lexicon(session, base.id)
        session.refresh_statistics(*tables.LEXICON_TABLES)


def _add_dictionary(session: Session, base: LexiconRow) -> None:
    if content := supplement.content_for(session, base):
        supplement_id = base.supplement_id or _register(session, content, extends_id=base.id)
        _update(session, base.id, supplement_id=supplement_id)
        for step in store.Writer(session, content, base.id, supplement_id).steps():
            step()
    replacing.refresh(session, catalogue.by_id(session, base.id))
    grouping.store(session, base)
    _update(session, base.id, dictionary=grouping.edition(base))


def _revise(session: Session, lexicon_id: int) -> None:
    """Outdate the analyses, runs and prepared arrays that came from a lexicon's former state."""
    _update(session, lexicon_id, revision=tables.lexicons.c.revision + 1)
    session.execute(tables.prepared.delete().filter_by(lexicon_id=lexicon_id))


@dataclass
class _Load:
    session: Session
    lexicon: Lmf
    origin: str
    progress: Progress

    def run(self) -> Loaded:
        name = specifier(self.lexicon)
        stored = catalogue.by_full_name(self.session, name)
        if self.lexicon.get("extends"):
            return self._load_extension(stored)
        if stored is None:
            self._load_base()
        return Loaded(name, self.origin, is_new=stored is None)

    def _load_base(self) -> None:
        content = self._flatten(BaseWords())
        if not content.entries:
            raise LexiconError(
                f"{content.name} has no entries. Get a complete copy of {self.origin}."
            )
        has_counts = any(sense.count for senses in content.entries.values() for sense in senses)
        lender = None
        if borrowing.needs_english(content):
            lender = borrowing.borrow_structure(self.session, content)
        counts_from = content.name if has_counts else None
        lexicon_id = _register(self.session, content, counts_from=counts_from, glosses_from=lender)
        self._write(store.Writer(self.session, content, lexicon_id))
        del content  # It is most of a load's memory.
        _add_dictionary(self.session, catalogue.by_id(self.session, lexicon_id))

    def _load_extension(self, stored: LexiconRow | None) -> Loaded:
        """Loading a changed extension again replaces its senses."""
        name = specifier(self.lexicon)
        base_name = specifier(self.lexicon["extends"])
        base = catalogue.find(self.session, base_name)
        if base is None:
            raise LexiconError(
                f"{name} extends {base_name}. First run: wsdengine lexicon load {base_name}"
            )
        if stored and stored.extends_id != base.id:
            raise LexiconError(f"{name} is already loaded for another lexicon. Rename this one.")
        digest = files.digest(repr(self.lexicon))
        if stored and stored.digest == digest:
            return Loaded(name, self.origin, is_new=False)
        if stored:
            store.retire(self.session, stored.id)
        with sources.reading(self.origin):
            base_words = self._base_words(base)
        content = self._flatten(base_words)
        extension_id = stored.id if stored else _register(self.session, content, base.id)
        _update(self.session, extension_id, digest=digest)
        self._write(store.Writer(self.session, content, base.id, extension_id))
        replacing.refresh(self.session, base)
        entries = sa.select(tables.senses.c.entry_id).filter_by(extension_id=extension_id)
        grouping.store(self.session, base, set(self.session.values(entries)))
        _revise(self.session, base.id)
        overrides.refresh_lexicon(self.session, base.id)
        replaced = replacing.replacements(self.session, base)
        return Loaded(name, self.origin, is_new=True, replaced=replaced)

    def _base_words(self, base: LexiconRow) -> BaseWords:
        words = BaseWords()
        entries = self.lexicon.get("entries", ())
        external = {entry["id"] for entry in entries if entry.get("external")}
        if external:
            names = lmf_ids.read(self.session, base.id)
            for sense in catalogue.named_senses(self.session, base.id):
                if names[sense.id].entry_name in external:
                    words.entries[names[sense.id].entry_name] = Headword(sense.written, sense.pos)
        written = [entry["lemma"]["writtenForm"] for entry in entries if not entry.get("external")]
        written += [headword.lemma for headword in words.entries.values()]
        last_ranks = self.session.rows(
            "lexicon/last_ranks",
            lexicon=base.id,
            names=json.dumps(list(map(lemma_form, written))),
            supplement_ranks=catalogue.SUPPLEMENT_RANKS,
        )
        words.last_ranks = {Headword(lemma, pos): rank for lemma, pos, rank in last_ranks}
        return words

    def _flatten(self, base: BaseWords) -> Content:
        self.progress(_STAGE, 1, _STEPS)
        with sources.reading(self.origin):
            return flatten(self.lexicon, base)

    def _write(self, writer: store.Writer) -> None:
        for number, step in enumerate(writer.steps(), 2):
            self.progress(_STAGE, number, _STEPS)
            step()
        self.progress(_STAGE, _STEPS - 1, _STEPS)


def _register(
    session: Session,
    content: Content,
    extends_id: int | None = None,
    counts_from: str | None = None,
    glosses_from: str | None = None,
) -> int:
    insert = tables.lexicons.insert().values(
        name=content.name,
        label=content.label,
        language=content.language,
        licence=content.licence,
        digest="",
        revision=1,
        extends_id=extends_id,
        counts_from=counts_from,
        glosses_from=glosses_from,
    )
    return int(session.value(insert.returning(tables.lexicons.c.id)))


def _update(session: Session, lexicon_id: int, **values: object) -> None:
    session.execute(tables.lexicons.update().filter_by(id=lexicon_id).values(**values))
