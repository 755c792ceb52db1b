"""Run wsdengine's command line, then print the seconds that it spent in the database."""

import inspect
import time
from functools import wraps
from typing import Any

from sqlalchemy import Connection

from wsdengine import cli
from wsdengine.db.database import Session


class Timer:
    """Adds up the time in some methods. One that another calls is not counted twice."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._is_running = False

    def watch(self, owner: type, name: str) -> None:
        method = getattr(owner, name)

        @wraps(method)
        def timed(*arguments: Any, **options: Any) -> Any:
            if self._is_running:
                return method(*arguments, **options)
            self._is_running = True
            started = time.perf_counter()
            try:
                return method(*arguments, **options)
            finally:
                self.seconds += time.perf_counter() - started
                self._is_running = False

        setattr(owner, name, timed)


timer = Timer()
for name, _ in inspect.getmembers(Session, inspect.isfunction):
    timer.watch(Session, name)
timer.watch(Connection, "commit")
try:
    cli.main()
finally:
    print(timer.seconds)
