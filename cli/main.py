"""The `cronpro` command."""

import atexit
import gc
import os
import sys

from cronpro.cli import idle, streams

_INTERRUPTED = 130


def _answer(arguments: list[str]) -> int:
    streams.open_closed()
    try:
        try:
            return 0 if idle.answer(arguments) else _run(arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _INTERRUPTED
    except OSError as error:
        from cronpro.cli.app import report_io_error

        return report_io_error(error)
    finally:
        streams.drop_unwritten()


def _run(arguments: list[str]) -> int:
    from cronpro.cli.app import run

    return run(arguments)


def main(arguments: list[str] | None = None) -> int:
    """Given no arguments, it is the whole process, and takes the process's own."""
    if arguments is not None:
        return _answer(arguments)
    # The libraries and a large store are a great many small objects, none of them garbage.
    gc.set_threshold(1_000_000)
    codes: list[int] = []
    # Exit handlers run last first, so this one follows those of the libraries.
    atexit.register(_leave, codes)
    codes.append(_answer(sys.argv[1:]))
    return codes[0]


def _leave(codes: list[int]) -> None:
    """Python would go on to free every object in turn, which takes longer than most commands' own work."""
    # A crash leaves no code, and exits in the usual way.
    if codes:
        streams.drop_unwritten()
        os._exit(codes[0])
