"""The tutorial's commands run, and give the answer that it shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_tutorial(wordnet, tmp_path):
    shutil.copy(wordnet, tmp_path / "wsdengine.db")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    printed = ""
    for language, code in blocks:
        if language == "text":
            assert code in printed
        else:
            program = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
            printed = subprocess.check_output([*program, code], env=environment, text=True)
    assert printed.startswith("['business' 'nature'] (12, ")
