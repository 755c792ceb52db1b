"""The functions by which a language model teaches a corpus."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from wsdengine.api.auditing import Sample, updated_audit
from wsdengine.api.exporting import draft_of
from wsdengine.api.feedback import store_corrections
from wsdengine.api.opening import find_corpus, opened
from wsdengine.corpus import corpora
from wsdengine.db.database import retry
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback.learning import Learner
from wsdengine.feedback.teacher import answers
from wsdengine.feedback.teacher.answers import ProposedSense
from wsdengine.feedback.teacher.asking import Asked, Asker, Plan
from wsdengine.feedback.teacher.prompts import prompts
from wsdengine.feedback.teacher.rounds import Course, Teaching
from wsdengine.feedback.teacher.server import Server
from wsdengine.files import PathLike
from wsdengine.records import Progress, no_progress


def teach(
    corpus: str | None = None,
    *,
    model: str,
    url: str | None = None,
    uses: int = 1000,
    dry_run: bool = False,
    options: Mapping[str, Any] | None = None,
    workers: int = 4,
    timeout: float = 300,
    announce: Callable[[Plan], None] = lambda plan: None,
    db: Address = None,
    progress: Progress = no_progress,
) -> Teaching:
    """Have a language model answer the uses that teach most, and learn from its answers.

    It sends a line of your text for each use. The key, if one is needed, is $OPENAI_API_KEY.

    Args:
        corpus: The corpus's name. It is needed if the database has several.
        model: The model's name, as its server knows it.
        url: The address of an OpenAI-compatible server. Default: $OPENAI_BASE_URL, else none.
        uses: How many answers of this model the corpus is to have, with those that it has already.
        dry_run: Send and store nothing. The result's `plan.requests` has the first round.
        options: More fields for each request, such as {"temperature": 0}.
        workers: How many requests may be under way at once.
        timeout: How many seconds to wait for a reply.
        announce: Called with a `Plan` of what will be sent and where, before anything is.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `Teaching`, with the answers and tokens, and how many other rows changed.

    Example:
        >>> wsdengine.teach("notes", model="qwen3", url="http://localhost:11434/v1").rows_changed
    """
    if uses < 1:
        raise InputError(f"The budget is {uses} uses. Give 1 or more.")
    server = Server(model, url, options, timeout)
    with opened(db) as database:
        course = retry(
            lambda: Course(database, find_corpus(database, corpus), server, uses, progress)
        )
        if dry_run:
            return course.dry_run()
        with server:
            return course.teach(workers, announce)


def answer_audit(
    word: str,
    *,
    model: str,
    url: str | None = None,
    dry_run: bool = False,
    options: Mapping[str, Any] | None = None,
    workers: int = 4,
    timeout: float = 300,
    announce: Callable[[Plan], None] = lambda plan: None,
    db: Address = None,
    corpus: str | None = None,
    progress: Progress = no_progress,
) -> Asked:
    """Have a language model answer the open questions of a word's audit.

    Args:
        word: The word. If it has no audit yet, one is drawn as `audit` would draw it.
        model: The model's name, as its server knows it.
        url: The address of an OpenAI-compatible server. Default: $OPENAI_BASE_URL, else none.
        dry_run: Send nothing, and only call `announce`.
        options: More fields for each request, such as {"temperature": 0}.
        workers: How many requests may be under way at once.
        timeout: How many seconds to wait for a reply.
        announce: Called with a `Plan`, which has the requests and the address, before any is sent.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        An `Asked`, with the numbers of answers and tokens. `audit` then reports on the answers.

    Example:
        >>> wsdengine.answer_audit("power", model="qwen3", url="http://localhost:11434/v1")
        >>> wsdengine.audit("power").answered_by
    """
    server = Server(model, url, options, timeout)
    with opened(db) as database:
        asker = Asker(server, partial(store_corrections, database, corpus), workers, progress)
        questions = retry(lambda: updated_audit(database, corpus, word, Sample())).questions
        requests = database.fetch(
            lambda session: prompts(session, corpora.find(session, corpus).lexicon_id, questions)
        )
        plan = Plan.of(server, requests, len(questions))
        if dry_run:
            announce(plan)
            return asker.asked
        with server:
            announce(plan)
            asker.ask(requests, plan.uses)
    return asker.asked


def undo_teaching(
    corpus: str | None = None, *, db: Address = None, progress: Progress = no_progress
) -> int:
    """Delete all that language models answered in a corpus, and unlearn it. People's work stays.

    Args:
        corpus: The corpus's name. It is needed if the database has several.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        How many answers were deleted.

    Example:
        >>> wsdengine.undo_teaching("notes")
    """
    with opened(db) as database:
        row = find_corpus(database, corpus)
        retry(lambda: Learner(database, row, None, progress).forget_models())
        with database.write() as session:
            return answers.take_back(session, row.id)


def proposed_senses(
    path: PathLike | None = None,
    *,
    overwrite: bool = False,
    db: Address = None,
    corpus: str | None = None,
) -> list[ProposedSense]:
    """List the senses that a language model defined because none in the lexicon fitted.

    Args:
        path: A .csv file to write them to. Read and edit it, then give it to `load_lexicon`.
        overwrite: Replace the file if it exists.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `ProposedSense` for each definition, with examples from the corpus.

    Example:
        >>> wsdengine.proposed_senses("new-senses.csv")
    """
    if path is not None and Path(path).suffix.lower() != ".csv":
        raise InputError(f"The table's name ends in .csv, and {Path(path).name} does not.")
    with opened(db) as database, database.read() as session:
        senses = answers.proposed_senses(session, corpora.find(session, corpus).id)
    if path is not None:
        if not senses:
            raise InputError("No language model has defined a new sense in this corpus.")
        with draft_of(path, db, overwrite) as draft:
            answers.write_table(draft, senses)
    return senses
