"""Compiles the .peg files of a language.

Every terminal is a regular expression over normalised text. In it a space stands for any run of spaces.
It never starts or ends inside a word or a number, and it takes the spaces after it. A named group states a
fact: `(?P<weekday_0>…)` gives the slot `weekday` the value 0, `offset_m1` gives -1, and a group with no
value, such as `(?P<hour>…)`, gives the text that it matched.

The rules of context.peg, commands.peg and talk.peg are searched for, not parsed, so each becomes one pattern.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import regex
from parsimonious.expressions import Compound, Expression, OneOf, Regex

from cronpro.grammar import openings

FOLDER = Path(__file__).parent
_WORD_FILES = ("context.peg", "commands.peg", "talk.peg")
_EDGE = r"(?!(?<=[a-z])[a-z]|(?<=\d)\d)"
# Outside a clause a hyphen joins one word: re-test, skip-level.
_WORD_EDGE = _EDGE + r"(?!(?<=[a-z])-[a-z]|(?<=[a-z]-)[a-z])"


class Language(NamedTuple):
    """`starts` are the openings that a clause can have. For Chinese, `words` has the English
    patterns too, as people mix the two."""

    clause: Expression
    follower: Expression
    starts: frozenset[str]
    words: dict[str, "regex.Pattern[str]"]


def _spaced(pattern: str) -> str:
    def widen(found: "regex.Match[str]") -> str:
        return {" ?": " *", " ": " +"}.get(found[0], found[0])

    return regex.sub(r"\\.|\[(?:\\.|[^\]])*\]| [?*+{]?", widen, pattern)


def _within(expression: Expression, found: dict[int, Expression]) -> dict[int, Expression]:
    if id(expression) not in found:
        found[id(expression)] = expression
        for member in expression.members if isinstance(expression, Compound) else ():
            _within(member, found)
    return found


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
            f"{_WORD_EDGE}(?:{_spaced('|'.join(patterns))}){_WORD_EDGE}",
            regex.REVERSE * name.endswith("_behind"),
        )
        for name, patterns in sources.items()
    }


def compiled(language: str) -> Language:
    files = [path for path in sorted((FOLDER / language).glob("*.peg")) if path.name not in _WORD_FILES]
    rules = _rules([FOLDER / "common.peg", *files])
    clause, follower = rules["clause"], rules["follower"]
    expressions = list(_within(follower, _within(clause, {})).values())
    for terminal in expressions:
        if isinstance(terminal, Regex):
            pattern = f"(?:{_spaced(terminal.re.pattern)}){_EDGE} *+"
            terminal.re = regex.compile(pattern)  # type: ignore[assignment]
    table = openings.index(expressions, _EDGE)
    assert isinstance(clause, openings.Choice)
    starts = frozenset(
        key for key, bits in table.items() if any(bits & each > 1 for each, _ in clause.openings)
    )
    return Language(clause, follower, starts, _words(dict.fromkeys([language, "en"])))
