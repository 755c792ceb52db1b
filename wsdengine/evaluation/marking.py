"""Mark answers against a gold key, by any division of its instances."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.evaluation import metrics
from wsdengine.evaluation.answers import Answers
from wsdengine.evaluation.keys import Key
from wsdengine.evaluation.metrics import Marks, Score
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.lexicon import Lexicon

DIVISIONS = ("pos", "set", "rarity", "lemma")
SUPERSENSE = "supersense"

_POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
# In a union of test sets, an id such as senseval2.d000.s000.t000 begins with its set's name.
_SET_IN_ID = re.compile(r"(.+?)\.d\d+\b")
_TUNING_SET = "semeval2007"
_UNTUNED_SETS = f"all but {_TUNING_SET}"
_KEYS_A_QUERY = 10_000


@dataclass(frozen=True)
class Evaluation:
    scores: list[Score]
    notes: list[str]

    def f1(self, group: str = "all") -> float:
        """Of the first system."""
        return next(score.f1 for score in self.scores if score.group == group)


class _Named(NamedTuple):
    """What the lexicon knows of a name in a key file, which may be nothing."""

    name: str
    synset_id: int | None = None
    supersense: str | None = None
    lemma: str = ""
    pos: str = ""
    uses: int = 0
    first_key: str = ""
    """The key of the first sense of the same lemma and part of speech."""
    sense_id: int = 0
    entry_id: int = 0

    @property
    def is_sense_key(self) -> bool:
        """Any other name that the lexicon knows, such as bank.n.02, stands for a whole synset."""
        return bool(self.lemma)


class Marker:
    """Marks any number of systems against one gold key.

    With `coarse`, senses of one group count as the same. It is SUPERSENSE, or each sense's group.
    """

    def __init__(
        self, lexicon: Lexicon, gold: Key, coarse: Mapping[str, str] | str | None = None
    ) -> None:
        self.gold = gold
        self.notes: list[str] = []
        self._lexicon = lexicon
        self._coarse = coarse
        self._named: dict[str, _Named] = {}
        self._look_up("The gold key", gold)
        if isinstance(coarse, Mapping) and self._named.keys().isdisjoint(coarse):
            raise InputError("The sense map names none of the gold key's senses. Give its own map.")

    def first_senses(self) -> Answers:
        """The answers of a system that is told each lemma, and takes its first sense."""
        gold_senses = {instance: self._gold_sense(instance) for instance in self.gold}
        key = {instance: [sense.first_key] for instance, sense in gold_senses.items() if sense}
        return Answers("first-sense", key)

    def keep_where_first_sense_is_wrong(self) -> None:
        wrong = self._where_first_sense_is_wrong()
        if not wrong:
            raise InputError("The first sense is always right here. Leave out --first-sense-wrong.")
        self.gold = {instance: self.gold[instance] for instance in self.gold if instance in wrong}

    def marks(self, answers: Answers) -> Marks:
        key = {instance: answers.key[instance] for instance in self.gold if instance in answers.key}
        if not key:
            given = f"ids such as {next(iter(answers.key))}" if answers.key else "no marked targets"
            raise InputError(
                f"The gold key matches no instance of {answers.system}: it has ids such as "
                f"{next(iter(self.gold))}, against {given}. Give the key that belongs to the data."
            )
        self._look_up(answers.system, key)
        return Marks(
            credit=self._credits(key, self._agree),
            answered=np.array([instance in key for instance in self.gold], float),
            confidences=[answers.confidences.get(instance, []) for instance in self.gold],
            meaning_credit=self._credits(key, self._share_a_meaning),
            meanings=np.array([self._meanings_to_choose_from(instance) for instance in self.gold]),
        )

    def scores(self, answers: Answers, baseline: Answers, by: Iterable[str]) -> list[Score]:
        """A score for all the instances, then one for each group of each division in `by`."""
        marks, baseline_marks = self.marks(answers), self.marks(baseline)
        groups = {"all": list(range(len(self.gold)))}
        for division in by:
            groups |= self._divide(division)
        return [
            metrics.score(answers.system, group, marks.take(members), baseline_marks.take(members))
            for group, members in groups.items()
        ]

    def _credits(self, key: Key, agree: Callable[[_Named, _Named], bool]) -> np.ndarray:
        """For each instance. Several answers to one instance share its credit."""
        credits = []
        for instance, gold_names in self.gold.items():
            gold = [self._named[name] for name in gold_names]
            answers = [self._named[name] for name in key.get(instance, [])]
            right = [any(agree(answer, sense) for sense in gold) for answer in answers]
            credits.append(sum(right) / len(right) if right else 0.0)
        return np.array(credits)

    def _share_a_meaning(self, answer: _Named, gold: _Named) -> bool:
        if answer.is_sense_key and gold.is_sense_key:
            meanings = self._lexicon.meanings
            return bool(meanings[answer.sense_id] == meanings[gold.sense_id])
        return _is_same_sense(answer, gold)

    def _meanings_to_choose_from(self, instance: str) -> int:
        sense = self._gold_sense(instance)
        if sense is None:
            return 0
        senses = self._lexicon.senses
        first, stop = np.searchsorted(senses.entry, np.array([0, 1], np.int32) + sense.entry_id)
        return len(set(self._lexicon.meanings[senses.id[first:stop]].tolist()))

    def _agree(self, answer: _Named, gold: _Named) -> bool:
        if answer.name == gold.name:
            return True
        if self._coarse == SUPERSENSE:
            return answer.supersense is not None and answer.supersense == gold.supersense
        if isinstance(self._coarse, Mapping):
            groups = self._coarse
            return groups.get(answer.name, answer.name) == groups.get(gold.name, gold.name)
        return _is_same_sense(answer, gold)

    def _gold_sense(self, instance: str) -> _Named | None:
        """The first of an instance's gold senses whose lemma is known."""
        senses = (self._named[name] for name in self.gold[instance])
        return next((sense for sense in senses if sense.is_sense_key), None)

    def _where_first_sense_is_wrong(self) -> set[str]:
        credits = self.marks(self.first_senses()).credit
        return {instance for instance, credit in zip(self.gold, credits, strict=True) if not credit}

    def _divide(self, division: str) -> dict[str, list[int]]:
        """The positions of each group's instances, with the groups in the order to show them."""
        first_is_wrong = self._where_first_sense_is_wrong() if division == "rarity" else set()
        members = defaultdict(list)
        for position, instance in enumerate(self.gold):
            if division == "set":
                groups = _sets_of(instance)
            elif division == "rarity":
                groups = self._rarity_of(instance, instance in first_is_wrong)
            elif sense := self._gold_sense(instance):
                groups = [
                    _POS_NAMES[sense.pos] if division == "pos" else f"{sense.lemma}.{sense.pos}"
                ]
            else:
                groups = []
            for group in groups:
                members[group].append(position)
        if _TUNING_SET not in members:
            members.pop(_UNTUNED_SETS, None)
        order = list(_POS_NAMES.values()) if division == "pos" else sorted(members)
        return {group: members[group] for group in order if group in members}

    def _rarity_of(self, instance: str, first_is_wrong: bool) -> list[str]:
        groups = ["first sense wrong"] if first_is_wrong else []
        is_counted = any(self._named[name].uses for name in self.gold[instance])
        if self._lexicon.has_counts and not is_counted:
            groups.append("sense never counted")
        return groups

    def _look_up(self, owner: str, key: Key) -> None:
        """Learn what a key's names stand for, and complain of those that the lexicon lacks."""
        new_names = sorted({name for names in key.values() for name in names} - self._named.keys())
        with self._lexicon.database.read() as session:
            self._named |= _named_in_lexicon(session, self._lexicon.id, new_names)
        lacking = [
            names for names in key.values() if not any(self._named[n].synset_id for n in names)
        ]
        if not lacking:
            return
        message = (
            f"{owner} names senses that {self._lexicon.name} lacks, such as {lacking[0][0]}, "
            f"for {len(lacking)} of {len(key)} instances. It may be for another WordNet version; "
            "map its keys, or load that version and name it with --lexicon."
        )
        if len(lacking) > len(key) / 2:
            raise InputError(message)
        if message not in self.notes:
            self.notes.append(message)


def _is_same_sense(answer: _Named, gold: _Named) -> bool:
    if answer.name == gold.name:
        return True
    if answer.is_sense_key and gold.is_sense_key:
        return False
    return answer.synset_id is not None and answer.synset_id == gold.synset_id


def _sets_of(instance: str) -> list[str]:
    match = _SET_IN_ID.match(instance)
    if not match:
        return []
    return [match[1]] if match[1] == _TUNING_SET else [match[1], _UNTUNED_SETS]


def _named_in_lexicon(session: Session, lexicon_id: int, names: list[str]) -> dict[str, _Named]:
    named: dict[str, _Named] = {}
    for first in range(0, len(names), _KEYS_A_QUERY):
        keys = names[first : first + _KEYS_A_QUERY]
        senses = session.rows_as(_Named, "evaluation/named_senses", lexicon=lexicon_id, keys=keys)
        named |= {sense.name: sense for sense in senses}
    for name in names:
        if name not in named:
            named[name] = _named_synset(session, lexicon_id, name)
    return named


def _named_synset(session: Session, lexicon_id: int, name: str) -> _Named:
    resolved = catalogue.look_up(session, lexicon_id, name)
    if resolved is None:
        return _Named(name)
    synset_id = resolved.synset_id
    supersense = session.value(sa.select(tables.synsets.c.supersense).filter_by(id=synset_id))
    return _Named(name, synset_id, supersense)
