"""CSV and TSV: a validly quoted cell is always believed, and column names may repeat."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from tests.corpus.readers.test_ordinary_files import read_texts
from tests.corpus.readers.test_readers import read
from wsdengine import InputError
from wsdengine.corpus import reading

PIECES = ["Ann", "the dog", "text", "2", " ", ",", ";", "\t", '"', "\n", "\r\n", "."]
CELLS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@settings(max_examples=60)
@given(
    columns=st.sampled_from([["text"], ["by", "text"], ["text", "by"], ["by", "text", "to"]]),
    rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4),
)
@example(columns=["by", "text"], rows=[("Great hotel.\nThanks,Ann", "Ann")])
@example(columns=["by", "text"], rows=[("Open\nBo\tshut", "Ann")])
@example(columns=["text", "by"], rows=[("The bank", " the dog"), ("Fine", "Ann")])
def test_a_quoted_cell_is_always_believed(name, delimiter, quoting, columns, rows):
    assume(len(columns) > 1 or delimiter != ";")  # One name shows no delimiter.
    # The line break makes the writer quote the text, whatever else it holds.
    records = [{"text": f"A\n{text}", "by": other, "to": other} for text, other in rows]
    stream = io.StringIO()
    writer = csv.DictWriter(
        stream, columns, extrasaction="ignore", delimiter=delimiter, quoting=quoting
    )
    writer.writeheader()
    writer.writerows(records)
    documents, notes = read(name, stream.getvalue())
    assert notes.failed == []
    assert [{"text": document.text, **document.metadata} for document in documents] == [
        {column: record[column] for column in columns} for record in records
    ]


def test_a_quoted_text_is_not_cut_whatever_follows_it():
    assert read_texts("a.csv", 'id,text\n1,"A, b",spare\n') == ["A, b"]
    assert read_texts("a.csv", 'text,by\nA," the, dog"\nB,Ann\n') == ["A", "B"]


def test_a_name_in_the_header_may_have_several_lines():
    assert read_texts("a.csv", '"Your age,\nin years",text\n40,The dog.\n') == ["The dog."]


def test_a_repeated_column_is_numbered_and_a_repeated_text_column_is_read_whole():
    data = (
        "Labels,Labels,Comment,Comment,comment\nurgent,safety,One.,Two.,Three.\nsafety,,Only.,,\n"
    )
    first, second = read("a.csv", data, text_column="Comment")[0]
    assert (first.text, second.text) == ("One.\n\nTwo.\n\nThree.", "Only.")
    assert first.metadata == {"Labels": "urgent", "Labels~2": "safety"}
    assert [part.text_column for part in first.parts] == ["Comment", "Comment~2", "comment~3"]


def test_a_table_of_settings_may_not_repeat_a_column_that_it_needs():
    Path("a.csv").write_text("lemma,lemma\nbank,dog\n")
    with pytest.raises(InputError, match="two columns are called 'lemma'"):
        list(reading.read_table("a.csv", ["lemma"]))
