"""The code of earlier releases, from this clone's history."""

import io
import subprocess
import tarfile
from pathlib import Path

FIRST = "f200f66"
SECOND = "265c734"


def unpack(commit, folder):
    """Without `hybrid`'s weights. Python run in `folder` then imports it as `wsdengine`."""
    paths = ["wsdengine", "alembic", "sql", ":!wsdengine/models/hybrid", ":!wsdengine/models/large"]
    archive = subprocess.run(
        ["git", "archive", commit, *paths],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        check=True,
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
