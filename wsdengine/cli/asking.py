"""The commands that ask about results."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import wsdengine
from wsdengine import files
from wsdengine.cli import output
from wsdengine.cli.parameters import (
    WORDS,
    Ancestors,
    Db,
    Format,
    Lexicon,
    MinConfidence,
    Output,
    PartsOfSpeech,
    Senses,
    Supersenses,
    Where,
    group,
    pairs,
)

if TYPE_CHECKING:
    from wsdengine.results.lookup import WordSense

app = group()

AnyCorpus = Annotated[str | None, Option(metavar="NAME", help="Default: all of them.")]


@app.command()
def query(
    sql: Annotated[
        str | None,
        Argument(help="A SELECT, a .sql file, or an example's name. With none, list the examples."),
    ] = None,
    parameters: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="A value for :NAME. Repeatable."),
    ] = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Run SQL or a named example, read-only."""
    from wsdengine.results import querying

    if sql is None:
        output.records(querying.examples(), format)
        return
    sql = files.read_text(sql) if sql.lower().endswith(".sql") else sql
    values = {name: querying.TypedIn(value) for name, value in pairs(parameters).items()}
    with wsdengine.stream_query(sql, values, db=db) as (columns, rows):
        output.rows(columns, rows, format)


@app.command()
def senses(
    word: Annotated[str, Argument(help="A word in any form, or a name such as photograph.n.01.")],
    pos: PartsOfSpeech = None,
    where: Where = None,
    min_confidence: MinConfidence = None,
    corpus: AnyCorpus = None,
    db: Db = None,
    lexicon: Lexicon = None,
    format: Output = Format.TABLE,
) -> None:
    """List a word's meanings and their senses, with their counts."""
    with output.progress_bar() as progress:
        listed = wsdengine.senses(
            word,
            db=db,
            corpus=corpus,
            pos=pos,
            where=where,
            min_confidence=min_confidence,
            lexicon=lexicon,
            progress=progress,
        )
    if format == Format.TABLE:
        columns = ["name", "uses", "documents", "sense_key", "definition"]
        if any(sense.corrected_uses is not None for sense in listed):
            columns.insert(2, "corrected_uses")
        cells = ([row.get(column) for column in columns] for row in _outline(listed))
        output.rows(columns, cells, format)
    else:
        output.records(listed, format)


def _outline(senses: list["WordSense"]) -> Iterator[dict[str, Any]]:
    """A row for each meaning, with its senses beneath it. Uses without a sense come last."""
    from wsdengine.results.by_meaning import by_meaning

    for meaning in by_meaning(sense for sense in senses if not sense.other):
        first = meaning.senses[0]
        yield {
            "name": f"{meaning.lemma} ({meaning.meaning})",
            "uses": meaning.total,
            "documents": first.meaning_documents,
            "corrected_uses": _estimate(
                first.meaning_corrected_uses,
                first.meaning_corrected_low,
                first.meaning_corrected_high,
            ),
        }
        for sense in meaning.senses:
            yield _cells(sense) | {"name": f"- {sense.name}"}
    yield from (_cells(row) for row in senses if row.other)


def _cells(sense: "WordSense") -> dict[str, Any]:
    corrected = _estimate(sense.corrected_uses, sense.corrected_low, sense.corrected_high)
    return output.plain(sense) | {"corrected_uses": corrected}


def _estimate(uses: float | None, low: float | None, high: float | None) -> str | None:
    return None if uses is None else f"{uses:.0f} ({low:.0f}-{high:.0f})"


@app.command()
def concordance(
    lemma: Annotated[list[str] | None, Argument(help=WORDS)] = None,
    sense: Senses = None,
    ancestor: Ancestors = None,
    supersense: Supersenses = None,
    pos: PartsOfSpeech = None,
    where: Where = None,
    min_confidence: MinConfidence = None,
    near: Annotated[
        list[str] | None, Option(metavar="WORD", help="Only uses in a sentence with this.")
    ] = None,
    window: Annotated[
        int | None, Option(metavar="N", help="With --near, content words on each side.")
    ] = None,
    sort: Annotated[
        str | None, Option(metavar="left|right", help="Sort by the words on that side.")
    ] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Draw N lines at random.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed gives another sample.")] = 0,
    uncorrected: Annotated[
        bool, Option("--uncorrected", help="Leave out the uses that have been corrected.")
    ] = False,
    corpus: AnyCorpus = None,
    limit: Annotated[
        int | None,
        Option(metavar="N", help="Lines to show; 0 for all. Default: 50, or the sample."),
    ] = None,
    offset: Annotated[int, Option(metavar="N", help="Lines to pass over first.")] = 0,
    width: Annotated[int, Option(metavar="N", help="Characters on each side.")] = 40,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Show uses in context, by word, phrase, pattern or sense."""
    from wsdengine.api.asking import DEFAULT_LINES

    if limit is None:
        limit = 0 if sample else DEFAULT_LINES
    lines = wsdengine.concordance(
        lemma,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        where=where,
        min_confidence=min_confidence,
        near=near,
        window=window,
        sort=sort,
        sample=sample,
        seed=seed,
        uncorrected=uncorrected,
        db=db,
        corpus=corpus,
        limit=limit,
        offset=offset,
        width=width,
    )
    if format != Format.TABLE or not lines:
        output.records(lines, format)
        return
    columns = ["document", "start_char", "left", "word", "right"]
    for column in ("meaning", "synset", "sense_key", "multiword"):
        if any(getattr(line, column) for line in lines):
            columns.append(column)
    cells = [[getattr(line, column) for column in columns] for line in lines]
    print(output.table(columns, cells, right=[columns.index("left")]))
    if len(lines) == limit:
        output.tell(f"These are {limit} lines, and there may be more; --limit 0 shows all.")
