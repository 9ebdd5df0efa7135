"""A command's --help, in either language. Commands write theirs in English; `help_zh` has the Chinese."""

import argparse
import re
from collections.abc import Iterable
from typing import Any


class Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=30)


class ChineseFormatter(Formatter):
    """It translates only as help is printed, so that other calls do not load the catalogue."""

    def add_usage(
        self, usage: str | None, actions: Iterable[Any], groups: Iterable[Any], prefix: str | None = None
    ) -> None:
        super().add_usage(usage, actions, groups, "用法：")

    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and in_chinese(heading))

    def _get_help_string(self, action: argparse.Action) -> str:
        return in_chinese(action.help or "")

    def _split_lines(self, text: str, width: int) -> list[str]:
        from rich.cells import cell_len

        lines = [""]
        # Chinese breaks between any two characters, but not before a mark.
        for piece in re.findall(r"(?:[!-~]+|.)[，。；：、）]*", text):
            if lines[-1] and cell_len(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]


def usage(parser: argparse.ArgumentParser) -> str:
    """The options are listed below it, so it names only what comes without a flag."""
    shapes: dict[object, str] = {"?": "[{}]", "*": "[{} ...]"}
    words = [
        shapes.get(action.nargs, "{}").format(action.metavar or "|".join(action.choices or [action.dest]))
        for action in parser._actions
        if not action.option_strings
    ]
    return " ".join([parser.prog, *words, "[OPTIONS]"])


def in_chinese(english: str) -> str:
    from cronpro.cli.help_zh import CHINESE

    return CHINESE.get(english, english)
