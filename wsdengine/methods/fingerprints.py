"""Fingerprints of a user's own code, which are part of a run's identity.

Code in a module counts by the source of that module, and of the user's modules that it imports.
Code in a script or a notebook has no module to itself, so each function counts with the values that
it names. A library's code counts by name alone. Comments, layout and what a method has cached
count for nothing, so unchanged code has one fingerprint in every process.
"""

import ast
import copyreg
import inspect
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from wsdengine import files
from wsdengine.methods.users_modules import UsersModules

_DIGITS = 8
_PLAIN_TYPES = (type(None), bool, int, float, complex, str, bytes)
_FILLING_METHODS = ("add", "append", "setdefault", "update")


def labelled(name: str, code: object) -> str:
    """How a run records a user's code: its name, an @, and its fingerprint."""
    return f"{name}@{_Fingerprint(code).digest()[:_DIGITS]}"


def names_code(recorded: object) -> bool:
    """Whether a method's name or an option's value, as a run records it, came from `labelled`."""
    return re.search(f"@[0-9a-f]{{{_DIGITS}}}$", str(recorded)) is not None


class _Fingerprint:
    def __init__(self, code: object) -> None:
        self._code = code
        self._modules = UsersModules(getattr(code, "__module__", None) or "")
        # Each value is held beside its digest, so that no other value can take its id.
        self._visited: dict[int, tuple[object, str]] = {}
        self._named: list[tuple[str, object]] = []
        """The globals and class attributes that are yet to be digested."""
        self._caches: set[str] = set()
        """The names that the code writes to. They hold its state, and are no constants."""

    def digest(self) -> str:
        digests = [self._digest(self._code)]
        while self._named:
            # Functions come first, as they show which names are caches.
            self._named.sort(key=lambda named: not _is_code(named[1]))
            name, value = self._named.pop(0)
            if name not in self._caches or isinstance(value, ModuleType):
                digests.append(name + self._digest(value))
        return files.digest(*digests, self._modules.digest())

    def _digest(self, value: Any) -> str:
        if type(value) in _PLAIN_TYPES:
            return files.digest(value if type(value) is bytes else ascii(value))
        if id(value) not in self._visited:
            self._visited[id(value)] = value, "a cycle"
            parts = [self._digest(part) for part in self._parts(value)]
            # The order of a set, and of a dict that is built from one, differs between processes.
            if isinstance(value, set | frozenset | dict):
                parts.sort()
            self._visited[id(value)] = value, files.digest(type(value).__name__, *parts)
        return self._visited[id(value)][1]

    def _parts(self, value: Any) -> list[object]:
        match value:
            case tuple() | list() | set() | frozenset():
                return list(value)
            case dict():
                return list(value.items())
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names]
            case FunctionType():
                return self._function_parts(value)
            case type():
                return self._class_parts(value)
            case ModuleType():
                self._modules.add(value.__name__)
                return [value.__name__]
            case MethodType():
                return [value.__func__, value.__self__]
            case BuiltinFunctionType():  # It may be a method, such as the `get` of a user's dict.
                return [value.__name__, value.__self__]
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
        if "__wrapped__" in dir(value):  # a cached function, a class method or a static method
            return [value.__wrapped__]
        return _pickled_state(value)

    def _class_parts(self, kind: type) -> list[object]:
        is_in_file = self._modules.add(kind.__module__)
        is_made_by_a_call = "<locals>" in kind.__qualname__
        if not self._modules.is_users(kind.__module__) or (is_in_file and not is_made_by_a_call):
            return [kind.__module__, kind.__qualname__]
        for name, member in vars(kind).items():
            # Python keeps its own records, such as line numbers, under names with two underscores.
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_")):
                self._named.append((name, member))
        return [kind.__bases__]

    def _function_parts(self, function: FunctionType) -> list[object]:
        module = function.__globals__.get("__name__", "")
        if not self._modules.is_users(module):
            # A library's decorator may wrap a function of the user's.
            return [function.__qualname__, getattr(function, "__wrapped__", None)]
        if not self._modules.add(module):
            self._add_what_it_names(function)
        enclosed = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The variable has no value yet.
                enclosed.append(cell.cell_contents)
        # Its own instructions tell it from another lambda of the same module.
        return [function.__code__, function.__defaults__, function.__kwdefaults__, enclosed]

    def _add_what_it_names(self, function: FunctionType) -> None:
        for name in sorted(_names_in(function.__code__)):
            if name in function.__globals__:
                self._named.append((name, function.__globals__[name]))
        # A function that was typed at Python's own prompt has no source.
        with suppress(OSError, SyntaxError):
            tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
            self._modules.add_imports(tree, package=None)
            self._caches.update(_names_written_to(tree) - set(function.__code__.co_varnames))


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, property | cached_property | classmethod)


def _names_in(code: CodeType) -> set[str]:
    """The globals and attributes that code names, also in the functions inside it."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*map(_names_in, inner))


def _names_written_to(tree: ast.AST) -> set[str]:
    """The names that code changes, as in `global seen`, `seen[word] = 1` or `seen.add(word)`."""
    names: set[str] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Global():
                names.update(node.names)
            case ast.Subscript(ctx=ast.Store()):
                names.add(_last_name(node.value))
            case ast.Attribute() if node.attr in _FILLING_METHODS:
                names.add(_last_name(node.value))
    return names


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def _pickled_state(value: object) -> list[object]:
    """What pickle would save of an object, such as an array's numbers or an instance's fields."""
    # Every SciPy distribution holds NumPy's global generator, which each process seeds anew.
    if value is np.random.mtrand._rand:
        return []
    reduce = copyreg.dispatch_table.get(type(value))
    try:
        state = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:  # A lock or a connection has nothing to save, and each raises its own error.
        return []
    if isinstance(state, str):
        return [state]
    return [list(part) if isinstance(part, Iterator) else part for part in state]
