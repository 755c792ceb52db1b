"""What `annotate`, `ingest` and `run` return."""

from dataclasses import dataclass, field

from wsdengine.records import Problem


@dataclass
class Summary:
    """What one command did."""

    corpus: str
    lexicon: str
    lexicon_origin: str | None = None
    """Where the lexicon came from, if this command loaded it."""
    documents: dict[str, int] = field(default_factory=dict)
    """How many were new, changed, unchanged, gone from their source, and pruned."""
    renamed: list[str] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    windows_1252: list[str] = field(default_factory=list)
    words_analysed: int = 0
    words_scored: int = 0
    assignments: int = 0
    method: str | None = None
    run: int | None = None
    previous_run: int | None = None
    stale_corrections: int = 0
    seconds: float = 0
    moved: int = 0
    """How many of the changed and unchanged documents were found under another path or name."""
    partly_foreign: list[str] = field(default_factory=list)
    """The documents of which some sentences are in another language, and have no senses."""
    without_metadata: int = 0
    """How many documents the `name_pattern` or the `metadata` table did not match."""
    without_metadata_examples: list[str] = field(default_factory=list)
    why_new_run: list[str] = field(default_factory=list)
    """What had changed, if a new run was started in place of the current one."""
    lessons: int = 0
    layouts: dict[str, int] = field(default_factory=dict)
    """The layouts that were used, each with the number of its files."""
    unused_layouts: list[str] = field(default_factory=list)
    """Layouts that fit some files, and were not used because the corpus is older than layouts."""
