"""Tiny made-up wordnets."""

from collections import defaultdict
from xml.sax.saxutils import escape

# name, lexicographer file, lemmas with counts, definition, relations
SYNSETS = """
thing    | noun.Tops      | thing:3 | anything that exists |
animal   | noun.animal    | animal:9 beast:1 | a living thing that moves | hypernym:thing
dog      | noun.animal    | dog:8 hound:1 | a tame animal that barks | hypernym:animal
rodent   | noun.animal    | mouse:6 | a small furry animal that eats cheese | hypernym:animal
bird     | noun.animal    | turkey:2 | a large farm bird | hypernym:animal
device   | noun.artifact  | device:4 | a machine made for some work | hypernym:thing
pointer  | noun.artifact  | mouse:2 | a device that you click to work a computer | hypernym:device
computer | noun.artifact  | computer:5 | a device that runs programs | hypernym:device
firm     | noun.group     | company:7 firm:2 | people who trade for money | hypernym:thing
lender   | noun.group     | bank:9 | a company that keeps money and gives loans | hypernym:firm
land     | noun.object    | land:5 ground:2 | the solid part beside water | hypernym:thing
shore    | noun.object    | bank:5 shore:2 | sloping land beside a river | hypernym:land
water    | noun.object    | water:9 | the liquid that fills a river | hypernym:thing antonym:land
river    | noun.object    | river:6 | a long stream of water | hypernym:water
money    | noun.possession| money:8 | what people pay with | hypernym:thing
loan     | noun.possession| loan:3 | money that a bank lends | hypernym:money
cheese   | noun.food      | cheese:2 | food made from milk | hypernym:thing
sausage  | noun.food      | hot_dog:1 dog:1 | meat served as food in bread | hypernym:thing
country  | noun.location  | Turkey:1 | a country beside the sea | instance_hypernym:land
move     | verb.motion    | move:7 | change place |
run      | verb.motion    | run:9 | move fast on foot like a dog | hypernym:move
manage   | verb.social    | run:4 manage:3 | lead a company or bank |
eat      | verb.consumption | eat:6 | take in food such as cheese |
keep     | verb.possession | keep:5 | hold money or things |
warm     | adj.all        | hot:4 warm:2 | high in heat | antonym:cold similar:spicy
cold     | adj.all        | cold:4 | low in heat like river water | antonym:warm
spicy    | adj.all        | hot:1 spicy:1 | burning the mouth as some food does | similar:warm
quickly  | adv.all        | quickly:3 | with speed |
"""
FORMS = {"mouse": "mice", "run": "ran", "eat": "ate", "keep": "kept"}
POS = {"noun": ("n", 1), "verb": ("v", 2), "adj": ("a", 3), "adv": ("r", 4)}
REVERSE = {"hypernym": "hyponym", "instance_hypernym": "instance_hyponym"}


def _parse():
    for line in SYNSETS.strip().splitlines():
        name, file, lemmas, definition, links = (cell.strip() for cell in line.split("|"))
        pairs = [[item.split(":") for item in cell.split()] for cell in (lemmas, links)]
        yield name, file, pairs[0], definition, pairs[1]


ROWS = list(_parse())
NUMBER = {row[0]: number for number, row in enumerate(ROWS)}
DEFINITION = {row[0]: row[3] for row in ROWS}
LEMMAS = {row[0]: [lemma for lemma, _ in row[2]] for row in ROWS}
LINKS = defaultdict(list)
for _name, _, _, _, _links in ROWS:
    for _kind, _target in _links:
        LINKS[_name].append((_kind, _target))
        if _kind in REVERSE:
            LINKS[_target].append((REVERSE[_kind], _name))


def pos_of(synset):
    return POS[ROWS[NUMBER[synset]][1].split(".")[0]]


def key(lemma, synset):
    return f"{lemma.lower()}%{pos_of(synset)[1]}:99:{NUMBER[synset]:02}::"


def senses_of(lemma, pos):
    """The synsets of an entry, in rank order."""
    return [s for s, own in LEMMAS.items() if lemma in map(str.lower, own) and pos_of(s)[0] == pos]


def document(body, version="1.1"):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        f'"http://globalwordnet.github.io/schemas/WN-LMF-{version}.dtd">\n'
        '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">\n'
        f"{body}\n</LexicalResource>\n"
    )


def header(name, language="en"):
    return f'id="{name}" label="Made up" language="{language}" email="" license="MIT" version="1"'


def english(name="tiny", counts=True):
    entries, synsets = defaultdict(list), []
    for synset, file, lemmas, definition, _ in ROWS:
        pos = pos_of(synset)[0]
        for lemma, count in lemmas:
            entries[lemma, pos].append(
                f'<Sense id="{name}-{lemma}-{synset}" synset="{name}-{synset}" '
                f'dc:identifier="{key(lemma, synset)}">{f"<Count>{count}</Count>" * counts}</Sense>'
            )
        links = "".join(
            f'<SynsetRelation relType="{kind}" target="{name}-{target}"/>'
            for kind, target in LINKS[synset]
        )
        synsets.append(
            f'<Synset id="{name}-{synset}" ili="i{NUMBER[synset] + 1}" partOfSpeech="{pos}" '
            f'lexfile="{file}"><Definition>{escape(definition)}</Definition>{links}</Synset>'
        )
    written = [
        f'<LexicalEntry id="{name}-{lemma}-{pos}">'
        f'<Lemma writtenForm="{lemma.replace("_", " ")}" partOfSpeech="{pos}"/>'
        + (f'<Form writtenForm="{FORMS[lemma]}"/>' if lemma in FORMS else "")
        + f"{''.join(senses)}</LexicalEntry>"
        for (lemma, pos), senses in entries.items()
    ]
    return document("\n".join([f"<Lexicon {header(name)}>", *written, *synsets, "</Lexicon>"]))


def italian():
    """It has neither glosses nor relations."""
    words = {
        "banco": ["lender", "shore"],
        "fiume": ["river"],
        "acqua": ["water"],
        "terra": ["land"],
    }
    entries = [
        f'<LexicalEntry id="it-{word}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        + "".join(f'<Sense id="it-{word}-{s}" synset="it-{s}"/>' for s in own)
        + "</LexicalEntry>"
        for word, own in words.items()
    ]
    synsets = [
        f'<Synset id="it-{s}" ili="i{NUMBER[s] + 1}" partOfSpeech="n"/>'
        for own in words.values()
        for s in own
    ]
    return document(
        "\n".join([f"<Lexicon {header('it', 'it')}>", *entries, *synsets, "</Lexicon>"])
    )


SENTENCES = [
    "The dog ran to the bank of the river.",
    "The bank keeps money for a company.",
    "The mice ate the cheese quickly.",
    "She moved the mouse of the computer.",
    "The water of the river is cold.",
    "They run a firm with a loan.",
    "The cheese is hot.",
    "We kept the animal on the land.",
]


def prose(rng, sentences):
    return " ".join(rng.choices(SENTENCES, k=sentences))
