"""Turn rows into documents, whether they come from a file, a database or Python."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, islice, takewhile
from typing import NamedTuple

from wsdengine import files
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.errors import InputError
from wsdengine.records import Document, DocumentSource, Part

NAME_THE_COLUMN = "name the right one with --text-column"
_COLUMNS_WITHIN = 100
"""A column that none of this many rows has is taken to be missing from the whole source."""
_SPREADSHEET_ERRORS = frozenset(
    ["#CALC!", "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"]
)


@dataclass(frozen=True)
class Unusable:
    """Stands in for a row or a cell that cannot be read. A cell matters only if it is needed."""

    reason: str


class Row(NamedTuple):
    position: int | str
    """What names it when it has no id."""
    cells: Mapping[str, object] | Unusable
    sheet: str | None = None


class MissingColumnError(InputError):
    def __init__(self, wanted: str, present: Iterable[object], remedy: str) -> None:
        self.present = [str(name) for name in present if name]
        listed = ", ".join(name[:40] for name in self.present[:20]) or "none"
        self.cause = f"there is no column '{wanted}' (the columns are: {listed})"
        super().__init__(f"{self.cause}; {remedy}")
        self._arguments = wanted, self.present, remedy

    def __reduce__(self) -> tuple[object, ...]:
        """It is pickled when a capped reader raises it."""
        return type(self), self._arguments


def column_key(name: object) -> str:
    """Columns are matched whatever their letter case."""
    return str(name).strip().casefold()


def cell_text(value: object) -> str:
    """A cell as its author typed it. A missing value, however it is spelled, is empty."""
    if isinstance(value, str):
        return "" if value in _SPREADSHEET_ERRORS else value
    if isinstance(value, bytes | memoryview):
        return files.decode(bytes(value))[0]
    if value is None or type(value).__name__ in ("NAType", "NaTType") or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # Spreadsheets and data frames turn 17 into 17.0.
    return str(value)


def id_text(value: object) -> str:
    """As `cell_text`, but bytes that are not text, such as a UUID's, are given in hexadecimal."""
    if isinstance(value, bytes | memoryview):
        text = bytes(value).decode(errors="replace")
        return text if text.isprintable() and "\ufffd" not in text else value.hex()
    return cell_text(value).strip()


def documents(
    items: Iterable[Row | Document],
    name: str,
    source: DocumentSource,
    options: ReadOptions,
    notes: Notes,
    name_by_text: Callable[[str], str] | None = None,
) -> Iterator[Document]:
    """A row with no id is named by `name_by_text`, else by `name` and its position.

    An item that is already a document is passed on.
    """
    for item in _checked_for_columns(iter(items), options):
        if isinstance(item, Document):
            yield item
            continue
        place = f"{name}:{item.position}"
        try:
            content = _content(item, options)
        except InputError as error:
            notes.fail(place, str(error), source)
            continue
        row_name = content.id or (name_by_text(content.text) if name_by_text else place)
        yield Document(
            row_name, content.text, content.metadata, source, parts=content.parts, sheet=item.sheet
        )


def _checked_for_columns(
    items: Iterator[Row | Document], options: ReadOptions
) -> Iterator[Row | Document]:
    """A mistyped column is refused before any row is used. JSON's rows need not all be alike."""
    remedies = dict.fromkeys(options.text_columns, NAME_THE_COLUMN)
    if options.id_column:
        remedies[options.id_column] = "correct --id-column"
    opening: list[Row | Document] = []
    present: dict[str, str] = {}
    missing: list[str] = []
    for item in islice(items, _COLUMNS_WITHIN):
        opening.append(item)
        if isinstance(item, Document):
            return chain(opening, items)
        if not isinstance(item.cells, Unusable):
            present.update((column_key(column), column) for column in item.cells)
            missing = [column for column in remedies if column_key(column) not in present]
            if not missing:
                break
    if missing:
        raise MissingColumnError(missing[0], present.values(), remedies[missing[0]])
    return chain(opening, items)


class _Content(NamedTuple):
    id: str
    text: str
    parts: list[Part]
    metadata: dict[str, object]


def _content(row: Row, options: ReadOptions) -> _Content:
    cells = row.cells
    if isinstance(cells, Unusable):
        raise InputError(cells.reason)
    wanted = options.text_columns
    text_columns, id_column = _needed_columns(tuple(cells), tuple(wanted), options.id_column)
    if not text_columns:
        raise MissingColumnError(wanted[0], cells, NAME_THE_COLUMN)
    if options.id_column and id_column is None:
        raise MissingColumnError(options.id_column, cells, "correct --id-column")
    row_id = "" if id_column is None else id_text(_needed(cells, id_column))
    texts = {column: _text_of(cells, column) for column in text_columns}
    metadata = {
        column: _metadata_value(value)
        for column, value in cells.items()
        if column not in texts and column != id_column
    }
    if len(wanted) == len(texts) == 1:
        return _Content(row_id, texts[text_columns[0]], [], metadata)
    text, parts = _joined(texts)
    return _Content(row_id, text, parts, metadata)


@lru_cache(maxsize=64)
def _needed_columns(
    present: tuple[str, ...], text_columns: tuple[str, ...], id_column: str | None
) -> tuple[list[str], str | None]:
    """The text columns, with any repeats of them, and the id column, as a row spells them."""
    by_key = {column_key(column): column for column in present}
    spelled = []
    for wanted in map(column_key, text_columns):
        repeats = takewhile(by_key.__contains__, (f"{wanted}~{number}" for number in count(2)))
        spelled += [by_key[key] for key in (wanted, *repeats) if key in by_key]
    return spelled, by_key.get(column_key(id_column or "id"))


def _needed(cells: Mapping[str, object], column: str) -> object:
    value = cells[column]
    if isinstance(value, Unusable):
        raise InputError(f"its '{column}' {value.reason}")
    return value


def _text_of(cells: Mapping[str, object], column: str) -> str:
    value = _needed(cells, column)
    is_array = getattr(value, "ndim", 0) > 0
    if is_array or isinstance(value, list | dict):
        raise InputError(f"its '{column}' is not a string; make it one")
    return cell_text(value)


def _metadata_value(value: object) -> object:
    if isinstance(value, Unusable):
        return None
    return id_text(value) if isinstance(value, bytes | memoryview) else value


def _joined(texts: Mapping[str, str]) -> tuple[str, list[Part]]:
    """A blank line comes between columns, so that no sentence runs from one into the next."""
    filled = {column: text for column, text in texts.items() if text.strip()}
    parts = []
    start = 0
    for column, text in filled.items():
        parts.append(Part(start, start + len(text), text_column=str(column)))
        start += len(text) + len("\n\n")
    return "\n\n".join(filled.values()), parts
