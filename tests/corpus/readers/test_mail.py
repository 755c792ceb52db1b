"""An e-mail gives what its sender wrote."""

import pytest

from tests.corpus.readers.test_formats import HEADERS
from tests.corpus.readers.test_ordinary_files import read_texts
from tests.corpus.readers.test_readers import read

OUTLOOK = "From: Bo\nSent: 1 May 2020\nTo: Ann\nSubject: Eels\n\nOld text.\n"
FLOWED = "Content-Type: text/plain; format=flowed\n\n"
HTML = "Content-Type: text/html\n\n"


@pytest.mark.parametrize(
    ("rest", "wanted"),
    [
        ("\nNew.\n\nOn 1 May 2020, Bo <bo@example.org>\nwrote:\n\n> Old.\n> Older.\n", "New."),
        ("\nBo wrote:\n> One?\nYes.\n> Two?\nNo.\n", "Yes.\n\nNo."),
        (f"\nNew.\n\n-----Original Message-----\n{OUTLOOK}", "New."),
        (f"\nNew.\n\n________________________________\n{OUTLOOK}", "New."),
        (f"\nSee.\n\n---------- Forwarded message ---------\n{OUTLOOK}", "See.\n\nOld text."),
        ("\nOn Monday she wrote:\nA poem.\nTo: Rome\nDate: 1 May", None),
        ("\nMEMO\n\nFrom: The head\nDate: 5 May 2021 9:00\nSubject: Pay\n\nIt rises.", None),
        (
            "In-Reply-To: <1>\n\nGo.\n\nFrom: Rome\nTo: Oslo\nDate: 5 May, 9:00\n\nPack.",
            "Go.\n\nFrom: Rome\nTo: Oslo\nDate: 5 May, 9:00\n\nPack.",
        ),
        ("In-Reply-To: <1>\n\nNew.\n\nFrom: Bo\nDate: 5 May, 9:00\nSubject: Eels\n\nOld.", "New."),
        (f"\n{OUTLOOK}", None),
        ("\n-----Original Message-----\nFrom: Bo\n\n> One?\nYes.", "Yes."),
        ("\nThe dose:\n>5 mg is too much.", None),
        (f"{FLOWED}> Shall we?\n> \nYes, by the \nbank.", "Yes, by the bank."),
        (f"{FLOWED}> Shall \nYes.\n > is a sign.", "Yes.\n  > is a sign."),
        (
            HTML + '<div class="gmail_quote">Bo wrote:<blockquote class="gmail_quote">One?'
            "</blockquote>Yes.</div>",
            "Yes.",
        ),
        (HTML + 'New.<div>Bo wrote:<blockquote type="cite">Old.</blockquote></div>', "New."),
        (HTML + '<p>New.</p><div class="gmail_quote">Bo said<p>Old.</div>', "New."),
        (HTML + "New.<hr>" + OUTLOOK.replace("\n", "<br>"), "New."),
        ("Content-Type: text/plain; format=flowed; delsp=yes\n\nOt \nter  \nden", "Otter den"),
        (
            "Content-Type: text/plain; charset=iso-8859-1\n"
            "Content-Transfer-Encoding: quoted-printable\n\nI won=92t e=\nat",
            "I won’t eat",
        ),
        (
            "Content-Type: multipart/mixed; boundary=a\n\n--a\n"
            "Content-Type: multipart/alternative; boundary=b\n\n--b\n\nNew.\n--b\n"
            f"{HTML}<p>New.\n--b--\n--a\nContent-Disposition: attachment\n\nNot this.\n--a--",
            "New.",
        ),
    ],
)
def test_an_email_gives_what_its_sender_wrote(rest, wanted):
    assert read_texts("a.eml", (HEADERS + rest).replace("\n", "\r\n")) == [wanted or rest.strip()]


def test_a_message_is_known_by_its_headers_but_a_form_is_not():
    assert read_texts("1234", f"MIME-Version: 1.0\n{HEADERS}\nNew.") == ["New."]
    form = "Date: 1 May\nReceived: ten eels\n\nThanks."
    assert read_texts("a.txt", form) == [form]


def test_a_mailbox_gives_a_document_for_each_message():
    start = "From ann@example.org Fri May  1 10:00:00 2020\n"
    first = f"{start}Message-ID: <1@x>\nSubject: =?utf-8?q?Caf=C3=A9?=\n\n>From here.\n\n"
    locked = f"{start}Content-Type: application/pkcs7-mime\n\nx\n\n"
    documents, notes = read("Inbox", f"{first}{locked}{start}{HEADERS}\nFrom there.\n")
    assert {d.name: d.text for d in documents} == {"1@x": "From here.", "Inbox:3": "From there."}
    assert documents[0].metadata["subject"] == "Café"
    assert [problem.name for problem in notes.failed] == ["Inbox:2"]
