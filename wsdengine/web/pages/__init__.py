"""The explorer's pages. Each asks its questions and hands the answers to a template."""

from wsdengine.web.pages import correcting, counting, reading
from wsdengine.web.pages.routes import blueprint

__all__ = ["blueprint", "correcting", "counting", "reading"]
