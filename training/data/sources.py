"""Check the data folder against sources.tsv, which lists every file that training reads."""

import hashlib
from pathlib import Path

from training.data.modern import table_rows

SOURCES = Path(__file__).with_name("sources.tsv")


def differences(data: Path) -> list[str]:
    """A sentence for each file that is not the one from which the shipped models were made."""
    found = []
    for row in table_rows(SOURCES):
        path = data / row["path"]
        if not path.exists():
            found.append(f"{path} is missing.")
        elif hashlib.sha256(path.read_bytes()).hexdigest() != row["sha256"]:
            found.append(f"{path} has another digest.")
    return found
