"""Rebuild the shipped models: python -m training DATA OUTPUT. See docs/model-card.md."""

import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import wsdengine
from training import loop
from training.data import corpus, sources
from training.data.inventory import Inventory
from training.senses.pipeline import Recipe, SenseTraining, going_on_from
from training.tagger import pipeline as tagger
from training.weights import pipeline as weights

WORDNET = "lexicons/omw-en-2.0.xml.xz"


class Part(StrEnum):
    TAGGER = "tagger"
    SENSES = "senses"
    WEIGHTS = "weights"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of training data.")],
    output: Annotated[Path, typer.Argument(help="It gets a folder for each model.")],
    part: Annotated[
        list[Part] | None,
        typer.Option(help="Make only the tagger, the sense models or the evidence's weights."),
    ] = None,
    work: Annotated[Path, typer.Option(help="Checkpoints, from which it resumes.")] = Path(
        "training-work"
    ),
    start: Annotated[
        Path | None,
        typer.Option(exists=True, help="A release's models, to go on from rather than begin anew."),
    ] = None,
    other_data: Annotated[
        bool, typer.Option("--other-data", help="Go on though the files are not the listed ones.")
    ] = False,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    differences = sources.differences(data)
    if differences and not other_data:
        remedy = f"Get the files that {sources.SOURCES} lists, or give --other-data."
        raise typer.BadParameter(" ".join([*differences, remedy]), param_hint="DATA")
    loop.keep_freed_memory()
    build(data, output, part or list(Part), work, going_on_from(start) if start else Recipe())


def build(data: Path, output: Path, parts: list[Part], work: Path, recipe: Recipe) -> None:
    work.mkdir(parents=True, exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    inventory = Inventory(data / WORDNET)
    labels = corpus.read_corpus(data, inventory)
    database = work / "lexicon.db"
    wsdengine.load_lexicon(data / WORDNET, db=database)
    if Part.TAGGER in parts:
        (output / "tagger").mkdir(exist_ok=True)
        tagger.train(data, database, labels.test_texts, work, output / "tagger")
    if Part.SENSES in parts:
        plain = corpus.plain_sample(data, labels, recipe.plain_words)
        with wsdengine.Disambiguator(db=database, method="first-sense") as engine:
            lexicon = engine._workbench.lexicon
            pipeline = SenseTraining(recipe, labels, plain, inventory, lexicon, work)
            pipeline.write_default(output / "hybrid")
            pipeline.write_large(output / "large")
    if Part.WEIGHTS in parts:
        weights.fit_all(data, labels, inventory, database, output)


if __name__ == "__main__":
    typer.run(main)
