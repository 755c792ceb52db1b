"""An encoder's reading of the nearby sentences, joined with the evidence of glosses and counts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from wsdengine import files
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Scores
from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.counts import Counts
from wsdengine.methods.evidence.encoder import EncoderEvidence
from wsdengine.methods.evidence.glosses import Glosses
from wsdengine.methods.evidence.modern_counts import ModernCounts
from wsdengine.methods.evidence.prominence import Prominence
from wsdengine.methods.evidence.spelling import Spelling
from wsdengine.methods.log_linear import LogLinear
from wsdengine.methods.model import Model
from wsdengine.methods.neural import own_senses
from wsdengine.methods.options import Between, ParsedBy
from wsdengine.text import runtime
from wsdengine.text.language import ENGLISH

SHIPPED_MODELS = {None: runtime.MODELS / "hybrid", "large": runtime.MODELS / "large"}


def _folder(path: files.PathLike) -> str:
    return str(files.existing(path).resolve())


def _name_or_folder(given: files.PathLike) -> str | None:
    if given == "default":
        return None
    return "large" if given == "large" else _folder(given)


class Hybrid(LogLinear):
    name = "hybrid"
    sources = (EncoderEvidence, Counts, ModernCounts, Glosses, Spelling, Prominence)
    words_worth_a_pool = 60_000

    @dataclass(frozen=True)
    class Options:
        prior: Annotated[float, Between(0, 10)] = 1.0
        model: Annotated[str | None, ParsedBy(_name_or_folder)] = None
        encoder: Annotated[str | None, ParsedBy(_folder)] = None
        provider: Annotated[str, ParsedBy(runtime.checked_provider)] = runtime.CPU

    @classmethod
    def chosen_model(cls, options: Any) -> Model:
        folder = SHIPPED_MODELS.get(options.model) or Path(options.model)
        return Model(folder, options.provider, options.encoder)

    @classmethod
    def model_fingerprint(cls, options: Any) -> str:
        return files.digest(super().model_fingerprint(options), own_senses.VERSION)

    def prepare(self) -> None:
        super().prepare()
        self.own_senses = own_senses.OwnSenses(self)

    def score(self, batch: Batch) -> Scores:
        return self.own_senses.revised(batch, super().score(batch))

    @classmethod
    def default_workers(cls, options: Any) -> int | None:
        """A public encoder takes gigabytes in each worker, and uses every core by itself."""
        encoder = cls.chosen_model(options).manifest.encoder or {}
        return 1 if "public" in encoder else None

    @classmethod
    def check_lexicon(cls, lexicon: Lexicon) -> None:
        if lexicon.language.code != ENGLISH:
            raise InputError(
                f"hybrid reads only English, and {lexicon.name} is not. Use --method gloss-dfr."
            )
