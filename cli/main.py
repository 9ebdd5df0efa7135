"""The `cronpro` command."""

import sys


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    from cronpro.cli.app import run

    return run(arguments)
