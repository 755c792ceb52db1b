"""Choose a method by name, and pair it with checked options."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wsdengine.errors import unknown
from wsdengine.methods import options
from wsdengine.methods.base import Method

# Imported only when chosen, so that a command pays for one method's libraries.
METHODS = {
    "hybrid": "hybrid:Hybrid",
    "gloss-dfr": "gloss_dfr:GlossDfr",
    "dfr": "dfr:Dfr",
    "lesk": "lesk:Lesk",
    "first-sense": "baselines:FirstSense",
    "random": "baselines:Random",
}

MethodName = str | type[Method] | None


@dataclass(frozen=True)
class Settings:
    method: type[Method]
    options: Any

    @property
    def name(self) -> str:
        """A user's method carries a digest of its code."""
        if self.method.__module__.startswith("wsdengine.methods."):
            return self.method.name
        return f"{self.method.name}@{options.described(self.method).rpartition('@')[2]}"

    def described(self) -> dict[str, Any]:
        return {name: options.described(value) for name, value in vars(self.options).items()}


def settings(
    method: MethodName, given: Mapping[str, Any] | None, is_english: bool = True
) -> Settings:
    """With no method named, the most accurate one for the language."""
    chosen: Any = method or ("hybrid" if is_english else "gloss-dfr")
    if chosen in METHODS:
        chosen = options.imported(f"wsdengine.methods.{METHODS[chosen]}")
    elif isinstance(chosen, str) and ":" in chosen:
        chosen = options.imported(chosen)
    if not (inspect.isclass(chosen) and issubclass(chosen, Method) and hasattr(chosen, "name")):
        raise unknown("method", method, [*METHODS, "or a Method subclass as module:Class"])
    return Settings(chosen, options.parse(chosen.name, chosen.Options, given or {}))
