"""The explorer as a WSGI application."""

import logging

from flask import Flask, Response, g, request
from werkzeug.exceptions import HTTPException

from wsdengine.errors import InputError, WsdError
from wsdengine.web import endpoints, guard, pages, wording
from wsdengine.web.guard import Guard
from wsdengine.web.site import Site
from wsdengine.web.visit import templates

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 16 * 2**20


def create_app(site: Site, site_guard: Guard) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.extensions["wsdengine"] = site
    app.before_request(site_guard.check_request)
    app.after_request(guard.add_headers)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(endpoints.blueprint)
    app.register_error_handler(Exception, _error_response)
    return app


def _error_response(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    elif isinstance(error, InputError):
        status, message = 400, str(error)
    elif isinstance(error, WsdError):
        status, message = 503, str(error)
    else:
        log.error("The request for %s failed.", request.path, exc_info=error)
        status, message = (
            500,
            "This was not foreseen. The explorer's terminal says more.",
        )
    plain = wording.for_a_visitor(str(message))
    if request.path.startswith(("/api/", "/card/")):
        return endpoints.json_response({"error": message, "plain": plain}, status)
    if status in (401, 403):
        return Response(templates().get_template("refusal.html").render(message=message), status)
    # After a mistake the filter and the search box stay, since they are often the remedy.
    if status == 400 and "visit" in g:
        return Response(g.visit.render("error.html", message=plain), status)
    return Response(templates().get_template("error.html").render(message=plain), status)
