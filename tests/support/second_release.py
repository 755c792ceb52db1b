"""Write a database with the second release's own code. It runs with that release as `wsdengine`."""

import sys
from pathlib import Path

import wsdengine
from wsdengine import Correction


def write(db, lexicon, folder):
    (folder / "notes").mkdir()
    (folder / "notes/river.txt").write_text("The dog ran to the bank of the river. It was hot.")
    (folder / "notes/office.txt").write_text("The bank of the computer runs an app. A mouse ran.")
    (folder / "notes/empty.txt").write_text("")
    (folder / "notes/talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nThe fjord is cold.\n")
    jargon = folder / "jargon.csv"
    wsdengine.load_lexicon(lexicon, db=db)
    # Loading a changed table leaves a retired sense, which the first run points to.
    jargon.write_text("lemma,pos,definition\napp,n,a starter dish\n")
    wsdengine.load_lexicon(jargon, db=db)
    wsdengine.annotate(folder / "notes", db=db, method="first-sense")
    jargon.write_text("lemma,pos,definition\nbank,n,switches that stand in a row\n")
    wsdengine.load_lexicon(jargon, db=db)

    wsdengine.annotate(folder / "notes", db=db, method="gloss-dfr")
    wsdengine.correct(Correction("river.txt", 19, "bank.n.02"), db=db)
    wsdengine.correct(Correction("office.txt", 4, "bank.n.03"), db=db)
    wsdengine.add_rule("mouse", "mouse.n.01", db=db)
    wsdengine.learn(db=db)


if __name__ == "__main__":
    assert Path(wsdengine.__file__).is_relative_to(Path.cwd()), "this is not the second release"
    write(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
