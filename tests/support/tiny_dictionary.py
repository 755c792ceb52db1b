"""A made-up dictionary for the tiny wordnet."""

from tests.support.wordnets import key
from wsdengine.lexicon import dictionary

ROW_OF_SWITCHES = "bank%1:06:01:wsd-supplement:"
APP = "app%1:06:01:wsd-supplement:"
WATER_COMPANY = "water_company%1:14:01:wsd-supplement:"
TRENDY = "hot%3:00:01:wsd-supplement:"
ORPHAN = "dog%1:06:01:wsd-supplement:"

SENSES = [
    ["bank", "n", ROW_OF_SWITCHES, "bank.n.s1", key("device", "device"), "",
     "a row of similar switches in a computer", "Flip the second bank."],
    ["app", "n", APP, "app.n.s1", key("device", "device"), "",
     "a program for a computer or phone", ""],
    ["water company", "n", WATER_COMPANY, "water_company.n.s1", key("firm", "firm"), "",
     "a firm that sells river water", ""],
    ["hot", "a", TRENDY, "hot.a.s1", key("warm", "warm"), "", "much in fashion", ""],
    ["dog", "n", ORPHAN, "dog.n.s1", "clamp%1:06:00::", "", "a metal clamp", ""],
    ["rekeep", "v", "rekeep%2:40:01:wsd-supplement:", "rekeep.v.s1", key("keep", "keep"), "",
     "keep once more", ""],
    # The tiny wordnet has this sense already, as Open English WordNet may.
    ["mouse", "n", "mouse%1:06:01:wsd-supplement:", "mouse.n.s1", key("device", "device"),
     f"mouse%1:06:77:: {key('mouse', 'pointer')}", "a thing to point with", ""],
]  # fmt: skip
MEANINGS = [
    ["bank", "n", "money", key("bank", "lender")],
    ["bank", "n", "riverside", key("bank", "shore")],
    ["bank", "n", "row", ROW_OF_SWITCHES],
    ["hot", "a", "burning", f"{key('hot', 'warm')} {key('hot', 'spicy')} hot%5:00:00:gone:00"],
    ["hot", "a", "popular", TRENDY],
    ["mouse", "n", "creature", key("mouse", "rodent")],
    ["mouse", "n", "pointer", "mouse%1:06:01:wsd-supplement:"],
]


def write(folder, senses=SENSES, meanings=MEANINGS):
    """Write the two tables into a new folder, and return it."""
    folder.mkdir()
    for name, row_type, rows in (
        (dictionary.SENSES_FILE, dictionary.NewSense, senses),
        (dictionary.MEANINGS_FILE, dictionary.Meaning, meanings),
    ):
        (folder / name).write_text(
            "".join("\t".join(row) + "\n" for row in [row_type._fields, *rows])
        )
    return folder


def install(folder, monkeypatch, senses=SENSES, meanings=MEANINGS):
    """Write the two tables, and make them the dictionary."""
    monkeypatch.setattr(dictionary, "FOLDER", write(folder, senses, meanings))
