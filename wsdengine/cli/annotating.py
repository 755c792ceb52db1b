"""The commands that take documents in."""

from typing import Annotated

from typer import Argument, Option

import wsdengine
from wsdengine.cli import output, summaries
from wsdengine.cli.parameters import Corpus, Db, Lexicon, Method, SenseChoice, Set, group, pairs
from wsdengine.corpus.formats import FORMATS
from wsdengine.errors import InputError
from wsdengine.records import SqlSource

app = group()

_FORMAT_NAMES = ", ".join(format.name for format in FORMATS)

Paths = Annotated[
    list[str],
    Argument(metavar="PATH...", help="Files, folders, archives, - for stdin, or a database's URL."),
]
NewCorpus = Annotated[str | None, Option(metavar="NAME", help="Default: the first path's name.")]
Format = Annotated[
    str | None, Option(metavar="NAME", help=f"{_FORMAT_NAMES}. Default: by each file's name.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Default: by BOM, else UTF-8, else Windows-1252.")
]
TextColumn = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="A column that holds text. Repeatable. Default: text."),
]
IdColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column that names a document. Default: id.")
]
Table = Annotated[
    str | None, Option(metavar="NAME", help="Read this table of the database at PATH.")
]
Query = Annotated[
    str | None, Option(metavar="SQL", help="Read this query of the database at PATH.")
]
NamePattern = Annotated[
    list[str] | None,
    Option(
        metavar="PATTERN",
        help="Take metadata from paths, as in '{genre}/{year}-{author}'. "
        "If it is repeated, the first that matches is used. "
        "The corpus remembers it; none ends that.",
    ),
]
Metadata = Annotated[
    str | None,
    Option(
        metavar="FILE",
        help="Take metadata from a table with a row per document. "
        "The corpus remembers it; none ends that.",
    ),
]
MetadataKey = Annotated[
    str | None,
    Option(metavar="NAME", help="That table's column of document names. Default: document."),
]
Layout = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="The frame round an exported text: auto, none, a name such as whatsapp, or your own "
        "TOML file. The corpus remembers it. Default: auto.",
    ),
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="Take all the text to be in this language, such as en."),
]
Tagger = Annotated[
    str | None,
    Option(metavar="NAME", help="spacy:NAME to analyse with a spaCy pipeline, or built-in."),
]
Prune = Annotated[bool, Option("--prune", help="Remove documents that have gone from these paths.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use. Default: all cores.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send batches to this Dask cluster.")
]


@app.command()
def annotate(
    paths: Paths,
    db: Db = None,
    corpus: NewCorpus = None,
    lexicon: Lexicon = None,
    senses: SenseChoice = None,
    method: Method = None,
    options: Set = None,
    format: Format = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    table: Table = None,
    query: Query = None,
    name_pattern: NamePattern = None,
    metadata: Metadata = None,
    metadata_key: MetadataKey = None,
    layout: Layout = None,
    language: Language = None,
    tagger: Tagger = None,
    prune: Prune = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Give each content word in some documents a sense.

    Creates the database and loads WordNet if need be. Repeating it does only what is left.
    """
    with output.progress_bar() as progress:
        summary = wsdengine.annotate(
            _source(paths, table, query),
            db=db,
            corpus=corpus,
            lexicon=lexicon,
            senses=senses,
            method=method,
            options=pairs(options),
            format=format,
            encoding=encoding,
            text_column=text_column or "text",
            id_column=id_column,
            name_pattern=name_pattern,
            metadata=metadata,
            metadata_key=metadata_key,
            layout=layout,
            language=language,
            tagger=tagger,
            prune=prune,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    summaries.report(summary, db)


@app.command()
def ingest(
    paths: Paths,
    db: Db = None,
    corpus: NewCorpus = None,
    lexicon: Lexicon = None,
    senses: SenseChoice = None,
    format: Format = None,
    encoding: Encoding = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    table: Table = None,
    query: Query = None,
    name_pattern: NamePattern = None,
    metadata: Metadata = None,
    metadata_key: MetadataKey = None,
    layout: Layout = None,
    language: Language = None,
    tagger: Tagger = None,
    prune: Prune = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Store and analyse documents, without choosing senses."""
    with output.progress_bar() as progress:
        summary = wsdengine.ingest(
            _source(paths, table, query),
            db=db,
            corpus=corpus,
            lexicon=lexicon,
            senses=senses,
            format=format,
            encoding=encoding,
            text_column=text_column or "text",
            id_column=id_column,
            name_pattern=name_pattern,
            metadata=metadata,
            metadata_key=metadata_key,
            layout=layout,
            language=language,
            tagger=tagger,
            prune=prune,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    summaries.report(summary, db)


@app.command()
def run(
    name: Annotated[str | None, Argument(metavar="[CORPUS]", help="The same as --corpus.")] = None,
    db: Db = None,
    corpus: Corpus = None,
    method: Method = None,
    options: Set = None,
    senses: SenseChoice = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Choose senses for a corpus that is already stored."""
    if name and corpus and name != corpus:
        raise InputError(f"Both {name} and {corpus} are named. Give one corpus.")
    with output.progress_bar() as progress:
        summary = wsdengine.run(
            name or corpus,
            db=db,
            method=method,
            options=pairs(options),
            senses=senses,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    summaries.report(summary, db)


def _source(paths: list[str], table: str | None, query: str | None) -> list[str] | SqlSource:
    if any(path.startswith(("http://", "https://")) for path in paths):
        raise InputError(
            "Web addresses are not fetched. Download the pages, and give their folder."
        )
    is_database = table or query or any("://" in path for path in paths)
    if not is_database:
        return paths
    if len(paths) > 1:
        raise InputError("Documents come from one database at a time. Give one URL.")
    return SqlSource(paths[0], table, query)
