"""Name a corpus for which the user gave no name."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from wsdengine.corpus import corpora
from wsdengine.corpus.reading import default_corpus_name
from wsdengine.db.database import Session
from wsdengine.records import DocumentSource, SourceKind


def name_for(session: Session, after_first_path: str, scope: Sequence[DocumentSource]) -> str:
    """The name of the first path, or of an earlier corpus that has some of the same files.

    The first file of `*.txt` changes as files come and go. A second corpus would then repeat the
    documents of the first, and queries would count them twice.
    """
    is_list_of_files = len(scope) > 1 and Path(scope[0].root).is_file()
    if not is_list_of_files or corpora.named(session, after_first_path):
        return after_first_path
    given = {source.root for source in scope}
    files_of_corpus = defaultdict(set)
    for name, file in session.rows("corpus/files_by_corpus", kind=SourceKind.FILE.value):
        files_of_corpus[name].add(file)
    for name, stored in sorted(files_of_corpus.items()):
        if stored & given and name in map(default_corpus_name, stored):
            return str(name)
    return after_first_path
