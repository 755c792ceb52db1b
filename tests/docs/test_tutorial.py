"""The commands of the tutorial and of the recipes run, and give the answers that they promise."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def follow(wordnet, tmp_path):
    """A function that runs a text's blocks of code in one shell, and returns what they print."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def run(text, database):
        shutil.copy(wordnet, tmp_path / database)
        script, shown_output = "", []
        for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
            if language == "text":
                shown_output.append(code)
            else:
                script += code if language == "sh" else f"python - <<'END'\n{code}END\n"
        printed = subprocess.check_output(["bash", "-ec", script], env=environment, text=True)
        for output in shown_output:
            assert output in printed
        return printed

    return run


def recipe(reader):
    sections = (ROOT / "docs/recipes.md").read_text().split("\n## ")
    (section,) = (section for section in sections if section.startswith(f"For {reader}"))
    return section


def test_the_tutorial(follow):
    printed = follow((ROOT / "docs/tutorial.md").read_text(), "wsdengine.db")
    assert "['business' 'nature'] (12, " in printed


def test_the_linguists_recipe(follow):
    label_all = """```python
import csv
rows = list(csv.DictReader(open("sample.csv", encoding="utf-8-sig", newline="")))
with open("sample.csv", "w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    for row in rows:
        writer.writerow(row | {"sense": "mouse.n.01" if row["document"] < "1970" else "mouse.n.04"})
```"""
    printed = follow(recipe("a linguist").replace("Open `sample.csv`", label_all), "letters.db")
    assert re.search(r"^1850\.\.1899 +mouse \(.+\) +[1-9]", printed, re.MULTILINE)
    assert re.search(r"^mouse \(.+\) +n +\d+ +\d+ +100% \(", printed, re.MULTILINE)
    assert "Corrected for the tagger's errors" in Path("mouse.svg").read_text()
    assert "corrected_per_million" in Path("mouse.csv").read_text()


def test_the_search_engineers_recipe(follow):
    printed = follow(recipe("a search engineer"), "search.db")
    assert "wild rodents: [] -> ['n07']" in printed
    assert "birds: [] -> ['n05', 'n07']" in printed or "birds: [] -> ['n07', 'n05']" in printed
    assert re.search(r"^savings bank: \['n08'.* -> \['n08'", printed, re.MULTILINE)
    assert "taxicab" in printed


def test_the_analysts_recipe(follow):
    printed = follow(recipe("an analyst"), "reviews.db")
    assert re.search(r"^noise\.n\.\d+ ", printed, re.MULTILINE)
    assert "cockroach.n.01" in printed
    headings, *rows = openpyxl.load_workbook("reviews.xlsx").active.values
    assert {"sentence_text", "metadata.hotel"} <= set(headings)
    assert "rule" in {row[headings.index("decided_by")] for row in rows}
    assert "Harbour" in Path("reviews.html").read_text()
