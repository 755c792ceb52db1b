"""How far a context departs from random gloss words, toward the words that describe a sense."""

from dataclasses import dataclass
from typing import Annotated, Any

from wsdengine.methods.evidence.counts import Counts
from wsdengine.methods.evidence.domains import Domains
from wsdengine.methods.evidence.glosses import Glosses
from wsdengine.methods.evidence.prominence import Prominence
from wsdengine.methods.evidence.spelling import Spelling
from wsdengine.methods.log_linear import LogLinear
from wsdengine.methods.model import Model
from wsdengine.methods.options import Between
from wsdengine.text import runtime


class GlossDfr(LogLinear):
    name = "gloss-dfr"
    sources = (Counts, Glosses, Domains, Spelling, Prominence)

    @dataclass(frozen=True)
    class Options:
        prior: Annotated[float, Between(0, 10)] = 1.0

    @classmethod
    def chosen_model(cls, options: Any) -> Model:
        return Model(runtime.MODELS / "gloss-dfr")
