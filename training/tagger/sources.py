"""Read everything that the tagger learns from, less whatever overlaps a test set."""

import logging
from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from training import checkpoints
from training.data import labelled, modern
from training.tagger import conventions, own_labels, penn, semcor, teacher
from training.tagger.lexicon import TrainingLexicon
from training.tagger.words import Tagged

log = logging.getLogger(__name__)


class Sources(NamedTuple):
    semcor: list[Tagged]
    taught: list[Tagged]
    """Plain text with the teacher's tags."""
    uses: list[Tagged]
    """Sentences in which a word or a few have our sense labels."""
    written: list[Tagged]
    """Sentences that were written for the tagger."""
    held_out: list[Tagged]
    """SemCor's documents that are kept for tuning."""


def read_sources(data: Path, lexicon: TrainingLexicon, tests: list[str], work: Path) -> Sources:
    """`tests` are texts that must not be learned from. `work` keeps the teacher's tags."""
    for half in (modern.TUNING, modern.TEST):
        tests = tests + [passage.text for passage in modern.evaluation_passages(data, half)]
    of_semcor: dict[bool, list[Tagged]] = {True: [], False: []}
    for sentence, is_held_out in semcor.sentences(data / "training/semcor.tar.xz", lexicon):
        of_semcor[is_held_out].append(conventions.relabelled(sentence))
    sources = Sources(
        semcor=labelled.without_overlap(of_semcor[False], tests),
        taught=_taught(data, lexicon, tests, work),
        uses=labelled.without_overlap(_uses(data, lexicon), tests),
        written=labelled.without_overlap(own_labels.written_sentences(), tests),
        held_out=of_semcor[True],
    )
    log.info("sentences: %s", {name: len(part) for name, part in sources._asdict().items()})
    return sources


def _taught(data: Path, lexicon: TrainingLexicon, tests: list[str], work: Path) -> list[Tagged]:
    drawn = teacher.draw_sentences(data)
    texts = [sentence.text for sentence in drawn]
    path = checkpoints.checkpoint_path(work, "tagger-teacher", teacher, teacher.PIPELINE, texts)
    tags = dict(zip(texts, checkpoints.checkpoint(path, lambda: teacher.tag(texts)), strict=True))
    allowed = (sentence for sentence in drawn if not modern.is_set_aside(sentence.document))
    return [
        conventions.relabelled(penn.labelled(tags[sentence.text], lexicon))
        for sentence in labelled.without_overlap(allowed, tests)
    ]


def _uses(data: Path, lexicon: TrainingLexicon) -> list[Tagged]:
    documents = modern.source_documents(data)
    by_excerpt = defaultdict(list)
    for use in chain(modern.labelled_uses(data), modern.written_examples()):
        document = documents.get(use.excerpt.split()[0])
        if not document or not (modern.is_set_aside(document) or modern.is_held_out(use.text)):
            by_excerpt[use.excerpt].append(use)
    return [
        sentence for uses in by_excerpt.values() for sentence in own_labels.from_uses(uses, lexicon)
    ]
