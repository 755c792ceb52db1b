"""How well a sense agrees with the word as it is written: in letter case, and in reading."""

import numpy as np

from wsdengine.db import tables
from wsdengine.db.arrays import Arrays
from wsdengine.methods.batch import Batch
from wsdengine.methods.evidence.base import EvidenceSource, Features
from wsdengine.text.english.morphology import VERB
from wsdengine.text.entry_index import NONE
from wsdengine.text.words import LetterCase

_LEAST_SHARE = 0.01


class Spelling(EvidenceSource):
    name = "spelling"
    version = 3
    # Held-out text has too few such words to fit these alone. So each lies between its fitted
    # value and the one that everyday sentences need.
    default_weights = {
        "capital missing": -2.5,
        "acronym in small letters": -1.5,
        "capital missing, as are all": -0.5,
        "capital not expected": -2.0,
        "capitals not expected": -2.5,
        "name or common word": -1.0,
        "part of speech": 1.0,
        "lemma": 1.0,
        "lemma as written": 1.2,
    }

    def prepare(self) -> None:
        self._is_acronym = self.lexicon.prepared("acronyms 1", self._acronyms)["is_acronym"]

    def _acronyms(self) -> Arrays:
        """A flag for each sense id: whether the lexicon writes it all in capitals, as CD."""
        ids, written = self.lexicon.table_columns(tables.senses, "id", "written")
        is_acronym = np.zeros(max(ids) + 1, bool)
        is_acronym[list(ids)] = [form.isupper() for form in written]
        return {"is_acronym": is_acronym}

    def features(self, batch: Batch) -> Features:
        case = batch.candidates.spread(batch.targets.letter_case)
        is_acronym = self._is_acronym[batch.sense]
        differs = batch.is_other_case
        is_lower = case == LetterCase.LOWER
        disagreements = {
            "capital missing": differs & is_lower & ~is_acronym,
            "acronym in small letters": differs & is_lower & is_acronym,
            "capital missing, as are all": differs & (case == LetterCase.CARELESS),
            "capital not expected": differs & (case == LetterCase.CAPITAL),
            "capitals not expected": (case == LetterCase.UPPER) & ~is_acronym,
            # Where the case says nothing, the tagger's view of the word is left.
            "name or common word": differs & (case == LetterCase.SILENT),
        }
        features = {name: flags.astype(float) for name, flags in disagreements.items()}
        share = np.maximum(batch.candidates.spread(batch.targets.other_share), _LEAST_SHARE)
        # A second reading starts from the tagger's log odds for it against the first.
        log_odds = np.where(batch.is_other_lemma, np.log(share / (1 - share)), 0)
        pos = self.lexicon.index.pos
        is_other_pos = pos[batch.entry] != batch.candidates.spread(pos[batch.targets.entry])
        features["part of speech"] = log_odds * is_other_pos
        features["lemma"] = log_odds * ~is_other_pos
        features["lemma as written"] = self._is_lemma_as_written(batch).astype(float)
        return features

    def _is_lemma_as_written(self, batch: Batch) -> np.ndarray:
        """Flags the senses of "glasses" against those of "glass", which its counts would favour.

        Verbs are left out, since the tagger knows "found" from "find" by the grammar.
        """
        index, targets = self.lexicon.index, batch.targets
        as_written = np.full(len(targets), NONE)
        pos = index.pos[targets.entry]
        has_rival = (targets.other_entry != NONE) & (index.pos[targets.other_entry] == pos)
        has_rival &= pos != VERB
        for at in np.flatnonzero(has_rival).tolist():
            for entry in (targets.entry[at], targets.other_entry[at]):
                if index.lemmas[entry] == targets.word[at].lower():
                    as_written[at] = entry
        return np.asarray(batch.entry == batch.candidates.spread(as_written))
