"""Exported text gives its author's words, and ordinary prose is left alone."""

from pathlib import Path

import pytest

import wsdengine
from tests.conftest import execute, rows, texts
from tests.corpus.readers.test_readers import read
from tests.support import exports
from tests.support.documents import column, docx, pdf, run
from wsdengine.corpus import frames


def spoken(name, data, **options):
    """Each document's words outside its frame."""
    documents, notes = read(name, data, **options)
    assert notes.failed == []
    return [words_of(document) for document in documents]


def words_of(document, start=0, end=None):
    return " ".join(frames.blanked(document.text, document.frame)[start:end].split())


def turns(name, data, **options):
    (document,), _ = read(name, data, **options)
    return [
        (part.speaker, words_of(document, part.start, part.end))
        for part in document.parts
        if words_of(document, part.start, part.end)
    ]


SAVED = {
    "Unix": lambda text: ("a.txt", text),
    "Windows": lambda text: ("a.txt", text.replace("\n", "\r\n").encode("utf-16")),
    "Word": lambda text: (
        "a.docx",
        docx("".join(f"<w:p>{run(one)}</w:p>" for one in text.split("\n"))),
    ),
}


@pytest.mark.parametrize("saved", ["Unix", "Windows"])
def test_a_book_keeps_its_licence_in_its_frame(saved):
    name, data = SAVED[saved](exports.GUTENBERG)
    (document,), notes = read(name, data)
    assert words_of(document) == "The dog ran."
    assert document.text.replace("\r", "") == exports.GUTENBERG
    assert document.metadata == {"title": "The River", "author": "Ann Lee"}
    assert list(notes.layouts) == ["gutenberg"]


def test_old_books_and_books_in_one_file_lose_no_text():
    old = "Small print.\n*END*THE SMALL PRINT! FOR ETEXTS*END*\n\nThe dog.\n"
    assert spoken("a.txt", old) == ["The dog."]
    assert spoken("a.txt", exports.GUTENBERG * 2) == ["The dog ran. The dog ran."]
    assert spoken("a.txt", f"The dog.\nEnd of the Project Gutenberg Etext\n{old}") == ["The dog."]


def test_a_chat_gives_a_document_for_each_message_that_has_words():
    documents, _ = read("a.txt", exports.WHATSAPP)
    assert [(one.name, words_of(one), one.metadata) for one in documents] == [
        ("a.txt:2", "the dog ran to the river", {"date": "2023-03-14T09:05:00", "sender": "Ann"}),
        ("a.txt:6", "the bank is cold", {"date": "2023-03-15T18:10:00", "sender": "Bo"}),
    ]


@pytest.mark.parametrize(
    "stamp",
    [
        "3/14/23, 9:05\u202fPM - ",
        "14/03/2023, 21:05 - ",
        "14/03/23, 9:05 pm - ",
        "14.03.23, 21:05 - ",
        "14/3/23, 9:05\xa0p.\xa0m. - ",
        "14/03/2023 21:05 - ",
        "14-03-2023 21:05 - ",
        "2023-03-14, 9:05 p.m. - ",
        "14.3.2023 klo 21.05 - ",
        "2023/3/14 下午9:05 - ",
        "[14/03/2023, 21:05:00] ",
        "[3/14/23, 9:05:00\u202fPM] ",
        "[14.03.23, 21:05:00] ~\u202f",
        "[2023-03-14 21:05:00] ",
        "14/03/2023, 21:05:00: ",
        "[9:05 PM, 3/14/2023] ",
        "14/03/2023 9:05 da noite - ",
        "14/03/23, 9:05 in the evening - ",
        "14\u200f/3\u200f/2023، 9:05 م - ",
    ],
)
def test_a_chat_is_read_from_any_phone_in_any_country(stamp):
    lines = [
        f"{stamp}Ann: the dog",
        f"{stamp}\u202a+44 7700 900000\u202c: note: the bank",
        f"\u200e{stamp}Ann: \u200eBild weggelassen",
        f"{stamp}Ann: <Multimedia omitido>",
        f"{stamp}Ann: You deleted this message",
    ]
    documents, _ = read("a.txt", "\r\n".join(lines))
    assert [(words_of(one), *one.metadata.values()) for one in documents] == [
        ("the dog", "2023-03-14T21:05:00", "Ann"),
        ("note: the bank", "2023-03-14T21:05:00", "+44 7700 900000"),
    ]


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (["1/2/23", "13/2/23"], "2023-02-01T09:05:00"),
        (["1/2/23", "1/13/23"], "2023-01-02T09:05:00"),
        (["5/2/23", "1/3/23"], "2023-02-05T09:05:00"),
        (["1/2/23", "1/3/23"], "1/2/23 9:05"),
    ],
)
def test_a_chats_dates_settle_the_order_of_day_and_month_or_stay_as_written(days, first):
    data = "".join(f"{day}, 9:05 - Ann: hello\n" for day in days)
    assert read("a.txt", data)[0][0].metadata["date"] == first


@pytest.mark.parametrize(
    ("data", "saved"),
    [
        *((data, saved) for data in (exports.NEXIS, exports.FACTIVA) for saved in SAVED),
        (exports.LEXISNEXIS, "Windows"),
        (exports.PROQUEST, "Windows"),
    ],
    ids=lambda value: value[:9],
)
def test_a_news_download_gives_a_document_for_each_article(data, saved):
    documents, _ = read(*SAVED[saved](data))
    assert list(map(words_of, documents)) == ["Dogs run The dog ran.", "Banks fail The bank fell."]
    fields = ("date", "publication", "author")
    assert [[one.metadata.get(field) for field in fields] for one in documents] == [
        ["2021-05-24", "The Courier", "Ann Lee"],
        ["2021-06-01", "The Courier", None],
    ]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}:\t",
        "[00:01:02] {}: ",
        "{} (01:02):\n",
        "{}   0:03\n",
        "10:01:02 From {} to Everyone:\n\t",
        "00:00:03 {}\n",
        "[{}] 10:01:02\n",
        "0:0:1.5 --> 0:0:3.20\n{}\n",
    ],
)
def test_a_transcript_gives_each_turn_its_speaker(saved, label):
    said = [("Ann Lee", "Did you run?"), ("Bo", "I did."), ("Ann Lee", "Why?"), ("Bo", "Mice.")]
    data = "".join(f"{label.format(name)}{words} (laughs)\n\n" for name, words in said)
    assert turns(*SAVED[saved](data.replace(">", "&gt;") if saved == "Word" else data)) == said


@pytest.mark.parametrize("name", ["Łukasz Żak", "İpek", "Rene\u0301e", "Ольга", "王伟"])
def test_a_speakers_name_may_be_in_any_script(name):
    said = [("Ann", "Did you run?"), ("Bo", "I did."), (name, "So did I.")] * 2
    assert turns("a.txt", "".join(f"{who}: {words}\n" for who, words in said)) == said


def test_automatic_captions_saved_as_text_leave_out_their_sounds_and_times():
    assert spoken("a.txt", "0:01\n[Music]\n0:05\nthe dog ran\n") == ["the dog ran"]


def test_a_chat_keeps_words_that_only_look_like_its_notices():
    said = ["see a.pdf (second page)", "I omitted the <b> tag", "our dog \u200eimage omitted"]
    data = "WhatsApp Chat with Ann\n" + "".join(f"[14/03/23, 9:05:00] Ann: {one}\n" for one in said)
    assert spoken("a.txt", data)[1:] == [*said[:2], "our dog"]


def test_a_chats_notices_have_no_words_and_a_nickname_is_a_sender():
    lines = [
        'Ann created group "Pets"',
        "Du hast die Gruppe „Pets: 2“ erstellt.",
        "Ann: a.pdf • \u200e2 pages \u200e<attached: a.pdf>",
        'Bo "Mouse" Lee: <3 the dog ->',
    ]
    (document,), _ = read("a.txt", "".join(f"14.03.23, 09:05 - {one}\n" for one in lines))
    assert (words_of(document), document.metadata["sender"]) == ("<3 the dog ->", 'Bo "Mouse" Lee')


def test_teams_describes_its_meeting_and_its_guests():
    opening = "Pets-20240314-Meeting Recording\nMarch 14, 2024, 10:02AM\n31m 12s\n\n"
    said = [("Lee, Ann (Staff)", "Did you run?"), ("Bo (Guest)", "I did.")] * 2
    data = opening + "".join(f"{name}   0:03\n{words}\n\n" for name, words in said)
    assert turns("a.txt", data) == said
    assert spoken("a.txt", data) == ["Did you run? I did. Did you run? I did."]


def test_applause_makes_no_speakers_of_a_speechs_headings():
    speech = "We will win.\n\n[Applause]\n\nHealth Care: it is a right."
    assert spoken("a.txt", speech) == ["We will win. Health Care: it is a right."]


def test_turns_are_cut_at_the_pages_of_a_pdf():
    pages = ["Interviewer: Did you run?", "Participant: I ran along the river to the"], ["bank."]
    (document,), _ = read("a.pdf", pdf(*(column(lines, 50, 300) for lines in pages)))
    assert [(part.page, part.speaker) for part in document.parts] == [
        (1, "Interviewer"),
        (1, "Participant"),
        (2, "Participant"),
    ]


def subtitles(*cues):
    blocks = (f"00:0{n}.000 --> 00:0{n}.900\n{cue}\n\n" for n, cue in enumerate(cues))
    return "WEBVTT\n\n" + "".join(blocks)


@pytest.mark.parametrize(
    ("cues", "wanted"),
    [
        (["ann lee: I ate a hot", "ann lee: dog.", "Bo: Why?"],
         [("ann lee", "I ate a hot"), ("ann lee", "dog."), ("Bo", "Why?")]),
        (["[Music]", "MAN (off): Stop.",
          "Look: a dog (I think).", "- (door slams) No.\n- BO: Yes."],
         [("MAN", "Stop."), ("MAN", "Look: a dog (I think)."), (None, "No."), ("BO", "Yes.")]),
        (["Ann: Why?", "bo: I ate a hot", "dog.", "Ann: Oh."],
         [("Ann", "Why?"), ("bo", "I ate a hot"), ("bo", "dog."), ("Ann", "Oh.")]),
        (["<v Ann>One (laughs)</v>\n<v.loud Bo>Two</v>"], [("Ann", "One"), ("Bo", "Two")]),
    ],
)  # fmt: skip
def test_subtitles_give_their_speakers_and_leave_out_sounds(cues, wanted):
    assert turns("a.vtt", subtitles(*cues)) == wanted


@pytest.mark.parametrize(
    ("rest", "wanted"),
    [
        ("\nThe dog.\n\n-- \nAnn Lee\n\nManager", "The dog."),
        ("\nThe dog.\n\nSent from my iPhone\n\n> Old.", "The dog."),
        ("\nThe dog.\nSent from my Samsung Galaxy smartphone.", "The dog."),
        ("Content-Type: text/html\n\nThe dog.<br><span>-- </span><br>Ann Lee", "The dog."),
        (
            "\nSee.\n-- \nAnn\n\n---- Forwarded message ----\nFrom: Bo\n\nMice.\n-- \nBo",
            "See. Mice.",
        ),
        ("\nThe dog.\nGet Outlook for iOS<https://example.org/a>", "The dog."),
        ("\nThe dog.\nSent from my Verizon, Samsung Galaxy smartphone", "The dog."),
        ("\nThe dog.\nSent from my iPad, sorry for typos", "The dog."),
        ("\nSent via email to the client.", "Sent via email to the client."),
        ("\nOne.\n--\nTwo.", "One. -- Two."),
        ("\nSent from my desk, as my phone broke.", "Sent from my desk, as my phone broke."),
    ],
)
def test_a_signature_is_not_part_of_a_message(rest, wanted):
    assert spoken("a.eml", f"From: Ann\n{rest}") == [wanted]


def test_jiras_comments_lose_their_times():
    data = "text,text\n02/Mar/23 9:15 AM;u1;The dog.,03/Mar/23 14:10;u2;The bank.\n"
    assert spoken("a.csv", data) == ["The dog. The bank."]


@pytest.mark.parametrize(
    "text",
    [
        "Note: you must pay.\n\nWarning: we shut early.\n\nNote: do you mind?\n\nWarning: I do.",
        "Pros: I like it.\nCons: my dog ran.\n\nPros: we swam.\nCons: no towels.",
        "Habitat: rivers.\nDiet: eels.\n\nHabitat: woods.\nDiet: nuts.",
        "Port: Hull\nTerms: you pay.\n\nPort: Leith\nTerms: we pay.",
        "Otter: a swimmer.\nPike: a fish.\nEel: another, if you like.",
        "Ann: Did you run?\nBo: I did.\nAnn: Why?\nBo: Mice.\n\n"
        + "So the novel goes on.\n\n" * 20,
        "12/03/2021, 09:00 - Went to the bank.\n13/03/2021, 10:00 - Shopping: eggs.",
        "[2023-01-02 10:00:01] INFO: started\n[2023-01-02 10:00:02] ERROR: the dog ran",
        "[2023-01-02 10:00:01] server: started\n[2023-01-02 10:00:02] worker: the dog ran",
        "Expected: I see a dog.\nActual: I see no dog.\n\nExpected: you save.\nActual: no button.",
        "Monday: I ran.\nTuesday: my dog ran.\n\nMonday: I swam.\nTuesday: we slept.",
        "She read it out:\n\n" + exports.WHATSAPP,
        "Body\n\nThe length of it.\n\nEnd of Document",
        "I read Project Gutenberg's books [sic] (laughs).\n-- \nSent from my iPhone",
    ],
)
def test_ordinary_prose_has_no_layout(text):
    (document,), notes = read("a.txt", text)
    assert (document.text, document.frame, document.parts, notes.layouts) == (text, (), (), {})


def test_a_frame_is_stored_but_gets_no_senses_and_is_not_counted(db, cli):
    Path("a.txt").write_text(exports.GUTENBERG)
    result = cli("annotate", "a.txt", "--db", db, "--method", "lesk")
    assert "gutenberg (1)" in result.out + result.err
    assert texts(db) == {"a.txt": exports.GUTENBERG}
    assert rows(db, "word") == [("dog",), ("ran",)]
    assert wsdengine.query("SELECT words FROM documents", db=db) == [{"words": 3}]
    assert wsdengine.query("SELECT text FROM sentences", db=db) == [{"text": "The dog ran."}]


def test_a_label_splits_no_phrase_and_a_new_speaker_begins_a_sentence(sqlite):
    Path("a.txt").write_text(exports.TRANSCRIPT.replace("bank.", "bank"))
    wsdengine.annotate("a.txt", method="lesk")
    said = wsdengine.query(
        """SELECT p.speaker, a.lemma FROM sense_assignments a
        JOIN document_parts p USING (corpus, document)
        WHERE a.start_char >= p.start_char AND a.start_char < p.end_char AND a.lemma LIKE '%dog'
        ORDER BY a.start_char"""
    )
    assert [tuple(row.values()) for row in said] == [("Interviewer", "dog"), ("Ann Lee", "hot dog")]
    assert {"text": "The river bank?"} in wsdengine.query("SELECT text FROM sentences")
    text = texts()["a.txt"]
    assert all(text[a:b] == word for a, b, word in rows(sqlite, "start_char, end_char, word"))


def test_a_corpus_remembers_its_layout_and_holds_a_file_in_only_one_form(sqlite):
    Path("a.txt").write_text(exports.WHATSAPP)
    assert wsdengine.ingest("a.txt", layout="none").layouts == {}
    assert wsdengine.ingest("a.txt").documents["unchanged"] == 1
    summary = wsdengine.ingest("a.txt", layout="auto")
    assert (summary.layouts, summary.documents["gone"]) == ({"whatsapp": 1}, 0)
    assert sorted(texts()) == ["a.txt:2", "a.txt:6"]
    wsdengine.ingest("a.txt", layout="none")
    assert sorted(texts()) == ["a.txt"]


def test_an_older_corpus_keeps_its_documents_and_corrections_until_a_layout_is_asked_for(db):
    Path("in").mkdir()
    given = {"book.txt": exports.GUTENBERG, "chat.txt": exports.WHATSAPP, "a.tex": exports.LATEX}
    for name, data in given.items():
        Path("in", name).write_text(data)
    wsdengine.annotate("in", db=db, method="lesk", layout="none")
    execute(db, "UPDATE corpora SET layout = NULL")
    for name in ("book.txt", "chat.txt"):
        wsdengine.correct(wsdengine.Correction(name, given[name].index("dog"), "none"), db=db)

    def statuses():
        listed = wsdengine.query("SELECT document, status FROM corrections", db=db)
        return {row["document"]: row["status"] for row in listed}

    summary = wsdengine.annotate("in", db=db)
    assert summary.unused_layouts == ["gutenberg", "latex", "whatsapp"]
    assert (texts(db), summary.documents["unchanged"]) == (given, 3)
    assert statuses() == {"book.txt": "applied", "chat.txt": "applied"}

    wsdengine.annotate("in", db=db, layout="auto")
    assert sorted(texts(db)) == ["a.tex", "book.txt", "chat.txt:2", "chat.txt:6"]
    assert statuses() == {"book.txt": "applied", "chat.txt": "stale"}


OWN = r"""
begins = '^== '
frame = ['\A== (?P<pet>\w+), (?P<date>.+)', '^END$']
"""


def test_a_layout_of_ones_own_is_kept_with_the_corpus(sqlite):
    Path("pets.toml").write_text(OWN)
    Path("a.txt").write_bytes(
        b"== Rex, 1 May 2020\r\nThe dog.\r\nEND\r\n== Tom, 2 May 2020\r\nMice."
    )
    assert wsdengine.ingest("a.txt", layout="pets.toml").layouts == {"pets.toml": 1}
    Path("pets.toml").unlink()
    assert wsdengine.ingest("a.txt").documents["unchanged"] == 2
    found = wsdengine.query("SELECT metadata ->> 'date' AS date, words FROM documents ORDER BY 1")
    assert [tuple(row.values()) for row in found] == [("2020-05-01", 2), ("2020-05-02", 1)]


def test_a_named_layout_applies_to_records_too(sqlite):
    wsdengine.ingest([{"text": "The dog.\n-- \nAnn Lee"}], layout="signature")
    assert wsdengine.query("SELECT words FROM documents") == [{"words": 2}]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('frame = "\\d"', "single quotes"),
        ("frames = 'a'", "Unknown key"),
        ("frame = '('", "a pattern of `frame` is not valid"),
        ("frame = 1", "must be a string"),
        ("speakers = 'a'", "needs a group"),
        ("formats = 'word'", "Unknown format"),
    ],
)
def test_a_bad_layout_is_refused_before_anything_is_stored(source, message):
    Path("a.txt").write_text("The dog.")
    Path("own.toml").write_text(source)
    with pytest.raises(wsdengine.InputError, match=message):
        wsdengine.ingest("a.txt", layout="own.toml")
    with pytest.raises(wsdengine.InputError, match=r"Unknown layout 'wassap'.*whatsapp"):
        wsdengine.ingest("a.txt", layout="wassap")
    assert not Path("wsdengine.db").exists()
