"""Choose a method by name, and pair it with checked options."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from wsdengine.db.arrays import Arrays
from wsdengine.errors import unknown
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods import fingerprints, options
from wsdengine.methods.base import Method
from wsdengine.text.language import ENGLISH, Language

# Imported only when chosen, so that a command pays for one method's libraries.
METHODS = {
    "hybrid": "hybrid:Hybrid",
    "gloss-dfr": "gloss_dfr:GlossDfr",
    "dfr": "papers.dfr:Dfr",
    "lesk": "papers.lesk:Lesk",
    "first-sense": "baselines:FirstSense",
    "random": "baselines:Random",
}

MethodName = str | type[Method] | None


@dataclass(frozen=True)
class Settings:
    """A method with its checked options."""

    method: type[Method]
    options: Any
    name: str
    """The method's name. That of a user's method ends with the fingerprint of its code."""
    _described: dict[str, Any]
    lessons: str | None = None
    """What the run has learned from a user's corrections, as JSON."""

    def build(self, lexicon: Lexicon, statistics: Arrays | None = None) -> Method:
        """The method, prepared to score words of this lexicon."""
        return self.with_lessons(self.method(self.options, lexicon, statistics))

    def with_lessons(self, method: Method) -> Method:
        """A method that was built without lessons, taught those of these settings."""
        if self.lessons is None:
            return method
        from wsdengine.methods.learning.taught import Taught

        return Taught(method, self.lessons)

    def described(self) -> dict[str, Any]:
        """The options as a run records them."""
        return dict(self._described)


def settings(
    method: MethodName, given: Mapping[str, Any] | None, language: Language | None = None
) -> Settings:
    """Find a method and check its options. The default is the language's most accurate one."""
    is_english = language is None or language.code == ENGLISH
    chosen = _method_class(method or ("hybrid" if is_english else "gloss-dfr"))
    checked = options.parse(chosen.name, chosen.Options, given or {})
    # Fingerprints are taken once, before any of the user's code has run and filled its caches.
    is_built_in = chosen.__module__.startswith("wsdengine.methods.")
    name = chosen.name if is_built_in else fingerprints.labelled(chosen.name, chosen)
    described = {
        field.name: options.described(getattr(checked, field.name)) for field in fields(checked)
    }
    return Settings(chosen, checked, name, described)


def _method_class(method: str | type[Method]) -> type[Method]:
    chosen: object = method
    if isinstance(method, str) and method in METHODS:
        chosen = options.imported(f"wsdengine.methods.{METHODS[method]}")
    elif isinstance(method, str) and ":" in method:
        chosen = options.imported(method)
    if isinstance(chosen, type) and issubclass(chosen, Method) and hasattr(chosen, "name"):
        return chosen
    raise unknown("method", method, [*METHODS, "or a Method subclass as module:Class"])
