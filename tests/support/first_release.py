"""Write a database with the first release's own code. It runs with that release as `wsdengine`."""

import sys
import zipfile
from pathlib import Path

import wsdengine
from wsdengine import Correction


def write(db, lexicon, folder):
    (folder / "notes").mkdir()
    (folder / "notes/river.txt").write_text("The dog ran to the bank of the river.")
    (folder / "notes/edited.txt").write_text("The bank keeps money.")
    (folder / "notes/empty.txt").write_text("")
    (folder / "notes/news.csv").write_text(
        "id,text,year\nn1,The mice ate the cheese. We kept the gizmo.,2019\n"
        "n2,She moved the mouse of the computer. The café is hot.,2020\n",
        encoding="utf-8",
    )
    (folder / "notes/rows.csv").write_text("text\nThe water is cold.\nThey run a firm.\n")
    with zipfile.ZipFile(folder / "notes/more.zip", "w") as archive:
        archive.writestr("inner/loan.txt", "They run a bank with a loan.")
    (folder / "jargon.csv").write_text(
        "lemma,pos,definition,hypernym\ngizmo,n,a small device,device.n.01\n"
    )

    wsdengine.load_lexicon(lexicon, db=db)
    wsdengine.load_lexicon(folder / "jargon.csv", db=db)
    wsdengine.annotate(folder / "notes", db=db, method="first-sense")
    wsdengine.correct(Correction("river.txt", 19, "bank.n.02"), db=db)
    wsdengine.correct(Correction("river.txt", 4, "none"), db=db)
    wsdengine.correct(Correction("edited.txt", 4, "bank.n.02"), db=db)
    (folder / "notes/edited.txt").write_text("A company keeps money in the bank.")
    wsdengine.annotate(folder / "notes", db=db, method="dfr")
    wsdengine.annotate([("a", "The hound and the turkey.")], db=db, corpus="farm", method="lesk")


if __name__ == "__main__":
    assert Path(wsdengine.__file__).is_relative_to(Path.cwd()), "this is not the first release"
    write(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
