"""What `teach` gains from 2,000 answers, on severance agreements that no model was trained on.

taught/answers.tsv has a language model's answers to the real requests. taught/sample.tsv has its
labels for a separate random sample of the corpus's rows. Both are model-labelled, and name a use by
its document's digest and its offsets, as training/data/labels does.
"""

import csv
import json
import lzma
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row
from training.data.modern import text_digest

_LABELS = Path(__file__).parent / "taught"
_RESAMPLES = 2000


def gain(bench: Bench) -> Iterator[Row]:
    """The uses were chosen for the models of the time, so later models gain somewhat less."""
    db, texts = bench.fresh_database(), agreements(bench.data)
    wsdengine.annotate(list(texts.items()), db=db, workers=1)
    answers = _table("answers.tsv")
    asked = {(row["document"], row["start"]) for row in answers}
    sample = [row for row in _table("sample.tsv") if (row["document"], row["start"]) not in asked]
    before = mistakes(db, sample)
    yield described("untaught", before, before)

    stored = 0
    for row in answers:
        start, end = int(row["start"]), int(row["end"])
        word = texts[row["document"]][start:end]
        answer = wsdengine.Answer(row["document"], start, row["sense"], word, model="teacher")
        with suppress(wsdengine.InputError):  # A later dictionary may lack the word or the sense.
            wsdengine.correct(answer, db=db)
            stored += 1
    wsdengine.learn(db=db)
    yield described(f"after {stored:,} answers", mistakes(db, sample), before)


def agreements(data: Path) -> dict[str, str]:
    """Every second one, by digest."""
    with lzma.open(data / "text/contracts.jsonl.xz", "rt", encoding="utf-8", newline="\n") as lines:
        records = map(json.loads, lines)
        texts = [record["text"] for record in records if record["source"] == "contract-severance"]
    return {text_digest(text): text for text in texts[::2]}


def mistakes(db: str, sample: list[Row]) -> dict[str, np.ndarray]:
    """Flags for the uses with a wrong sense, and a wrong meaning. `none` is right for no row."""
    shown = wsdengine.query("SELECT document, start_char, sense_key FROM sense_assignments", db=db)
    chosen = {(row["document"], str(row["start_char"])): row["sense_key"] for row in shown}
    meaning = {
        row["sense_key"]: (row["lemma"], row["pos"], row["meaning"])
        for row in wsdengine.query("SELECT * FROM sense_meanings", db=db)
    }
    wrong_sense, wrong_meaning = [], []
    for row in sample:
        key, right = chosen.get((row["document"], row["start"]), "none"), row["right"].split()
        wrong_sense.append(key not in right)
        wrong_meaning.append(meaning.get(key, key) not in [meaning.get(one, one) for one in right])
    return {"sense": np.array(wrong_sense), "meaning": np.array(wrong_meaning)}


def described(name: str, after: dict[str, np.ndarray], before: dict[str, np.ndarray]) -> Row:
    """The interval holds the middle 95% of resamples."""
    size = len(after["sense"])
    resamples = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    row: Row = {"corpus": name, "sample": size}
    for level, now in after.items():
        gone = 100 * (1 - now[resamples].sum(1) / before[level][resamples].sum(1))
        low, high = np.percentile(gone, [2.5, 97.5])
        share = 100 * (1 - now.sum() / before[level].sum())
        row[f"right {level} %"] = round(100 * (1 - now.mean()), 1)
        row[f"{level} errors gone %"] = f"{share:.0f} ({low:.0f} to {high:.0f})"
    return row


def _table(name: str) -> list[Row]:
    with (_LABELS / name).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))
