"""Run the explorer on a port."""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import wsdengine
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, WsdError, missing_extra, unknown
from wsdengine.hosts import is_loopback

if TYPE_CHECKING:
    from wsdengine.web.site import Site

log = logging.getLogger(__name__)

_SHORTEST_TOKEN = 16


def _announce(address: str) -> None:
    print(f"The explorer is at {address}", flush=True)


def serve(
    *,
    db: Address = None,
    corpus: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8765,
    token: str | None = None,
    read_only: bool = False,
    on_ready: Callable[[str], None] = _announce,
) -> None:
    """Run the explorer and its JSON API until Ctrl-C.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus to open first.
        host: The address to listen on. Any but loopback is guarded by a token.
        port: The port to listen on. With 0, a free one is chosen.
        token: What visitors must show. Default: $WSDENGINE_TOKEN, else a random one if it is
            needed.
        read_only: Refuse corrections and learning.
        on_ready: Called with the explorer's address, once it listens.

    Example:
        >>> wsdengine.serve(db="speeches.db", read_only=True)
    """
    try:
        import flask  # noqa: F401 - The modules below need it.
        import waitress
    except ImportError:
        raise missing_extra("The explorer", "serve") from None
    from wsdengine.web.app import MAX_REQUEST_BYTES, create_app
    from wsdengine.web.guard import Guard
    from wsdengine.web.site import Site

    # A wrong database or corpus should stop the command, not each page.
    corpora = list(wsdengine.corpus_versions(db=db))
    if corpus and corpus not in corpora:
        raise unknown("corpus", corpus, corpora)
    token = _token_for(token or os.environ.get("WSDENGINE_TOKEN"), is_loopback(host))
    site = Site(db, corpus, read_only)
    app = create_app(site, Guard(is_loopback(host), token))
    with closing(_listen(host, port)) as listener:
        server = waitress.create_server(
            app, sockets=[listener], threads=8, max_request_body_size=MAX_REQUEST_BYTES
        )
        if corpora:
            arguments = site, corpus or corpora[0]
            threading.Thread(target=warm_up, args=arguments, daemon=True).start()
        on_ready(_address(host, listener.getsockname()[1], token))
        server.run()


def _token_for(given: str | None, is_loopback: bool) -> str | None:
    if given and len(given) < _SHORTEST_TOKEN:
        raise InputError(f"The token could be guessed. Give {_SHORTEST_TOKEN} characters or more.")
    if given or is_loopback:
        return given
    return secrets.token_urlsafe(24)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on port {port} of {host}: {error}. "
            "Give another --port; with 0 a free one is chosen."
        ) from None


def _address(host: str, port: int, token: str | None) -> str:
    if host in ("", "0.0.0.0", "::"):
        host = socket.gethostname()
    elif ":" in host:
        host = f"[{host}]"
    query = f"?{urlencode({'token': token})}" if token else ""
    return f"http://{host}:{port}/{query}"


def warm_up(site: "Site", corpus: str) -> None:
    """Ask the questions whose first answer is slow, before a visitor does."""
    from wsdengine.web.pages.correcting import REVIEW_ROWS
    from wsdengine.web.visit import templates

    for name in templates().list_templates():
        templates().get_template(name)
    try:
        # This counts every sense in every document, which then serves each filter.
        site.ask("trend", {"corpus": corpus, "count_by": "meaning", "limit": 1})
        site.has_confidences(corpus)  # This asks for the overview.
        site.ask("hierarchy", {"corpus": corpus})
        for row in site.ask("review", {"corpus": corpus, "limit": REVIEW_ROWS})[:1]:
            place = {"document": row.document, "start_char": row.start_char}
            site.ask("choices", {"corpus": corpus, **place})
            site.ask("explain", {"corpus": corpus, **place})
    except WsdError:
        # The page concerned will show the same error to whoever opens it.
        log.debug("Warming up failed.", exc_info=True)
