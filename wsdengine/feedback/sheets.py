"""Write questions as a sheet, and read answers from one, from an edited export or any table."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from wsdengine import files
from wsdengine.corpus import reading
from wsdengine.errors import InputError
from wsdengine.feedback.questions import Answer, Question
from wsdengine.results import tabular
from wsdengine.results.exports import workbook

_IDENTIFYING = ("confidence", "lemma", "pos", "sense_key", "corpus", "document", "start_char")
_OF_THE_RUN = ("confidence", "pos", "sense_key")
"""These would give away the run's choice, so a blind question leaves them empty."""
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(?:[.,]0*)?")
"""Spreadsheets and data frames write 4 as 4.0, or as 4,0 in some countries."""
_KEY_IN_CHOICE = re.compile(r"\[(\S+)\]$")


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"A sheet's name ends in .csv or .xlsx, and {path.name} does not.")


def write(path: Path, rows: Sequence[Question]) -> None:
    """The reader's eye goes from the context to the empty `sense` cell and then the choices."""
    most = max((len(row.alternatives) for row in rows), default=0)
    choices = [_choice_column(number) for number in range(1, most + 1)]
    columns = ["left", "word", "right", "sense", *choices, *_IDENTIFYING]
    cells = [
        [
            row.left,
            row.word,
            row.right,
            None,
            *_choice_cells(row, most),
            *(
                None if row.is_blind and column in _OF_THE_RUN else getattr(row, column)
                for column in _IDENTIFYING
            ),
        ]
        for row in rows
    ]
    if path.suffix.lower() == ".xlsx":
        workbook.write_sheet(path, columns, cells)
    else:
        lines = "".join(f"{line}\r\n" for line in tabular.csv_lines(columns, cells))
        path.write_text(tabular.BYTE_ORDER_MARK + lines, encoding="utf-8", newline="")


def _choice_column(number: int) -> str:
    return f"choice_{number}"


def _choice_cells(row: Question, count: int) -> list[str | None]:
    """Each ends with its sense key, so that its number can stand for it when the sheet is read."""
    cells: list[str | None] = []
    for alternative in row.alternatives:
        described = ": ".join(filter(None, (alternative.meaning, alternative.definition)))
        cells.append(f"{described} [{alternative.sense_key}]".lstrip())
    return cells + [None] * (count - len(cells))


def read(path: files.PathLike) -> list[Answer]:
    answers = []
    for place, row in reading.read_table(path, ("document", "start_char", "sense_key")):
        try:
            answers.append(_answer(row, place))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return answers


def _answer(row: Mapping[str, str], place: str) -> Answer:
    def text(column: str) -> str | None:
        return files.unguarded(row.get(column, "")) or None

    return Answer(
        document=text("document") or "",
        start_char=_offset(row, "start_char"),
        sense=_sense(row),
        word=text("word"),
        end_char=_offset(row, "end_char") if row.get("end_char") else None,
        lemma=text("lemma"),
        corpus=text("corpus"),
        place=place,
    )


def _offset(row: Mapping[str, str], column: str) -> int:
    number = _WHOLE_NUMBER.fullmatch(row[column])
    if number is None:
        raise InputError(f"{column} is '{row[column]}'. Give a whole number.")
    return int(number.group(1))


def _sense(row: Mapping[str, str]) -> str:
    sense = row.get("sense", row["sense_key"])
    first_choice = _key_of_choice(row, 1)
    if first_choice is None:
        return sense
    if not sense and row["sense_key"] != first_choice:
        return row["sense_key"]  # the user wrote over the run's choice instead
    number = _WHOLE_NUMBER.fullmatch(sense)
    if number is None:
        return sense
    key = _key_of_choice(row, int(number.group(1)))
    if key is None:
        raise InputError(f"It has no choice {sense}. Give the number of one, or a sense's name.")
    return key


def _key_of_choice(row: Mapping[str, str], number: int) -> str | None:
    key = _KEY_IN_CHOICE.search(row.get(_choice_column(number), ""))
    return key.group(1) if key else None
