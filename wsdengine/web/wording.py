"""Plain words for WordNet's terms and ours, and numbers as a reader wants them."""

import re
import textwrap
from typing import Any

_SURELY_WHOLE = 45
"""A shorter context ended where its text did."""

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}

REASONS = {
    "context": "Chosen from the words around it.",
    "only-sense": "The dictionary has no other sense for it here.",
    "fallback": "The text gave no clue, so this is its commonest sense.",
    "baseline": "Chosen without reading the text, as a baseline for comparison.",
    "correction": "Set by a correction.",
    "rule": "Set by a rule for every use of this word.",
    "model": "Set by a language model that was asked about this use.",
}

EVIDENCE = {
    "agreement": "the word's other uses nearby",
    "breadth": "how wide its meaning is",
    "count": "how common the sense is",
    "encoder": "the wording of the sentence",
    "gloss topic": "the topic of its definition",
    "gloss words": "words shared with its definition",
    "rank": "its place in the dictionary",
}

SUPERSENSES = {
    "adj.all": "Describing words",
    "adj.pert": "Adjectives of relation (national)",
    "adj.ppl": "Adjectives from verbs (elapsed)",
    "adv.all": "How, when and where",
    "noun.Tops": "Very general things",
    "noun.act": "Acts and activities",
    "noun.animal": "Animals",
    "noun.artifact": "Things that people make",
    "noun.attribute": "Qualities",
    "noun.body": "Parts of the body",
    "noun.cognition": "Ideas and knowledge",
    "noun.communication": "Language and messages",
    "noun.event": "Events",
    "noun.feeling": "Feelings",
    "noun.food": "Food and drink",
    "noun.group": "Groups and organisations",
    "noun.location": "Places",
    "noun.motive": "Motives",
    "noun.object": "Natural objects",
    "noun.person": "People",
    "noun.phenomenon": "Natural phenomena",
    "noun.plant": "Plants",
    "noun.possession": "Money and property",
    "noun.process": "Processes",
    "noun.quantity": "Amounts and units",
    "noun.relation": "Relations",
    "noun.shape": "Shapes",
    "noun.state": "States and conditions",
    "noun.substance": "Substances",
    "noun.time": "Times",
    "verb.body": "Caring for the body",
    "verb.change": "Changing",
    "verb.cognition": "Thinking",
    "verb.communication": "Saying and asking",
    "verb.competition": "Fighting and competing",
    "verb.consumption": "Eating and using",
    "verb.contact": "Touching and handling",
    "verb.creation": "Making",
    "verb.emotion": "Feeling and wanting",
    "verb.motion": "Moving",
    "verb.perception": "Seeing and hearing",
    "verb.possession": "Owning, giving and buying",
    "verb.social": "Acting in society",
    "verb.stative": "Being and having",
    "verb.weather": "Raining and shining",
}


_DICTIONARIES = {
    "omw-en": "WordNet 3.0",
    "omw-en31": "WordNet 3.1",
    "wndb": "WordNet {version}",
    "oewn": "the Open English WordNet of {version}",
}
_SPEAKS_OF_COMMANDS = re.compile(r"--\w|`|wsdengine \w|start_char|%\d:")


def for_a_visitor(message: str) -> str:
    """An error, less the sentences that are meant for the command line."""
    message = message.replace("--where conditions", "filters")
    sentences = re.split(r"(?<=\.) (?=[A-Z`-])", message)
    kept = [sentence for sentence in sentences if not _SPEAKS_OF_COMMANDS.search(sentence)]
    return " ".join(kept) or "That cannot be done here. Reload the page, or choose something else."


def dictionary(lexicon: str) -> str:
    name, _, version = lexicon.partition(":")
    return _DICTIONARIES.get(name, "the wordnet “{name}”").format(name=name, version=version)


def grouping(field: Any, bin: str) -> str:
    """What a trend's groups are called when a field's values are merged."""
    if not bin.isdecimal():
        return f"{field.name}, by {bin}"
    if group_name(field.bins[bin][0]).endswith("0s"):
        return "decade" if field.name == "year" else f"{field.name}, by decade"
    return f"{field.name}, in steps of {int(bin):,}"


def shortened(text: str, width: int = 70) -> str:
    return textwrap.shorten(text, width, placeholder="…")


def meaning_without_pos(name: str) -> str:
    """From bank.n (money) to bank (money)."""
    return re.sub(r"\.[nvar] \(", " (", name, count=1)


def item_name(row: Any) -> str:
    """What a row of statistics is called, alike in a table and on a chart."""
    if row.sense_key:
        return f"{row.lemma}: {shortened(row.definition or row.meaning, 50)}"
    if row.meaning:
        return f"{row.lemma} ({row.meaning}), {part_of_speech(row.pos)}"
    if row.synset:
        return headword(row.synset)
    return supersense(row.supersense) if row.supersense else str(row.label).removeprefix("=")


def supersense(name: str | None) -> str:
    return SUPERSENSES.get(name, name) if name else "Not classed"


def part_of_speech(letter: str) -> str:
    return PARTS_OF_SPEECH.get(letter, letter)


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[:1] in "aeiou" else f"a {noun}"


def headword(synset: str | None) -> str:
    """The word in a name such as hot_dog.n.01."""
    return (synset or "").rsplit(".", 2)[0].replace("_", " ")


def number(value: float) -> str:
    """Whole numbers, and large ones, get commas. Small ones keep three digits."""
    if isinstance(value, int) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.3g}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(share: float) -> str:
    """A share that is neither none nor all is never rounded to either."""
    if 0 < share < 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


def group_name(group: object) -> str:
    """A trend's group is None for the documents that lack the field."""
    if group is None:
        return "not given"
    if decade := re.fullmatch(r"(1\d\d|20\d)0\.\.(?:\1)9", str(group)):
        return f"{decade[1]}0s"
    return re.sub(r"^(-?\d+)\.\.(<?-?\d+)$", r"\1–\2", str(group))


def evidence(name: object) -> object:
    """A name in a method's evidence. Those of other methods are shown as they are."""
    return EVIDENCE.get(name, name) if isinstance(name, str) else name


def from_whole_word(left_context: str) -> str:
    """A context is cut after so many characters, which may be inside a word."""
    return left_context.partition(" ")[2] if len(left_context) > _SURELY_WHOLE else left_context


def to_whole_word(right_context: str) -> str:
    return right_context.rpartition(" ")[0] if len(right_context) > _SURELY_WHOLE else right_context
