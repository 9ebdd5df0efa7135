"""The `cronpro` command."""

import sys

from cronpro.cli import idle


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if idle.answer(arguments):
        return 0
    from cronpro.cli.app import run

    return run(arguments)
