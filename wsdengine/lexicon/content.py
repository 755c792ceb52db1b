"""One wordnet as flat records, from the structures that wn reads out of a WN-LMF file."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wn.compat import sensekey

from wsdengine.errors import LexiconError
from wsdengine.lexicon.catalogue import numbered_name
from wsdengine.records import Kind
from wsdengine.text.english.morphology import POS, lemma_form

Lmf = dict[str, Any]

INSTANCE_HYPERNYM = "instance_hypernym"
HYPERNYMS = ("hypernym", INSTANCE_HYPERNYM)


class Headword(NamedTuple):
    lemma: str
    pos: str


class IrregularForm(NamedTuple):
    form: str
    headword: Headword


class Relation(NamedTuple):
    source: str
    type: str
    target: str


@dataclass(slots=True)
class Synset:
    name: str
    ili: str | None
    pos: str
    supersense: str | None = None
    definition: str | None = None
    examples: list[str] = field(default_factory=list)
    alias: str | None = None
    """Its name in NLTK's style, such as bank.n.02."""
    lemmas: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Sense:
    name: str
    entry_name: str
    key: str
    written: str
    synset: str
    count: int
    given_rank: float
    """Infinite if the wordnet gives none."""
    kind: int = 0

    @property
    def has_capital(self) -> bool:
        return self.written != self.written.lower()


@dataclass(slots=True)
class Content:
    """A lexicon or an extension. Names are the LMF ids; an extension may name its base's."""

    name: str
    label: str
    language: str
    licence: str
    extends: str | None
    requires: list[str]
    synsets: dict[str, Synset] = field(default_factory=dict)
    entries: dict[Headword, list[Sense]] = field(default_factory=lambda: defaultdict(list))
    """Each headword's senses, in rank order."""
    last_ranks: Mapping[Headword, int] = field(default_factory=dict)
    """In an extension, the rank that each headword's senses follow."""
    forms: set[IrregularForm] = field(default_factory=set)
    synset_relations: list[Relation] = field(default_factory=list)
    sense_relations: list[Relation] = field(default_factory=list)


@dataclass
class BaseWords:
    """What flattening an extension needs to know about the lexicon that it extends."""

    entries: dict[str, Headword] = field(default_factory=dict)
    """By LMF id, with each lemma as it is written."""
    last_ranks: dict[Headword, int] = field(default_factory=dict)


class _Member(NamedTuple):
    """A word of a synset. Members sort into the wordnet's order."""

    position: int
    written: str
    headword: Headword
    rank: int


def specifier(lexicon: Lmf) -> str:
    return f"{lexicon.get('id') or lexicon['ref']}:{lexicon['version']}"


def flatten(lexicon: Lmf, base: BaseWords) -> Content:
    """This empties `lexicon`, since the parsed file is most of a load's memory."""
    extends = lexicon.get("extends")
    content = Content(
        name=specifier(lexicon),
        label=lexicon.get("label", ""),
        language=lexicon.get("language", "en"),
        licence=lexicon.get("license", ""),
        extends=specifier(extends) if extends else None,
        requires=[specifier(required) for required in lexicon.get("requires", ())],
        last_ranks=base.last_ranks,
    )
    members = {}
    for synset in _drained(lexicon.get("synsets", [])):
        members[synset["id"]] = synset.get("members", [])
        _add_synset(content, synset)
    for entry in _drained(lexicon.get("entries", [])):
        _add_entry(content, entry, base)
    for senses in content.entries.values():
        # Without ranks across spellings, "turkey" comes before "Turkey".
        if len(senses) > 1:
            senses.sort(key=lambda sense: (sense.given_rank, sense.has_capital))
    _name_synsets(content, members)
    _merge_spellings(content)
    return content


def _drained(items: Iterable[Lmf]) -> Iterator[Lmf]:
    """The items in order. Those of a list are taken out of it, so that they can be freed."""
    if not isinstance(items, list):
        yield from items
        return
    items.reverse()
    while items:
        yield items.pop()


def _name_synsets(content: Content, member_ids: Mapping[str, list[str]]) -> None:
    """Give each synset its lemmas in the lexicon's order, and an alias from the first."""
    members = defaultdict(list)
    for headword, senses in content.entries.items():
        for rank, sense in enumerate(senses, content.last_ranks.get(headword, 0) + 1):
            # A synset lists either its senses or their entries.
            order = member_ids.get(sense.synset, [])
            name = sense.name if sense.name in order else sense.entry_name
            position = order.index(name) if name in order else len(order)
            members[sense.synset].append(_Member(position, sense.written, headword, rank))
    for synset in content.synsets.values():
        ordered = sorted(members[synset.name])
        synset.lemmas = [member.written for member in ordered]
        if ordered and not synset.alias:
            first = ordered[0]
            synset.alias = numbered_name(first.headword.lemma, first.headword.pos, first.rank)


def _merge_spellings(content: Content) -> None:
    """Make "earth" and "Earth" in one synset one sense, since they have one key."""
    instances = {link.source for link in content.synset_relations if link.type == INSTANCE_HYPERNYM}
    merged_into: dict[str, str] = {}
    for senses in content.entries.values():
        by_synset: dict[str, Sense] = {}
        for sense in senses:
            kept = by_synset.setdefault(sense.synset, sense)
            kept.kind |= kind_of(
                sense, content.synsets.get(sense.synset), sense.synset in instances
            )
            if content.extends:
                kept.kind |= Kind.OWN
            if kept is not sense:
                merged_into[sense.name] = kept.name
        senses[:] = by_synset.values()
    for place, (source, kind, target) in enumerate(content.sense_relations):
        if source in merged_into or target in merged_into:
            merged = merged_into.get(source, source), kind, merged_into.get(target, target)
            content.sense_relations[place] = Relation(*merged)


def kind_of(sense: Sense, synset: Synset | None, is_instance: bool) -> int:
    """The bit of `Kind` that says what a sense names."""
    supersense = synset.supersense if synset else None
    if not sense.has_capital:
        return Kind.COMMON
    if supersense == "noun.person" and is_instance:
        return Kind.PERSON
    if supersense in ("noun.group", "noun.location"):
        return Kind.BODY
    return Kind.PROPER


def _pos(lmf_pos: str | None) -> str:
    """A satellite counts as an adjective, and `u` is LMF's code for an unknown one."""
    if lmf_pos == "s":
        return "a"
    return lmf_pos or "u"


def _relations(item: Lmf) -> list[Relation]:
    # One string for each type, in place of one for each link, saves memory and comparisons.
    return [
        Relation(item["id"], sys.intern(link["relType"]), link["target"])
        for link in item.get("relations", ())
    ]


def _identifier(item: Lmf) -> str | None:
    identifier: str | None = (item.get("meta") or {}).get("identifier")
    return identifier


def _add_synset(content: Content, synset: Lmf) -> None:
    content.synset_relations += _relations(synset)
    if synset.get("external"):
        return
    ili = synset.get("ili")
    content.synsets[synset["id"]] = Synset(
        name=synset["id"],
        ili=ili if ili and ili != "in" else None,  # "in" only proposes a new ILI
        pos=_pos(synset.get("partOfSpeech")),
        supersense=synset.get("lexfile"),
        definition="; ".join(text["text"] for text in synset.get("definitions", ())) or None,
        examples=[example["text"] for example in synset.get("examples", ())],
        alias=_identifier(synset),
    )


def _add_entry(content: Content, entry: Lmf, base: BaseWords) -> None:
    if not entry.get("external"):
        written, pos = entry["lemma"]["writtenForm"], _pos(entry["lemma"]["partOfSpeech"])
    elif entry["id"] in base.entries:
        written, pos = base.entries[entry["id"]]
    else:
        raise LexiconError(
            f"{content.name} extends the entry '{entry['id']}', which {content.extends} lacks. "
            "Correct the id, or make it a LexicalEntry."
        )
    headword = Headword(lemma_form(written), pos)
    if pos not in POS or not headword.lemma:
        return
    for form in entry.get("forms", ()):
        if not form.get("external"):
            content.forms.add(IrregularForm(lemma_form(form["writtenForm"]), headword))
    for sense in entry.get("senses", ()):
        content.sense_relations += _relations(sense)
        if sense.get("external"):
            continue
        content.entries[headword].append(
            Sense(
                name=sense["id"],
                entry_name=entry["id"],
                key=_sense_key(content.name, sense),
                written=written.replace("_", " "),
                synset=sense["synset"],
                count=sum(int(count["value"]) for count in sense.get("counts", ())),
                given_rank=int(sense.get("n") or 0) or math.inf,
            )
        )
        if synset := content.synsets.get(sense["synset"]):
            synset.examples += [example["text"] for example in sense.get("examples", ())]


def _sense_key(lexicon: str, sense: Lmf) -> str:
    """The Princeton-style key where the lexicon has one, else the sense's id."""
    name: str = sense["id"]
    identifier = _identifier(sense) or ""
    if "%" in identifier:
        return identifier
    if "__" in name:
        flavor = sensekey.SENSE_ID_LEXICONS.get(lexicon, "oewn-v2")
        return sensekey.unescape(name.removeprefix(lexicon.partition(":")[0] + "-"), flavor=flavor)
    return name
