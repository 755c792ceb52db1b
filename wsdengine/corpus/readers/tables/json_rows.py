"""JSON and JSON Lines: one row an object."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import cast

from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Input, ReadOptions
from wsdengine.corpus.readers.tables import chats
from wsdengine.corpus.readers.tables.rows import Row, Unusable, column_key
from wsdengine.errors import InputError, first_line

_LIST_OF_OBJECTS = re.compile(rb"(\xef\xbb\xbf)?\s*\[\s*\{")
_DECODER = json.JSONDecoder(strict=False)  # People leave tabs and line breaks in strings.
_LONGEST_LINE = 2 * MAX_DOCUMENT_BYTES
_WRAPPER_KEYS = frozenset(["data", "docs", "documents", "items", "records", "results", "rows"])


def read_lines(file: Input) -> Iterator[Row]:
    """JSON Lines, or a JSON list under that name."""
    if _LIST_OF_OBJECTS.match(file.head()):
        return read(file)
    return _line_rows(file)


def _line_rows(file: Input) -> Iterator[Row]:
    with file.lines() as stream:
        position = 0
        while line := stream.readline(_LONGEST_LINE):
            if line.isspace():
                continue
            position += 1
            if len(line) < _LONGEST_LINE:
                yield Row(position, _parse_line(line))
                continue
            while line and line[-1] not in "\r\n":
                line = stream.readline(1 << 20)
            yield Row(position, Unusable(TOO_LARGE))


def read(file: Input) -> Iterator[Row]:
    """A list of objects, bare or wrapped in an object; one object; or JSON Lines."""
    if _is_json_lines(file):
        yield from _line_rows(file)
        return
    try:
        value = _DECODER.decode(file.text())
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({first_line(error)}); correct it") from None
    # Slack's API, unlike its export, wraps the list.
    messages = value.get("messages") if isinstance(value, dict) else value
    if file.options.text_columns == ["text"] and chats.is_slack_side_file(file.name, value):
        file.skip("a list from Slack's export that holds no messages")
    elif chats.is_slack(messages) and file.uses_layout("slack"):
        path = PurePath(file.source.member or file.source.root)
        yield from chats.slack_rows(cast(list[chats.Record], messages), channel=path.parent.name)
    elif (telegram := chats.telegram_chats(value)) and file.uses_layout("telegram"):
        yield from chats.telegram_rows(telegram)
    else:
        for position, record in enumerate(_records(value, file.options), 1):
            yield Row(position, _cells(record))


def _is_json_lines(file: Input) -> bool:
    """Whether the first line is a whole object, and something follows it."""
    with file.lines() as stream:
        lines = iter(lambda: stream.readline(MAX_DOCUMENT_BYTES), "")
        filled = (line for line in lines if not line.isspace())
        first, second = next(filled, ""), next(filled, "")
    return bool(second) and not isinstance(_parse_line(first), Unusable)


def _parse_line(line: str) -> Mapping[str, object] | Unusable:
    try:
        # Files that were joined have a byte order mark at each seam.
        return _cells(_DECODER.decode(line.lstrip("\ufeff")))
    except (ValueError, RecursionError) as error:
        return Unusable(f"it is not valid JSON ({first_line(error)}); correct the line")


def _cells(value: object) -> Mapping[str, object] | Unusable:
    if isinstance(value, dict):
        return value
    return Unusable('it is not a JSON object; write it as {"text": "..."}')


def _records(value: object, options: ReadOptions) -> list[object]:
    column = options.text_columns[0]
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return [value]
    if _has_column(value, column):
        _refuse_if_also_wrapper(value, column, options.id_column or "id")
        return [value]
    lists = dict(_wrapped_lists(value))
    with_column = [
        path for path, items in lists.items() if any(_has_column(item, column) for item in items)
    ]
    if len(with_column) > 1:
        raise InputError(
            f"it has several lists of records ({', '.join(with_column)}); "
            "save the one that you want as a file of its own"
        )
    if with_column:
        return lists[with_column[0]]
    # The error about the missing column should list the records' fields, not the wrapper's.
    return max(lists.values(), key=len, default=[value])


def _refuse_if_also_wrapper(record: dict[str, object], column: str, id_column: str) -> None:
    """An object with a text of its own may be one document, or only describe a list of them."""
    outer_text = _text_in(record, column)
    for path, items in _wrapped_lists(record):
        if _has_column(record, id_column) and column_key(path) not in _WRAPPER_KEYS:
            continue  # It is a record with details, such as a post with its replies.
        # Nothing is lost if the list only repeats the text, as a transcript's segments do.
        if any(_text_in(item, column) not in outer_text for item in items):
            raise InputError(
                f"it has a '{column}' of its own and also a list of records ({path}); save the "
                "list as a file of its own, or put [ ] around the whole to read one document"
            )


def _text_in(record: object, column: str) -> str:
    if not isinstance(record, dict):
        return ""
    text = {column_key(key): value for key, value in record.items()}.get(column_key(column))
    return text.strip() if isinstance(text, str) else ""


def _wrapped_lists(
    wrapper: dict[str, object], path: str = ""
) -> Iterator[tuple[str, list[object]]]:
    """Each list of objects, with the keys that lead to it."""
    for key, value in wrapper.items():
        if isinstance(value, dict):
            yield from _wrapped_lists(value, f"{path}{key}.")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            yield path + key, value


def _has_column(record: object, column: str) -> bool:
    return isinstance(record, dict) and column_key(column) in map(column_key, record)
