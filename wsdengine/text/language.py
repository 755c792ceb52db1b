"""Everything that differs from one language to the next, as one object."""

from collections.abc import Mapping

import numpy as np

from wsdengine import files
from wsdengine.errors import InputError
from wsdengine.text.english import morphology
from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.entry_index import EntryIndex
from wsdengine.text.segmenting import sentences
from wsdengine.text.tagging import analysis, tagger
from wsdengine.text.tagging.spacy_pipeline import SpacyAnalyser, SpacyPipeline
from wsdengine.text.words import WordFinder

ENGLISH = "en"

# Wordnets name their languages in several ways. The libraries that we call use two letters.
_TWO_LETTER_CODES = {
    "arb": "ar", "cat": "ca", "cmn": "zh", "dan": "da", "deu": "de", "ell": "el", "eng": "en",
    "fin": "fi", "fra": "fr", "ita": "it", "jpn": "ja", "nld": "nl", "pol": "pl", "por": "pt",
    "spa": "es", "swe": "sv", "zsm": "ms",
}  # fmt: skip


class Language:
    """A language for which we have no tagger, so its text must come with lemmas and tags."""

    stop_words: frozenset[str] = frozenset()
    tags_raw_text = False

    def __init__(self, code: str) -> None:
        self.code = code

    def sentence_starts(self, text: str, paragraph_starts: list[int]) -> list[int]:
        return sentences.sentence_starts(text, paragraph_starts, self.code)

    def entry_index(self, arrays: Mapping[str, np.ndarray]) -> EntryIndex:
        """An index over a lexicon's arrays that knows this language's regular inflections."""
        return EntryIndex(arrays, morphology.no_bases)

    def analyser(self, index: EntryIndex) -> WordFinder:
        raise InputError(f"Raw text in '{self.code}' needs a tagger. Name one with --tagger.")

    def fingerprint(self) -> str:
        """Changes whenever the same text and lexicon would give other words."""
        return files.digest(f"{analysis.VERSION} {self.code}")


class English(Language):
    """English, with the tagger that ships in the package."""

    stop_words = STOP_WORDS
    tags_raw_text = True

    def __init__(self) -> None:
        super().__init__(ENGLISH)

    def entry_index(self, arrays: Mapping[str, np.ndarray]) -> EntryIndex:
        return EntryIndex(arrays, morphology.regular_bases)

    def analyser(self, index: EntryIndex) -> WordFinder:
        return analysis.Analyser(index)

    def fingerprint(self) -> str:
        return files.digest(super().fingerprint(), tagger.fingerprint())


class SpacyLanguage(Language):
    """Any language, with a spaCy pipeline for its tagger."""

    tags_raw_text = True

    def __init__(self, code: str, pipeline_name: str) -> None:
        super().__init__(code)
        self._pipeline = SpacyPipeline(pipeline_name)
        if plain_code(self._pipeline.language_code) != code:
            raise InputError(
                f"The spaCy pipeline '{pipeline_name}' is for '{self._pipeline.language_code}', "
                f"but the lexicon is for '{code}'. Give a --tagger and a --lexicon that agree."
            )

    def analyser(self, index: EntryIndex) -> WordFinder:
        return SpacyAnalyser(self._pipeline, index)

    def fingerprint(self) -> str:
        return files.digest(super().fingerprint(), self._pipeline.fingerprint())


def plain_code(code: str) -> str:
    """`en` for `en-GB`, `EN` or `eng`."""
    code = code.strip().replace("_", "-").partition("-")[0].lower()
    return _TWO_LETTER_CODES.get(code, code)


def language_for(code: str, tagger: str | None = None) -> Language:
    """The language of a lexicon. `tagger` is `spacy:NAME`, or None for our own."""
    code = plain_code(code)
    if tagger is None:
        return English() if code == ENGLISH else Language(code)
    library, _, pipeline_name = tagger.partition(":")
    if library != "spacy" or not pipeline_name:
        raise InputError(
            f"Unknown tagger '{tagger}'. Give spacy: and the name or folder of a spaCy pipeline, "
            "such as spacy:it_core_news_md."
        )
    return SpacyLanguage(code, pipeline_name)
