"""Rebuild the shipped models: python -m training DATA OUTPUT. See docs/model-card.md."""

import logging
import random
import shutil
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import torch
import typer

import wsdengine
from training import (
    batching,
    lessons,
    loop,
    packaging,
    second_teacher,
    student,
    tagger,
    teacher,
    tuning,
)
from training.corpus import Corpus, read_corpus
from training.inventory import Inventory
from wsdengine import files
from wsdengine.api.opening import lexicon_only
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods import catalogue
from wsdengine.records import no_progress
from wsdengine.text import runtime

WORDNET = "lexicons/omw-en-2.0.xml.xz"


class Part(StrEnum):
    HYBRID = "hybrid"
    TAGGER = "tagger"
    GLOSS_DFR = "gloss-dfr"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of training data.")],
    output: Annotated[Path, typer.Argument(help="The folder to write the model to.")],
    part: Annotated[Part, typer.Option(help="The model to build.")] = Part.HYBRID,
    labels: Annotated[
        list[Path] | None,
        typer.Option(exists=True, help="Your own X.data.xml, with X.gold.key.txt beside it."),
    ] = None,
    work: Annotated[Path, typer.Option(help="Checkpoints, from which it resumes.")] = Path(
        "training-work"
    ),
    width: Annotated[int, typer.Option(min=64, max=1536, help="Feed-forward width.")] = 512,
    epochs: Annotated[int, typer.Option(min=1, help="The student's passes over the data.")] = 2,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("training").setLevel(logging.INFO)
    loop.keep_freed_memory()
    work.mkdir(parents=True, exist_ok=True)
    output.mkdir(parents=True, exist_ok=True)
    inventory = Inventory(data / WORDNET)
    corpus = read_corpus(data, inventory, labels or [])
    if part == Part.TAGGER:
        tagger.train(data, inventory, corpus.test_texts, work, output)
        return
    database = work / "lexicon.db"
    wsdengine.load_lexicon(data / WORDNET, db=database)
    with lexicon_only(database, None, no_progress) as lexicon:
        if part == Part.GLOSS_DFR:
            tuning.tune(
                lexicon, catalogue.settings("gloss-dfr", {}), data, output / "gloss-dfr.json"
            )
            return
        glosses = _kept(work / "glosses.pt", lambda: teacher.embed_glosses(inventory))
        # Checkpoints of other labels must not be resumed.
        own = work / files.digest(*(repr(s) for s in corpus.train if s.source == "own"))[:8]
        own.mkdir(exist_ok=True)
        _build_hybrid(data, output, own, inventory, corpus, glosses, lexicon, width, epochs)


def _build_hybrid(
    data: Path,
    output: Path,
    work: Path,
    inventory: Inventory,
    corpus: Corpus,
    glosses: torch.Tensor,
    lexicon: Lexicon,
    width: int,
    epochs: int,
) -> None:
    tokenizer = batching.load_tokenizer()
    held_out = {
        "held out": batching.encode(corpus.held_out, tokenizer, inventory),
        "semeval2007": batching.encode(corpus.semeval2007, tokenizer, inventory),
    }
    labelled = batching.encode(corpus.train, tokenizer, inventory)
    first = teacher.train(inventory, labelled, held_out, glosses, work)
    items = _kept(work / "sentences.pt", lambda: lessons.gather(data, corpus, inventory))
    by_first = _kept(work / "by-first.pt", lambda: lessons.read_by_first(first, items))
    if not (bert := work / "bert.onnx").exists():
        with files.atomic_output(bert, overwrite=True) as draft:
            second_teacher.export(random.Random(0).sample(labelled, 200), draft)
    by_bert = _kept(work / "by-bert.pt", lambda: second_teacher.read(items, bert))
    held_out_by_bert = {name: second_teacher.read(own, bert) for name, own in held_out.items()}
    second = second_teacher.train(first, by_bert, held_out_by_bert, work)
    taught = lessons.joined(by_first, second, by_bert)
    shallow = student.train(taught, held_out, first, second, width, epochs, work)
    packaging.write(shallow.encoder, shallow.senses.table(), items, inventory, lexicon, output)
    shutil.copy(runtime.MODELS / "gloss-dfr.json", output / "weights.json")  # until fitted
    settings = catalogue.settings("hybrid", {"model": output})
    tuning.tune(lexicon, settings, data, output / "weights.json")


def _kept(path: Path, build: Callable[[], Any]) -> Any:
    if not path.exists():
        with files.atomic_output(path, overwrite=True) as draft:
            torch.save(build(), draft, pickle_protocol=5)
    return torch.load(path, weights_only=False)


if __name__ == "__main__":
    typer.run(main)
