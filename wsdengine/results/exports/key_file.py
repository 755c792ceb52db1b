"""A run's answers as a key file, which the Senseval and SemEval scorers read."""

from pathlib import Path

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.results.instances import document_id
from wsdengine.results.stored import Stored


def write(stored: Stored, path: Path) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for chunk in stored.chunks():
            # This is `instance_id`, with the work that depends on the document done once.
            names = {passage.document: document_id(passage.document) for passage in chunk.passages}
            columns = chunk.columns
            for document, start, sense_id, source_id in zip(
                columns.document,
                columns.start_char.tolist(),
                columns.sense_id.tolist(),
                columns.source_id,
                strict=True,
            ):
                instance = source_id or f"{names[document]}@{start}"
                if source_id == document:
                    instance = _with_item(stored, document)
                file.write(f"{instance} {stored.senses[sense_id].sense_key}\n")
            count += chunk.size
    return count


def _with_item(stored: Stored, instance: str) -> str:
    """Put the target word before a lexical sample's instance, as the scorer expects."""
    query = sa.select(tables.texts.c.metadata).filter_by(
        corpus_id=stored.corpus.id, name=instance, state=tables.TextState.LIVE
    )
    metadata = stored.session.value(query)
    if "item" not in metadata:
        return instance
    word = metadata["item"].rsplit(".", 1)[0]
    return f"{word} {instance}"
