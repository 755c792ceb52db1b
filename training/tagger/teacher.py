"""Have a spaCy pipeline tag varied plain text, for the tagger to learn from."""

import json
import logging
import lzma
import random
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from training.data.modern import SourceDocument, text_digest
from wsdengine.text.segmenting import sentences

log = logging.getLogger(__name__)

PIPELINE = "en_core_web_md"
# How many sentences are taken from each source.
SENTENCES = {
    "oanc": 16_000, "fiction": 12_000, "wikipedia": 9_000, "onestop": 8_000, "openstax": 6_000,
    "speeches": 3_000, "recipes": 3_000, "goemotions": 24_000, "clothing": 7_000,
    "se-skeptics": 4_000, "se-cooking": 4_000, "se-robotics": 3_000, "se-biology": 1_500,
    "se-coffee": 1_500, "se-beer": 1_500, "banking77": 3_000, "gitbugs-seamonkey": 3_500,
    "gitbugs-hadoop": 2_500, "python": 2_500, "django": 2_500, "postgresql": 2_000,
    "pubmedqa": 2_000, "craft": 1_500, "cochrane": 1_000, "beige-book": 2_000,
    "contract-software_license": 1_200, "contract-construction": 1_000,
    "contract-employment": 1_000, "contract-credit": 800,
}  # fmt: skip
_MOST_WORDS = 36


class TaggedToken(NamedTuple):
    text: str
    space_after: str
    tag: str
    """The Penn Treebank's."""
    lemma: str
    relation: str
    """Its relation to its head in the parse, such as `aux`."""
    name_type: str
    """OntoNotes' type of the name that the token is in, or an empty string."""
    begins_name: bool


class Drawn(NamedTuple):
    """A sentence or a paragraph, and the document that it is from."""

    document: SourceDocument
    text: str


def draw_sentences(data: Path) -> list[Drawn]:
    """A seeded sample of the sentences in the data folder's unlabelled text."""
    by_source: dict[str, list[Drawn]] = defaultdict(list)
    for path in sorted(data.glob("text/*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            for record in map(json.loads, lines):
                source, text = record["source"], record["text"]
                document = SourceDocument(text_digest(text), source, text)
                by_source[source] += [Drawn(document, one) for one in text.split("\n\n")]
    rng = random.Random(0)
    sample: list[Drawn] = []
    for source, wanted in SENTENCES.items():
        rng.shuffle(by_source[source])
        chosen: dict[str, Drawn] = {}
        while by_source[source] and len(chosen) < wanted:
            paragraph = by_source[source].pop()
            text = paragraph.text.replace("’", "'")
            for start, end in pairwise([*sentences.sentence_starts(text, [0]), None]):
                words = text[start:end].split()
                if 1 < len(words) <= _MOST_WORDS:
                    chosen[" ".join(words)] = paragraph._replace(text=" ".join(words))
        sample += chosen.values()
    return sample


def tag(texts: list[str]) -> list[list[TaggedToken]]:
    """The teacher's tokens for each text."""
    import spacy

    tagged = []
    for doc in spacy.load(PIPELINE).pipe(texts, batch_size=128):
        tagged.append([
            TaggedToken(
                token.text, token.whitespace_, token.tag_, token.lemma_, token.dep_,
                token.ent_type_, token.ent_iob_ == "B",
            )
            for token in doc
        ])  # fmt: skip
        if len(tagged) % 10_000 == 0:
            log.info("the teacher has tagged %d of %d sentences", len(tagged), len(texts))
    return tagged
