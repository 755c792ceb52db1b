"""A run's identity follows a user's code, and nothing else about the process."""

import importlib
import json
import linecache
import os
import subprocess
import sys
import types
from pathlib import Path

import pytest
from scipy import stats

import wsdengine
from tests.conftest import rows
from tests.support.wordnets import key
from wsdengine.methods import catalogue, fingerprints, users_modules

HELPERS = """
FACTOR = 1
LATE = 1

def doubled(values):
    return 2 * values
"""
MINE = """
import functools, logging, re, threading
from dataclasses import dataclass
import numpy as np
from scipy.stats import norm
import wsdengine
import my_helpers
from my_helpers import doubled

SIGN = 1
TABLE = np.array([1.0, 2.0])
WORDS = {"river", "money", "loan", "water"}
WEIGHTS = {word: 1 for word in WORDS}
PATTERN = re.compile("a+")
SEEN = {}
LOCK = threading.Lock()
logger = logging.getLogger(__name__)

@functools.cache
def offset(start=0):
    return start + 10

def scaled_by(scale):
    return lambda values: scale * values

scaled = scaled_by(3)

@dataclass
class Shape:
    width: float

SHAPE = Shape(width=1.0)

class Base(wsdengine.Method):
    BIAS = 0
    sizes = set()

    @property
    def bias(self):
        return self.BIAS + 5

class Mine(Base):
    name = "mine"

    @dataclass(frozen=True)
    class Options:
        depth: int = 1

    def score(self, batch):  # a comment
        from my_helpers import LATE

        SEEN[len(SEEN)] = 1
        self.sizes.add(len(batch.rank))
        with LOCK:
            logger.debug("%s", PATTERN)
        extra = TABLE[0] + sum(WEIGHTS[word] for word in WORDS) + offset() + SHAPE.width + LATE
        ranks = scaled(doubled(batch.rank)) * my_helpers.FACTOR
        return wsdengine.Scores(SIGN * ranks + extra + self.bias)

def model(x, total, distinct):
    return SIGN * norm.logpdf(x)

def divergence(bags):
    return doubled(bags.groups.sum(bags.p))
"""
SHOW = """
import json, sys
from scipy import stats
from wsdengine.methods import catalogue
functions = {"model": "mine:model", "divergence": "mine:divergence"}
print(json.dumps([
    catalogue.settings("mine:Mine", {}).name,
    catalogue.settings("dfr", functions).described(),
    catalogue.settings("dfr", {"model": stats.norm(scale=2)}).described(),
]))
"""


@pytest.fixture(params=["module", "notebook"])
def load(request, tmp_path, monkeypatch):
    """Imports the two modules afresh, with one piece of their text replaced."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def edited(old="", new=""):
        assert old in HELPERS + MINE
        for name, source in (("my_helpers", HELPERS), ("mine", MINE)):
            (tmp_path / f"{name}.py").write_text(source.replace(old, new))
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        if request.param == "module":
            return importlib.import_module("mine")
        # As in a notebook, the module has no file, and only `linecache` knows a cell's source.
        cell = MINE.replace(old, new)
        monkeypatch.setitem(linecache.cache, "<cell>", (0, None, cell.splitlines(True), "<cell>"))
        notebook = sys.modules["mine"] = types.ModuleType("mine")
        exec(compile(cell, "<cell>", "exec"), vars(notebook))
        return notebook

    yield edited
    for name in ("my_helpers", "mine"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("SIGN = 1", "SIGN = -1"),
        ("[1.0, 2.0]", "[1.5, 2.0]"),
        ('"loan"', '"land"'),
        ("word: 1", "word: 2"),
        ('"a+"', '"b+"'),
        ("start + 10", "start - 10"),
        ("start=0", "start=1"),
        ("scaled_by(3)", "scaled_by(4)"),
        ("width=1.0", "width=2.0"),
        ("BIAS = 0", "BIAS = 1"),
        ("BIAS + 5", "BIAS + 6"),
        ("2 * values", "3 * values"),
        ("FACTOR = 1", "FACTOR = 2"),
        ("LATE = 1", "LATE = 2"),
    ],
)
def test_whatever_a_method_refers_to_is_covered(load, old, new):
    before = catalogue.settings(load().Mine, {}).name
    assert catalogue.settings(load(old, new).Mine, {}).name != before


@pytest.mark.parametrize(("old", "new"), [("# a comment", "# another"), ("\n\n", "\n\n\n")])
def test_what_cannot_change_an_answer_is_not(load, old, new):
    before = catalogue.settings(load().Mine, {}).name
    assert catalogue.settings(load(old, new).Mine, {}).name == before


@pytest.mark.parametrize(
    ("option", "old", "new"),
    [("model", "SIGN = 1", "SIGN = 2"), ("divergence", "2 * values", "3 * values")],
)
def test_models_and_divergences_are_covered(load, option, old, new):
    def recorded(module):
        return catalogue.settings("dfr", {option: getattr(module, option)}).described()[option]

    assert recorded(load()) == recorded(load()) != recorded(load(old, new))
    assert fingerprints.names_code(recorded(load()))


def test_a_changed_constant_starts_a_new_run(sqlite, load):
    first = wsdengine.annotate([("a", "The bank.")], method=load().Mine).run
    assert rows(sqlite, "sense_key") == [(key("bank", "shore"),)]
    assert wsdengine.run(method=load().Mine).run == first
    assert wsdengine.run(method=load("SIGN = 1", "SIGN = -1").Mine).run != first
    assert rows(sqlite, "sense_key") == [(key("bank", "lender"),)]


def test_a_method_that_fills_a_cache_keeps_its_run(sqlite, load):
    mine = load()
    first = wsdengine.annotate([("a", "The bank.")], method=mine.Mine).run
    assert mine.SEEN and mine.Mine.sizes
    assert wsdengine.run(method=mine.Mine).run == first
    mine.SIGN = -1
    assert wsdengine.run(method=mine.Mine).run != first


def test_two_lambdas_of_one_line_differ():
    models = [lambda x, *_: x, lambda x, *_: -x]
    assert len({fingerprints.labelled("model", model) for model in models}) == 2


def test_a_scipy_distribution_counts_by_its_parameters_and_not_by_scipys_source(monkeypatch):
    parsed = {}
    monkeypatch.setattr(users_modules, "_parsed", parsed)
    models = [stats.norm(scale=2), stats.norm(scale=2), stats.norm(scale=3), stats.expon(scale=2)]
    first, again, *others = (fingerprints.labelled("model", model) for model in models)
    assert first == again and len({first, *others}) == 3
    assert parsed == {}


def test_unchanged_code_has_one_fingerprint_in_every_process():
    Path("my_helpers.py").write_text(HELPERS)
    Path("mine.py").write_text(MINE)
    shown = [
        subprocess.check_output(
            [sys.executable, "-c", SHOW], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    ]
    assert json.loads(shown[0]) == json.loads(shown[1])
