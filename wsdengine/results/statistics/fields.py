"""What a corpus's metadata holds, so that users can choose what to compare."""

from dataclasses import dataclass

from wsdengine.db.database import Session
from wsdengine.results.selecting import metadata, speakers
from wsdengine.results.selecting.texts import SelectedTexts


@dataclass(frozen=True)
class FieldValue:
    value: str
    documents: int
    words: int


@dataclass(frozen=True)
class Field:
    name: str
    documents: int
    """How many have a value for it."""
    distinct_values: int
    values: list[FieldValue]
    """The first ones, in order."""
    bins: dict[str, list[str]]
    """Each `bin` that suits it, with its groups, which `where` takes: {"10": ["1990..1999"]}."""


def describe(session: Session, whole: SelectedTexts, limit: int | None) -> list[Field]:
    fields = []
    for name in metadata.field_names(session, [whole.corpus.id]):
        field_values = metadata.FieldValues(session, [whole.corpus.id], name)
        groups = field_values.groups()
        values = [
            FieldValue(value, len(texts), int(whole.text_words[whole.positions(texts)].sum()))
            for value, texts in list(groups.items())[: limit or None]
        ]
        documents = sum(len(texts) for texts in groups.values())
        fields.append(Field(name, documents, len(groups), values, field_values.useful_bins()))
    if speakers.is_speaker_field(session, [whole.corpus.id], speakers.SPEAKER):
        fields.append(_of_speakers(whole, limit))
    return fields


def _of_speakers(whole: SelectedTexts, limit: int | None) -> Field:
    shares = speakers.Shares(whole.session, whole.corpus.id, whole.text_ids, whole.text_words)
    groups = speakers.field_values(whole.session, shares.speakers).groups()
    values = [
        FieldValue(speaker, len(positions), int(shares.words[positions].sum()))
        for speaker, positions in list(groups.items())[: limit or None]
    ]
    documents = {text for positions in groups.values() for text in shares.text_ids[positions]}
    return Field(speakers.SPEAKER, len(documents), len(groups), values, bins={})
