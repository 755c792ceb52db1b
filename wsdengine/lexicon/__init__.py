"""Load wordnets, the supplement and own senses into the tables, and read them as arrays."""

import os

# Importing wn fails outright for a user with no home folder at all, as in some containers.
if os.path.expanduser("~") == "~":  # noqa: PTH111, because Path.expanduser raises
    os.environ["HOME"] = os.devnull
