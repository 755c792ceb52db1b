"""Messages name only wordnets that wn can download."""

import re

import pytest
import wn

import wsdengine
from wsdengine.lexicon import advice


@pytest.mark.parametrize("code", ["en", "de", "it", "zh", "ar", "ms", "pt", "nb"])
def test_the_advised_wordnet_is_in_wns_index(code):
    specifier = re.search(r"--lexicon (\S+)", advice.how_to_annotate(code))[1]
    assert wn.config.get_project_info(specifier)["resource_urls"]


def test_a_language_without_a_wordnet_is_told_so():
    assert "no wordnet for 'ru'" in advice.how_to_annotate("ru")


def test_german_text_is_told_of_the_german_wordnet(sqlite):
    with pytest.raises(wsdengine.InputError, match="--lexicon odenet:"):
        wsdengine.disambiguate("Der Hund läuft.", language="de")
