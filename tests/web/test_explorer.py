"""The explorer over HTTP, without a browser. test_pages.py has the tests that need one."""

import csv
import gc
import io
import json
import re
import signal
import socket
import subprocess
import sys
from dataclasses import asdict
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from bs4 import BeautifulSoup

import wsdengine
from tests.conftest import execute
from tests.support.wordnets import key
from wsdengine.api.opening import opened
from wsdengine.db import tables
from wsdengine.web import serving
from wsdengine.web.app import create_app
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site

MARKUP = '"><img src=x>&amp; #?/'
RECORDS = [
    {
        "id": "a",
        "year": 2020,
        "text": "The bank keeps money. The dog ran to the bank of the river.",
    },
    {"id": MARKUP, "year": 2021, MARKUP: MARKUP, "text": f"The {MARKUP} mouse ate at the bank."},
    {"id": "=c", MARKUP: "x", "text": "=A dog and a mouse ran to the bank for money."},
]
CORRECTION = {"corrections": [{"document": "a", "start_char": 4, "sense": "bank.n.02"}]}
TOKEN = "a-token-that-is-long-enough"


def client_for(db, read_only=False, guard=None):
    wsdengine.annotate(RECORDS, db=db, corpus="<img>", method="gloss-dfr")
    return create_app(Site(db, None, read_only), guard or Guard(True, None)).test_client()


def test_every_link_answers_and_users_text_stays_text(sqlite):
    client = client_for(sqlite)
    waiting = ["/", "/word?word=banks", "/compare?where=year%3D2020", "/word?word=dog&sort=left"]
    waiting += ["/card/choices?document=a&start_char=4", "/word?word=bank&tab=trend&by=document"]
    kinds = set()
    while waiting:
        address = waiting.pop()
        # An address is followed if it gives its page a new parameter, tab or table.
        path, _, query = address.partition("?")
        parameters = re.sub(r"(?<!tab)(?<!table)=[^&]*", "", query).split("&")
        new_kinds = {(path, parameter) for parameter in parameters} - kinds
        if not new_kinds:
            continue
        kinds |= new_kinds
        response = client.get(address)
        assert response.status_code == 200, (address, response.text)
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        if response.mimetype == "text/html":
            page = BeautifulSoup(response.text, "lxml")
            assert page.find("img") is None, address
            for element in page.select("a, link[rel=stylesheet], script[src]"):
                target = urljoin(address, element.get("href") or element["src"]).partition("#")[0]
                assert not urlsplit(target).netloc
                waiting.append(target)
            if page.select("main table"):
                assert page.select("a[download]"), address
    paths = {path for path, _ in kinds}
    assert paths >= {"/hierarchy", "/class", "/document", "/review", "/terms", "/api/trend.csv"}


def test_the_api_gives_what_python_gives(sqlite):
    client = client_for(sqlite)
    questions = {
        "concordance?lemma=bank&where=year=2020&where=year=2021&sort=left": wsdengine.concordance(
            "bank", where={"year": [2020, 2021]}, sort="left"
        ),
        "senses?word=bank&pos=n": wsdengine.senses("bank", pos="n"),
        "trend?word=bank&by=year": wsdengine.trend("bank", by="year"),
        "keyness?where=year=2020&limit=3": wsdengine.keyness(where={"year": 2020}, limit=3),
        "collocates?word=dog&window=2": wsdengine.collocates("dog", window=2),
        "expand?sense=animal.n.01&hyponyms=true": wsdengine.expand("animal.n.01", hyponyms=True),
    }
    for address, expected in questions.items():
        assert client.get(f"/api/{address}").json == list(map(asdict, expected)) != []
    assert client.get("/api/documents?limit=1").headers["X-Total-Count"] == "3"


def test_a_download_has_every_line_and_is_safe_in_a_spreadsheet(sqlite):
    client = client_for(sqlite)
    page = BeautifulSoup(client.get("/word?word=bank&offset=3").text, "lxml")
    assert len(page.select(".lines tr")) == 1
    response = client.get(page.select_one("#uses a[download]")["href"])
    lines = list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))
    assert [line["document"] for line in lines] == ["a", "a", MARKUP, "'=c"]


def test_texts_are_disambiguated_in_batches_and_not_stored(sqlite):
    client = client_for(sqlite, read_only=True)
    texts = ["The dog of Zanzibar.", "", "The bank keeps money."]
    answers = client.post("/api/disambiguate", json={"texts": texts}).json
    expected = wsdengine.Disambiguator(corpus="<img>").pipe(texts)
    assert answers == [list(map(asdict, one)) for one in expected]
    assert [[row["word"] for row in one] for one in answers[:2]] == [["dog"], []]
    assert len(wsdengine.list_documents()) == 3


def test_texts_are_read_by_the_corpuss_tagger(sqlite):
    client = client_for(sqlite)
    execute(sqlite, "UPDATE corpora SET tagger = 'spacy:xx_no_such_pipeline'")
    answer = client.post("/api/disambiguate", json={"texts": ["The dog."]})
    assert "xx_no_such_pipeline" in answer.json["error"]


def test_a_correction_shows_at_once_and_can_be_learned_from(db):
    client = client_for(db)

    def natural_objects():
        supersenses = client.get("/api/overview").json["supersenses"]
        return sum(row["uses"] for row in supersenses if row["supersense"] == shore.supersense)

    (shore, *_) = wsdengine.senses(key("bank", "shore"), db=db)
    before = natural_objects()
    assert client.post("/api/correct", json=CORRECTION).json == {"set": 1}
    assert natural_objects() == before + 1
    word = client.get("/card/word?document=a&start_char=4").json["attributes"]
    assert (word["data-sense"], word["data-reason"]) == (shore.sense_key, "correction")
    learned = client.post("/api/learn", json={}).json
    assert learned["run"] == wsdengine.list_corpora(db=db)[0].current_run != 1


def test_pages_answer_while_a_run_is_writing(db, monkeypatch):
    client = client_for(db)
    addresses = ("/", "/word?word=bank", "/hierarchy", "/document?document=a")
    before = [client.get(address).text for address in addresses]
    monkeypatch.setenv("WSDENGINE_PATIENCE", "0")
    with opened(db) as database, database.write() as session:
        session.execute(tables.assignments.delete())
        assert [client.get(address).text for address in addresses] == before


def test_read_only_forbids_changes(sqlite):
    client = client_for(sqlite, read_only=True)
    assert client.post("/api/correct", json=CORRECTION).status_code == 403
    assert client.post("/api/learn", json={}).status_code == 403
    assert wsdengine.query("SELECT * FROM corrections") == []
    for address in ("/card/choices?document=a&start_char=4", "/review"):
        page = BeautifulSoup(client.get(address).text, "lxml")
        assert page.select("button[data-choice]:not([disabled]), #learn") == []


def test_a_mistake_gets_a_message(sqlite):
    client = client_for(sqlite)
    for address, status, message in [
        ("/word?word=zzz", 200, "No uses"),
        ("/word", 400, "Type a word"),
        ("/word?word=bank&offset=-1", 400, "whole number"),
        ("/document?document=a&page=9", 400, "no page 9"),
        ("/?corpus=nope", 400, "Unknown corpus"),
        ("/nowhere", 404, "not found"),
        ("/api/nothing", 404, "Unknown question"),
        ("/api/senses", 400, "word"),
        ("/api/senses?word=a%00b", 400, "Cannot use word"),
        ("/api/senses?word=bank&db=other.db", 400, "Unknown senses parameter"),
        ("/api/trend?word=bank&plot=out.png", 400, "Unknown trend parameter"),
        ("/api/concordance?lemma=bank&limit=99999999999999999999", 400, "Cannot use limit"),
        ("/api/overview.csv?table=__class__", 400, "Unknown table"),
    ]:
        response = client.get(address)
        text = response.json["error"] if address.startswith("/api/") else response.text
        assert (response.status_code, message in text) == (status, True), (address, text)
    assert "texts" in client.post("/api/disambiguate", json={"texts": "one"}).json["error"]
    assert client.post("/api/correct", data=json.dumps(CORRECTION)).status_code == 415


def test_other_sites_and_foreign_hosts_are_refused(sqlite):
    client = client_for(sqlite)
    for headers in (
        {"Host": "example.org"},
        {"Host": "localhost.example.org:8765"},
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ):
        assert client.get("/api/documents", headers=headers).status_code == 403, headers
        assert client.post("/api/correct", json=CORRECTION, headers=headers).status_code == 403
    assert wsdengine.query("SELECT * FROM corrections") == []
    for headers in (
        {"Host": "127.0.0.1:9000", "Origin": "http://127.0.0.1:9000"},
        {"Host": "[::1]:8765"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ):
        assert client.get("/terms", headers=headers).status_code == 200, headers


def test_other_addresses_demand_a_token(sqlite):
    assert serving._token_for(None, is_loopback=True) is None
    assert len(serving._token_for(None, is_loopback=False)) >= 32
    with pytest.raises(wsdengine.InputError, match="guessed"):
        wsdengine.serve(token="short")
    client = client_for(sqlite, guard=Guard(False, TOKEN))
    for address in ("/", "/api/corpora", "/static/style.css", "/?token=wrong", "/?token=é"):
        assert client.get(address).status_code == 401
    assert client.get("/api/corpora", headers={"Authorization": f"Bearer {TOKEN}"}).json
    response = client.get(f"/word?token={TOKEN}&word=bank")
    behind_proxy = urljoin("https://proxy.test/word?token=x", response.location)
    assert behind_proxy == "https://proxy.test/word?word=bank"
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert client.get("/word?word=bank").status_code == 200
    response = client.get(f"/?token={TOKEN}", headers={"X-Forwarded-Proto": "https"})
    assert urljoin("https://proxy.test/?token=x", response.location) == "https://proxy.test/"
    assert "Secure" in response.headers["Set-Cookie"]


def test_deep_json_and_repeated_parameters_are_refused(sqlite):
    client = client_for(sqlite)
    for name in ("disambiguate", "correct", "learn"):
        for depth in (500, 100_000):
            body = '{"corpus": ' + "[" * depth + "]" * depth + "}"
            response = client.post(f"/api/{name}", data=body, content_type="application/json")
            assert response.status_code == 400
    assert "one value" in client.get("/api/senses?word=bank&word=dog").json["error"]


def test_the_command_serves_on_loopback_until_ctrl_c(sqlite):
    wsdengine.annotate(RECORDS, method="dfr")
    command = [sys.executable, "-m", "wsdengine", "serve", "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(f"{address}api/corpora") as response:
                assert json.load(response)[0]["documents"] == 3
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130


def test_a_busy_port_gets_a_message(sqlite):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(wsdengine.InputError, match="another --port"),
    ):
        wsdengine.serve(port=taken.getsockname()[1])


def test_own_senses_that_are_loaded_while_it_runs_are_used(sqlite, tmp_path):
    client = client_for(sqlite)

    def lemmas():
        (senses,) = client.post("/api/disambiguate", json={"texts": ["The dog ate a blorp."]}).json
        return [sense["lemma"] for sense in senses]

    assert "blorp" not in lemmas()
    (tmp_path / "mine.csv").write_text("lemma,pos,definition\nblorp,n,a kind of food\n")
    wsdengine.load_lexicon(tmp_path / "mine.csv")
    assert "blorp" in lemmas()


def test_learning_leaves_no_model_in_memory(sqlite):
    client = client_for(sqlite)
    client.post("/api/correct", json=CORRECTION)

    def methods_alive():
        return sum(issubclass(type(item), wsdengine.Method) for item in gc.get_objects())

    gc.collect()
    before = methods_alive()
    gc.disable()  # The command line makes collections rare.
    try:
        assert client.post("/api/learn", json={}).status_code == 200
        assert methods_alive() == before
    finally:
        gc.enable()
