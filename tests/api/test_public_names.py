"""An editor can explain every public function."""

import doctest
import inspect
import re
import typing

import pytest

import wsdengine

PUBLIC = {name: getattr(wsdengine, name) for name in wsdengine.__all__}
FUNCTIONS = [name for name, value in PUBLIC.items() if inspect.isfunction(value)]


def classes_in(hint):
    yield typing.get_origin(hint) or hint
    for argument in typing.get_args(hint):
        yield from classes_in(argument)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_docstring_gives_the_arguments_and_an_example(name):
    function = PUBLIC[name]
    docstring = inspect.getdoc(function)
    for argument in inspect.signature(function).parameters.values():
        if argument.kind != argument.VAR_KEYWORD:
            assert re.search(rf"^ +[\w, ]*\b{argument.name}\b[\w, ]*:", docstring, re.MULTILINE)
    assert "Example" in docstring
    for example in doctest.DocTestParser().get_examples(docstring):
        compile(example.source, name, "exec")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_a_function_returns_is_public(name):
    for kind in classes_in(typing.get_type_hints(PUBLIC[name])["return"]):
        if getattr(kind, "__module__", "").startswith("wsdengine"):
            assert kind in PUBLIC.values()


def test_a_disambiguator_shows_only_what_is_documented(sqlite):
    with wsdengine.Disambiguator(method="first-sense") as disambiguator:
        assert [name for name in dir(disambiguator) if name[0] != "_"] == ["close", "pipe"]
