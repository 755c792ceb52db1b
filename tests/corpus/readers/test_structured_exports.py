"""Slides, notebooks, LaTeX, chats in JSON, surveys, and PDFs with numbered lines."""

import json
from pathlib import Path

import pytest

from tests.corpus.readers.test_ordinary_files import failures, read_texts, save_sheet
from tests.corpus.readers.test_readers import read
from tests.support import exports
from tests.support.documents import column, line, pdf


def test_slides_are_read_in_order_with_their_notes():
    (document,), _ = read("a.pptx", exports.pptx())
    assert [(part.page, document.text[part.start : part.end]) for part in document.parts] == [
        (1, "The dog.\n\nSay it ran."),
        (3, "North\n\nPike"),
    ]


def test_a_notebook_gives_its_markdown():
    assert read_texts("a.ipynb", exports.NOTEBOOK) == ["Dogs\n\nThe dog ran .\n\nThe bank."]
    assert "not a valid notebook" in failures("a.ipynb", '{"cells": [1]}')["a.ipynb"]


def test_latex_gives_its_prose():
    (document,), _ = read("a.tex", exports.LATEX)
    assert document.text.split("\n\n") == [
        "Dogs", "The river", "The dog ran to the café, 5% of days.", "It swam home.", "North",
        "Pike", "One", "b", "Two", "A loan.", "Cold water.",
    ]  # fmt: skip
    assert document.metadata == {"title": "Dogs", "author": "Ann ; Bo"}
    assert read_texts("chapter.tex", r"A \textbf{dog} ran.") == ["A dog ran."]


def test_code_and_definitions_swallow_no_latex():
    source = r"""\documentclass{a}\newcommand{\be}{\begin{equation}}\title{Dogs}
% \begin{document}
\begin{document}\def\pet#1{mouse {#1}}
One \verb|$x{| \url{a%20b} \href{a%20b}{two}.% no
\begin{lstlisting}
echo $HOME {
\end{lstlisting}
% no

Three\\% no
\iffalse
No.
\fi
\begin{table*}[ht]\caption[No]{Four $x$.}\end{table*}
\end{document}"""
    assert read_texts("a.tex", source) == ["Dogs\n\nOne two.\n\nThree\n\nFour ."]


def test_the_settings_of_beamer_and_of_packages_are_not_prose():
    source = r"""\begin{frame}[fragile]\lstset{language=C}\vskip 2em
One\citeA[p.~2]{mice}\hfill\only<2->{two} \hyperref[a]{three}\subref{cat}\end{frame}"""
    assert read_texts("a.tex", source) == ["One two three"]


def test_slacks_api_gives_the_same_messages_and_one_name_for_a_user():
    later = {"type": "message", "ts": "1677660300.5", "user": "U2", "text": "Mice:fire:"}
    documents, _ = read("a.json", json.dumps({"messages": [*json.loads(exports.SLACK), later]}))
    assert [one.metadata["sender"] for one in documents] == ["Ann", "Ann"]
    assert documents[1].text == "Mice"


def test_slack_gives_what_people_wrote():
    Path("pets").mkdir()
    Path("pets/2023-03-01.json").write_text(exports.SLACK)
    Path("users.json").write_text('[{"id": "U1", "name": "ann"}]')
    (document,), notes = read(".")
    assert (document.name, document.text) == (
        "pets/2023-03-01.json:2",
        "@U1 mice & the dog at 10:30:00",
    )
    described = [document.metadata[field] for field in ("sender", "channel", "date")]
    assert described == ["Ann", "pets", "2023-03-01T08:41:40+00:00"]
    assert (notes.failed, [problem.name for problem in notes.skipped]) == ([], ["users.json"])


def test_telegram_gives_one_chat_or_a_whole_account():
    (document,), _ = read("a.json", json.dumps(exports.TELEGRAM_CHAT))
    assert (document.name, document.text, document.metadata["sender"]) == ("2", "The dog ", "Ann")
    chats = [exports.TELEGRAM_CHAT, exports.TELEGRAM_CHAT | {"id": 8}]
    documents, _ = read("a.json", json.dumps({"about": "Data", "chats": {"list": chats}}))
    assert [document.name for document in documents] == ["7/2", "8/2"]


@pytest.mark.parametrize(
    "data",
    [
        "Q1,text\nYour age?,Your view?\n"
        '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n40,Fine\n',
        "V1,text\nResponseID,Your view?\nR_1,Fine\n",
    ],
)
def test_qualtrics_rows_of_questions_are_not_answers(data):
    assert read_texts("a.csv", data) == ["Fine"]


def test_qualtrics_workbook_has_one_such_row():
    save_sheet([["StartDate", "text"], ["Start Date", "Your view?"], ["2023-01-09", "Fine"]])
    assert read_texts("a.xlsx") == ["Fine"]


LINES = [
    "The otter swam to the govern-",
    "ment office, where it had to take",
    "care of 12 eels and then of",
    "some more of them in the",
]


@pytest.mark.parametrize("x", [30, 54, 400])
def test_the_numbers_beside_a_pdfs_lines_are_left_out(x):
    def numbered(first, lines):
        numbers = [line(str(first + row), x, 300 + 12 * row) for row in range(len(lines))]
        return [one for pair in zip(numbers, column(lines, 72, 300), strict=True) for one in pair]

    data = pdf(numbered(8, LINES), numbered(12, ["spring."]))
    assert read_texts("a.pdf", data) == [" ".join([*LINES, "spring."]).replace("- ", "")]


def test_the_numbers_of_a_list_or_a_table_stay():
    years = [f"{year}    The firm opened another new shop" for year in (2001, 2002, 2003, 2004)]
    assert "2003" in read_texts("a.pdf", pdf(column(years, 72, 300)))[0]
