"""A small, valid file of each format, which uses as many of its reader's features as it can."""

import bz2
import gzip
import io
import json
import lzma
import tarfile

import openpyxl
import pyarrow
import pyarrow.parquet

from tests.support import documents, exports
from tests.support.documents import column, line, run

PROSE = (
    "THE RIVER\n\nThe dog didn’t run to the bank of the river, e.g. on Sept. 4. “Mice ate 5kg of "
    "hot-dog cheese,” said Dr. Lee (ann@example.org).\r\nSee https://example.org/a?b=1 or "
    "src/main.py &amp; call keep(money).The café’s water is cold…<br>They run a firm!\n"
)
_RECORDS = [
    {"id": "a", "text": "The dog’s café, “hot”.\nThe bank is cold.", "year": 2020},
    {"id": "b", "text": 'The bank; the "river".', "year": 2021},
]
_CSV = 'Survey\n\nid,text,year\na,"The dog’s café, ""hot"".\nCold.",2020\nb,The bank.,2021\n'
_LINES = "".join(json.dumps(record) + "\n" for record in _RECORDS)
_HTML = """<!doctype html><meta charset="utf-8"><meta name=author content=Ann><title>Dogs</title>
<style>p { color: red }</style><h1>The <b>river</b></h1><p>A dog<sup>1</sup> ran&nbsp;to the
<a href="a">bank</a><a href="b">Home</a><br>on the 1<sup>st</sup>.</p><pre>cold
  water</pre><span class="tag">mice</span><span class="tag">cheese</span>
<table><tr><td>money<td hidden>loan</table><!-- note --><p style="display: none">No.
"""
_MARKDOWN = r"""---
title: Dogs
tags:
- river
---
# The river

A *dog* ran to the [bank](a.html) with `money`[^1], $x_i$ and \(\alpha\) for $5 in a List<String>.

> The <b>water</b> is ~~hot~~ cold.

| mouse | cheese |
|---|---|
| 1 | 2 |

```
code
```

\[
x
\]
\begin{align}a\end{align}

[^1]: A loan.
"""
_CONLLU = (
    "# newdoc id = one\n# newpar\n1-2\tdog's\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "1\tdog\tdog\tNOUN\t_\t_\t3\tnsubj\t_\t_\n2\t's\tbe\tAUX\t_\t_\t3\taux\t_\t_\n"
    "3\trunning\trun\tVERB\t_\t_\t0\troot\t_\t_\n3.1\trun\trun\tVERB\t_\t_\t_\t_\t_\t_\n"
    "4\tup\tup\tADP\t_\t_\t3\tcompound:prt\t_\tSpaceAfter=No\n\n"
    "# newdoc\n1\tBanks\tbank\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
)
_ALL_WORDS = """<?xml version="1.0"?><corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="river" pos="NOUN">Rivers</wf><instance id="d0.s0.t0" lemma="bank" pos="NOUN">banks
</instance><wf lemma="." pos=".">.</wf></sentence></text></corpus>"""
_LEXICAL_SAMPLE = """<!DOCTYPE corpus SYSTEM "a.dtd" [<!ENTITY own "and">]>
<corpus><lexelt item="bank.n">
<instance id="bank.1"><context>The caf&eacute; by the river <head>bank</head>was cold &own; wet.
</context></instance></lexelt></corpus>"""
_TEI = """<!DOCTYPE TEI [<!ENTITY own "and">]><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
<fileDesc><titleStmt><title>Dogs</title><author><forename>Ann</forename></author></titleStmt>
<sourceDesc><date when="2020"/></sourceDesc></fileDesc></teiHeader><text><body><div><p>The
<choice><sic>dg</sic><corr>dog</corr></choice> &own; the ri-<lb break="no"/>ver<note>A loan.</note>
<hi rend="sup">2</hi> <subst><del>ate</del><add>ran</add></subst>.</p><figure><p>Mice</p></figure>
<lg><l>cold</l><l>water</l></lg></div></body></text></TEI>"""
_RTF = r"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}}{\info{\title Dogs}{\author Ann}
{\creatim\yr2020\mo5\dy1}}\f0 The dog\'92s caf\uc1\u233? {\deleted ate}{\v hid} ran{\super 1}
{\footnote A loan.}\par
{\pict\bin2 ab}{\field{\*\fldinst HYPERLINK "a"}{\fldrslt bank}}\cell\line}"""
_MAIL = """From: =?utf-8?q?Ann_L=C3=A9e?= <ann@example.org>
To: bob@example.org
Subject: Re: Dogs
Date: Fri, 1 May 2020 10:00:00 +0100
Message-ID: <1@example.org>
MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="b"

--b
Content-Type: text/plain; charset=iso-8859-1; format=flowed
Content-Transfer-Encoding: quoted-printable

The dog ran to the caf=E9.

On 1 May 2020 at 9:00, Bob <bob@example.org> wrote:
> The bank is cold.

-----Original Message-----
From: Bob
Sent: 1 May 2020

Mice.
--b
Content-Type: text/html

<p>The river.</p><blockquote type="cite">Money.</blockquote>
--b
Content-Type: application/pdf
Content-Disposition: attachment; filename*=utf-8''a%20b.pdf
Content-Transfer-Encoding: base64

QQ==
--b--
"""
_MAILBOX_LINE = "From ann@example.org Fri May  1 10:00:00 2020\n"
_SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>The dog</i> ran\n\n"
    "2\n00:00:02,000 --> 00:00:09,500\nto the bank &amp;\nthe river.\n"
)
_VTT = (
    "WEBVTT\n\nNOTE x\n\none\n00:01.000 --> 00:02.000 align:start\n<v Ann>A dog<00:01.500> ran\n\n"
    "00:00:02.000 --> 00:00:03.000\n<v Bob>to the <c.red>bank</c>.\n"
)


def _pdf():
    left = column(["The dog ran to the ri-", "ver bank. The water", "is cold."], x=50)
    right = column(["The mice ate the", "cheese quickly."], x=320)
    margins = [line("Dogs", 50, 30), line("1", 300, 780), line("1 A loan.", 50, 740, size=7)]
    return documents.pdf([*left, *right, *margins], [*left, *margins], [documents.PICTURE])


def _docx():
    raised = run("2", '<w:vertAlign w:val="superscript"/>')
    body = (
        f'<w:p>{run("The dog ran")}{raised}<w:r><w:tab/><w:br/><w:footnoteReference w:id="1"/>'
        f"</w:r><w:del>{run('ate')}</w:del><w:txbxContent><w:p>{run('Mice')}</w:p></w:txbxContent>"
        f"</w:p><w:tbl><w:tr><w:tc><w:p>{run('bank', '<w:vanish/>')}</w:p></w:tc></w:tr></w:tbl>"
    )
    return documents.docx(body, note=f"<w:p>{run('A loan.')}</w:p>")


def _odt():
    return documents.odt(
        '<text:h>The river</text:h><text:p>The dog<text:s/>ran<text:span text:style-name="H">hid'
        "</text:span><text:note><text:p>A loan.</text:p></text:note><text:line-break/></text:p>"
    )


def _workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "text", "year", "sum"])
    for record in _RECORDS:
        book.active.append([*record.values(), "=1+1"])
    book.create_sheet("Other").append(["note"])
    book.save(stream)
    return stream.getvalue()


def _parquet():
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(_RECORDS), stream)
    return stream.getvalue()


def _tar():
    stream, data = io.BytesIO(), PROSE.encode()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        member = tarfile.TarInfo("notes/a.txt")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return stream.getvalue()[:2048]  # The rest is padding.


_TEXTS = {
    "a.txt": PROSE,
    "a.html": _HTML,
    "a.md": _MARKDOWN,
    "a.csv": _CSV,
    "a.tsv": _CSV.replace(",", "\t"),
    "a.jsonl": _LINES,
    "a.json": json.dumps({"data": _RECORDS, "next": {"page": 1.5}}),
    "a.conllu": _CONLLU,
    "all-words.xml": _ALL_WORDS,
    "lexical-sample.xml": _LEXICAL_SAMPLE,
    "a.tei": _TEI,
    "a.rtf": _RTF,
    "a.eml": _MAIL,
    "a.mbox": f"{_MAILBOX_LINE}{_MAIL}\n{_MAILBOX_LINE}Subject: Fwd: Mice\n\n>From the bank.\n",
    "a.srt": _SRT,
    "a.vtt": _VTT,
    "speakers.vtt": _VTT.replace("<v Ann>", "ANN: [Music] ").replace("<v Bob>", "- (door slams) "),
    "signed.eml": "From: Ann\n\nThe dog.\nSent from my iPhone\n\n-- \nAnn Lee\n",
    "jira.csv": "text,text\n02/Mar/23 9:15 AM;u1;The dog.,The bank.\n",
    "gutenberg.txt": exports.GUTENBERG,
    "whatsapp.txt": exports.WHATSAPP,
    "nexis.txt": exports.NEXIS,
    "lexisnexis.txt": exports.LEXISNEXIS,
    "factiva.txt": exports.FACTIVA,
    "proquest.txt": exports.PROQUEST,
    "transcript.txt": exports.TRANSCRIPT,
    "slack.json": exports.SLACK,
    "telegram.json": json.dumps(exports.TELEGRAM_CHAT),
    "a.tex": exports.LATEX,
    "a.ipynb": exports.NOTEBOOK,
}
SAMPLES = {
    **{name: text.encode() for name, text in _TEXTS.items()},
    "a.pdf": _pdf(),
    "a.docx": _docx(),
    "a.pptx": exports.pptx(),
    "a.odt": _odt(),
    "a.epub": documents.epub("<h1>The river</h1>", '<p>The dog<a epub:type="noteref">1</a> ran.'),
    "a.xlsx": _workbook(),
    "a.parquet": _parquet(),
    "a.zip": documents.package({"a.txt": PROSE, "b/c.csv": _CSV}),
    "a.tar": _tar(),
    "a.jsonl.gz": gzip.compress(_LINES.encode(), mtime=0),
    "a.csv.bz2": bz2.compress(_CSV.encode()),
    "a.txt.xz": lzma.compress(PROSE.encode()),
}
