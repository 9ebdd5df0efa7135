"""The `cronpro` command."""

import gc
import sys

from cronpro.cli import idle


def _answer(arguments: list[str]) -> int:
    if idle.answer(arguments):
        return 0
    from cronpro.cli.app import run

    return run(arguments)


def main(arguments: list[str] | None = None) -> int:
    """Given no arguments, it is the whole process, and takes the process's own."""
    if arguments is not None:
        return _answer(arguments)
    # The libraries and a large store are a great many small objects, none of them garbage.
    gc.set_threshold(1_000_000)
    code = _answer(sys.argv[1:])
    # Python would otherwise search all of them for garbage as it exits.
    gc.freeze()
    return code
