"""PDF, office documents, books, e-mail, subtitles and TEI."""

import base64
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from tests.corpus.readers.test_ordinary_files import failures, read_texts
from tests.corpus.readers.test_readers import read
from tests.support.documents import PICTURE, column, docx, epub, line, odt, package, pdf, run

PASSAGE = "The otter won’t eat fresh eels at the café.\n\nNorth\n\nPike\n\nCounted in spring."
DESCRIBED = {"title": "Otters", "author": "Ann Lee", "date": "2020-05-01"}
HEADERS = "From: Ann Lee\nSubject: Otters\nDate: Fri, 01 May 2020 10:00:00 +0000\n"
TEI = """<?xml version="1.0"?><!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY fish "Pike">]>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>Otters</title><author><forename>Ann</forename><surname>Lee</surname></author>
</titleStmt><publicationStmt><date>2024</date></publicationStmt>
<sourceDesc><date when="2020-05-01">May</date></sourceDesc></fileDesc></teiHeader>
<text><body><p>The ot-
<lb break="no"/>ter won’t<lb/>eat <del>old</del> <choice> <sic>frsh</sic> <corr>fresh</corr>
</choice> eels<note>Counted in spring.</note> <fw>12</fw>at the caf&eacute;.</p>
<table><row><cell>North</cell><cell>&fish;</cell></row></table></body></text></TEI>"""

SAME_PASSAGE = {
    "a.docx": docx(
        f"<w:p>{run('The ot')}<w:proofErr/>{run('ter won’t eat ', '<w:b/>')}"
        f"<w:del><w:r><w:delText>old </w:delText></w:r></w:del><w:ins>{run('fresh ')}</w:ins>"
        f"<w:moveFrom>{run('moved ')}</w:moveFrom>{run('eels')}{run('secret', '<w:vanish/>')}"
        '<w:r><w:footnoteReference w:id="1"/><w:instrText>PAGE</w:instrText></w:r>'
        f"{run(' at the café.')}</w:p><w:tbl><w:tr><w:tc><w:p>{run('North')}</w:p></w:tc>"
        f"<w:tc><w:p>{run('Pike')}</w:p></w:tc></w:tr></w:tbl>",
        note=f"<w:p>{run('Counted in spring.')}</w:p>",
    ),
    "a.odt": odt(
        "<text:tracked-changes><text:p>old</text:p></text:tracked-changes>"
        "<text:p>The ot<text:span>ter</text:span><text:s/>won’t eat fresh eels<text:note>"
        "<text:note-citation>1</text:note-citation><text:note-body><text:p>Counted in spring."
        '</text:p></text:note-body></text:note><text:span text:style-name="H">secret</text:span>'
        " at the café.<office:annotation><text:p>Really?</text:p></office:annotation></text:p>"
        "<table:table><table:table-cell><text:p>North</text:p></table:table-cell>"
        "<table:table-cell><text:p>Pike</text:p></table:table-cell></table:table>"
    ),
    "a.rtf": (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}}"
        r"{\info{\title Otters}{\author Ann Lee}{\creatim\yr2020\mo5\dy1}}{\header Page\par}"
        r"The ot{\b ter} won\u8217?t eat {\deleted old }\v secret \v0 fresh eels"
        r"{\super\chftn{\*\footnote\chftn\pard\plain Counted in spring.}} at "
        r'{\field{\*\fldinst{HYPERLINK "page"}}{\fldrslt{the}}} caf\'e9{\super 2}.\par '
        r"{\pict\bin2 }}}North\cell Pike\cell\row}"
    ),
    "a.epub": epub(
        '<p>The ot<b>ter</b> won’t eat fresh eels<a epub:type="noteref">1</a> at the café.</p>',
        "<table><tr><td>North</td><td>Pike</td></tr></table><p>Counted in spring.</p>",
    ),
    "a.pdf": pdf(
        [
            *column(["The otter won’t eat fresh eels at the", "café."], 50),
            line("1", 80, 108, size=6),
            line("North", 50, 140),
            line("Pike", 50, 160),
            line("1 Counted in spring.", 50, 700, size=8),
            line("7", 300, 770),
        ]
    ),
    "a.xml": TEI,
    "a.eml": f"{HEADERS}Content-Transfer-Encoding: base64\n\n"
    + base64.encodebytes(PASSAGE.encode()).decode(),
}


@pytest.mark.parametrize("name", SAME_PASSAGE)
def test_one_passage_reads_the_same_in_every_format(name):
    (document,), notes = read(name, SAME_PASSAGE[name])
    assert (document.text, notes.failed, notes.skipped) == (PASSAGE, [], [])
    described = {key: document.metadata[key][:10] for key in DESCRIBED}
    assert described == DESCRIBED
    data = Path(name).read_bytes()
    assert read_texts("all.zip", package({name: data})) == [PASSAGE]


@pytest.mark.parametrize("name", ["a.pdf", "a.rtf", "a.xml"])
def test_a_file_is_known_by_its_opening(name):
    assert read_texts("a.doc", SAME_PASSAGE[name]) == [PASSAGE]


@pytest.mark.parametrize("name", [name for name in SAME_PASSAGE if name != "a.eml"])
@given(share=st.floats(0.05, 0.98))
def test_a_file_that_is_cut_short_is_never_read_in_part(name, share):
    data = SAME_PASSAGE[name]
    documents, notes = read(name, data[: int(share * len(data))])
    assert (documents, len(notes.failed)) == ([], 1)


LEFT = ["The otter swam along the river", "bank until it found a shoal of", "eels."]
RIGHT = ["Then it climbed out of the cold", "water and slept on a warm flat", "stone."]


@pytest.mark.parametrize("order", ["down", "across", "right first"])
def test_columns_are_read_in_turn_however_they_are_drawn(order):
    left, right = column(LEFT, 50), column(RIGHT, 320)
    drawn = {
        "down": left + right,
        "across": [drawing for pair in zip(left, right, strict=True) for drawing in pair],
        "right first": right + left,
    }[order]
    title = line("A title that runs across both of the columns", 50, 70, size=14)
    (text,) = read_texts("a.pdf", pdf([title, *drawn, line("Ending", 50, 220)]))
    wanted = ["A title that runs across both of the columns", " ".join(LEFT), " ".join(RIGHT)]
    assert text.split("\n\n") == [*wanted, "Ending"]


def test_a_table_is_read_across():
    rows = [line("North", 50, 100), line("Pike", 320, 100), line("South", 50, 112)]
    (text,) = read_texts("a.pdf", pdf([*rows, line("Carp", 320, 112)]))
    assert text.split() == ["North", "Pike", "South", "Carp"]


def test_a_sentence_runs_on_past_running_heads_and_page_numbers():
    def page(number, texts):
        head = line(f"Journal of Otters, page {number}", 50, 30)
        return [line(f"- {number} -", 300, 770), head, *column(texts, 50)]

    data = pdf(
        page(11, ["The otter swam along the", "wide river to the govern-"]), page(12, ["ment."])
    )
    (document,), _ = read("a.pdf", data)
    assert document.text == "The otter swam along the wide river to the government."
    assert [(p.page, document.text[p.start : p.end][-6:]) for p in document.parts] == [
        (1, "govern"),
        (2, "ment."),
    ]


def test_numbered_headings_are_not_running_heads():
    pages = [
        [line(f"Chapter {n}", 50, 60, 16), line(f"Text {n * n} is here.", 50, 300)] for n in (1, 2)
    ]
    (text,) = read_texts("a.pdf", pdf(*pages))
    assert text.split("\n\n") == ["Chapter 1", "Text 1 is here.", "Chapter 2", "Text 4 is here."]


@pytest.mark.parametrize(
    ("end", "start", "wanted"),
    [
        ("disambig-", "uation", "disambiguation"),
        ("under-", "stand", "understand"),
        ("well-", "known", "well-known"),
        ("anti-", "American", "anti-American"),
        ("zorp-blat or zorp-", "blat", "zorp-blat or zorp-blat"),
        ("1990-", "1995", "1990-1995"),
    ],
)
def test_only_a_typesetters_hyphen_is_removed(end, start, wanted):
    data = pdf(column([f"It is {end}", f"{start} too."], 50))
    assert read_texts("a.pdf", data) == [f"It is {wanted} too."]


def test_a_page_that_is_turned_reads_the_same():
    turned = [b"0 1 -1 0 800 0 cm\n", *column(LEFT, 50, y=400)]
    assert read_texts("a.pdf", pdf(turned)) == [" ".join(LEFT)]


def test_a_font_of_infinite_size_stops_nothing():
    page = [line("The dog ran.", 50, 100), line("Huge", 50, 200, size="10" * 500)]
    assert "The dog ran." in read_texts("a.pdf", pdf(page))[0]


def test_a_scanned_page_among_others_is_noted():
    (document,), notes = read("a.pdf", pdf([line("Text.", 50, 300)], [PICTURE]))
    assert document.text == "Text."
    assert notes.skipped[0].reason == "scanned, or only a picture: page 2"


LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)
UNREADABLE = {
    "scan.pdf": (pdf([PICTURE, line("1", 300, 770)]), "scanned"),
    "locked.pdf": (pdf([line("Text", 50, 300)], trailer=LOCK), "encrypted"),
    "broken.pdf": (b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "broken.docx": (package({"a": "b"}), "damaged"),
    "locked.odt": (odt("", manifest="<encryption-data/>"), "encrypted"),
    "locked.epub": (epub("x", encrypted="part%209.xhtml"), "encrypted"),
    "locked.eml": (b"Content-Type: multipart/encrypted; boundary=b\n\n--b--", "encrypted"),
    "cut.docx": (package({"a": "b" * 99, "c": "d"})[9:], "damaged"),
    "early.rtf": (rb"{\rtf1 The dog} ran to the bank.}", "braces"),
    "fonts.rtf": (rb"{\rtf1\fonttbl{\f0 Times;} The dog.}", "braces"),
    "long.eml": (b"Content-Type: text/plain" + b"; 1" * 9000 + b"\n\nThe dog.", "runs on"),
    "broken.srt": (b"Not subtitles", "not valid srt"),
    "entity.xml": (TEI.replace('"Pike">', 'SYSTEM "good.txt">').encode(), "external"),
}


def test_a_file_that_cannot_be_read_is_listed_and_the_rest_go_on():
    for name, (data, _) in UNREADABLE.items():
        Path(name).write_bytes(data)
    Path("good.txt").write_text("The dog.")
    documents, notes = read(".")
    assert [document.name for document in documents] == ["good.txt"]
    reasons = {problem.name: problem.reason for problem in notes.failed}
    assert reasons.keys() == UNREADABLE.keys()
    assert [name for name, (_, cause) in UNREADABLE.items() if cause not in reasons[name]] == []


@pytest.mark.parametrize(
    ("name", "library"), [("a.pdf", "pypdfium2"), ("a.rtf", "striprtf"), ("a.srt", "webvtt")]
)
def test_a_missing_library_names_the_documents_extra(monkeypatch, in_this_process, name, library):
    readers = sys.modules["wsdengine.corpus.readers.documents"]
    for reader in ("pdf", "rtf", "subtitles"):
        monkeypatch.delattr(readers, reader, raising=False)
        for module in list(sys.modules):
            if module.startswith((f"{readers.__name__}.{reader}", library)):
                monkeypatch.delitem(sys.modules, module)
    monkeypatch.setitem(sys.modules, library, None)
    assert "the 'documents' extra" in failures(name, "x")[name]


def test_a_text_box_and_a_deleted_paragraph_end_cut_no_sentence():
    box = f"<w:r><w:txbxContent><w:p>{run('Box.')}</w:p></w:txbxContent></w:r>"
    body = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('The ')}{box}</w:p>"
    assert read_texts("a.docx", docx(f"{body}<w:p>{run('dog.')}</w:p>")) == ["The dog.\n\nBox."]


def test_a_drop_cap_stays_in_its_word():
    initial = f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{run("T")}</w:p>'
    assert read_texts("a.docx", docx(f"{initial}<w:p>{run('rain.')}</w:p>")) == ["Train."]
    assert read_texts("a.rtf", r"{\rtf1\pard\dropcapli3 T\par\pard rain.\par}") == ["Train."]


def test_text_that_a_style_hides_is_left_out():
    styles = (
        '<w:style w:styleId="H"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="H"/></w:style>'
        '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
    )
    heir, loop = '<w:rStyle w:val="Heir"/>', '<w:rStyle w:val="Loop"/>'
    shown = run("Two.", '<w:vanish w:val="0"/>')
    body = (
        f"<w:p>{run('One.', loop)}{run('Secret.', heir)}</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="H"/></w:pPr>{run("Secret.")}{shown}</w:p>'
    )
    assert read_texts("a.docx", docx(body, styles=styles)) == ["One.\n\nTwo."]
    named = '<text:p>One.</text:p><text:p text:style-name="Heir">Secret.</text:p>'
    assert read_texts("a.odt", odt(named)) == ["One."]


def test_rtf_gives_its_text_boxes_once_and_its_emoji_whole():
    def shape(text):
        old_copy = rf"{{\shprslt{{\*\do{{\dptxbxtext {text}}}}}}}"
        return rf"{{\shp{{\*\shpinst{{\sp{{\sn a}}{{\sv 1}}}}{{\shptxt {text}\par}}}}{old_copy}}}"

    head = rf"{{\header {shape('Head.')}}}"
    data = rf"{{\rtf1\uc1{head}The {shape('Box.')}dog \u-10179?\u-8704?.\par End.{shape('Last.')}}}"
    assert read_texts("a.rtf", data) == ["The dog 😀.\n\nBox.\n\nEnd.\n\nLast."]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ('<bibl type="digitalSource"><date>2015</date></bibl><bibl type="printSource"><date>1900'
         '</date></bibl><bibl type="firstEdition"><date>1866</date></bibl>', "1866"),
        ('<bibl><date>1920</date></bibl><bibl><date when="1871-05"/></bibl>', "1871-05"),
        ('<bibl type="digitalSource"><date>2015</date><bibl type="originalSource">'
         "<date>May 1790</date></bibl></bibl>", "May 1790"),
        ("<bibl><author>Lee, <date>1801</date></author><date>1850</date></bibl>", "1850"),
        ('<bibl type="digitalSource"><date>2015</date></bibl>', None),
    ],
)  # fmt: skip
def test_tei_is_dated_by_its_first_edition(source, wanted):
    header = (
        "<titleStmt><author><persName>Ann Lee</persName><idno>Q1</idno></author></titleStmt>"
        f"<publicationStmt><date>2024</date></publicationStmt><sourceDesc>{source}</sourceDesc>"
    )
    data = f"<TEI><teiHeader><fileDesc>{header}</fileDesc></teiHeader><text>A</text></TEI>"
    metadata = read("a.xml", data)[0][0].metadata
    assert (metadata.get("date"), metadata["author"]) == (wanted, "Ann Lee")


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("<app><rdgGrp><rdg>one</rdg><rdg>two</rdg></rdgGrp></app>", "one"),
        ("<app><rdg>no</rdg><rdgGrp><rdg>no</rdg><lem>yes</lem></rdgGrp></app>", "yes"),
        ("<listBibl><bibl>One</bibl><bibl>Two</bibl></listBibl>", "One\n\nTwo"),
        ("<cit><quote>words</quote><bibl><author>Lee</author><title>Eels</title></bibl></cit>",
         "words Lee Eels"),
        ("<hi>O</hi><unclear>tt</unclear><supplied>er</supplied><name>s</name>", "Otters"),
    ],
)  # fmt: skip
def test_tei_fuses_no_words(body, wanted):
    assert read_texts("a.xml", f"<TEI><text>{body}</text></TEI>") == [wanted]


def test_a_tei_corpus_gives_a_document_for_each_text():
    works = '<TEI xml:id="x"><text><s><w>A</w><w>dog</w></s></text></TEI><TEI><text>B</text></TEI>'
    documents, _ = read("a.xml", f"<teiCorpus>{works}</teiCorpus>")
    assert {d.name: d.text for d in documents} == {"a.xml:x": "A dog", "a.xml:2": "B"}


SRT = (
    '1\n00:00:01,000 --> 00:00:02,500\n{\\an8}<font color="red">The dog</font>\nsat by\n\n'
    "2\n00:01:03,000 --> 00:01:04,000\n<i>the bank.</i>\n"
)
VTT = (
    "WEBVTT\n\nNOTE not this\n\nSTYLE\n::cue { color: red }\n\n"
    "intro\n00:01.000 --> 00:02.500 align:start\n<v Ann>The <c.loud>dog</c>\nsat by\n\n"
    "01:03.000 --> 01:04.000\n<v Bo>the bank.\n"
)


@pytest.mark.parametrize(("name", "data"), [("a.srt", SRT), ("a.vtt", VTT)])
def test_subtitles_give_their_words_and_times(name, data):
    (document,), _ = read(name, data)
    assert [
        (document.text[part.start : part.end], part.start_seconds, part.end_seconds)
        for part in document.parts
    ] == [("The dog sat by", 1, 2.5), ("the bank.", 63, 64)]


def test_scrolling_captions_say_each_line_once():
    cues = [("01.000", "02.000", "no\nthe dog"), ("02.000", "03.000", "the dog\nsat"),
            ("03.000", "03.010", "sat"), ("03.010", "04.000", "sat\nno"),
            ("04.000", "05.000", "no")]  # fmt: skip
    data = "WEBVTT\n\n" + "".join(
        f"00:{start} --> 00:{end}\n{text}\n\n" for start, end, text in cues
    )
    assert read_texts("a.vtt", data) == ["no the dog sat no no"]


def test_a_row_is_traced_to_its_page_time_or_column(db):
    Path("a.pdf").write_bytes(pdf([line("The dog.", 50, 300)], [line("The bank.", 50, 300)]))
    Path("b.srt").write_text(SRT)
    Path("c.csv").write_text("id,subject,body\nc,The dog,The bank.\n")
    columns = ["subject", "body"]
    wsdengine.annotate(["a.pdf", "b.srt", "c.csv"], db=db, method="lesk", text_column=columns)
    traced = wsdengine.query(
        """SELECT a.document, p.page, p.start_seconds, p.text_column
        FROM sense_assignments a
        JOIN document_parts p USING (corpus, document)
        WHERE a.start_char >= p.start_char AND a.start_char < p.end_char AND a.lemma = 'bank'
        ORDER BY a.document""",
        db=db,
    )
    assert [tuple(row.values()) for row in traced] == [
        ("a.pdf", 2, None, None),
        ("b.srt", None, 63, None),
        ("c", None, None, "body"),
    ]
