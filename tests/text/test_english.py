"""The shipped models on the real WordNet. The cases are model-labelled."""

import json
import shutil
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine

FOLDER = Path(__file__).parents[1] / "cases"


def read_cases(*names):
    lines = [line for name in names for line in (FOLDER / name).read_text("utf-8").splitlines()]
    return list(map(json.loads, lines))


CASES = read_cases("analysis.jsonl", "senses.jsonl")


def is_right(case, rows):
    """One row spans just the word and has an expected sense, or none touches it if none may."""
    start = case["text"].rindex(case["word"])
    end = start + len(case["word"])
    touching = [row for row in rows if row.start_char < end and row.end_char > start]
    if case["expect"] is None:
        return touching == []
    spans = [(row.start_char, row.end_char) for row in touching]
    return spans == [(start, end)] and touching[0].sense_key.startswith(tuple(case["expect"]))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['word']}")
def test_case(wordnet, case):
    assert is_right(case, wsdengine.disambiguate(case["text"], db=wordnet))


# The cases that the shipped models are known to get wrong. Any other failure fails the test.
KNOWN_FAILURES = {
    "everyday.jsonl": {
        "He is lookin for a job.",  # The row is for "look for".
    },
    "everyday-reworded.jsonl": {
        "He put on his glasses to read the menu.",
        "He turned on the lamp.",
        "I bought it on Amazon.",  # The supplement has the firm.
        "I don't live there any more.",
        "She handed her essay in late.",
        "Staff Cuts Hurt Schools",
        "i was thinkin of a plan",  # The row is for "think of".
    },
    "modern.jsonl": {
        # "Pool" gets a row, but as shared resources.
        "Each parent must bring the child to the pool. The web site needs a user name and a "
        "password, and the file is in our database.",
    },
}


@pytest.mark.parametrize("name", KNOWN_FAILURES)
def test_only_the_known_cases_fail(wordnet, name):
    cases = read_cases(name)
    answers = wsdengine.Disambiguator(db=wordnet).pipe([case["text"] for case in cases])
    wrong = [case for case, rows in zip(cases, answers, strict=True) if not is_right(case, rows)]
    assert {case["text"] for case in wrong} - KNOWN_FAILURES[name] == set()


def lemmas(db, text):
    rows = wsdengine.disambiguate(text, db=db, method="first-sense")
    return [row.lemma for row in rows]


@pytest.mark.parametrize("mark", ["’", "´", "`", "ʼ", "&#39;", "&amp;#39;", "&rsquo;", "â€™", ""])
def test_any_apostrophe_gives_the_same_words(wordnet, mark):
    assert lemmas(wordnet, f"We don{mark}t like the noise.") == ["like", "noise"]


@pytest.mark.parametrize(
    "code",
    [
        "max_depth", "read_table()", "package.json", "/var/log/table", r"C:\Users\table",
        "src/table.py", "--force", "$HOME", "java.lang.String", "`make table`", "setUp",
        "key=value", "close()", "print(x)", "__main__",
        '<a href="x y">', "&quot;", "IL-6",
    ],
)  # fmt: skip
def test_code_and_markup_get_no_sense(wordnet, code):
    assert lemmas(wordnet, f"She typed {code} in the box.") == ["type", "box"]


def test_a_word_is_not_mended_across_documents(wordnet):
    texts = ["They saw the man-", "agement was poor"]
    first, _ = wsdengine.Disambiguator(db=wordnet, method="first-sense").pipe(texts)
    assert [row.word for row in first] == ["saw", "man"]


def candidates(db, text, word, method):
    (explanation,) = wsdengine.explain(text, word, db=db, method=method)
    return {candidate.sense_key for candidate in explanation.candidates}


def test_only_methods_with_weights_admit_the_other_case_and_lemma(wordnet):
    country, weapons = "turkey%1:15:00::", "arms%1:06:00::"
    text = "She carried the turkey in her arms."
    assert country in candidates(wordnet, text, "turkey", "gloss-dfr")
    assert country not in candidates(wordnet, text, "turkey", "lesk")
    assert {weapons, "arm%1:08:00::"} <= candidates(wordnet, text, "arms", "gloss-dfr")
    assert weapons not in candidates(wordnet, text, "arms", "lesk")


def test_a_given_particle_joins_its_verb(wordnet, tmp_path):
    rows = [
        "1 He he PRON _ _ 2 nsubj _ _",
        "2 gave give VERB _ _ 0 root _ _",
        "3 it it PRON _ _ 2 obj _ _",
        "4 up up ADP _ _ 2 compound:prt _ _",
    ]
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t") + "\n")
    db = shutil.copy(wordnet, tmp_path / "copy.db")
    wsdengine.annotate(tmp_path / "a.conllu", db=db, method="first-sense")
    stored = wsdengine.query("SELECT word, lemma FROM sense_assignments", db=db)
    assert [(row["word"], row["lemma"]) for row in stored] == [("gave", "give up")]


def test_a_sentence_longer_than_the_window_is_covered_whole(wordnet):
    def encoder_prefers(ending):
        text = "they talked, walked, " * 60 + ending
        assert len(wsdengine.disambiguate(text, db=wordnet)) > 120
        candidates = wsdengine.explain(text, "plant", db=wordnet)[0].candidates
        assert candidates[0].evidence[0]["evidence"] == "encoder"
        return max(candidates, key=lambda own: own.evidence[0]["weight"]).sense_key

    assert encoder_prefers("and watered the roots and leaves of the plant") == "plant%1:03:00::"
    assert encoder_prefers("and the company hired more workers for its plant") == "plant%1:06:01::"


def test_an_answer_ignores_the_other_documents_in_its_batch(wordnet):
    texts = [case["text"] for case in CASES + read_cases("everyday.jsonl")]
    disambiguator = wsdengine.Disambiguator(db=wordnet)

    def answers(texts):
        return [[(a.sense_key, a.confidence) for a in rows] for rows in disambiguator.pipe(texts)]

    assert answers(texts) == [answers([text])[0] for text in texts]


FRAGMENTS = [
    "bank", "Dogs", "ran", "hot dog", "can't", "’s", "naïve", "e\u0301", "😀", "İ", "ﬁsh", "[SEP]",
    "a@b.org", "--", ".", '"', " ", "\n", "\r\n", "\u00a0", "\u00ad", "\u2028", "\x1c", "\0",
    "the ", "-\n", "<b>", "&amp;", "`", "5", "kg", "am", "Fig", "²", "_", "turn ", " off", "in'",
]  # fmt: skip


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=25).map("".join))
def test_offsets_are_exact_in_any_text(wordnet, text):
    text = "The dog. " + text
    found = wsdengine.disambiguate(text, db=wordnet)
    assert found
    assert all(text[a.start_char : a.end_char] == a.word for a in found)
    assert all(a.end_char <= b.start_char for a, b in pairwise(found))


@pytest.mark.slow
def test_hybrid_gives_a_new_sense_a_vector_from_its_gloss(wordnet, tmp_path):
    db = shutil.copy(wordnet, tmp_path / "own.db")
    (tmp_path / "own.csv").write_text(
        "lemma,pos,definition,hypernym\n"
        "pod,n,a group of software containers that run together on a server,software.n.01\n"
    )
    wsdengine.load_lexicon("own.csv", db=db)

    def is_own(text):
        (found,) = [a for a in wsdengine.disambiguate(text, db=db) if a.lemma == "pod"]
        return found.definition.startswith("a group of software")

    assert is_own("Restart the pod after you install the software on the server.")
    assert not is_own("She split the pod and ate the ripe green peas.")
    # A capital neither hands a word to the user's sense nor takes its row away.
    assert not is_own("Pod split, and the ripe green peas fell out.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My cell phone died.", ["cellphone", "die"]),
        ("Prices rose five per cent.", ["price", "rise", "five", "percent"]),
        ("Well, we are going to call.", ["call"]),
        ("She did not take the big one.", ["not", "take", "big"]),
        ("Drought, hail and disease ruin crops.", ["drought", "hail", "disease", "ruin", "crop"]),
        ("Slack broke, so we typed it in Word.", ["break", "so", "type"]),
        ("Read the commit. Old commits vanish.", ["read", "old", "vanish"]),
    ],
)
def test_which_words_get_a_row(wordnet, text, expected):
    assert lemmas(wordnet, text) == expected


def test_a_passage_about_software_takes_no_row_from_its_other_words(wordnet):
    manual = "The server reads its default configuration from a file in that directory. "
    assert lemmas(wordnet, manual + "A child fell in the stream.")[-1] == "stream"


@pytest.mark.parametrize(
    ("text", "name", "key"),
    [
        ("We thank God for the rain.", "God", "god%1:18:00::"),
        ("Abraham Lincoln spoke. Then Lincoln left.", "Lincoln", "abraham_lincoln%1:18:00::"),
        ("Susan Darwin spoke. Then Darwin left.", "Darwin", None),
        ("Famine emptied the villages.", "Famine", "famine%1"),
    ],
)
def test_a_capitalised_word_has_a_row_only_if_the_lexicon_has_it(wordnet, text, name, key):
    case = {"text": text, "word": name, "expect": key and [key]}
    assert is_right(case, wsdengine.disambiguate(text, db=wordnet, method="first-sense"))


def test_parts_of_speech_compete_only_where_the_tagger_doubts(wordnet):
    def parts_of_speech(text, word, method="gloss-dfr"):
        return {key.partition("%")[2][0] for key in candidates(wordnet, text, word, method)}

    assert parts_of_speech("run", "run") == {"1", "2"}
    assert len(parts_of_speech("run", "run", "lesk")) == 1
    assert parts_of_speech("They run a shop.", "run") == {"2"}


@pytest.mark.slow
def test_an_own_noun_does_not_take_the_verb(wordnet, tmp_path):
    db = shutil.copy(wordnet, tmp_path / "own.db")
    (tmp_path / "own.csv").write_text(
        "lemma,pos,definition\nview,n,a stored query that acts as a table of a database\n"
    )
    wsdengine.load_lexicon("own.csv", db=db)
    texts = ["Run the query to view the table.", "Create a view of the table in the database."]
    answers = wsdengine.Disambiguator(db=db).pipe(texts)
    assert [row.pos for rows in answers for row in rows if row.lemma == "view"] == ["v", "n"]


def test_old_type_reads_as_plain_type(wordnet):
    old = "Congreſs ſhall paſs the ﬁrſt law, and it'ſ a ſmall houſe."
    plain = "Congress shall pass the first law, and it's a small house."
    of_old, of_plain = wsdengine.Disambiguator(db=wordnet).pipe([old, plain])
    assert all(old[row.start_char : row.end_char] == row.word for row in of_old)
    assert [(row.sense_key, row.confidence) for row in of_old] == [
        (row.sense_key, row.confidence) for row in of_plain
    ]


def test_an_acronym_has_no_row_where_the_passage_gives_it_another_meaning(wordnet):
    assert "ecm" in lemmas(wordnet, "The jet used ECM against the radar.")
    assert "ecm" not in lemmas(wordnet, "Cells build an extracellular matrix (ECM). ECM is stiff.")
    assert "tnf" in lemmas(wordnet, "Cells release tumor necrosis factor (TNF) early.")


def test_a_short_acronym_has_no_row_among_others_that_the_lexicon_lacks(wordnet):
    found = lemmas(wordnet, "We gave PBMC, EGFR and NSCLC samples LPS, and read DNA in ES cells.")
    assert "dna" in found
    assert not {"lp", "es"} & set(found)
