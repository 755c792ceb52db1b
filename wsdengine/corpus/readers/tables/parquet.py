"""Parquet: its rows, a few at a time."""

from collections.abc import Iterator, Sequence

import pyarrow
import pyarrow.parquet

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.tables.rows import Row, Unusable
from wsdengine.errors import first_line

_BATCH_ROWS = 256


def read(file: Input) -> Iterator[Row]:
    position = 0
    table = pyarrow.parquet.ParquetFile(file.stream)
    for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
        columns = [_values(column) for column in batch.columns]
        names = batch.schema.names
        for values in zip(*columns, strict=True):
            position += 1
            yield Row(position, dict(zip(names, values, strict=True)))


def _values(column: pyarrow.Array) -> Sequence[object]:
    """What Python cannot hold, such as nanoseconds or the year 10000, is read as text."""
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError, pyarrow.ArrowException):
        pass
    try:
        return list(column.cast(pyarrow.string()).to_pylist())
    except (ValueError, pyarrow.ArrowException) as error:
        return [Unusable(f"cannot be read ({first_line(error)}); save it as text")] * len(column)
