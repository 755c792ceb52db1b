"""The methods to measure, each with its options."""

from typing import NamedTuple

import wsdengine
from wsdengine.methods.catalogue import METHODS


class System(NamedTuple):
    method: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "System":
        """From text such as `lesk` or `hybrid:model=large:prior=0.5`."""
        method, *options = text.split(":")
        return cls(method, dict(option.split("=", 1) for option in options))

    @property
    def name(self) -> str:
        return ":".join([self.method, *(f"{key}={value}" for key, value in self.options.items())])

    @property
    def is_large(self) -> bool:
        return self.options.get("model") == "large"

    @property
    def arguments(self) -> list[str]:
        """The words that choose it on the command line."""
        arguments = ["--method", self.method]
        for key, value in self.options.items():
            arguments += ["--set", f"{key}={value}"]
        return arguments

    def prepare(self, db: str) -> None:
        """Have it build and store what it derives from the lexicon."""
        with wsdengine.Disambiguator(db=db, method=self.method, options=self.options) as engine:
            engine("The bank is closed.")


DEFAULT_SYSTEMS = [System(method, {}) for method in METHODS]
