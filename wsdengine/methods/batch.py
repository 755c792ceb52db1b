"""A batch of passages as a method sees it: its targets, their candidates, and bags built by SQL."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from wsdengine.corpus import frames
from wsdengine.db import arrays, tables
from wsdengine.db.database import Session
from wsdengine.lexicon.lexicon import Senses
from wsdengine.methods import candidates
from wsdengine.methods.candidates import Candidates
from wsdengine.methods.candidates import Targets as Targets
from wsdengine.records import Kind
from wsdengine.scoring.groups import Groups

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SEPARATOR = "\x01"


class Passage(Protocol):
    """What a method may ask of a row of bags/passages.sql."""

    @property
    def id(self) -> int: ...
    @property
    def text_id(self) -> int: ...
    @property
    def document(self) -> str: ...
    @property
    def words(self) -> int: ...


@dataclass(frozen=True)
class Bags:
    """A row of counts per context, and the row that each target is in."""

    counts: "csr_array"
    of_target: np.ndarray


class PassageText(NamedTuple):
    """A row of bags/passage_texts.sql."""

    id: int
    text_id: int
    start_char: int
    first_sentence: int
    is_tokenised: bool
    marks: str | None
    text: str
    sentence_starts: str
    frame: str | None = None


def passage_texts(session: Session, passage_ids: list[int]) -> list[PassageText]:
    return session.rows_as(PassageText, "bags/passage_texts", passages=passage_ids)


@dataclass(frozen=True)
class JoinedText:
    """Passages end to end. Adding a passage's `shift` turns its document's offsets into these."""

    rows: Sequence[PassageText]
    text: str
    """With spaces in place of the passages' frames."""
    passage_starts: np.ndarray
    sentence_starts: np.ndarray
    shift: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[PassageText]) -> "JoinedText":
        starts = Groups(np.array([len(row.text) + 1 for row in rows], np.int64)).first
        shift = starts - np.array([row.start_char for row in rows], np.int64)
        sentences, sizes = arrays.unpack([row.sentence_starts for row in rows])
        sentences = np.sort(sentences + np.repeat(shift, sizes))
        text = "\n".join(frames.blanked(row.text, frames.unpacked(row.frame)) for row in rows)
        return cls(rows, text, starts, sentences, shift)


@dataclass(frozen=True)
class _Origin:
    """What a batch was read from. The batches that are made from it share this."""

    session: Session
    passages: Sequence[Passage]
    senses: Senses
    _results: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict)

    @cached_property
    def passage_ids(self) -> list[int]:
        return [passage.id for passage in self.passages]

    @cached_property
    def text(self) -> JoinedText:
        return JoinedText.of(passage_texts(self.session, self.passage_ids))

    def columns(self, statement: str, **parameters: Any) -> list[tuple[Any, ...]]:
        """A statement's result for these passages. It runs once, however many sources ask."""
        key = f"{statement} {parameters}"
        if key not in self._results:
            ids = self.passage_ids
            self._results[key] = self.session.columns(statement, passages=ids, **parameters)
        return self._results[key]


class Batch:
    """Some passages as a method sees them: their targets, and each target's candidate senses.

    The arrays about candidates are flat, and `candidates` groups them by target.
    `count` is how often a sense was tagged. `rank` is its place among its own lemma's senses, so
    where two lemmas compete each has a first sense.
    """

    def __init__(self, origin: _Origin, targets: Targets, listed: Candidates | None = None) -> None:
        self._origin, self._given = origin, listed
        self.passages, self.targets = origin.passages, targets

    @classmethod
    def read(
        cls,
        session: Session,
        passages: Sequence[Passage],
        senses: Senses,
        entries: list[int] | None = None,
    ) -> "Batch":
        """The targets of some passages, in order of id. With `entries`, only the uses of those."""
        origin = _Origin(session, passages, senses)
        targets = _read_targets(origin, entries)
        return cls(origin, targets)

    @cached_property
    def _listed(self) -> Candidates:
        """The plain candidates are listed only if they are used, since some methods want others."""
        return self._given or candidates.as_analysed(self.targets, self._origin.senses)

    @cached_property
    def candidates(self) -> Groups:
        return Groups(np.bincount(self._listed.target, minlength=len(self.targets)))

    @cached_property
    def entry(self) -> np.ndarray:
        return self._listed.entry

    @cached_property
    def sense(self) -> np.ndarray:
        return self._listed.sense

    @cached_property
    def synset(self) -> np.ndarray:
        return self._listed.synset

    @cached_property
    def count(self) -> np.ndarray:
        return self._listed.count

    @cached_property
    def rank(self) -> np.ndarray:
        return self._listed.rank

    @cached_property
    def kind(self) -> np.ndarray:
        return self._listed.kind

    def only(self, chosen: np.ndarray) -> "Batch":
        """Some of the targets, by flags or by position, each with the candidates that it has."""
        groups = Groups(self.candidates.sizes[chosen])
        listed = self._listed.take(groups.counting_from(self.candidates.first[chosen]))
        return Batch(self._origin, self.targets.take(chosen), replace(listed, target=groups.owner))

    def plain(self) -> "Batch":
        """The same targets, with only the candidates that `read` gave."""
        return Batch(self._origin, self.targets)

    def with_alternatives(self) -> "Batch":
        """The same targets, with senses of the other letter case and of a second lemma too."""
        listed = candidates.with_alternatives(self.targets, self._origin.senses)
        return Batch(self._origin, self.targets, listed)

    def with_candidates(self, owner: np.ndarray, sense: np.ndarray, synset: np.ndarray) -> "Batch":
        """A copy of the batch with more candidates.

        Each new sense follows the candidates of its `owner`, as an uncounted sense of that lemma.
        """
        extra = Candidates(
            target=owner,
            entry=self.targets.entry[owner],
            sense=sense,
            synset=synset,
            count=np.zeros(len(owner), np.int32),
            rank=self.candidates.sizes[owner] + 1,
            kind=np.full(len(owner), Kind.COMMON | Kind.PROPER | Kind.BODY),
        )
        return Batch(self._origin, self.targets, self._listed.followed_by(extra))

    @cached_property
    def is_other_case(self) -> np.ndarray:
        """Per candidate: whether the sense is written in another letter case than the word."""
        return np.asarray(self.kind & self.candidates.spread(self.targets.kinds) == 0)

    @cached_property
    def is_other_lemma(self) -> np.ndarray:
        """Per candidate: whether the sense is of the target's second lemma."""
        return np.asarray(self.entry != self.candidates.spread(self.targets.entry))

    @property
    def text(self) -> JoinedText:
        return self._origin.text

    def window_bags(self, reach: int) -> Bags:
        """Entries within `reach` sentences; with 0, those of the sentence alone."""
        return self.sentence_and_window_bags(reach)[1]

    def sentence_and_window_bags(self, reach: int) -> tuple[Bags, Bags]:
        """`window_bags(0)` and `window_bags(reach)`, for the cost of one."""
        sentences, windows = self._entry_bags(
            "bags/window_entries", self.targets.sentence, reach=reach
        )
        return sentences, windows

    def paragraph_bags(self) -> Bags:
        return self._entry_bags("bags/paragraph_entries", self.targets.sentence)[0]

    def passage_bags(self) -> Bags:
        return self._entry_bags("bags/passage_entries", self.targets.sentence)[0]

    def neighbour_bags(self, reach: int) -> Bags:
        """The entries of the `reach` nouns, verbs or adjectives on each side."""
        before, after = self._entry_bags("bags/neighbour_entries", self.targets.start, reach=reach)
        return Bags(before.counts + after.counts, before.of_target)

    def word_bags(self, reach: int) -> tuple[Bags, dict[str, int]]:
        """Words as written within `reach` sentences, and the column of each word."""
        (packed,), of_target = self._contexts(
            "bags/window_words", self.targets.sentence, reach=reach, separator=_SEPARATOR
        )
        bags = [text.split(_SEPARATOR) for text in packed]
        words = list(chain.from_iterable(bags))
        distinct = dict.fromkeys([*self.targets.word, *words])
        column_of = {word: column for column, word in enumerate(distinct)}
        columns = np.fromiter(map(column_of.__getitem__, words), np.int64, len(words))
        sizes = np.array(list(map(len, bags)))
        return Bags(_counted(columns, sizes, len(column_of)), of_target), column_of

    def _entry_bags(self, statement: str, places: np.ndarray, **parameters: Any) -> list[Bags]:
        columns, of_target = self._contexts(statement, places, **parameters)
        entry_count = len(self._origin.senses.first) - 1
        return [
            Bags(_counted(*arrays.unpack(packed), entry_count), of_target) for packed in columns
        ]

    def _contexts(
        self, statement: str, places: np.ndarray, **parameters: Any
    ) -> tuple[list[list[str]], np.ndarray]:
        """The packed bags of the contexts that hold a target, and which of them each target is in.

        A statement gives each context's passage and first place, then one or more of its bags.
        `places` has each target's place, which is a sentence or an offset.
        """
        ids = self._origin.passage_ids
        passage, first, *parts = self._origin.columns(statement, **parameters)
        context_keys = _sort_key(np.searchsorted(ids, passage), np.array(first))
        order = np.argsort(context_keys)
        target_keys = _sort_key(self.targets.passage, places)
        context = np.searchsorted(context_keys[order], target_keys, "right") - 1
        used, of_target = np.unique(context, return_inverse=True)
        return [np.array(packed, object)[order[used]].tolist() for packed in parts], of_target


def _counted(columns: np.ndarray, sizes: np.ndarray, width: int) -> "csr_array":
    # SciPy is slow to import, and neither analysis nor the baselines need it.
    from wsdengine.scoring import sparse

    return sparse.from_lists(columns, sizes, width)


def _read_targets(origin: _Origin, entries: list[int] | None) -> Targets:
    lists = origin.session.row(
        "bags/targets",
        passages=origin.passage_ids,
        every_entry=entries is None,
        entries=entries or [0],
    )
    targets = Targets(
        passage=np.searchsorted(origin.passage_ids, arrays.integers(lists.passage_id)),
        sentence=arrays.integers(lists.sentence),
        start=arrays.integers(lists.start_char),
        entry=arrays.integers(lists.entry_id),
        kinds=arrays.integers(lists.kinds),
        word=arrays.strings(lists.word),
        source_id=arrays.strings(lists.source_id),
        certainty=arrays.integers(lists.certainty) / tables.CONFIDENCE_SCALE,
        letter_case=arrays.integers(lists.letter_case),
        other_entry=arrays.integers(lists.other_entry_id),
        other_share=arrays.integers(lists.other_share) / tables.CONFIDENCE_SCALE,
    )
    return targets.take(np.argsort(_sort_key(targets.passage, targets.start), kind="stable"))


def _sort_key(passage: np.ndarray, place: np.ndarray) -> np.ndarray:
    """One number that orders by passage and then by place."""
    return np.asarray(passage.astype(np.int64) << 32 | place)
