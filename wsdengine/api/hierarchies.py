"""Functions that follow the wordnet's hierarchy: the kinds of a thing, and their words."""

from wsdengine.api.opening import ensure_lexicon, find_corpus, lexicon_home, opened, reading_corpus
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Progress, no_progress
from wsdengine.results.selecting.selection import Selection, Where
from wsdengine.results.selecting.senses import synsets_named
from wsdengine.results.selecting.texts import select
from wsdengine.results.statistics import hierarchy as hierarchies
from wsdengine.results.statistics.hierarchy import Hierarchy, SenseWord


def hierarchy(
    sense: str | None = None,
    *,
    where: Where | None = None,
    min_confidence: float | None = None,
    db: Address = None,
    corpus: str | None = None,
) -> Hierarchy:
    """Count the uses of each kind of a thing.

    Args:
        sense: A sense, by a name such as "bank.n.01" or by its key. Default: the top.
        where: Only documents with this metadata, such as {"year": 2020}.
        min_confidence: Only uses with at least this confidence, from 0 to 1.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Hierarchy`: the synset, the path to it and its hyponyms, each with the uses of all that
        lies below it.

    Example:
        >>> kinds = wsdengine.hierarchy("animal.n.01").children
    """
    with reading_corpus(db, corpus) as (session, lexicon, row):
        synset_ids = synsets_named(session, lexicon, sense) if sense else None
        texts = select(session, row, Selection.of(where=where, min_confidence=min_confidence))
        return hierarchies.hierarchy(session, lexicon, texts, synset_ids)


def expand(
    sense: str,
    *,
    hyponyms: bool = False,
    depth: int | None = None,
    db: Address = None,
    corpus: str | None = None,
    lexicon: str | None = None,
    progress: Progress = no_progress,
) -> list[SenseWord]:
    """List a sense's synonyms, and if asked the words for its kinds, to widen a search.

    Args:
        sense: A sense, by a name such as "bank.n.01" or by its key.
        hyponyms: Add the words for every kind of it.
        depth: Add kinds only so many steps down.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        corpus: Use this corpus's lexicon.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `SenseWord` for each word.

    Example:
        >>> words = wsdengine.expand("rodent.n.01", hyponyms=True)
    """
    if depth is not None and depth < 0:
        raise InputError("The depth must be 0 or more.")
    if corpus and lexicon:
        raise InputError("A corpus has its own lexicon. Give --corpus or --lexicon, not both.")
    if depth is None and not hyponyms:
        depth = 0
    with opened(lexicon_home(db), create=not db) as database:
        if corpus:
            row = find_corpus(database, corpus)
            chosen = Lexicon(database, row.lexicon_id, progress, row.id)
        else:
            chosen, _ = ensure_lexicon(database, lexicon, progress)
        with database.read() as session:
            return [
                word
                for synset_id in synsets_named(session, chosen, sense).tolist()
                for word in hierarchies.words_under(session, synset_id, depth)
            ]
