"""Small exports in the shapes that other programs write. The words in them are made up."""

import json

from tests.support.documents import package

GUTENBERG = """The Project Gutenberg eBook of The River

Anybody may copy it.

Title: The River
Author: Ann Lee

*** START OF THE PROJECT GUTENBERG EBOOK THE
RIVER ***

Produced by some
volunteers

The dog ran.

[Illustration]

End of Project Gutenberg's The River

*** END OF THE PROJECT GUTENBERG EBOOK THE RIVER ***
Send money to the bank.
"""
WHATSAPP = """3/14/23, 9:02 AM - Messages and calls are end-to-end encrypted.
3/14/23, 9:05 AM - Ann: the dog ran
to the river
3/14/23, 9:06 AM - Ann: <Media omitted>
3/14/23, 9:07 AM - Ann changed the subject to "Note: mice"
3/14/23, 9:08 AM - Bo: IMG-1.jpg (file attached)
3/15/23, 6:10 PM - Bo: the bank is cold <This message was edited>
"""
NEXIS = """User Name: Ann
Job Number: 1
Documents (2)
1. Dogs run
Dogs run
The Courier
May 24, 2021 Monday
Copyright 2021 The Courier All Rights Reserved
Section: NEWS; Pg. 4
Length: 3 words
Byline: Ann Lee
Body
The dog ran.
Classification
Language: ENGLISH
Load-Date: May 25, 2021
End of Document
Banks fail
The Courier
1 June 2021
Length: 3 words
Body
The bank fell.
Load-Date: June 2, 2021
End of Document
"""
LEXISNEXIS = """Download Request: Selected Items: 1-2
Terms: dogs

            1 of 2 DOCUMENTS

            The Courier

            May 24, 2021 Monday
            Edition 1

Dogs run

BYLINE: Ann Lee

LENGTH: 3 words

The dog ran.

LOAD-DATE: May 25, 2021

            Copyright 2021 The Courier

            2 of 2 DOCUMENTS

            The Courier

            June 1, 2021

Banks fail

LENGTH: 3 words

The bank fell.

LANGUAGE: ENGLISH
"""
FACTIVA = """Dogs run
By Ann Lee
3 words
24 May 2021
The Courier
COURIE
English
© 2021 The Courier
The dog ran.
Document COURIE0020210524eh5o00001
Banks fail
3 words
1 June 2021
09:30
The Courier
English
Copyright 2021 The Courier
The bank fell.
Document COURIE0020210601eh6100002
Search Summary
Text dogs
"""
PROQUEST = f"""{"_" * 60}

Dogs run

Author: Ann Lee

Publication info: The Courier 24 May 2021

Full text: The dog ran.

Subject: Dogs

Publication title: The Courier; Leeds

Publication date: May 24, 2021

{"_" * 60}

Banks fail

Full text: The bank fell.

Publication title: The Courier

Publication date: Jun 1, 2021

{"_" * 60}
Contact us at our page.
"""
TRANSCRIPT = """Date: 1 May

[00:01] Interviewer: Did you see the dog? [pause]

[00:05] Ann Lee: Yes, it ran to the hot

[00:09] Ann Lee: dog (laughs) by the bank.

[00:12] Interviewer: The river bank?
"""
LATEX = r"""\documentclass{article}\usepackage[margin=1in]{geometry}
\title{Dogs\thanks{A loan.}}\author{Ann \and Bo}\newcommand{\pet}[1]{mouse #1}
\begin{document}\maketitle
\section*{The \emph{river}}\label{sec:river} % feed the cat
The dog ran~\citep[p.~2]{mice} to the caf\'e, 5\% of $x^2$ \own{days}.
% A comment.

It \textcolor{red}{swam} \href{a.html}{home}\footnote{Cold water.}.
\begin{equation}money\end{equation}\begin{verbatim}code\end{verbatim}
\begin{tabular}{ll}North & Pike\\\end{tabular}
\begin{itemize}\item One\item[b] Two\end{itemize}
\end{document}
A draft.
"""
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "markdown", "source": ["# Dogs\n", "\n", "The *dog* ran $x$."]},
            {"cell_type": "code", "source": "print(bank)", "outputs": [{"text": ["money"]}]},
            {"cell_type": "markdown", "source": "The bank."},
        ]
    }
)
SLACK = json.dumps(
    [
        {"type": "message", "ts": "1677660000.000100", "subtype": "channel_join", "text": "joined"},
        {
            "type": "message",
            "ts": "1677660100.000200",
            "user": "U2",
            "user_profile": {"real_name": "Ann"},
            "text": "<@U1> mice &amp; <a.html|the dog> at 10:30:00 :fire::+1: ```code```",
        },
        {"type": "message", "ts": "1677660200.000300", "files": []},
    ]
)
TELEGRAM_CHAT = {
    "name": "Pets",
    "type": "private_group",
    "id": 7,
    "messages": [
        {"id": 1, "type": "service", "date": "2023-04-01T10:00:00", "text": ""},
        {
            "id": 2,
            "type": "message",
            "date": "2023-04-01T10:05:00",
            "from": "Ann",
            "text": ["The ", {"type": "bold", "text": "dog"}, {"type": "pre", "text": "x = 1"}],
        },
    ],
}


def shape(text, placeholder="body"):
    return (
        f'<sp><nvSpPr><nvPr><ph type="{placeholder}"/></nvPr></nvSpPr>'
        f"<txBody><p><r><t>{text}</t></r></p></txBody></sp>"
    )


def pptx():
    """Three slides, whose files sort against their order. The second is hidden."""

    def relations(*targets):
        items = (f'<R Id="{to}" Type="x/{role}" Target="{to}"/>' for role, to in targets)
        return f"<Relationships>{''.join(items)}</Relationships>"

    order = ["c.xml", "b.xml", "a.xml"]
    ids = "".join(f'<sldId id="1" r:id="{name}"/>' for name in order)
    table = (
        "<tbl><tr><tc><p><r><t>North</t></r></p></tc><tc><p><r><t>Pike</t></r></p></tc></tr></tbl>"
    )
    return package(
        {
            "ppt/presentation.xml": f'<presentation xmlns:r="r"><sldIdLst>{ids}</sldIdLst>'
            "</presentation>",
            "ppt/_rels/presentation.xml.rels": relations(*(("slide", name) for name in order)),
            "ppt/c.xml": f"<sld><grpSp>{shape('The dog.')}</grpSp>{shape('Draft', 'ftr')}</sld>",
            "ppt/_rels/c.xml.rels": relations(("notesSlide", "notes.xml")),
            "ppt/notes.xml": f"<notes>{shape('Say it ran.')}{shape('1', 'sldNum')}</notes>",
            "ppt/b.xml": f'<sld show="0">{shape("Secret.")}</sld>',
            "ppt/a.xml": f"<sld>{table}</sld>",
        }
    )
