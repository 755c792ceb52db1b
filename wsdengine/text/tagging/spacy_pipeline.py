"""Analyse raw text with a spaCy pipeline, in any language that has one."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wsdengine import files
from wsdengine.errors import InputError, first_line, missing_extra
from wsdengine.records import Kind
from wsdengine.text.entry_index import EntryIndex
from wsdengine.text.segmenting import markup
from wsdengine.text.tagging.given import given_words
from wsdengine.text.tagging.spacy_tags import doc_marks
from wsdengine.text.words import Words

_UNUSED_COMPONENTS = ("ner", "entity_linker", "textcat")
_SENTENCES_A_CALL = 64
# spaCy makes a token of any white space but a plain space, and some pipelines were trained on no
# curly apostrophes.
_PLAIN = str.maketrans("\r\n\t\u00a0’", "    '")


class SpacyPipeline:
    """A spaCy pipeline, given by its name or its folder. It is not loaded until `load`."""

    def __init__(self, name: str) -> None:
        try:
            from spacy import util
        except ImportError:
            raise missing_extra(f"--tagger spacy:{name}", "spacy") from None
        self.name = name
        folder = util.get_package_path(name) if util.is_package(name) else Path(name)
        if not name or not (folder / "meta.json").is_file():
            raise InputError(
                f"The spaCy pipeline '{name}' is not installed, nor is it a pipeline's folder. "
                f"Run: python -m spacy download {name}"
            )
        self._description = util.get_model_meta(folder)
        self.language_code: str = self._description["lang"]

    def fingerprint(self) -> str:
        return files.digest(json.dumps(self._description, sort_keys=True))

    def load(self) -> Any:
        import spacy

        try:
            pipeline = spacy.load(self.name, exclude=_UNUSED_COMPONENTS)
        except (OSError, ValueError, ImportError) as error:
            raise InputError(
                f"Cannot load the spaCy pipeline '{self.name}': {first_line(error)}. "
                "Install a version of it that suits your spaCy."
            ) from error
        if not pipeline("a b c").has_annotation("POS"):
            raise InputError(
                f"The spaCy pipeline '{self.name}' gives no parts of speech. Choose one with a "
                f"tagger and a lemmatiser, such as {self.language_code}_core_news_md."
            )
        return pipeline


class SpacyAnalyser:
    def __init__(self, pipeline: SpacyPipeline, index: EntryIndex) -> None:
        self._pipeline, self._index = pipeline.load(), index

    def words(self, text: str, sentence_starts: np.ndarray, passage_starts: np.ndarray) -> Words:
        text = markup.readable(text, sentence_starts).translate(_PLAIN)
        starts = sentence_starts.tolist()
        sentences = (text[start:end].rstrip() for start, end in pairwise([*starts, len(text)]))
        tagged = []
        # Without a zone, spaCy keeps every string that it has ever seen.
        with self._pipeline.memory_zone():
            docs = self._pipeline.pipe(sentences, batch_size=_SENTENCES_A_CALL)
            for shift, doc in zip(starts, docs, strict=True):
                for word in doc_marks(doc, self._index):
                    tagged.append(word._replace(start=word.start + shift, end=word.end + shift))
        words = given_words(tagged, self._index)

        # A word in small letters has no sense that is written with a capital, unless all are.
        is_small = np.array([text[start].islower() for start in words.start.tolist()], bool)
        has_common = self._index.kinds[words.entry] & Kind.COMMON != 0
        words.kinds[is_small & has_common] &= Kind.COMMON
        words.kinds[is_small] &= ~Kind.PERSON
        return words
