"""Decide who may talk to the explorer.

A page on any site can make its visitor's browser send requests to localhost, or to a name that
it points at 127.0.0.1. So listening on loopback is not enough: the Host header and the origin of
each request are checked too. On other addresses a token takes the place of the Host check.
"""

import secrets
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from flask import Response, abort, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from wsdengine.hosts import is_loopback

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
        # Firefox sometimes asks for /favicon.ico, although a page names its own icon.
        "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    listens_on_loopback: bool
    token: str | None

    def check_request(self) -> BaseResponse | None:
        """Refuse the request, or let it pass by returning None."""
        if self.listens_on_loopback and not _is_addressed_to_loopback():
            abort(403, "This explorer answers only at localhost. Open the address that it printed.")
        if _is_from_another_site():
            abort(403, "This request came from another site, so it was refused.")
        return self._check_token(self.token) if self.token else None

    def _check_token(self, token: str) -> BaseResponse | None:
        # Browsers share cookies between the ports of a host.
        cookie = f"wsdengine-{request.environ['SERVER_PORT']}"
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if request.method == "GET" and _is_same(request.args.get("token", ""), token):
            # The token moves into a cookie, so that it is not in the links that people pass on.
            response = redirect(_address_without_token())
            is_https = request.headers.get("X-Forwarded-Proto") == "https"
            response.set_cookie(cookie, token, httponly=True, samesite="Lax", secure=is_https)
            return response
        if not (_is_same(bearer, token) or _is_same(request.cookies.get(cookie, ""), token)):
            abort(401, "This explorer needs its token. Open the whole address that it printed.")
        return None


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # Firefox's Back would show a stored page, without the corrections made on it since.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _address_without_token() -> str:
    """It is relative, because only the browser knows the scheme and the host of a proxy."""
    page = quote(request.path.rpartition("/")[2])
    rest = [item for item in request.args.items(multi=True) if item[0] != "token"]
    return f"./{page}?{urlencode(rest)}".removesuffix("?")


def _is_same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(), token.encode())


def _is_addressed_to_loopback() -> bool:
    """Any port will do, since an SSH tunnel may change it."""
    try:
        return is_loopback(urlsplit(f"//{request.host}").hostname or "")
    except ValueError:
        return False


def _is_from_another_site() -> bool:
    """Browsers say where a request comes from. Other programs send neither header."""
    headers = request.headers
    if "Origin" in headers and headers["Origin"].partition("://")[2] != request.host:
        return True
    if headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin"):
        return False
    # A link in an e-mail or a wiki may open a page, which the linking site cannot read.
    is_followed_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    return not is_followed_link
