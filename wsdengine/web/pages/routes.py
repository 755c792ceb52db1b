"""The one blueprint to which every module of pages adds its own."""

from flask import Blueprint

blueprint = Blueprint("pages", __name__)

ROWS_A_PAGE = 50
