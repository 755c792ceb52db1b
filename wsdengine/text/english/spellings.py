"""Informal and shortened spellings of English words, and the words that they stand for."""

import re
from collections.abc import Callable
from typing import NamedTuple


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


# Each is read as the word after it, which has the same grammar. Many are also rare entries of
# WordNet: "tho" is a Tai language, and "ur" a city.
_INFORMAL = _pairs(
    """
    bc=because bcs=because bcuz=because cuz=because coz=because tho=although altho=although u=you
    ya=you yall=you y'all=you ur=your til=until thru=through wat=what wut=what dat=that
    dis=this da=the em=them gonna=to tryna=to gotta=must hafta=must wanna=would imma=will
    pls=please plz=please thx=thanks ppl=people luv=love nite=night tonite=tonight tmrw=tomorrow
    abt=about b4=before prolly=probably rly=really cos=because
    """
)
_STRETCHED = re.compile(r"([a-z])\1{2,}")


def standard_spelling(word: str, is_known: Callable[[str], bool]) -> str:
    """The usual spelling of a folded word that was not written as a name or an acronym."""
    if word in _INFORMAL:
        return _INFORMAL[word]
    if word.endswith("in") and len(word) > 3:
        guesses = [word + "g"]
    elif _STRETCHED.search(word) and len(word) > 3:
        guesses = [_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)]
    else:
        return word
    return next(filter(is_known, [word, *guesses]), word)


class Abbreviation(NamedTuple):
    """A short form that has one meaning when it stands beside a number."""

    lemma: str
    in_full: str
    """A synonym. The short form has only the senses that it shares with this."""
    pos: str
    follows_number: bool
    precedes_number: bool


_UNITS = _pairs(
    """
    kg=kilogram mg=milligram mcg=microgram km=kilometer cm=centimeter mm=millimeter nm=nanometer
    ml=milliliter lb=pound oz=ounce ft=foot yd=yard hz=hertz khz=kilohertz mhz=megahertz
    ghz=gigahertz kb=kilobyte mb=megabyte gb=gigabyte tb=terabyte kw=kilowatt ms=millisecond
    sec=second min=minute hr=hour yr=year tsp=teaspoonful tbsp=tablespoonful mph=mph kph=kph
    rpm=rpm mol=gram_molecule cal=calorie db=decibel mi=mile gal=gallon
    """
)
_MONTHS = _pairs(
    """
    jan=january feb=february mar=march apr=april jun=june jul=july aug=august sep=september
    sept=september oct=october nov=november dec=december
    """
)
_NUMBERED = _pairs("fig=figure eq=equation vol=volume ch=chapter chap=chapter para=paragraph")


def _abbreviations() -> dict[str, Abbreviation]:
    table = {}
    for short, in_full in _UNITS.items():
        table[short] = table[short + "s"] = Abbreviation(short, in_full, "n", True, False)
    for short, in_full in _MONTHS.items():
        table[short] = Abbreviation(short, in_full, "n", True, True)
    for short, in_full in _NUMBERED.items():
        table[short] = table[short + "s"] = Abbreviation(short, in_full, "n", False, True)
    for short, in_full in {"am": "a.m.", "pm": "p.m.", "bc": "b.c."}.items():
        table[short] = Abbreviation(in_full, in_full, "r", True, False)
    return table


ABBREVIATIONS = _abbreviations()
