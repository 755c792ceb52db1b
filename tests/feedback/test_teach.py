"""`teach`: what is sent, what is stored, and what each fault of a server costs."""

import json
import signal
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from tests.conftest import rows
from tests.support.chat_server import ChatServer, Response, answering, completion, failure, uses_in
from tests.support.wordnets import key
from wsdengine import Correction, Question
from wsdengine.feedback.teacher import prompts, rounds
from wsdengine.feedback.teacher import server as teacher_server

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")
# Only "bank" is in the tiny wordnet, and nothing there makes it a shore.
RECORDS = [(f"{number:02}", f"The bank of zone {number}.") for number in range(12)]
KEY = "sk-secret-1234"


@pytest.fixture
def model(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with closing(ChatServer()) as server:
        server.respond = answering(lambda use: 2)
        server.teach = partial(wsdengine.teach, model="tutor", url=server.url, workers=1)
        yield server


@pytest.fixture
def annotated(sqlite):
    wsdengine.annotate(RECORDS, method="gloss-dfr")


@pytest.fixture
def one_use_a_request(monkeypatch):
    monkeypatch.setattr(prompts, "_MOST_USES_OF_A_WORD", 1)
    monkeypatch.setattr(prompts, "_REQUEST_CHARACTERS", 1)


def answered(db=None):
    return wsdengine.query("SELECT * FROM corrections WHERE model IS NOT NULL", db=db)


def test_a_few_answers_teach_the_rest_and_one_command_takes_them_back(db, model):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    before = rows(db)
    taught = model.teach(uses=4, db=db)
    assert sorted(rows(db, "decided_by")).count(("model",)) == 4
    assert set(rows(db, "sense_key")) == {(SHORE,)}
    assert (taught.rows_changed, taught.asked.answers, taught.asked.tokens_sent) == (8, 4, 100)
    assert len(model.requests) == 1
    assert wsdengine.check_db(db=db) == []
    assert wsdengine.undo_teaching(db=db) == 4
    assert rows(db) == before


def test_a_repeat_pays_for_nothing_and_a_larger_budget_asks_about_other_uses(annotated, model):
    model.teach(uses=4)
    assert model.teach(uses=4).asked.requests == 0
    model.teach(uses=7)
    assert len({use.text for use in model.uses}) == len(model.uses) == 7


def test_the_rounds_leave_one_run_which_learn_can_undo(annotated, model, monkeypatch):
    monkeypatch.setattr(rounds, "_SMALLEST_ROUND", 2)
    model.teach(uses=6)
    assert [len(uses_in(request)) for request in model.requests] == [2, 2, 2]
    assert [run.lessons for run in wsdengine.list_runs()] == [0, 6]
    assert len(wsdengine.list_changes()) == 6
    assert wsdengine.learn(undo=True).run == 1


def test_a_person_outranks_the_model(db, model):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    (question,) = wsdengine.review_rows(limit=1, db=db)
    wsdengine.correct(question.answer(LENDER), db=db)
    wsdengine.correct(question.answer(SHORE, model="tutor"), db=db)
    model.teach(uses=50, db=db)
    assert len(model.uses) == 11
    wsdengine.correct(Correction(answered(db)[0]["document"], 4, LENDER), db=db)
    wsdengine.add_rule("bank", LENDER, db=db)
    assert set(rows(db, "sense_key, decided_by")) == {(LENDER, "correction"), (LENDER, "rule")}
    wsdengine.drop_rule("bank", db=db)
    assert rows(db, "decided_by").count(("model",)) == 10
    assert wsdengine.undo_teaching(db=db) == 10
    assert rows(db, "decided_by").count(("correction",)) == 2


def test_a_removed_document_is_not_kept_for_a_models_answer(annotated, model):
    model.teach(uses=12)
    wsdengine.annotate(RECORDS[:1], prune=True)
    assert len(answered()) == len(wsdengine.query("SELECT * FROM texts")) == 1


def test_nothing_is_sent_without_an_address_or_in_a_dry_run(annotated, model, cli):
    refused = cli("teach", "--model", "tutor")
    assert refused.status and "no default address" in refused.err
    arguments = ["teach", "--model", "tutor", "--url", model.url, "--uses", 3, "--set", "seed=1"]
    dry = cli(*arguments, "--dry-run", "--format", "json")
    assert "The [[bank]] of zone" in cli(*arguments, "--dry-run").out
    assert (model.requests, len(wsdengine.list_runs())) == ([], 1)
    real = cli(*arguments)
    assert json.loads(dry.out) == model.requests
    assert model.requests[0]["seed"] == 1
    assert "Sending up to 3 uses" in real.err and model.url in real.err
    assert "Tokens: 100 sent, 10 received" in real.err


def test_the_address_may_come_from_the_environment(annotated, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    assert wsdengine.teach(model="tutor", uses=2).asked.answers == 2


@pytest.mark.parametrize("status", [200, 400, 401, 404, 500])
def test_the_key_is_sent_but_never_printed_or_stored(annotated, sqlite, model, cli, status):
    if status != 200:
        model.respond = lambda request: failure(status, f"The key {KEY} is no good.")
    result = cli("--debug", "teach", "--model", "tutor", "--url", model.url, "--uses", 2)
    assert bool(result.status) == (status != 200)
    assert set(model.keys) == {f"Bearer {KEY}"}
    assert KEY not in result.out + result.err
    assert KEY.encode() not in Path(sqlite).read_bytes()


def test_an_address_with_a_password_is_refused_unquoted(annotated, model, cli):
    result = cli("teach", "--model", "tutor", "--url", model.url.replace("//", "//me:hush@"))
    assert result.status and "hush" not in result.err and not model.requests


def test_a_redirect_is_not_followed(annotated, model):
    with closing(ChatServer()) as other:
        location = ("Location", f"{other.url}/chat/completions")
        model.respond = lambda request: Response(307, "", (location,))
        with pytest.raises(wsdengine.ModelError, match="HTTP 307"):
            model.teach(uses=2)
        assert other.requests == []


def test_a_local_server_is_not_reached_through_a_proxy(annotated, model, monkeypatch):
    with closing(ChatServer()) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.delenv("NO_PROXY", raising=False)
        model.teach(uses=2)
        assert (len(proxy.requests), len(model.requests)) == (0, 1)


@pytest.mark.slow
def test_ctrl_c_does_not_wait_for_a_reply(annotated, model):
    is_asked, is_over = threading.Event(), threading.Event()

    def never(request):
        is_asked.set()
        is_over.wait()
        return failure(400)

    model.respond = never
    with subprocess.Popen(
        [sys.executable, "-m", "wsdengine", "teach", "--model", "tutor", "--url", model.url],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            assert is_asked.wait(200)
            command.send_signal(signal.SIGINT)
            assert command.wait(100) == 130
        finally:
            is_over.set()


def test_a_rate_limit_is_waited_out(annotated, model):
    refusals, answer = [failure(429), failure(503)], model.respond
    model.respond = lambda request: refusals.pop() if refusals else answer(request)
    assert model.teach(uses=3).asked.answers == 3


def too_slow(request):
    threading.Event().wait(3)
    return completion("U1: 2")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda request: failure(429, "Slow down"), "Slow down"),
        (lambda request: failure(400, "Too long"), "Too long"),
        (lambda request: Response(200, "<html>"), "not a chat completion"),
        (lambda request: Response(200, '{"choices": []}'), "not a chat completion"),
        (lambda request: completion(None), "no listed choice"),
        (lambda request: completion("Banks are lovely."), "no listed choice"),
        (lambda request: completion("U1: 1", "length"), "cut short"),
        (too_slow, "no reply came"),
    ],
)
def test_a_fault_costs_only_its_own_answers(
    annotated, model, one_use_a_request, monkeypatch, fault, reason
):
    monkeypatch.setattr(teacher_server, "_RETRIES", 0)
    answer = model.respond
    model.respond = lambda request: (fault if len(model.requests) == 2 else answer)(request)
    asked = model.teach(uses=3, timeout=2 if fault is too_slow else 60).asked
    ((lost_for, lost),) = asked.lost.items()
    assert (len(answered()), lost) == (2, 1) and reason in lost_for


def test_a_server_that_stops_answering_stops_the_command_and_a_repeat_goes_on(
    annotated, model, one_use_a_request
):
    answer = model.respond
    model.respond = lambda request: answer(request) if len(model.requests) < 3 else completion("?")
    with pytest.raises(wsdengine.ModelError, match="Answers stored: 2"):
        model.teach(uses=10)
    assert len(model.requests) == 7
    model.respond = answer
    assert model.teach(uses=10, workers=4).asked.uses == 8


def test_a_server_that_is_not_running_is_named(annotated, model, monkeypatch):
    monkeypatch.setattr(teacher_server, "_RETRIES", 0)
    model.close()
    with pytest.raises(wsdengine.ModelError, match="is the server running"):
        model.teach(uses=2)


@pytest.mark.parametrize(
    ("reply", "finish_reason", "senses"),
    [
        ("U1: 2\nU2: 1\nU3: 1", "length", [SHORE, LENDER]),
        ("<think>U1: 1</think>```\n**U1**: 2\r\n- u3: None.\n```", "stop", [SHORE, None]),
        ("U1: 3\nU2: 0\nU3: 1\nU4: 1", "stop", [LENDER]),
        ("U1: mouse.n.01\nU2: undo\nU3: 2", "stop", [SHORE]),
        ("U1: 1\nU1: 2\nU2: 1 or 2\nU3: 2", "stop", [SHORE]),
    ],
)
def test_only_a_listed_choice_is_accepted(annotated, model, reply, finish_reason, senses):
    model.respond = lambda request: completion(reply, finish_reason)
    model.teach(uses=3)
    stored = sorted(answered(), key=lambda row: row["document"])
    assert [row["sense_key"] for row in stored] == senses


@given(st.text('[]"\n\\ U1:'), st.text('[]"\n\\ U1:'))
def test_a_documents_text_cannot_leave_its_quotes_or_mark_another_word(left, right):
    question = Question("c", "d", 0, f"{left} ", "bank", f" {right}", "bank", "n", "", None, [])
    line = prompts.quoted(question)
    assert "\n" not in line
    assert json.loads(line).count("[[") == json.loads(line).count("]]") == 1


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_models_definitions_make_a_table_of_own_senses(db, model, cli, is_edited):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    model.respond = answering(lambda use: "new: =a row of switches.")
    assert model.teach(uses=3, db=db).proposed_senses == 1
    assert cli("teach", "--new-senses", "new.csv", "--db", db).status == 0
    table = Path("new.csv").read_text("utf-8-sig")
    assert "bank,n,a row of switches,3," in table and "The bank of zone" in table
    if is_edited:
        Path("new.csv").write_text(table.replace("a row", "a line"))
    wsdengine.load_lexicon("new.csv", db=db)
    wsdengine.learn(db=db)
    # An answer that cannot be matched with the new sense must not go on saying "none".
    assert len(rows(db)) == 12
    assert rows(db, "origin", "decided_by = 'model'") == ([] if is_edited else [("own",)] * 3)


def test_a_model_answers_what_people_left_of_an_audit(annotated, model, cli):
    wsdengine.correct(wsdengine.audit("bank", uses=5).questions[0].answer(LENDER))
    arguments = ["audit", "bank", "--model", "tutor", "--url", model.url]
    assert cli(*arguments, "--dry-run").out.count("[[bank]]") == 4 and not model.requests
    assert "tutor" in cli(*arguments).err.split("Answers: 4 of 4")[1]
    assert wsdengine.audit("bank").answered_by == {"a person": 1, "tutor": 4}
    assert wsdengine.answer_audit("bank", model="tutor", url=model.url).requests == 0
    wsdengine.undo_teaching()
    assert wsdengine.audit("bank").answered_by == {"a person": 1}


def test_the_plan_promises_no_more_uses_than_are_open(db, model):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    plan = model.teach(dry_run=True, db=db).plan
    assert plan.uses == len(RECORDS)
    assert plan.tokens == model.teach(uses=len(RECORDS), dry_run=True, db=db).plan.tokens
    wsdengine.correct(Correction("00", 4, LENDER), db=db)
    taught = model.teach(db=db)
    assert taught.plan.uses == taught.asked.uses == len(RECORDS) - 1
