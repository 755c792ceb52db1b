"""Build small PDF, Word, OpenDocument and EPUB files for the tests."""

import io
import zipfile
import zlib

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
DUBLIN_CORE = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
DESCRIPTION = "<dc:title>Otters</dc:title><dc:creator>Ann Lee</dc:creator>"
PICTURE = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q"


def package(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def line(text, x, y, size=10):
    """The drawing of a line, `y` points down from the top of the page."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F {size} Tf {x} {800 - y} Td ({escaped}) Tj ET\n".encode("cp1252")


def column(texts, x, y=100):
    return [line(text, x, y + 12 * row) for row, text in enumerate(texts)]


def pdf(*pages, trailer=b""):
    """Each page is a list of drawings."""
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 600 800]>>" % (len(pages), kids),
        b"<</Title(Otters)/Author(Ann Lee)/CreationDate(D:20200501100000Z)>>",
    ]
    for drawings in pages:
        content = zlib.compress(b"".join(drawings))
        objects.append(
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F %s>>>>/Contents %d 0 R>>"
            % (font, len(objects) + 2)
        )
        objects.append(
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(content), content)
        )
    data = b"%PDF-1.4\n"
    index = b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    ending = b"trailer\n<</Size %d/Root 1 0 R/Info 3 0 R%s>>\n" % (len(objects) + 1, trailer)
    return data + index + ending + b"startxref\n%d\n%%%%EOF\n" % len(data)


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def docx(body, note="", styles=""):
    def relations(**targets):
        items = (f'<Relationship Type="x/{role}" Target="{to}"/>' for role, to in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>".replace(
            "x/core", "x/core-properties"
        )

    return package(
        {
            "_rels/.rels": relations(officeDocument="/word/main.xml", core="core.xml"),
            "core.xml": f"<p {DUBLIN_CORE}>{DESCRIPTION}<created>2020-05-01</created></p>",
            "word/_rels/main.xml.rels": relations(footnotes="notes.xml", styles="styles.xml"),
            "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
            "word/main.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/notes.xml": f'<w:footnotes {WORD}><w:footnote w:id="1">{note}</w:footnote>'
            "</w:footnotes>",
        }
    )


def odt(body, manifest=""):
    names = 'xmlns:office="office" xmlns:text="text" xmlns:table="table" xmlns:style="style"'
    hidden = (
        '<style:style style:name="H"><style:text-properties text:display="none"/></style:style>'
    )
    return package(
        {
            "content.xml": f"<office:c {names}><office:automatic-styles>{hidden}"
            f"</office:automatic-styles><office:body><office:text>{body}</office:text>"
            "</office:body></office:c>",
            "styles.xml": f"<office:s {names}><office:styles><style:style style:name="
            '"Heir" style:parent-style-name="H"/></office:styles></office:s>',
            "meta.xml": f"<m {DUBLIN_CORE}>{DESCRIPTION}<dc:date>2020-05-01</dc:date></m>",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )


def epub(*chapters, encrypted="font.otf"):
    """The chapters' names sort against their order, which only the spine gives."""
    pages = {f"part {9 - index}.xhtml": chapter for index, chapter in enumerate(chapters)}
    items = "".join(
        f'<item id="{name}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for name in sorted(pages)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    members = {
        "META-INF/container.xml": '<c><rootfile full-path="book/index.opf"/></c>',
        "META-INF/encryption.xml": f'<e><CipherReference URI="book/{encrypted}"/></e>',
        "book/index.opf": f"<package {DUBLIN_CORE}><metadata>{DESCRIPTION}"
        f"<dc:date>2020-05-01</dc:date></metadata><manifest>{items}</manifest>"
        f"<spine>{spine}</spine></package>",
    }
    for name, chapter in pages.items():
        members[f"book/{name}"] = (
            f'<?xml version="1.0"?><html><head><title/><script src="a"/></head>'
            f"<body>{chapter}</body></html>"
        )
    return package(members)
