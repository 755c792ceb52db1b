"""What `teach` gains from 2,000 answers, on severance agreements that no model was trained on.

taught/answers.tsv has a language model's answers to the real requests. taught/sample.tsv has its
labels for a separate random sample of the corpus's rows. Both are model-labelled, and name a use by
its document's digest and its offsets, as training/data/labels does.

No model is asked here, so only the uses that have a stored answer can be taught. Another sense
model would choose partly other uses, which should suit it better than these do.
"""

import csv
import json
import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row
from training.data.modern import text_digest
from wsdengine.api.opening import stored_run
from wsdengine.feedback.naming import NONE
from wsdengine.feedback.questions import Alternative, Answer, Question
from wsdengine.feedback.teacher.prompts import prompts

_LABELS = Path(__file__).parent / "taught"
_RESAMPLES = 2000
_CONTEXT_CHARACTERS = 200

Place = tuple[str, int, int]
"""A use's document, start and end."""


def gain(bench: Bench) -> Iterator[Row]:
    """The uses that were asked about are left out of the sample, so all the gain is learned."""
    db, texts = bench.fresh_database(), agreements(bench.data)
    wsdengine.annotate(list(texts.items()), db=db)
    senses = wsdengine.query("SELECT * FROM sense_meanings", db=db)
    lemmas = {row["sense_key"]: row["lemma"] for row in senses} | {NONE: None}
    questions = _every_question(db, texts, senses)

    # A later tagger may give a word no row, and a later dictionary may lack a sense.
    stored = {_place(row): row["sense"] for row in _table("answers.tsv")}
    usable = {place: key for place, key in stored.items() if place in questions and key in lemmas}
    sample = [
        row
        for row in _table("sample.tsv")
        if _place(row) not in stored and lemmas.keys() & row["right"].split()
    ]
    before = mistakes(db, sample, senses)
    yield {"answers": 0} | described(before, before)

    answers = [
        Answer(*place[:2], key, questions[place].word, lemma=lemmas[key], model="teacher")
        for place, key in usable.items()
    ]
    wsdengine.correct(answers, db=db)
    wsdengine.learn(db=db)
    cost = {"tokens sent": _tokens(db, [questions[place] for place in usable])}
    yield {"answers": len(usable)} | described(mistakes(db, sample, senses), before) | cost
    yield {"answers": len(questions), "tokens sent": _tokens(db, list(questions.values()))}


def _every_question(db: str, texts: dict[str, str], senses: list[Row]) -> dict[Place, Question]:
    """A question for each row, with all the senses of its word."""
    offered = defaultdict(list)
    for sense in senses:
        offered[sense["lemma"], sense["pos"]].append(Alternative(sense["sense_key"], None, None))
    questions = {}
    for row in wsdengine.query("SELECT * FROM sense_assignments", db=db):
        text, start, end = texts[row["document"]], row["start_char"], row["end_char"]
        questions[row["document"], start, end] = Question(
            corpus=row["corpus"],
            document=row["document"],
            start_char=start,
            left=re.sub(r"\s+", " ", text[max(start - _CONTEXT_CHARACTERS, 0) : start]),
            word=row["word"],
            right=re.sub(r"\s+", " ", text[end : end + _CONTEXT_CHARACTERS]),
            lemma=row["lemma"],
            pos=row["pos"],
            sense_key=row["sense_key"],
            confidence=row["confidence"],
            alternatives=offered[row["lemma"], row["pos"]],
        )
    return questions


def _tokens(db: str, questions: list[Question]) -> int:
    """As `teach` estimates them, for requests that ask all these questions in one round."""
    with stored_run(db, None, None) as run:
        return sum(prompt.tokens for prompt in prompts(run.session, run.lexicon.id, questions))


def agreements(data: Path) -> dict[str, str]:
    """Every second one, by digest."""
    with lzma.open(data / "text/contracts.jsonl.xz", "rt", encoding="utf-8", newline="\n") as lines:
        records = map(json.loads, lines)
        texts = [record["text"] for record in records if record["source"] == "contract-severance"]
    return {text_digest(text): text for text in texts[::2]}


def mistakes(db: str, sample: list[Row], senses: list[Row]) -> dict[str, np.ndarray]:
    """Flags for the uses with a wrong sense, and a wrong meaning. `none` is right for no row."""
    shown = wsdengine.query("SELECT document, start_char, sense_key FROM sense_assignments", db=db)
    chosen = {(row["document"], str(row["start_char"])): row["sense_key"] for row in shown}
    meaning = {row["sense_key"]: (row["lemma"], row["pos"], row["meaning"]) for row in senses}
    wrong_sense, wrong_meaning = [], []
    for row in sample:
        key, right = chosen.get((row["document"], row["start"]), NONE), row["right"].split()
        wrong_sense.append(key not in right)
        wrong_meaning.append(meaning.get(key, key) not in [meaning.get(one, one) for one in right])
    return {"sense": np.array(wrong_sense), "meaning": np.array(wrong_meaning)}


def described(after: dict[str, np.ndarray], before: dict[str, np.ndarray]) -> Row:
    """The interval holds the middle 95% of resamples."""
    size = len(after["sense"])
    resamples = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    row: Row = {"sample": size}
    for level, now in after.items():
        gone = 100 * (1 - now[resamples].sum(1) / before[level][resamples].sum(1))
        low, high = np.percentile(gone, [2.5, 97.5])
        share = 100 * (1 - now.sum() / before[level].sum())
        row[f"right {level} %"] = round(100 * (1 - now.mean()), 1)
        row[f"{level} errors gone %"] = f"{share:.0f} ({low:.0f} to {high:.0f})"
    return row


def _place(row: Row) -> Place:
    return row["document"], int(row["start"]), int(row["end"])


def _table(name: str) -> list[Row]:
    with (_LABELS / name).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))
