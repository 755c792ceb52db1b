"""Splitting many chunks in one call gives the word pieces that the whole text would have."""

from pathlib import Path

import pytest
from tokenizers import Tokenizer

import wsdengine
from wsdengine.methods.neural.pieces import PieceSplitter

TOKENIZER = Path(wsdengine.__file__).parent / "models/hybrid/tokenizer.json"


@pytest.fixture(scope="module")
def splitter():
    return PieceSplitter(TOKENIZER)


@pytest.mark.parametrize(
    "text",
    [
        "The McCoys' otters (all 12) swam off.",
        "The  otters\nswam, and the naïve cafés' owners \N{OTTER} didn't.",
        "\N{ZERO WIDTH SPACE}",
        "Unsplittable \N{SOFT HYPHEN} chunks \N{ZERO WIDTH SPACE} vanish",
        "",
    ],
)
def test_chunks_split_as_the_whole_text_does(splitter, text):
    tokenizer = Tokenizer.from_file(str(TOKENIZER))
    tokenizer.no_padding()
    whole = tokenizer.encode(text, add_special_tokens=False)
    pieces = splitter.split(text)
    assert pieces.id.tolist() == whole.ids
    assert list(zip(pieces.start, pieces.end, strict=True)) == whole.offsets
    assert pieces.is_capital.tolist() == [text[start].isupper() for start, _ in whole.offsets]
