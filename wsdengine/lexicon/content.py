"""One wordnet as flat records, from wn's LMF structures."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from wn.compat import sensekey

from wsdengine.errors import LexiconError
from wsdengine.records import Kind
from wsdengine.text.morphology import POS, lemma_form

Lmf = dict[str, Any]

HYPERNYMS = ("hypernym", "instance_hypernym")


@dataclass(slots=True)
class Synset:
    name: str
    ili: str | None
    pos: str
    supersense: str | None
    definition: str | None
    examples: list[str]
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
    order: tuple[float, bool]
    kind: int = 0


@dataclass(slots=True)
class Content:
    """A lexicon or an extension. Names are the LMF ids; an extension may name its base's."""

    name: str
    label: str
    language: str
    licence: str
    extends: str | None
    requires: list[str]
    synsets: dict[str, Synset]
    entries: dict[tuple[str, str], list[Sense]]
    """The senses of each (lemma, part of speech), in rank order."""
    forms: set[tuple[str, str, str]]
    """Irregular forms, as (form, lemma, part of speech)."""
    synset_relations: list[tuple[str, str, str]]
    sense_relations: list[tuple[str, str, str]]


def flatten(lexicon: Lmf, base_entries: dict[str, tuple[str, str]] | None = None) -> Content:
    """Empties `lexicon`. `base_entries` has the (form, pos) of the entries being extended."""
    extends = lexicon.get("extends")
    content = Content(
        name=specifier(lexicon),
        label=lexicon.get("label", ""),
        language=lexicon.get("language", "en"),
        licence=lexicon.get("license", ""),
        extends=specifier(extends) if extends else None,
        requires=[specifier(required) for required in lexicon.get("requires", ())],
        synsets={},
        entries=defaultdict(list),
        forms=set(),
        synset_relations=[],
        sense_relations=[],
    )
    members = {synset["id"]: synset.get("members", []) for synset in lexicon.get("synsets", ())}
    for synset in _drained(lexicon.get("synsets", [])):
        _add_synset(content, synset)
    for entry in _drained(lexicon.get("entries", [])):
        _add_entry(content, entry, base_entries or {})
    _name_synsets(content, members)
    _merge_spellings(content)
    return content


def _drained(items: list[Lmf]) -> Iterator[Lmf]:
    """Each item is freed once used, since the parsed file is most of a load's memory."""
    items.reverse()
    while items:
        yield items.pop()


def _name_synsets(content: Content, members: dict[str, list[str]]) -> None:
    """Give each synset its lemmas in the lexicon's order, and an alias from the first."""
    found = defaultdict(list)
    for (lemma, pos), senses in content.entries.items():
        senses.sort(key=lambda sense: sense.order)
        for rank, sense in enumerate(senses, 1):
            order = members.get(sense.synset, [])
            name = sense.name if sense.name in order else sense.entry_name
            place = order.index(name) if name in order else len(order)
            found[sense.synset].append((place, sense.written, lemma, pos, rank))
    for synset in content.synsets.values():
        if own := sorted(found[synset.name]):
            synset.lemmas = [member[1] for member in own]
            _, _, lemma, pos, rank = own[0]
            if not synset.alias and not content.extends:
                synset.alias = f"{lemma.replace(' ', '_')}.{pos}.{rank:02}"


def _merge_spellings(content: Content) -> None:
    """Make "earth" and "Earth" in one synset one sense, since they have one key."""
    instances = {source for source, kind, _ in content.synset_relations if kind == HYPERNYMS[1]}
    same: dict[str, str] = {}
    for senses in content.entries.values():
        by_synset: dict[str, Sense] = {}
        for sense in senses:
            kept = by_synset.setdefault(sense.synset, sense)
            kept.kind |= _kind(sense, content, sense.synset in instances)
            if kept is not sense:
                same[sense.name] = kept.name
        senses[:] = by_synset.values()
    content.sense_relations = [
        (same.get(source, source), kind, same.get(target, target))
        for source, kind, target in content.sense_relations
    ]


def specifier(lexicon: Lmf) -> str:
    return f"{lexicon.get('id') or lexicon['ref']}:{lexicon['version']}"


def _pos(lmf_pos: str | None) -> str:
    return "a" if lmf_pos == "s" else lmf_pos or "u"


def _kind(sense: Sense, content: Content, is_instance: bool) -> int:
    synset = content.synsets.get(sense.synset)
    supersense = synset.supersense if synset else None
    own = Kind.OWN if content.extends else 0
    if sense.written == sense.written.lower():
        return own | Kind.COMMON
    if supersense == "noun.person" and is_instance:
        return own | Kind.PERSON
    return own | (Kind.BODY if supersense in ("noun.group", "noun.location") else Kind.PROPER)


def _relations(item: Lmf) -> list[tuple[str, str, str]]:
    return [(item["id"], link["relType"], link["target"]) for link in item.get("relations", ())]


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
        alias=(synset.get("meta") or {}).get("identifier"),
    )


def _add_entry(content: Content, entry: Lmf, base_entries: dict[str, tuple[str, str]]) -> None:
    if not entry.get("external"):
        written, pos = entry["lemma"]["writtenForm"], _pos(entry["lemma"]["partOfSpeech"])
    elif entry["id"] in base_entries:
        written, pos = base_entries[entry["id"]]
    else:
        raise LexiconError(
            f"{content.name} extends the entry '{entry['id']}', which {content.extends} lacks. "
            "Correct the id, or make it a LexicalEntry."
        )
    lemma, written = lemma_form(written), written.replace("_", " ")
    if pos not in POS or not lemma:
        return
    for form in entry.get("forms", ()):
        if not form.get("external"):
            content.forms.add((lemma_form(form["writtenForm"]), lemma, pos))
    for sense in entry.get("senses", ()):
        content.sense_relations += _relations(sense)
        if sense.get("external"):
            continue
        count = sum(int(count["value"]) for count in sense.get("counts", ()))
        # Without ranks across spellings, "turkey" comes before "Turkey".
        order = (int(sense.get("n") or 0) or float("inf"), written != written.lower())
        key = _sense_key(content.name, sense)
        content.entries[lemma, pos].append(
            Sense(sense["id"], entry["id"], key, written, sense["synset"], count, order)
        )
        if synset := content.synsets.get(sense["synset"]):
            synset.examples += [example["text"] for example in sense.get("examples", ())]


def _sense_key(lexicon: str, sense: Lmf) -> str:
    """The Princeton-style key where the lexicon has one, else the sense's id."""
    name: str = sense["id"]
    identifier: str = (sense.get("meta") or {}).get("identifier") or ""
    if "%" in identifier:
        return identifier
    if "__" in name:
        flavor = sensekey.SENSE_ID_LEXICONS.get(lexicon, "oewn-v2")
        return sensekey.unescape(name.removeprefix(lexicon.partition(":")[0] + "-"), flavor=flavor)
    return name
