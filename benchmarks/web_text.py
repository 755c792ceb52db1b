"""How often a word of web text gets its right lemma and part of speech, by the EWT treebank."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import wsdengine
from benchmarks.bench import Bench, Row

_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_ENTRIES = "SELECT DISTINCT lemma, pos FROM entries"


class GoldWord(NamedTuple):
    start: int
    end: int
    lemma: str
    pos: str


class Sentence(NamedTuple):
    text: str
    words: list[GoldWord]


def read_halves(path: Path) -> dict[str, list[Sentence]]:
    """The documents go in turn to the half that is tuned on and to the half that is not."""
    halves: dict[str, list[Sentence]] = {"tuning": [], "test": []}
    documents = path.read_text(encoding="utf-8").split("# newdoc")[1:]
    for number, document in enumerate(documents):
        half = halves["test" if number % 2 else "tuning"]
        half += map(_sentence, document.strip().split("\n\n"))
    return halves


def _sentence(block: str) -> Sentence:
    text = block.partition("# text = ")[2].partition("\n")[0]
    words, end = [], 0
    for number, *fields in (line.split("\t") for line in block.splitlines()):
        if number.isdigit() and (start := text.find(fields[0], end)) >= 0:
            form, lemma, tag = fields[:3]
            end = start + len(form)
            if tag in _PARTS_OF_SPEECH:
                words.append(GoldWord(start, end, lemma.lower(), _PARTS_OF_SPEECH[tag]))
    return Sentence(text, words)


def accuracy(bench: Bench) -> Iterator[Row]:
    """Percentages of the treebank's content words that the lexicon has.

    The treebank joins no multiwords, so a word inside a multiword's row is not counted.
    """
    db = bench.lexicon_database
    entries = {(row["lemma"], row["pos"]) for row in wsdengine.query(_ENTRIES, db=db)}
    halves = read_halves(bench.data / "text/en_ewt-ud-dev.conllu")
    for system in bench.systems:
        with wsdengine.Disambiguator(db=db, method=system.method, options=system.options) as engine:
            for half, sentences in halves.items():
                outcomes: Counter[str] = Counter()
                answers = engine.pipe([sentence.text for sentence in sentences])
                for sentence, rows in zip(sentences, answers, strict=True):
                    known = [word for word in sentence.words if (word.lemma, word.pos) in entries]
                    outcomes.update(_outcome(word, rows) for word in known)
                del outcomes["multiword"]
                yield {
                    "system": system.name,
                    "half": half,
                    "words": outcomes.total(),
                    "right": round(100 * outcomes["right"] / outcomes.total(), 2),
                    "no row": round(100 * outcomes["no row"] / outcomes.total(), 2),
                }


def _outcome(word: GoldWord, rows: list[wsdengine.Assignment]) -> str:
    for row in rows:
        if row.start_char < word.end and row.end_char > word.start:
            if (row.lemma, row.pos) == (word.lemma, word.pos):
                return "right"
            return "wrong" if (row.start_char, row.end_char) == word[:2] else "multiword"
    return "no row"
