"""Find the SQL files and migrations: inside an installed package, else in the checkout."""

import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent


@cache
def statement(name: str) -> str:
    """The text of sql/NAME.sql without its comment lines, where `:word` would be a parameter.

    `${include NAME}` stands for the text of another file, which several statements share.
    """
    text = (ROOT / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    text = re.sub(r"(?m)^\s*--.*\n", "", text)
    return re.sub(r"\$\{include (\S+)\}", lambda found: statement(found[1]).strip(), text)
