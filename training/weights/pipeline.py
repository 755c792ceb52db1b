"""Fit the weights of every method's evidence, and write them into the models' manifests."""

import logging
from dataclasses import replace
from pathlib import Path

from training.data import modern
from training.data.corpus import Corpus
from training.data.inventory import Inventory
from training.weights import own_senses, tuning
from training.weights.tuning_table import TuningText, running_texts, tuning_texts
from wsdengine import Disambiguator
from wsdengine.methods.model import Manifest

log = logging.getLogger(__name__)

_EVERY_TEXT_FOR_LARGE = 4
"""The large model reads slowly, so it takes only some texts of the two plentiful kinds."""


def fit_all(data: Path, corpus: Corpus, inventory: Inventory, database: Path, models: Path) -> None:
    """`models` must hold the sense models. The text is analysed by the installed tagger."""
    texts = tuning_texts(corpus.tuning, inventory)
    texts |= running_texts(modern.evaluation_passages(data, modern.TUNING))

    _fit_sense_model(database, texts, models / "hybrid")
    log.info("fitting own senses")
    # Their features are in units that all models share.
    of_own_senses = own_senses.fit(database, models / "hybrid")
    _add_weights(of_own_senses, models / "hybrid")

    log.info("fitting gloss-dfr")
    with Disambiguator(db=database, method="gloss-dfr") as engine:
        (models / "gloss-dfr").mkdir(exist_ok=True)
        Manifest([], None, tuning.fit(engine, texts)).write(models / "gloss-dfr")

    _fit_sense_model(database, _fewer(texts), models / "large")
    _add_weights(of_own_senses, models / "large")


def _add_weights(added: dict[str, float], folder: Path) -> None:
    manifest = Manifest.read(folder)
    weights = {kind: fitted | added for kind, fitted in manifest.weights.items()}
    replace(manifest, weights=weights).write(folder)


def _fit_sense_model(database: Path, texts: dict[str, TuningText], folder: Path) -> None:
    log.info("fitting %s", folder.name)
    with Disambiguator(db=database, options={"model": folder}) as engine:
        replace(Manifest.read(folder), weights=tuning.fit(engine, texts)).write(folder)


def _fewer(texts: dict[str, TuningText]) -> dict[str, TuningText]:
    return {
        name: text
        for number, (name, text) in enumerate(texts.items())
        if text.source in ("semeval2007", "running") or number % _EVERY_TEXT_FOR_LARGE == 0
    }
