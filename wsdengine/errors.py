"""The errors that users see. Each message names the cause and the remedy."""

from collections.abc import Iterable


class WsdError(Exception):
    """Base of every error that wsdengine raises on purpose."""


class InputError(WsdError):
    """A file, record or argument cannot be used."""


class LexiconError(WsdError):
    """A wordnet cannot be found, read or used."""


class DatabaseError(WsdError):
    """The database cannot be opened, read or written."""


class ModelError(WsdError):
    """A language model's server cannot be used, or gives no answers."""


class TransientError(WsdError):
    """A fault that may pass, such as a lock, a restarting server or a lost worker."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not one of `choices`."""
    listed = ", ".join(choices)
    remedy = f"Choose from: {listed}." if listed else "There is none to choose from."
    return InputError(f"Unknown {kind} '{name}'. {remedy}")


def missing_extra(need: str, extra: str) -> InputError:
    """The error for a feature whose optional library is not installed."""
    return InputError(
        f"{need} needs the '{extra}' extra. In a checkout of wsdengine, run: "
        f"pip install '.[{extra}]'"
    )


def first_line(error: BaseException) -> str:
    """A library's error, cut to what fits in one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
