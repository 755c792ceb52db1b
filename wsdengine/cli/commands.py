"""The `wsdengine` command: every group of commands, and the options that come before them."""

from typing import Annotated

import typer

from wsdengine.cli import (
    administration,
    annotating,
    asking,
    auditing,
    explaining,
    exporting,
    feedback,
    meanings,
    one_string,
    research,
    serving,
    statistics,
)
from wsdengine.cli.groups import add_commands, group

app = group("Give each content word in your documents a WordNet sense, and ask questions in SQL.")
# `--help` lists the commands in this order.
add_commands(app, "Annotating", annotating.app)
add_commands(app, "Annotating", one_string.app)
add_commands(app, "Asking", asking.app)
add_commands(app, "Asking", statistics.app)
add_commands(app, "Exploring and sharing", serving.app)
add_commands(app, "Exploring and sharing", exporting.app)
add_commands(app, "Checking and teaching", explaining.app)
add_commands(app, "Checking and teaching", feedback.app)
add_commands(app, "Checking and teaching", meanings.app)
add_commands(app, "Checking and teaching", auditing.app)
add_commands(app, "Looking after the database", administration.app)
add_commands(app, "Research on methods", research.app)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print("wsdengine", version("wsdengine"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="Show the log and tracebacks. It can stand anywhere.")
    ] = False,
) -> None:
    # `main` takes --debug off the command line first. It is declared here for `--help`.
    pass
