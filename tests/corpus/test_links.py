"""A file is stored once, however many symbolic links lead to it."""

from pathlib import Path

import pytest

from tests.conftest import texts
from tests.corpus.test_sync import EDITED, A, B, annotate, counts, write


@pytest.fixture(autouse=True)
def _linked(isolated):
    write({"store/a.txt": A, "docs/b.txt": B})
    Path("docs/link.txt").symlink_to("../store/a.txt")


@pytest.mark.parametrize(
    "paths",
    [("docs", "docs/link.txt"), ("docs/link.txt", "docs"), ("docs", "store"), ("store", "docs")],
    ids=str,
)
@pytest.mark.parametrize("is_one_command", [True, False])
def test_every_way_to_a_file_stores_it_once(sqlite, paths, is_one_command):
    for _ in range(2):
        for given in [paths] if is_one_command else paths:
            annotate(given)
        assert list(texts().values()).count(A) == 1


def test_a_link_beside_its_file_is_skipped_and_says_so(db):
    Path("docs/a-latest.txt").symlink_to("b.txt")
    Path("docs/second-link.txt").symlink_to("../store/a.txt")
    for _ in range(2):
        latest, second = annotate("docs", db).skipped
        assert texts(db) == {"b.txt": B, "link.txt": A}
        assert latest.name == "a-latest.txt"
        assert f"the same file as {Path('docs/b.txt').resolve()}" in latest.reason
        assert second.name == "second-link.txt"


def test_a_link_follows_edits_and_is_pruned_with_its_folder(sqlite):
    write({"docs/.objects/1": EDITED})
    Path("docs/annexed.txt").symlink_to(".objects/1")
    annotate("docs")
    write({"store/a.txt": "The dog ate."})
    annotate("docs")
    assert texts() == {"annexed.txt": EDITED, "b.txt": B, "link.txt": "The dog ate."}
    Path("docs/link.txt").unlink()
    assert counts(annotate("docs", prune=True)) == {"unchanged": 2, "pruned": 1}
