"""Getting a wordnet: wn's download against a mock on loopback, and life without a home folder."""

import lzma
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
import wn

import wsdengine
from tests.support import wordnets
from wsdengine.lexicon import sources

WN_DOWNLOAD = wn.download
WORDNET = lzma.compress(wordnets.english().encode())
SIGN_IN_PAGE = b"<!DOCTYPE html><html><body>Sign in to use this network</body></html>"


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Answer)
    server.status, server.body, server.requests = 200, WORDNET, 0
    server.url = f"http://127.0.0.1:{server.server_port}/tiny.xml.xz"

    def download(url, **options):
        assert url == server.url
        return WN_DOWNLOAD(url, **options)

    monkeypatch.setattr(wn, "download", download)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_download_is_cached(mock):
    for db in ("first.db", "second.db"):
        assert wsdengine.load_lexicon(mock.url, db=db)[0].lexicon == "tiny:1"
    assert mock.requests == 1


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (404, b"", "answered 404 Not Found.*Check the name"),
        (429, b"", "answered 429 Too Many Requests.*Try again later"),
        (200, SIGN_IN_PAGE, "not a wordnet.*sign in"),
    ],
)
def test_a_bad_answer_is_explained_and_forgotten(mock, status, body, message):
    mock.status, mock.body = status, body
    with pytest.raises(wsdengine.LexiconError, match=message):
        wsdengine.load_lexicon(mock.url)
    assert list(wn.config.downloads_directory.iterdir()) == []
    mock.status, mock.body = 200, WORDNET
    assert wsdengine.load_lexicon(mock.url)[0].is_new


@pytest.mark.parametrize("length", [0, 3, len(WORDNET) // 2])
def test_what_a_killed_download_left_is_replaced(mock, length):
    wn.config.get_cache_path(mock.url).write_bytes(WORDNET[:length])
    assert wsdengine.load_lexicon(mock.url)[0].is_new


def test_ctrl_c_during_a_download_is_an_interruption(mock, cli, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(httpx.Response, "iter_bytes", interrupt)
    assert cli("lexicon", "load", mock.url).status == 130


def test_a_download_needs_a_folder_to_go_to(mock, tmp_path):
    wn.config.data_directory = tmp_path / "no" / "home"
    with pytest.raises(wsdengine.LexiconError, match="WN_DATA_DIR"):
        wsdengine.load_lexicon(mock.url)


@pytest.fixture
def dict_folder(tmp_path):
    """A WordNet of one word."""
    folder = tmp_path / "dict"
    folder.mkdir()
    for name in ("verb", "adj", "adv"):
        (folder / f"data.{name}").write_text("  1 WordNet 3.1 Copyright\n")
    (folder / "data.noun").write_text('00000001 05 n 01 dog 0 000 | an animal; "a dog barks"\n')
    (folder / "index.sense").write_text("dog%1:05:00:: 00000001 1 42\n")
    return folder


def test_looking_for_a_wordnet_leaves_no_trace_in_the_home_folder(dict_folder, monkeypatch):
    monkeypatch.setattr(sources, "system_folders", lambda: [dict_folder])
    assert wsdengine.load_lexicon()[0].lexicon == "wndb:3.1"
    assert not wn.config.database_path.parent.exists()


@pytest.mark.parametrize("home", [f"{os.devnull}/missing", None])
def test_the_systems_wordnet_is_found_without_a_home_folder(dict_folder, home):
    """With no HOME at all, the user is also missing from the password file, as in a container."""
    script = """
import pwd, wsdengine
pwd.getpwuid = {}.__getitem__
print(wsdengine.load_lexicon()[0].origin)
"""
    environment = {"WNSEARCHDIR": str(dict_folder)} | ({"HOME": home} if home else {})
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(dict_folder), done.stderr
