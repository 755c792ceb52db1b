"""Read KEY=VALUE, as command lines and the explorer's addresses write options and conditions."""

from collections.abc import Iterable

from wsdengine.errors import InputError


def pairs(given: Iterable[str] | None) -> dict[str, str]:
    """The value given for each key, where a key can have only one."""
    values_by_key = conditions(given)
    for key, values in values_by_key.items():
        if len(values) > 1:
            raise InputError(f"{key} takes one value, and is given {len(values)} times. Keep one.")
    return {key: values[0] for key, values in values_by_key.items()}


def conditions(given: Iterable[str] | None) -> dict[str, list[str]]:
    """Every value given for each key."""
    values_by_key: dict[str, list[str]] = {}
    for item in given or ():
        key, equals, value = item.partition("=")
        if not equals:
            raise InputError(f"'{item}' has no value. Write it as KEY=VALUE.")
        values_by_key.setdefault(key.strip(), []).append(value)
    return values_by_key
