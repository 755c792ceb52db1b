"""The tables as the code expects them. A test holds the migrations to this declaration.

Tables with a row per word or per lexicon item have no foreign keys, which would cost more than
the insert itself; `db check` verifies their links. `sqlite_with_rowid=False` stores a table in the
order of its key.
"""

from wsdengine.db.tables.columns import exists_on as exists_on
from wsdengine.db.tables.columns import metadata as metadata
from wsdengine.db.tables.of_corpora import *  # noqa: F403
from wsdengine.db.tables.of_feedback import *  # noqa: F403
from wsdengine.db.tables.of_lexicons import *  # noqa: F403
from wsdengine.db.tables.of_runs import *  # noqa: F403
