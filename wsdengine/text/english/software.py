"""In a passage about software, take the sense away from words whose meaning WordNet lacks."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units

# Nouns that are far commoner in writing about software than anywhere else.
_SIGNS = """
    algorithm archive browser byte cache code command command_line compiler configuration cpu
    database debugger default directory file file_name file_system filename html http interface
    linux localhost login operating_system password processor programmer server software source_code
    string subdirectory syntax tcp unix url user version web_site
"""
# Words that have a meaning in software which neither WordNet nor Open English WordNet has.
_NOUNS = """
    apis bash blob bucket build callback checkout child ci closure constructor container core crate
    curl daemon decorator export fallback fetch fixture flag float folder fork gem generator git
    glob handle handler handshake hash heap hook import importer kernel lint listener literal loader
    manifest mock mount pager pane parent payload ping pip pipe pipeline pod pool promise proxy pull
    push python reset ruby runner rust sandbox schema script shard shell shim slave socket specifier
    stash stream stub tab tar thread token trailer vim watchdog wheel widget worker wrapper yarn
"""
_VERBS = "buffer commit default export import pull push throw"

# One sign is not enough, however often it comes: a text about loans is full of "default".
_FEWEST_DIFFERENT_SIGNS = 4
_LEAST_SHARE_OF_SIGNS = 0.02  # of a passage's content words


class Terms:
    """In a manual, a "stream" has no water in it and a "hash" no potatoes."""

    def __init__(self, index: EntryIndex) -> None:
        self._is_sign = _listed(index, _SIGNS, "n")
        self._is_term = _listed(index, _NOUNS, "n") | _listed(index, _VERBS, "v")
        self._is_term &= index.kinds & Kind.OWN == 0

    def silence(self, around: Surroundings, units: Units) -> None:
        terms = np.flatnonzero(self._is_term[units.entry])
        if not len(terms):
            return
        words = np.flatnonzero(units.is_unit & (units.entry != NONE))
        signs = words[self._is_sign[units.entry[words]]]
        firsts = np.unique(around.passage[signs] << 32 | units.entry[signs], return_index=True)[1]
        is_varied = around.count_in_passage(signs[firsts], terms) >= _FEWEST_DIFFERENT_SIGNS
        needed = _LEAST_SHARE_OF_SIGNS * around.count_in_passage(words, terms)
        is_dense = around.count_in_passage(signs, terms) >= needed
        units.entry[terms[is_varied & is_dense]] = NONE


def _listed(index: EntryIndex, lemmas: str, pos: str) -> np.ndarray:
    """A flag for each entry."""
    is_listed = np.zeros(len(index.kinds), bool)
    is_listed[[index.spelt(lemma, pos) for lemma in lemmas.split()]] = True
    is_listed[NONE] = False
    return is_listed
