"""The command line, which then prints the seconds that it spent in the database and its driver."""

import time
from typing import Any

from sqlalchemy import Connection

from wsdengine import cli
from wsdengine.db.database import Session

spent, depth = 0.0, 0


def watch(owner: Any, name: str) -> None:
    inner = getattr(owner, name)

    def watched(*arguments: Any, **options: Any) -> Any:
        global spent, depth
        started, depth = time.perf_counter(), depth + 1
        try:
            return inner(*arguments, **options)
        finally:
            depth -= 1
            spent += 0 if depth else time.perf_counter() - started

    setattr(owner, name, watched)


for method in ("execute", "rows", "values", "columns", "insert", "refresh_statistics"):
    watch(Session, method)
watch(Connection, "commit")
try:
    cli.main()
finally:
    print(spent)
