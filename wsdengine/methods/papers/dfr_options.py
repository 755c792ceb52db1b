"""The options of `dfr`, and the functions that its `model` and `divergence` stand for."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from wsdengine.methods.options import Between, ParsedBy, Relations, imported
from wsdengine.scoring.divergence import DIVERGENCES, MODELS, Divergence, Model

_DISTRIBUTION = re.compile(r"(?P<family>\w+)(\((?P<parameters>.*)\))?")
_FAMILY_RELATIONS = ("hypernym", "hyponym", "antonym")
_MODIFIER_RELATIONS = ("antonym", "similar")


def model_function(model: Any) -> Model:
    """The function that the option `model` stands for.

    The option is a built-in's name, a SciPy distribution as text or as an object, or a function.
    """
    if isinstance(model, str):
        return MODELS[model] if model in MODELS else _written_distribution(model)
    if hasattr(model, "dist"):  # a SciPy distribution with its parameters filled in
        log_density = _log_density(model)
        return lambda x, total, distinct: np.asarray(log_density(x))
    if not callable(model):
        raise ValueError(f"choose from {', '.join(MODELS)}, or give a function")
    function: Model = model
    return function


def divergence_function(divergence: Any) -> Divergence:
    """The function that the option `divergence` stands for: a built-in by name, or the user's."""
    if isinstance(divergence, str) and divergence in DIVERGENCES:
        return DIVERGENCES[divergence]
    if not callable(divergence):
        raise ValueError(f"choose from {', '.join(DIVERGENCES)}, or give module:function")
    function: Divergence = divergence
    return function


def _log_density(distribution: Any) -> Any:
    """SciPy has one name for it on discrete distributions, and another on continuous ones."""
    return distribution.logpmf if hasattr(distribution, "logpmf") else distribution.logpdf


def _written_distribution(text: str) -> Model:
    """The model for text such as "geom(1/mean)"."""
    from scipy import stats

    match = _DISTRIBUTION.fullmatch(text.replace(" ", ""))
    family = getattr(stats, match["family"], None) if match else None
    if not match or not isinstance(family, stats.rv_continuous | stats.rv_discrete):
        raise ValueError(f"choose from {', '.join(MODELS)}, or any scipy.stats distribution")
    parameters = match["parameters"].split(",") if match["parameters"] else []

    def log_q(x: np.ndarray, total: np.ndarray, distinct: np.ndarray) -> np.ndarray:
        symbols = {"S": total, "k": distinct, "mean": total / distinct}
        symbols |= {f"1/{symbol}": 1 / values for symbol, values in symbols.items()}
        values = [symbols[text] if text in symbols else float(text) for text in parameters]
        return np.asarray(_log_density(family)(x, *values))

    # SciPy checks parameters only when they are used, so try them on a made-up bag.
    try:
        trial = log_q(x=np.array([1.0]), total=np.array([9.0]), distinct=np.array([4.0]))
    except (TypeError, ValueError):
        trial = np.array([np.nan])
    if np.isnan(trial).any():
        raise ValueError(
            f"write it as {match['family']}({family.shapes or ''}) with valid parameters, "
            "each a number or one of S, k, mean, 1/S, 1/k and 1/mean"
        )
    return log_q


def _loaded(given: Any) -> Any:
    """A path to code becomes the code itself, so that the run records the code's fingerprint."""
    return imported(given) if isinstance(given, str) and ":" in given else given


def _distribution_as_text(distribution: Any) -> str | None:
    """A SciPy object as the command line would give it, so that the run can be explained later."""
    from scipy import stats

    name = distribution.dist.name
    if distribution.kwds or type(distribution.dist) is not type(getattr(stats, name, None)):
        return None
    return f"{name}({','.join(map(str, distribution.args))})"


def _checked_model(given: Any) -> Any:
    model = _loaded(given)
    if hasattr(model, "dist"):
        model = _distribution_as_text(model) or model
    model_function(model)  # This raises an error for a bad one.
    return model


def _checked_divergence(given: Any) -> Any:
    divergence = _loaded(given)
    divergence_function(divergence)  # This raises an error for a bad one.
    return divergence


@dataclass(frozen=True)
class DfrOptions:
    """The defaults are the paper's. docs/papers.md explains each option."""

    model: Annotated[Any, ParsedBy(_checked_model)] = "normal"
    divergence: Annotated[Any, ParsedBy(_checked_divergence)] = "kl+1"
    window: Annotated[int, Between(0, 10)] = 1
    include_target: bool = True
    bag: Literal["synsets", "synonyms", "glosses"] = "synsets"
    context_relations: Relations = _FAMILY_RELATIONS
    noun_relations: Relations = _FAMILY_RELATIONS
    verb_relations: Relations = _FAMILY_RELATIONS
    adjective_relations: Relations = _MODIFIER_RELATIONS
    adverb_relations: Relations = _MODIFIER_RELATIONS
