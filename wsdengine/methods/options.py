"""Check the options that a user gives against those that a method declares.

A method declares its options in a nested dataclass called `Options`. Each field's type says what
is valid, and pydantic converts what is given, which is text when it comes from the command line:

    @dataclass(frozen=True)
    class Options:
        window: Annotated[int, Between(0, 10)] = 1
        bag: Literal["synsets", "glosses"] = "synsets"
        provider: Annotated[str, ParsedBy(checked_provider)] = "CPUExecutionProvider"

Importing pydantic slows a command's start, so that happens only when an option is given.
"""

import dataclasses
import os
import pkgutil
import re
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from wsdengine.errors import InputError, first_line, unknown
from wsdengine.methods import fingerprints


@dataclass(frozen=True)
class Between:
    """Marks a number that must lie from `least` to `most`, both included."""

    least: float
    most: float

    def __get_pydantic_core_schema__(self, kind: type, handler: Any) -> Any:
        from pydantic_core import core_schema

        noun = "whole number" if kind is int else "number"
        bounded = {**handler(kind), "ge": self.least, "le": self.most}
        remedy = f"give a {noun} from {self.least} to {self.most}"
        return core_schema.custom_error_schema(bounded, "between", custom_error_message=remedy)


@dataclass(frozen=True)
class ParsedBy:
    """Marks an option that `parser` converts. It raises ValueError to say what would be valid."""

    parser: Callable[[Any], Any]

    def __get_pydantic_core_schema__(self, kind: type, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(self.parser)


def _relations(given: str | Iterable[str]) -> tuple[str, ...]:
    from wsdengine.lexicon.matrices import RELATIONS  # It imports SciPy, which is slow.

    names = set(re.split(r"[+,\s]+", given.lower()) if isinstance(given, str) else given)
    if not names <= {*RELATIONS, "none", "all", ""}:
        raise ValueError(f"join any of these with +: {', '.join(RELATIONS)}; or give all, or none")
    if "all" in names:
        return tuple(RELATIONS)
    return tuple(name for name in RELATIONS if name in names)


Relations = Annotated[tuple[str, ...], ParsedBy(_relations)]
"""Names of WordNet's relations, given as a list, or joined by + or a comma, or "all", or "none"."""


def imported(name: str) -> Any:
    """The object at `package.module:name`."""
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot import {name} ({first_line(error)}). Install its module, or set PYTHONPATH."
        ) from None


def parse(method: str, declared: type, given: Mapping[str, Any]) -> Any:
    """An instance of the dataclass `declared` that holds the given options, checked."""
    fields = {field.name: field for field in dataclasses.fields(declared)}
    values = {}
    for key, value in given.items():
        field = fields.get(key.replace("-", "_"))
        if field is None:
            raise unknown(f"{method} option", key, fields)
        try:
            values[field.name] = _converted(value, _type_of(field, declared))
        except (ValueError, TypeError) as error:
            raise InputError(f"Option {key} of {method} cannot be '{value}': {error}.") from None
    try:
        return declared(**values)
    except (ValueError, TypeError) as error:
        # An option that has no default is missing, or the class's own check has failed.
        raise InputError(
            f"The options of {method} are not valid ({first_line(error)}). "
            "Give each one as --set KEY=VALUE."
        ) from None


def _type_of(field: dataclasses.Field[Any], declared: type) -> Any:
    """A field's declared type or, where that says nothing, the type of its default."""
    try:
        kind = typing.get_type_hints(declared, include_extras=True)[field.name]
    except NameError:  # An annotation names something that only a type checker imports.
        kind = Any
    if kind is Any and isinstance(field.default, int | float | str):
        return type(field.default)
    return kind


def _converted(value: object, kind: Any) -> Any:
    """Convert an option's value to its type, or raise a ValueError that says what is valid."""
    import pydantic

    config = pydantic.ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
    # A model, unlike a TypeAdapter, accepts this configuration whatever `kind` is.
    model = pydantic.create_model("Option", __config__=config, value=(kind, ...))
    try:
        return vars(model(value=value))["value"]
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        if problem["type"].startswith("bool_"):
            raise ValueError("give true or false") from None
        reason = problem["msg"].removeprefix("Value error, ")
        raise ValueError(reason.replace("Input should", "it should", 1)) from None


def described(value: Any) -> Any:
    """An option's value as a run records it, in JSON. Code is recorded by its fingerprint."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, tuple) and all(isinstance(item, str) for item in value):
        return "+".join(value) or "none"
    if isinstance(value, tuple | list):
        return [described(item) for item in value]
    return fingerprints.labelled(getattr(value, "__qualname__", type(value).__qualname__), value)
