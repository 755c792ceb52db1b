import io
import json
import logging
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import typer

import wsdengine
from wsdengine.cli import progress
from wsdengine.cli.commands import app
from wsdengine.methods import catalogue

DOCS = Path(__file__).parents[2] / "docs"


def commands(group=None, prefix=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_everything_public_is_documented():
    page = "".join(path.read_text() for path in DOCS.glob("*.md"))
    for name, command in commands():
        assert f"`{name}" in page
        for flag in (parameter.opts[0] for parameter in command.params):
            assert not flag.startswith("--") or flag in page, f"{name} {flag}"
    assert [name for name in wsdengine.__all__ if name not in page] == []
    for method in catalogue.METHODS:
        assert [o for o in catalogue.settings(method, {}).described() if f"`{o}`" not in page] == []


def test_help_imports_nothing_heavy():
    code = (
        "import sys, wsdengine.cli.commands\n"
        "print({'numpy', 'sqlalchemy', 'rich', 'wn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_day_at_the_command_line(sqlite, docs, cli):
    expected = {
        "ingest docs": "6 new",
        "run --method lesk": "Run 1 (lesk, tiny:1)",
        "annotate docs --method dfr --set model=poisson": "wsdengine runs use 1",
        "annotate docs --method dfr --set model=poisson --workers 1": "nothing new",
        "runs list": "model=poisson",
        "runs use 1": "Run 1 is now",
        "runs drop 2": "Dropped run 2",
        "lexicon list": "tiny:1",
        "corpus list --format csv": "docs,tiny:1,6,",
        "senses bank": "sloping land",
        "senses bank.n.02": "sloping land",
        "concordance bank --limit 2": "bank%1",
        "query": "least_confident",
        "query kinds_of -p sense=animal.n.01": "mouse",
        "explain bank --method dfr": "divergence",
        "export out.csv": "Wrote",
        "report": "report.html",
        "db upgrade": "000",
        "db stats": "assignments",
        "db check": "No faults",
    }
    for command, text in expected.items():
        result = cli(*command.split())
        assert (result.status, text in result.out) == (0, True), (command, result)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("annotate nowhere", "no file or folder at nowhere"),
        ("annotate docs --set window", "KEY=VALUE"),
        ("annotate docs --encoding klingon", "Unknown encoding"),
        ("annotate docs --workers 0", "1 or more"),
        ("annotate docs --db docs/0.txt", "not a database"),
        ("annotate docs --db missing/x.db", "no folder"),
        ("annotate docs --lexicon nope:1", "Already loaded: tiny:1"),
        ("run nothing", "Unknown corpus"),
        ("runs use 9", "Unknown run"),
        ("query SELEKT", "Unknown example"),
        ("senses zzz", "no word"),
        ("senses bank.n.09", "no sense"),
        ("export out.conllu --sentence", "no place for the sentence"),
        ("export out.doc", "--format"),
        ("corpus list --db none.db", "no database"),
        ("evaluate docs/0.txt", "--gold"),
    ],
)
def test_a_mistake_gets_one_line(sqlite, docs, cli, monkeypatch, command, message):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_A_LINE", 3600)
    result = cli(*command.split())
    (line,) = result.err.splitlines()
    assert (result.status, message in line) == (1, True), line


def test_dropping_a_corpus_asks_first(sqlite, docs, cli, monkeypatch):
    wsdengine.ingest(docs)
    for answer, left in (("n", 1), ("y", 0)):
        monkeypatch.setattr(sys, "stdin", io.StringIO(f"{answer}\n"))
        cli("corpus", "drop", "docs")
        assert len(wsdengine.list_corpora()) == left


def test_one_string_uses_the_users_own_database_and_stores_no_text(tiny, cli, tmp_path):
    result = cli("disambiguate", "The dog of Zanzibar.", "--lexicon", tiny, "--format", "json")
    assert [row["word"] for row in json.loads(result.out)] == ["dog"]
    assert b"Zanzibar" not in (tmp_path / "lexicon.db").read_bytes()
    assert not (tmp_path / "wsdengine.db").exists()


def test_text_cannot_command_the_terminal_or_a_spreadsheet(sqlite, cli):
    wsdengine.annotate([("a", "=SUM(1) The \x1b[2J dog.")], method="dfr")
    assert "\x1b" not in cli("concordance", "dog").out
    assert cli("query", "SELECT text FROM documents", "--format", "csv").out.startswith(
        "text\n'=SUM"
    )


def test_a_terminal_gets_a_progress_bar(sqlite, docs):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "wsdengine", "annotate", docs, "--method", "dfr"]
    process = subprocess.Popen(command, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    os.close(terminal)
    drawn = b""
    with pytest.raises(OSError):  # the end of a terminal's output
        while block := os.read(screen, 4096):
            drawn += block
        raise OSError
    assert process.wait() == 0
    assert b"Scoring" in drawn


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_no_format_passes_control_characters_to_a_terminal(sqlite, cli, monkeypatch, format):
    text = "The \x1b]0;title\x07 dog \x9b2J ran."
    wsdengine.annotate([("a", text)], method="dfr")
    command = "query", "SELECT text FROM documents", "--format", format
    if format == "csv":
        assert cli(*command).out == f'text\n"{text}"\n'
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    shown = cli(*command).out
    assert "dog" in shown
    assert not set(shown) & {"\x1b", "\x07", "\x9b"}
    if format == "json":
        assert json.loads(shown) == [{"text": text}]


@pytest.mark.parametrize(
    "arguments",
    [
        ["postgresql://me:hun\\ter2@host/db"],
        ["corpus", "list", "postgresql://me:hun@ter2@host/db"],
        ["corpus", "list", "--format=postgresql://me:hun ter2@host/db"],
        ["runs", "use", "postgresql://host/db?password=hunter2"],
        ["runs", "use", "host=h password='hun ter2'"],
        ["export", "postgresql://me:hunter2@host/db", "--format", "csv", "--debug"],
        ["annotate", "postgresql//me:hunter2@host/db"],
    ],
)
def test_no_error_shows_a_password(sqlite, cli, arguments):
    result = cli(*arguments)
    assert result.status in (1, 2)
    assert result.err
    assert "ter2" not in result.out + result.err


def test_redirected_output_is_utf_8_under_any_code_page(sqlite):
    command = [
        sys.executable,
        "-m",
        "wsdengine",
        "query",
        "SELECT 'Łódź 北' AS t",
        "--format",
        "csv",
    ]
    printed = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert printed.decode() == "t\nŁódź 北\n"


def test_a_log_file_gets_a_line_for_a_slow_stage(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_A_LINE", 0.01)
    written = ""
    with progress.progress_bar() as update:
        update("Loading the lexicon", 1, 4)
        while not written.endswith("\n"):
            time.sleep(0.01)
            written += capsys.readouterr().err
    assert written == "Loading the lexicon... 25%\n"


@pytest.mark.parametrize("becomes", [KeyboardInterrupt, RuntimeError, typer.Abort])
def test_ctrl_c_exits_130_whatever_a_library_makes_of_it(cli, monkeypatch, becomes):
    def interrupted(**_):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise becomes from None

    monkeypatch.setattr(wsdengine, "list_corpora", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    result = cli("corpus", "list")
    signal.signal(signal.SIGINT, handler)
    assert result.status == 130
    assert "Stopped" in result.err


def test_debug_shows_the_log_and_the_traceback(cli, monkeypatch):
    def failing(**_):
        logging.getLogger("wsdengine.runs").debug("a detail")
        logging.getLogger("wsdengine.runs").warning("a warning")
        logging.getLogger("library").error("noise")
        try:
            raise KeyError("the cause")
        except KeyError:
            raise ValueError("a bug") from None

    monkeypatch.setattr(wsdengine, "list_corpora", failing)
    warning, error = cli("corpus", "list").err.splitlines()
    assert warning == "a warning"
    assert "ValueError: a bug" in error and "--debug" in error
    for arguments in (["--debug", "corpus", "list"], ["corpus", "list", "--debug"]):
        result = cli(*arguments)
        assert result.status == 1
        for part in ("a detail", "noise", "Traceback", "KeyError: 'the cause'"):
            assert part in result.err


def test_an_option_that_takes_one_value_is_refused_twice(cli, sqlite):
    for name, command in commands():
        options = [option for option in command.params if option.param_type_name == "option"]
        for option in options[:1] + options[-1:]:
            if not (option.multiple or option.is_flag):
                flag = option.opts[0]
                status, _, error = cli(*name.split(), flag, "1", f"{flag}=2")
                assert status == 2 and f"{flag} takes one value" in error
    twice = cli("disambiguate", "dog", "--method", "random", "--set", "seed=1", "--set", "seed=2")
    assert twice.status == 1 and "seed takes one value" in twice.err


def test_help_lists_every_command_under_a_job_with_research_last(cli):
    sections = cli("--help").out.split("\n\n")
    assert sections[-1].startswith("Research") and "table1" in sections[-1]
    assert not any(section.startswith("Commands") for section in sections)


def test_a_run_is_never_taken_for_another_corpuss(cli, sqlite, docs):
    for name in ("first", "second"):
        wsdengine.annotate(docs, corpus=name, method="first-sense")
    assert "current run of first" in cli("runs", "use", 1).out
    for verb in ("use", "drop"):
        assert "belongs to first" in cli("runs", verb, 1, "--corpus", "second").err
    assert "run 1 of first" in cli("runs", "drop", 1).out
