"""Raw text through real spaCy pipelines. The sentences and the Italian entries are made up."""

import numpy as np
import pytest
import spacy

import wsdengine
from tests.conftest import need
from wsdengine.records import Kind
from wsdengine.text.entry_index import NONE, Entry, build_index
from wsdengine.text.language import language_for
from wsdengine.text.tagging.spacy_tags import doc_marks

ITALIAN_ENTRIES = (
    "banca.n banca_centrale.n carta.n carta_di_credito.n tasso_d'interesse.n alzare.v aiutare.v "
    "svegliare.v svegliarsi.v rendere_conto.v rendersi_conto.v non.r di_sale.a sale.n pizzico.n"
)


def need_pipeline(name):
    need(spacy.util.is_package(name), f"{name} is not installed (python -m spacy download {name})")


@pytest.fixture(scope="module")
def italian():
    """A function from a sentence to its words and their lemmas."""
    need_pipeline("it_core_news_md")
    names = [name.replace("_", " ").rsplit(".", 1) for name in ITALIAN_ENTRIES.split()]
    entries = [Entry(n, lemma, pos, Kind.COMMON, 1) for n, (lemma, pos) in enumerate(names)]
    language = language_for("it", "spacy:it_core_news_md")
    index = language.entry_index(build_index(entries, []))
    analyser = language.analyser(index)

    def lemmas(text):
        words = analyser.words(text, np.array([0]), np.array([0]))
        spans = zip(words.start, words.end, words.entry, strict=True)
        return {
            text[start:end]: index.lemmas[entry] for start, end, entry in spans if entry != NONE
        }

    return lemmas


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Le banche centrali hanno alzato i tassi d’interesse.",
            {
                "banche centrali": "banca centrale",
                "alzato": "alzare",
                "tassi d’interesse": "tasso d'interesse",
            },
        ),
        ("Molti non usano le carte\ndi credito.", {"carte\ndi credito": "carta di credito"}),
        ("Dobbiamo aiutarle subito.", {"aiutarle": "aiutare"}),
        ("Ieri mi sono svegliato presto.", {"svegliato": "svegliarsi"}),
        ("Ieri ho svegliato mio fratello.", {"svegliato": "svegliare"}),
        ("Lei si è resa conto che era tardi.", {"resa conto": "rendersi conto"}),
        ("Serve un pizzico di sale.", {"pizzico": "pizzico", "sale": "sale"}),
    ],
)
def test_italian_words(italian, text, expected):
    assert italian(text) == expected


def test_english_through_spacy(wordnet):
    need_pipeline("en_core_web_sm")
    text = "She turned the radio off. They went on holiday and ate ice cream in New York."
    rows = wsdengine.disambiguate(
        text, db=wordnet, method="first-sense", tagger="spacy:en_core_web_sm"
    )
    assert [(row.word, row.lemma) for row in rows] == [
        ("turned", "turn off"),
        ("radio", "radio"),
        ("went", "go"),
        ("holiday", "holiday"),
        ("ate", "eat"),
        ("ice cream", "ice cream"),
        ("New York", "new york"),
    ]
    assert all(text[row.start_char : row.end_char] == row.word for row in rows)


def test_a_document_with_tags_but_no_parse():
    index = language_for("en").entry_index(
        build_index([Entry(0, "ice cream", "n", Kind.COMMON, 1)], [])
    )
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab,
        words=["ice", "creams"],
        pos=["NOUN", "NOUN"],
        lemmas=["ice", "cream"],
    )
    assert [(word.start, word.end, word.lemma) for word in doc_marks(doc, index)] == [
        (0, 10, "ice cream")
    ]


@pytest.mark.parametrize(
    ("tagger", "message"),
    [
        ("stanza:it", "Unknown tagger"),
        ("spacy:xx_no_such_pipeline", "python -m spacy download xx_no_such_pipeline"),
        ("spacy:it_core_news_md", "is for 'it', but the lexicon is for 'en'"),
    ],
)
def test_a_wrong_tagger_gets_a_remedy(tagger, message):
    if tagger == "spacy:it_core_news_md":
        need_pipeline("it_core_news_md")
    with pytest.raises(wsdengine.InputError, match=message):
        language_for("en", tagger)


def test_a_pipeline_without_a_tagger_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(wsdengine.InputError, match="gives no parts of speech"):
        language_for("en", f"spacy:{tmp_path / 'blank'}").analyser(None)
