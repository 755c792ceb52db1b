"""Languages, their detection, and the limits on sentences. The texts are model-written."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdengine.errors import InputError
from wsdengine.text.detection import foreign_stretches
from wsdengine.text.language import language_for
from wsdengine.text.segmenting import sentences

FRENCH = "Le gouvernement a annoncé une nouvelle politique pour les banques de la région. "
ENGLISH = "The bank raised its rates. Markets fell sharply. "


def split(text):
    starts = sentences.sentence_starts(text, sentences.paragraph_starts(text))
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def stretches(text, expected="en"):
    starts = sentences.sentence_starts(text, sentences.paragraph_starts(text))
    return foreign_stretches(text, starts, expected)


@pytest.mark.parametrize("code", ["en", "EN", "eng", "en-GB", "en_US"])
def test_english_by_any_code(code):
    assert language_for(code).code == "en"
    assert language_for(code).tags_raw_text


def test_a_language_without_a_tagger_names_the_option():
    with pytest.raises(InputError, match="Name one with --tagger"):
        language_for("ita").analyser(None)
    assert language_for("it").fingerprint() != language_for("en").fingerprint()


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("fr", FRENCH),
        ("de", "Die Regierung hat gestern eine neue Politik für die Banken angekündigt."),
        ("es", "El gobierno anunció ayer una nueva política para los bancos pequeños del país."),
        ("ru", "Правительство вчера объявило о новой политике для банков и малых предприятий."),
        ("zh", "政府昨天宣布了针对小型银行的新政策。"),
    ],
)
def test_another_language_is_named(code, text):
    assert stretches(text) == [(0, 1, code)]
    assert stretches(text, code) == []


@pytest.mark.parametrize(
    "text",
    [
        "Parus major, Turdus merula, Erithacus rubecula, Sylvia atricapilla, Sitta europaea",
        "Pt w/ hx afib, CKD3, HFrEF presents w/ dyspnea. BNP elev, trop neg. Rpt BMP am.",
        "Shr 12 cts vs 10 cts Net 1,200,000 vs 900,000 Revs 12.1 mln vs 10.2 mln",
        "Roberto Baggio Paolo Maldini Alessandro Del Piero Gianluigi Buffon Francesco Totti",
        "lol omg idk wat u mean bruh @giuseppe_rossi #buongiornoatutti",
        '{"id":1,"xs":[1,2,3],"ok":true}',
    ],
)
def test_jargon_and_lists_are_not_foreign(text):
    assert stretches(text) == []


def test_english_around_a_foreign_stretch_is_kept():
    assert stretches(ENGLISH + 2 * FRENCH + ENGLISH) == [(2, 4, "fr")]


def test_english_is_foreign_to_an_italian_lexicon():
    text = ENGLISH + "Nobody knows whether the government should have done anything about it."
    assert stretches(text, "it") == [(0, 3, "en")]


@pytest.mark.parametrize("unit", ['{"a":[1,2]},', "x", "word ", "字", "a-"])
def test_no_sentence_is_longer_than_the_limits(unit):
    pieces = split(unit * (250_000 // len(unit)))
    assert max(map(len, pieces)) <= sentences.MAX_SENTENCE_CHARACTERS
    assert max(len(piece.split()) for piece in pieces) <= sentences.MAX_SENTENCE_WORDS


def test_a_paragraph_of_several_blocks_keeps_its_sentences_whole():
    assert set(split("The dog barked twice. " * 12_000)) == {"The dog barked twice. "}


@given(st.lists(st.sampled_from(["A dog.", " ", "\n", "\r\n\r\n", '"', "x" * 1700, "é"])))
def test_sentences_cover_the_text_and_none_is_blank(parts):
    text = "So " + "".join(parts)
    assert "".join(split(text)) == text
    assert all(piece.strip() for piece in split(text))
