"""Where a wordnet comes from: wn's store, its downloads, an LMF file or a dict folder."""

import os
import re
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import wn
import wn.lmf
import wn.project

from wsdengine.errors import LexiconError, first_line
from wsdengine.lexicon import wndb
from wsdengine.lexicon.content import Lmf

DEFAULT = "omw-en:2.0"
_ENGLISH_PROJECTS = ("omw-en", "omw-en31", "oewn", "ewn", "pwn")
_SYSTEM_FOLDERS = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
    "/opt/homebrew/opt/wordnet/dict",
    "/usr/local/opt/wordnet/dict",
)
# What a parser, or our own reading of its output, raises on a broken file.
UNREADABLE = (wn.Error, OSError, ValueError, LookupError, AssertionError, EOFError)


def read(source: str | None) -> tuple[list[Lmf], str]:
    """The lexicons in `source`, and where they were found. None means the nearest English one."""
    try:
        if source is None:
            return _read_default()
        path = Path(source).expanduser()
        if path.exists():
            return _read_path(path), str(path)
        if not re.fullmatch(r"[\w-]+(:[\w.+*-]+)?|https?://.+", source):
            raise LexiconError(f"There is no file or folder at {source}. Check the path.")
        installed = [] if "://" in source else wn.lexicons(lexicon=source)
        return _export(installed[-1]) if installed else _download(source)
    except UNREADABLE as error:
        raise unreadable(source or "the default wordnet", error) from None


def unreadable(source: str, error: BaseException) -> LexiconError:
    detail = first_line(error.__cause__ or error)
    return LexiconError(
        f"Cannot read {source} as a wordnet ({detail}). Give a valid WN-LMF file, "
        f"a WordNet dict folder, or a wn specifier such as {DEFAULT}."
    )


def _read_default() -> tuple[list[Lmf], str]:
    installed = {
        lexicon.specifier(): lexicon for lexicon in wn.lexicons() if lexicon.id in _ENGLISH_PROJECTS
    }
    if installed:
        return _export(installed.get(DEFAULT) or installed[max(installed)])
    for folder in system_folders():
        if wndb.is_dict_folder(folder) and (folder / "index.sense").is_file():
            return [wndb.read_dict_folder(folder)], str(folder)
    return _download(DEFAULT)


def system_folders() -> list[wndb.Folder]:
    environment = os.environ.get
    folders: list[wndb.Folder] = []
    if search := environment("WNSEARCHDIR"):
        folders.append(Path(search))
    if home := environment("WNHOME"):
        folders.append(Path(home) / "dict")
    folders += map(Path, _SYSTEM_FOLDERS)
    nltk = [*filter(None, environment("NLTK_DATA", "").split(os.pathsep)), "~/nltk_data"]
    nltk += [f"{root}/nltk_data" for root in (sys.prefix, "/usr/share", "/usr/local/share")]
    for corpora in (Path(root).expanduser() / "corpora" for root in nltk):
        folders.append(corpora / "wordnet")
        if zipfile.is_zipfile(corpora / "wordnet.zip"):
            folders.append(zipfile.Path(corpora / "wordnet.zip", "wordnet/"))
    return folders


def _read_path(path: Path) -> list[Lmf]:
    for folder in (path, path / "dict"):
        if wndb.is_dict_folder(folder):
            return [wndb.read_dict_folder(folder)]
    lexicons = [
        dict(lexicon)
        for package in wn.project.iterpackages(path)
        if package.type == "wordnet"
        for lexicon in wn.lmf.load(package.resource_file(), progress_handler=None)["lexicons"]
    ]
    if not lexicons:
        raise ValueError("it holds no lexicon")
    return lexicons


def _export(lexicon: wn.Lexicon) -> tuple[list[Lmf], str]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "lexicon.xml"
        wn.export([lexicon], path)
        return _read_path(path), "wn's installed lexicons"


def _download(specifier: str) -> tuple[list[Lmf], str]:
    try:
        path = wn.download(specifier, add=False, progress_handler=None)
    except wn.Error as error:
        raise LexiconError(
            f"wn could not download {specifier} ({first_line(error)}). Check the name, or give "
            "`wsdengine lexicon load` a WN-LMF file or a WordNet dict folder (on Debian: "
            "apt-get install wordnet-base wordnet-sense-index)."
        ) from None
    return _read_path(path), "wn's download"
