"""Keep each stage's result on disk, so that an interrupted training goes on where it stopped.

A checkpoint's name holds a digest of its recipe: the settings, code and earlier results that it
was made from. So a changed recipe makes a new checkpoint, and never resumes an old one.
"""

import inspect
import logging
import pickle
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from wsdengine import files

log = logging.getLogger(__name__)
Result = TypeVar("Result")


def recipe_digest(*ingredients: object) -> str:
    """A module counts by its source, a file by its bytes, and anything else by its `repr`."""
    parts: list[str | bytes] = []
    for ingredient in ingredients:
        if isinstance(ingredient, ModuleType):
            parts.append(inspect.getsource(ingredient))
        elif isinstance(ingredient, Path):
            parts.append(ingredient.read_bytes())
        else:
            parts.append(repr(ingredient))
    return files.digest(*parts)[:12]


def checkpoint_path(work: Path, stage: str, *ingredients: object) -> Path:
    return work / f"{stage}-{recipe_digest(*ingredients)}"


def checkpoint(path: Path, build: Callable[[], Result]) -> Result:
    """What `build` gives, or what it gave before. The file is a pickle, so it must be your own."""
    if path.exists():
        stored: Result = pickle.loads(path.read_bytes())
        return stored
    result = build()
    with files.atomic_output(path, overwrite=True) as draft, draft.open("wb") as stream:
        pickle.dump(result, stream, protocol=5)
    log.info("wrote %s", path.name)
    return result
