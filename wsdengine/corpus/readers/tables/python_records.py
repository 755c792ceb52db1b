"""Documents that a program hands over: mappings, (id, text) pairs or `Document`s."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from wsdengine import files
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.readers.tables import rows
from wsdengine.corpus.readers.tables.rows import Row, Unusable
from wsdengine.records import FROM_PYTHON, Document


def read(records: Iterable[object], options: ReadOptions, notes: Notes) -> Iterator[Document]:
    repeats: Counter[str] = Counter()

    def name_by_text(text: str) -> str:
        # Named by position, the next call's first record would clash with this call's.
        name = "text-" + files.digest(text.encode(errors="replace"))[:12]
        repeats[name] += 1
        return name if repeats[name] == 1 else f"{name}-{repeats[name]}"

    def items() -> Iterator[Row | Document]:
        for position, record in enumerate(records, 1):
            if isinstance(record, Document):
                text = rows.cell_text(record.text)
                name = rows.id_text(record.name) or name_by_text(text)
                yield replace(record, name=name, text=text)
            else:
                yield Row(position, _cells(record, options))

    return rows.documents(items(), "record", FROM_PYTHON, options, notes, name_by_text)


def _cells(record: object, options: ReadOptions) -> Mapping[str, object] | Unusable:
    if hasattr(record, "_asdict"):
        record = record._asdict()
    if isinstance(record, Mapping):
        return record
    if isinstance(record, tuple) and len(record) == 2:
        return {options.id_column or "id": record[0], options.text_columns[0]: record[1]}
    return Unusable("it is not a record; give a mapping with 'text', or (id, text)")
