"""Rebuild the shipped models: python -m training DATA OUTPUT. See docs/model-card.md."""

import logging
import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import wsdengine
from training import loop
from training.data.corpus import read_corpus, read_test_texts
from training.data.inventory import Inventory
from training.senses.pipeline import Pipeline, Recipe
from training.tagger import pipeline as tagger
from training.weights import tuning
from training.weights.tuning_table import tuning_texts
from wsdengine.text import runtime

WORDNET = "lexicons/omw-en-2.0.xml.xz"


class Part(StrEnum):
    SENSES = "senses"
    WEIGHTS = "weights"
    TAGGER = "tagger"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of training data.")],
    output: Annotated[Path, typer.Argument(help="It gets a folder for each model.")],
    part: Annotated[
        Part, typer.Option(help="The sense models; only their weights; or the tagger.")
    ] = Part.SENSES,
    work: Annotated[Path, typer.Option(help="Checkpoints, from which it resumes.")] = Path(
        "training-work"
    ),
    teacher_words: Annotated[
        int, typer.Option(min=1, help="Plain text for the teacher to label. With a GPU, give more.")
    ] = Recipe.teacher_words,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    loop.keep_freed_memory()
    build(data, output, part, work, Recipe(teacher_words=teacher_words))


def build(data: Path, output: Path, part: Part, work: Path, recipe: Recipe) -> None:
    work.mkdir(parents=True, exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    inventory = Inventory(data / WORDNET)
    database = work / "lexicon.db"
    wsdengine.load_lexicon(data / WORDNET, db=database)
    if part == Part.TAGGER:
        tagger.train(data, database, read_test_texts(data, inventory), work, output / "tagger")
        return
    corpus = read_corpus(data, inventory)
    engine = wsdengine.Disambiguator(db=database, method="gloss-dfr")
    if part == Part.SENSES:
        plain_text = data / "text/plain.jsonl.xz"
        pipeline = Pipeline(recipe, plain_text, corpus, inventory, engine._workbench.lexicon, work)
        pipeline.write_default(output / "hybrid")
        pipeline.write_large(output / "large")
    if not (output / "gloss-dfr").exists():
        shutil.copytree(runtime.MODELS / "gloss-dfr", output / "gloss-dfr")
    texts = tuning_texts(corpus.tuning, inventory)
    tuning.tune(engine, texts, output / "gloss-dfr")
    for name in ("hybrid", "large"):
        engine = wsdengine.Disambiguator(db=database, options={"model": output / name})
        tuning.tune(engine, texts, output / name)


if __name__ == "__main__":
    typer.run(main)
