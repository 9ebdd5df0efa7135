"""Compiles the .peg files of a language.

Every terminal is a regular expression over normalised text. In it a space stands for any run of spaces.
It never starts or ends inside a word or a number, and it takes the spaces after it. A named group states a
fact: `(?P<weekday_0>…)` gives the slot `weekday` the value 0, `offset_m1` gives -1, and a group with no
value, such as `(?P<hour>…)`, gives the text that it matched.

The rules of context.peg and commands.peg are searched for, not parsed, so each becomes one pattern.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import regex
from parsimonious.expressions import Compound, Expression, OneOf, Regex

FOLDER = Path(__file__).parent
_WORD_FILES = ("context.peg", "commands.peg")
_EDGE = r"(?!(?<=[a-z])[a-z]|(?<=\d)\d)"


class Language(NamedTuple):
    """`words` has the Chinese patterns together with the English, as people mix them."""

    clause: Expression
    follower: Expression
    words: dict[str, "regex.Pattern[str]"]


def _spaced(pattern: str) -> str:
    def widen(found: "regex.Match[str]") -> str:
        return {" ?": " *", " ": " +"}.get(found[0], found[0])

    return regex.sub(r"\\.|\[(?:\\.|[^\]])*\]| [?*+{]?", widen, pattern)


def _terminals(expression: Expression, seen: set[int]) -> Iterator[Regex]:
    if id(expression) in seen:
        return
    seen.add(id(expression))
    if isinstance(expression, Regex):
        yield expression
    elif isinstance(expression, Compound):
        for member in expression.members:
            yield from _terminals(member, seen)


def _rules(paths: Iterable[Path]) -> dict[str, Expression]:
    from parsimonious.grammar import Grammar

    return Grammar("\n".join(path.read_text("utf-8") for path in paths))


def _words(languages: Iterable[str]) -> dict[str, "regex.Pattern[str]"]:
    sources: dict[str, list[str]] = {}
    for language in languages:
        for name, rule in _rules(FOLDER / language / file for file in _WORD_FILES).items():
            members = rule.members if isinstance(rule, OneOf) else [rule]
            sources.setdefault(name, []).extend(
                member.re.pattern for member in members if isinstance(member, Regex)
            )
    return {
        name: regex.compile(
            f"{_EDGE}(?:{_spaced('|'.join(patterns))}){_EDGE}", regex.REVERSE * name.endswith("_behind")
        )
        for name, patterns in sources.items()
    }


def compiled(language: str) -> Language:
    files = [path for path in sorted((FOLDER / language).glob("*.peg")) if path.name not in _WORD_FILES]
    rules = _rules([FOLDER / "common.peg", *files])
    seen: set[int] = set()
    for rule in rules.values():
        for terminal in _terminals(rule, seen):
            pattern = f"(?:{_spaced(terminal.re.pattern)}){_EDGE} *+"
            terminal.re = regex.compile(pattern)  # type: ignore[assignment]
    return Language(rules["clause"], rules["follower"], _words(dict.fromkeys([language, "en"])))
