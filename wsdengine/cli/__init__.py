"""The command line: a thin layer on the Python API. commands.py lists the commands."""

import atexit
import gc
import os
import sys
from contextlib import redirect_stderr

from wsdengine.cli import process
from wsdengine.cli.passwords import PasswordHider

_INTERRUPTED = 130
_STOPPED = "Stopped. Finished work is kept; repeat the command to go on."


def main() -> None:
    # Parallel work is the workers' job, and BLAS's idle threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(300_000)  # Imports make many objects and no garbage.
    atexit.register(gc.freeze)  # Python would search all of them for garbage as it exits.
    process.write_any_character()
    arguments, is_debugging = _without_debug(sys.argv[1:])
    with (
        redirect_stderr(PasswordHider(sys.stderr, arguments)),
        process.logging_to_stderr(is_debugging),
        process.watching_for_ctrl_c() as ctrl_c,
    ):
        try:
            from wsdengine.cli.commands import app

            app(arguments, prog_name="wsdengine")
        except BaseException as error:
            # Libraries turn Ctrl-C into errors of their own, so the signal itself decides.
            if ctrl_c.is_set() or _is_interrupt(error):
                print(_STOPPED, file=sys.stderr)
                sys.exit(_INTERRUPTED)
            if isinstance(error, SystemExit):
                raise
            process.report_error(error, is_debugging)
            sys.exit(1)


def _without_debug(arguments: list[str]) -> tuple[list[str], bool]:
    """People add --debug to the end of a command that failed, so it is taken from anywhere."""
    options_end = arguments.index("--") if "--" in arguments else len(arguments)
    options = [argument for argument in arguments[:options_end] if argument != "--debug"]
    return options + arguments[options_end:], len(options) < options_end


def _is_interrupt(error: BaseException) -> bool:
    if isinstance(error, SystemExit):
        return error.code == _INTERRUPTED
    return isinstance(error, KeyboardInterrupt)
