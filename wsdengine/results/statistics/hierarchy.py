"""WordNet's hierarchy: a synset with the counts of all below it, and the words under it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsdengine.db.database import Session
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.inventory import Ancestry, ancestry_of, inventory_of
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.statistics import counts, units
from wsdengine.text.english.morphology import NOUN, VERB

_ANY_DEPTH = 1000


@dataclass(frozen=True)
class Node:
    synset: str
    synset_id: str
    words: list[str]
    definition: str | None
    uses: int
    """Of the synset and all below it. A use that is below it along two paths counts once."""
    direct_uses: int
    children: int


@dataclass(frozen=True)
class Hierarchy:
    node: Node | None
    """None at the top, whose children are the roots of the nouns and verbs that are used."""
    path: list[Node]
    """From a root down to the node's parent."""
    children: list[Node]
    """The most used come first."""


@dataclass(frozen=True)
class SenseWord:
    lemma: str
    written: str
    """The lemma with its capitals."""
    sense_key: str
    synset: str
    depth: int
    """0 for a synonym, 1 for a word of a direct hyponym, and so on."""
    definition: str | None


class _Tally(NamedTuple):
    """The counts that a `Node` shows, as arrays by synset id."""

    uses: np.ndarray
    direct_uses: np.ndarray
    children: np.ndarray


def hierarchy(
    session: Session, lexicon: Lexicon, texts: SelectedTexts, synset_ids: np.ndarray | None
) -> Hierarchy:
    """A meaning can have several synsets, and then the most used of them is shown."""
    inventory, ancestry = inventory_of(lexicon), ancestry_of(lexicon)
    size = lexicon.synset_count
    by_sense = counts.totals(session, texts, len(inventory.synset))
    direct_uses = np.bincount(inventory.synset, by_sense, size)
    is_child = ancestry.depth == 1
    tally = _Tally(
        uses=np.bincount(ancestry.ancestor, direct_uses[ancestry.synset], size),
        direct_uses=direct_uses,
        children=np.bincount(ancestry.ancestor[is_child], minlength=size),
    )
    if synset_ids is None:
        # Adjectives and adverbs have no hypernyms, so each of them would be a root.
        roots = ancestry.roots()
        roots = roots[np.isin(roots, inventory.synset[np.isin(inventory.pos, (NOUN, VERB))])]
        used = units.best_first(tally.uses, roots[tally.uses[roots] > 0], None)
        return Hierarchy(node=None, path=[], children=_nodes(session, used.tolist(), tally))
    synset_id = int(synset_ids[tally.uses[synset_ids].argmax()])
    children = np.sort(ancestry.synset[is_child & (ancestry.ancestor == synset_id)])
    *path, node = _nodes(session, _path_to(synset_id, ancestry), tally)
    ordered = units.best_first(tally.uses, children, None).tolist()
    return Hierarchy(node, path, _nodes(session, ordered, tally))


def _path_to(synset_id: int, ancestry: Ancestry) -> list[int]:
    """From a root to the synset itself. Of several hypernyms, the wordnet's first is followed."""
    is_child = ancestry.depth == 1
    children, parents = ancestry.synset[is_child], ancestry.ancestor[is_child]
    path = [synset_id]
    # Hypernyms can form a cycle, so the path never returns to a synset.
    while above := set(parents[children == path[0]].tolist()).difference(path):
        path.insert(0, min(above))
    return path


def _nodes(session: Session, synset_ids: list[int], tally: _Tally) -> list[Node]:
    return [
        Node(
            synset=synset.synset,
            synset_id=synset.synset_id,
            words=synset.lemmas.split(", ") if synset.lemmas else [],
            definition=synset.definition,
            uses=int(tally.uses[synset.id]),
            direct_uses=int(tally.direct_uses[synset.id]),
            children=int(tally.children[synset.id]),
        )
        for synset in units.synsets(session, synset_ids)
    ]


def words_under(session: Session, synset_id: int, depth: int | None) -> list[SenseWord]:
    """The words of a synset, and of those up to `depth` steps below it."""
    steps = _ANY_DEPTH if depth is None else min(depth, _ANY_DEPTH)
    return session.rows_as(SenseWord, "statistics/expand", synset=synset_id, depth=steps)
