"""Divide a corpus's texts among their speakers, so that statistics can compare those.

A *share* is all that one speaker says in one text. The words of a text that are nobody's are a
share too. Where a command names `speaker`, it counts shares in place of whole texts.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from wsdengine.corpus.word_index import places, text_of
from wsdengine.db.database import Session
from wsdengine.results.selecting.metadata import FieldValues, field_names

SPEAKER = "speaker"
"""As a field, this stands for a transcript's speakers, unless the metadata has such a field."""
_NOBODY = ""


def is_speaker_field(session: Session, corpus_ids: Sequence[int], field: str | None) -> bool:
    return (
        field == SPEAKER
        and bool(session.value("statistics/has_speakers", corpora=list(corpus_ids)))
        and SPEAKER not in field_names(session, corpus_ids)
    )


class Shares:
    """`text_ids`, `words` and `speakers` have a value for each share, in the order of the texts."""

    def __init__(
        self, session: Session, corpus_id: int, text_ids: np.ndarray, text_words: np.ndarray
    ) -> None:
        turns = session.rows("statistics/turns", corpus=corpus_id)
        unclaimed = dict(zip(text_ids.tolist(), text_words.tolist(), strict=True))
        words: Counter[tuple[int, str]] = Counter()
        for turn in turns:
            words[turn.text_id, turn.speaker] += turn.words
            unclaimed[turn.text_id] -= turn.words
        with_speakers = {turn.text_id for turn in turns}
        for text_id, count in unclaimed.items():
            if count > 0 or text_id not in with_speakers:
                words[text_id, _NOBODY] = count

        shares = sorted(words)
        self.text_ids = np.array([text_id for text_id, _ in shares], np.int64)
        self.speakers = [speaker for _, speaker in shares]
        self.words = np.array([words[share] for share in shares], np.int64)

        # An empty turn comes first, so that every place has a turn that starts before it.
        position_of = {share: position for position, share in enumerate(shares)}
        rows = [(0, 0, 0, 0)]
        rows += [
            (turn.text_id, turn.start_char, turn.end_char, position_of[turn.text_id, turn.speaker])
            for turn in turns
        ]
        text, start, end, self._share_of_turn = np.array(rows, np.int64).T
        self._starts, self._ends = places(text, start), places(text, end)

    def at(self, some_places: np.ndarray) -> np.ndarray:
        """The position of the share that each place lies in."""
        turn = np.searchsorted(self._starts, some_places, "right") - 1
        # The words that are nobody's are the first share of their text.
        nobodys = np.searchsorted(self.text_ids, text_of(some_places))
        return np.where(some_places < self._ends[turn], self._share_of_turn[turn], nobodys)


def field_values(session: Session, speakers: Sequence[str]) -> FieldValues:
    """The speakers of some shares as a field. It gives positions in `speakers`, not text ids."""
    positions = defaultdict(list)
    for position, speaker in enumerate(speakers):
        positions[speaker].append(position)
    given = {speaker: np.array(listed, np.int64) for speaker, listed in positions.items()}
    return FieldValues(session, [], SPEAKER, given)
