"""Methods' options: declared as dataclass fields, checked, and written down for the run."""

import dataclasses
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wsdengine import files
from wsdengine.errors import InputError, first_line, unknown

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def option(default: Any, parse: Callable[[Any], Any]) -> Any:
    """A field whose given values go through `parse`, which raises ValueError with what is valid."""
    return dataclasses.field(default=default, metadata={"parse": parse})


def one_of(*choices: str) -> Any:
    """The first choice is the default."""

    def parse(value: object) -> str:
        if str(value).lower() not in choices:
            raise ValueError(f"choose from: {', '.join(choices)}")
        return str(value).lower()

    return option(choices[0], parse)


def whole_number(default: int, least: int, most: int) -> Any:
    def parse(value: object) -> int:
        if not re.fullmatch(r"-?\d+", str(value)) or not least <= int(str(value)) <= most:
            raise ValueError(f"give a whole number from {least} to {most}")
        return int(str(value))

    return option(default, parse)


def number(default: float, least: float, most: float) -> Any:
    def parse(value: Any) -> float:
        if not re.fullmatch(r"-?[\d.]+", str(value)) or not least <= float(value) <= most:
            raise ValueError(f"give a number from {least} to {most}")
        return float(value)

    return option(default, parse)


def set_of(default: str, choices: Iterable[str]) -> Any:
    """Names joined by + or a comma, or "none", or "all"."""
    known = list(choices)

    def parse(value: str | Iterable[str]) -> tuple[str, ...]:
        names = set(re.split(r"[+,\s]+", value.lower()) if isinstance(value, str) else value)
        if names - {*known, "none", "all", ""}:
            raise ValueError(f"join any of these with +: {', '.join(known)}; or give all, or none")
        return tuple(name for name in known if name in names or "all" in names)

    return option(parse(default), parse)


def _boolean(value: object) -> bool:
    if str(value).lower() not in _BOOLEANS:
        raise ValueError("give true or false")
    return _BOOLEANS[str(value).lower()]


def imported(name: str) -> Any:
    """The object at `package.module:name`."""
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot import {name} ({first_line(error)}). Install its module, or set PYTHONPATH."
        ) from None


def parse(method: str, declared: Any, given: Mapping[str, Any]) -> Any:
    fields = {field.name: field for field in dataclasses.fields(declared)}
    values = {}
    for key, value in given.items():
        field = fields.get(key.replace("-", "_"))
        if field is None:
            raise unknown(f"{method} option", key, fields)
        by_type = _boolean if isinstance(field.default, bool) else type(field.default)
        try:
            values[field.name] = field.metadata.get("parse", by_type)(value)
        except (ValueError, TypeError) as error:
            raise InputError(f"Option {key} of {method} cannot be '{value}': {error}.") from None
    return declared(**values)


def described(value: Any) -> Any:
    """A value as JSON. Code is named with a digest of itself, so editing it makes a new run."""
    if isinstance(value, tuple):
        return "+".join(value) or "none"
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "dist"):  # a frozen SciPy distribution
        return f"{value.dist.name}{value.args}{value.kwds or ''}"
    import cloudpickle

    try:
        source = inspect.getsource(value)
    except (OSError, TypeError):
        source = ""
    is_simple = source and not getattr(value, "__closure__", None) and "lambda" not in source
    name = getattr(value, "__qualname__", type(value).__qualname__)
    return f"{name}@{files.digest(source if is_simple else cloudpickle.dumps(value))[:8]}"
