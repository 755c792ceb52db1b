"""A long command outlasts a fault, such as a restart of the server, in any of its transactions."""

import inspect
from contextlib import closing, contextmanager, nullcontext

import pytest

import wsdengine
from tests.conftest import rows
from tests.support.chat_server import ChatServer
from wsdengine.db.database import Database
from wsdengine.errors import TransientError
from wsdengine.feedback.teacher import rounds


@contextmanager
def every_transaction_failing_once():
    """Each line that opens a transaction sees it undone, the first time that it gets there."""
    transaction, failed = Database.transaction, set()

    @contextmanager
    def failing(self, *arguments, **options):
        callers, frame = [], inspect.currentframe()
        while frame := frame.f_back:
            callers.append((frame.f_code, frame.f_lineno))
        with transaction(self, *arguments, **options) as session:
            yield session
            is_a_file = self.url.database is not None
            if is_a_file and tuple(callers) not in failed:
                failed.add(tuple(callers))
                raise TransientError("The server is restarting.")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "transaction", failing)
        patch.setattr("time.sleep", lambda seconds: None)
        yield
    assert failed


def test_no_passing_fault_stops_a_command_or_changes_its_rows(docs, tiny, monkeypatch):
    monkeypatch.setattr(rounds, "_SMALLEST_ROUND", 2)

    def work(db, disturbed):
        with closing(ChatServer()) as model, disturbed():
            asking = {"model": "tutor", "url": model.url, "db": db}
            wsdengine.annotate(docs, db=db, lexicon=str(tiny), method="first-sense")
            wsdengine.annotate(docs, db=db, method="dfr", prune=True)
            wsdengine.run(db=db, method="gloss-dfr")
            wsdengine.teach(uses=4, **asking)
            wsdengine.audit("bank", uses=3, db=db)
            wsdengine.answer_audit("bank", **asking)
            wsdengine.learn(db=db)
        runs = wsdengine.query("SELECT id, learned_from FROM runs ORDER BY id", db=db)
        return rows(db), runs, model.requests

    assert work("disturbed.db", every_transaction_failing_once) == work("calm.db", nullcontext)
