"""The first release's code, from this clone's history."""

import io
import subprocess
import tarfile
from pathlib import Path

FIRST = "f200f66"


def unpack_first(folder):
    """Without `hybrid`'s weights. Python run in `folder` then imports it as `wsdengine`."""
    paths = ["wsdengine", "alembic", "sql", ":!wsdengine/models/hybrid"]
    archive = subprocess.run(
        ["git", "archive", FIRST, *paths],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        check=True,
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
