"""Have a spaCy pipeline tag varied plain text, for the tagger to learn from."""

import json
import logging
import lzma
import random
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from wsdengine.text.segmenting import sentences

log = logging.getLogger(__name__)

PIPELINE = "en_core_web_md"
# Sentences taken from each source. Those whose terms ask us to share alike are left out.
SENTENCES = {"oanc": 30_000, "openstax": 14_000, "fiction": 30_000, "recipes": 4_000}
_WORDS_IN_A_SENTENCE = range(3, 31)


class TaggedToken(NamedTuple):
    text: str
    space_after: str
    tag: str
    """The Penn Treebank's."""
    lemma: str
    name_type: str
    """OntoNotes' type of the name that the token is in, or an empty string."""


def tagged_sentences(plain_text: Path, work: Path) -> list[list[TaggedToken]]:
    """The teacher's tags, which are kept in `work` so that a second run need not make them."""
    kept = work / "tagger-teacher.jsonl"
    if not kept.exists():
        draft = kept.with_suffix(".part")
        _tag(_sample(plain_text), draft)
        draft.replace(kept)
    with kept.open(encoding="utf-8") as lines:
        return [list(map(TaggedToken._make, json.loads(line))) for line in lines]


def _sample(plain_text: Path) -> list[str]:
    by_source = defaultdict(list)
    with lzma.open(plain_text, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if record["source"] in SENTENCES:
                by_source[record["source"]] += record["text"].split("\n\n")
    rng = random.Random(0)
    sample = []
    for source, paragraphs in by_source.items():
        rng.shuffle(paragraphs)
        chosen: list[str] = []
        while paragraphs and len(chosen) < SENTENCES[source]:
            paragraph = paragraphs.pop().replace("’", "'")
            for start, end in pairwise([*sentences.sentence_starts(paragraph, [0]), None]):
                words = paragraph[start:end].split()
                if len(words) in _WORDS_IN_A_SENTENCE:
                    chosen.append(" ".join(words))
        sample += chosen
    return sample


def _tag(texts: list[str], output: Path) -> None:
    import spacy

    pipeline = spacy.load(PIPELINE, exclude=["parser"])
    with output.open("w", encoding="utf-8") as file:
        for number, doc in enumerate(pipeline.pipe(texts, batch_size=128)):
            tokens = [
                TaggedToken(
                    token.text, token.whitespace_, token.tag_, token.lemma_, token.ent_type_
                )
                for token in doc
            ]
            print(json.dumps(tokens), file=file)
            if number % 10_000 == 0:
                log.info("the teacher has tagged %d of %d sentences", number, len(texts))
