"""The commands that count senses."""

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Argument, Option

import wsdengine
from wsdengine.cli import output
from wsdengine.cli.parameters import (
    SENSE,
    WORDS,
    Ancestors,
    Bin,
    Corpus,
    Db,
    Format,
    Lexicon,
    MinConfidence,
    Output,
    Overwrite,
    PartsOfSpeech,
    Senses,
    Supersenses,
    Where,
    group,
)

app = group()

_DEFINITION_WIDTH = 60

Words = Annotated[list[str] | None, Argument(help=WORDS)]
CountBy = Annotated[
    list[str] | None,
    Option(
        metavar="UNIT",
        help="sense, meaning, synset, supersense, lemma, word (as written), depth:N for that level "
        "of the hierarchy, or an ancestor such as animal.n.01. Repeat it for several ancestors.",
    ),
]
Limit = Annotated[int, Option(metavar="N", help="How many to show; 0 for all.")]


@app.command()
def trend(
    word: Words = None,
    by: Annotated[
        str | None,
        Option(metavar="FIELD", help="A metadata field, or `document`. Default: all together."),
    ] = None,
    bin: Bin = None,
    sense: Senses = None,
    ancestor: Ancestors = None,
    supersense: Supersenses = None,
    pos: PartsOfSpeech = None,
    count_by: CountBy = None,
    where: Where = None,
    min_confidence: MinConfidence = None,
    limit: Annotated[int, Option(metavar="N", help="Only the N commonest senses; 0 for all.")] = 0,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")
    ] = None,
    overwrite: Overwrite = False,
    corpus: Corpus = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Count words or senses per million, by a metadata field."""
    rows = wsdengine.trend(
        word,
        by=by,
        bin=bin,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        count_by=count_by,
        where=where,
        min_confidence=min_confidence,
        limit=limit,
        plot=plot,
        overwrite=overwrite,
        db=db,
        corpus=corpus,
    )
    corrected = "corrected_per_million corrected_low corrected_high answers"
    columns = f"group label sense_key uses per_million low high documents {corrected} definition"
    _show(rows, format, columns)
    if plot:
        output.tell(f"Wrote {plot}.")


@app.command()
def keyness(
    word: Words = None,
    where: Where = None,
    against: Annotated[
        list[str] | None,
        Option(metavar="FIELD=VALUE|CORPUS", help="The other side. Repeatable. Default: the rest."),
    ] = None,
    sense: Senses = None,
    ancestor: Ancestors = None,
    supersense: Supersenses = None,
    pos: PartsOfSpeech = None,
    count_by: CountBy = None,
    min_confidence: MinConfidence = None,
    min_uses: Annotated[int, Option(metavar="N", help="On both sides together.")] = 1,
    limit: Limit = 50,
    corpus: Corpus = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """List the senses typical of some documents, against the rest."""
    rows = wsdengine.keyness(
        word,
        where=where,
        against=against,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        count_by=count_by,
        min_confidence=min_confidence,
        min_uses=min_uses,
        limit=limit,
        db=db,
        corpus=corpus,
    )
    columns = "label sense_key uses other_uses documents other_documents log_likelihood log_ratio"
    _show(rows, format, f"{columns} p_value q_value definition")
    if rows:
        real = sum(row.is_real for row in rows)
        output.tell(f"Differences here that are more than chance (q_value under 0.05): {real:,}.")
        if not real:
            output.tell(
                "That does not show that the sides are alike: few documents can prove little "
                "about many words at once. Name the words that you have in mind, to test only them."
            )
    _note_limit(len(rows), limit)


@app.command()
def collocates(
    word: Words = None,
    sense: Senses = None,
    ancestor: Ancestors = None,
    supersense: Supersenses = None,
    pos: PartsOfSpeech = None,
    window: Annotated[
        int | None, Option(metavar="N", help="Content words on each side. Default: the sentence.")
    ] = None,
    measure: Annotated[
        str, Option(metavar="log-dice|mi", help="logDice or mutual information.")
    ] = "log-dice",
    count_by: CountBy = None,
    collocate_pos: Annotated[
        list[str] | None, Option(metavar="n|v|a|r", help="Only collocates of this part of speech.")
    ] = None,
    where: Where = None,
    min_confidence: MinConfidence = None,
    min_uses: Annotated[
        int | None, Option(metavar="N", help="The fewest uses together. Default: 1, or 3 for mi.")
    ] = None,
    limit: Limit = 20,
    corpus: Corpus = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """List what goes with a word or a sense."""
    rows = wsdengine.collocates(
        word,
        sense=sense,
        ancestor=ancestor,
        supersense=supersense,
        pos=pos,
        window=window,
        measure=measure,
        count_by=count_by,
        collocate_pos=collocate_pos,
        where=where,
        min_confidence=min_confidence,
        min_uses=min_uses,
        limit=limit,
        db=db,
        corpus=corpus,
    )
    _show(rows, format, "label sense_key together uses log_dice mutual_information definition")
    _note_limit(len(rows), limit)


@app.command()
def hierarchy(
    sense: Annotated[str | None, Argument(help=f"{SENSE} Default: the top.")] = None,
    where: Where = None,
    min_confidence: MinConfidence = None,
    limit: Limit = 20,
    corpus: Corpus = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """Count the uses of each kind of a thing."""
    level = wsdengine.hierarchy(
        sense, where=where, min_confidence=min_confidence, db=db, corpus=corpus
    )
    if level.node:
        path = " > ".join(node.synset for node in [*level.path, level.node])
        output.tell(f"{path}: {level.node.uses:,} uses, {level.node.direct_uses:,} of them direct.")
    children = level.children[:limit] if limit > 0 else level.children
    _show(children, format, "synset uses direct_uses children definition")
    _note_limit(len(children), limit)


@app.command()
def expand(
    sense: Annotated[str, Argument(help=SENSE)],
    hyponyms: Annotated[
        bool, Option("--hyponyms", help="Add the words for every kind of it.")
    ] = False,
    depth: Annotated[int | None, Option(metavar="N", help="Add kinds only N steps down.")] = None,
    corpus: Annotated[str | None, Option(metavar="NAME", help="Use this corpus's lexicon.")] = None,
    lexicon: Lexicon = None,
    db: Db = None,
    format: Output = Format.TABLE,
) -> None:
    """List a sense's synonyms and hyponyms, to widen a search."""
    with output.progress_bar() as progress:
        words = wsdengine.expand(
            sense,
            hyponyms=hyponyms,
            depth=depth,
            db=db,
            corpus=corpus,
            lexicon=lexicon,
            progress=progress,
        )
    _show(words, format, "written sense_key synset depth definition")


def _show(rows: Sequence[Any], format: Format, in_table: str) -> None:
    """A table has short numbers and definitions, and no empty column. Other formats have it all."""
    if format != Format.TABLE:
        output.records(rows, format)
        return
    columns = [
        name for name in in_table.split() if any(getattr(row, name) is not None for row in rows)
    ]
    cells = [[_cell(name, getattr(row, name)) for name in columns] for row in rows]
    has_decimals = [any(isinstance(getattr(row, name), float) for row in rows) for name in columns]
    right = [position for position, is_number in enumerate(has_decimals) if is_number]
    print(output.table(columns, cells, right) or "No rows.")


def _cell(column: str, value: Any) -> Any:
    if column in ("p_value", "q_value"):
        return f"{value:.2g}"
    if isinstance(value, float):
        return f"{value:.2f}"
    if column == "definition" and value and len(value) > _DEFINITION_WIDTH:
        return value[: _DEFINITION_WIDTH - 3] + "..."
    return value


def _note_limit(shown: int, limit: int) -> None:
    if shown == limit > 0:
        output.tell(f"These are the first {limit}; --limit 0 shows all.")
