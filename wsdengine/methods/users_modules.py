"""Tell a user's own modules from libraries, and digest their source for a fingerprint."""

import ast
import importlib
import importlib.util
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path

from wsdengine import files

_LIBRARY_FOLDERS = ("site-packages", "dist-packages")
_NEVER_THE_USERS = ("wsdengine", "numpy", "scipy")
"""An option may be an object of theirs, such as a distribution."""

_parsed: dict[str, tuple[ModuleSpec, ast.Module]] = {}
"""A file is read once for each import, as editing it does not change the code that is running."""


class UsersModules:
    """Collects some modules, with all the user's modules that they import."""

    def __init__(self, first_module: str) -> None:
        # The package of the code in question is the user's, even if pip has installed it.
        self._users_package = _package(first_module)
        self._digests: dict[str, str] = {}

    def digest(self) -> str:
        return files.digest(*sorted(self._digests.values()))

    def is_users(self, name: str) -> bool:
        package = _package(name)
        if package in _NEVER_THE_USERS:
            return False
        return package in (self._users_package, "__main__", "") or not _is_library(package)

    def add(self, name: str) -> bool:
        """Returns False, and adds nothing, for a library, a script or a notebook."""
        if name in self._digests:
            return True
        module = sys.modules.get(name)
        spec = getattr(module, "__spec__", None)
        if name == "__main__" or not (spec and self.is_users(name)):
            return False
        if not (spec.origin or "").endswith(".py") or not Path(spec.origin).is_file():
            return False
        if name not in _parsed or _parsed[name][0] is not spec:
            _parsed[name] = spec, ast.parse(Path(spec.origin).read_bytes())
        tree = _parsed[name][1]
        # A constant may come from the environment, or have been set by another module.
        constants = {
            key: value
            for key, value in vars(module).items()
            if key.isupper() and type(value) in (bool, int, float, str)
        }
        self._digests[name] = files.digest(name, ast.dump(tree), ascii(constants))
        self.add_imports(tree, spec.parent)
        return True

    def add_imports(self, tree: ast.AST, package: str | None) -> None:
        """Add the user's modules that some code imports, also inside its functions."""
        for node in ast.walk(tree):
            names = []
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):
                    written = "." * node.level + (node.module or "")
                    parent = importlib.util.resolve_name(written, package)
                    names = [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
            for name in filter(self.is_users, names):
                with suppress(ImportError):  # It names a function, or an optional module.
                    importlib.import_module(name)
                    self.add(name)


def _package(module: str) -> str:
    return module.partition(".")[0]


@cache
def _is_library(package: str) -> bool:
    """Whether a package comes with Python or was installed among its site packages."""
    if package in sys.stdlib_module_names:
        return True
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # The module was made in memory.
        return False
    if spec is None:
        return False
    places = spec.submodule_search_locations or [spec.origin or ""]
    return any(folder in _LIBRARY_FOLDERS for place in places for folder in Path(place).parts)
