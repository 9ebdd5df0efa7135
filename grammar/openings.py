"""Lets a choice try only the alternatives that can begin with the word at hand.

Each terminal has a bit. A table gives, for the start of any word, the bits of the terminals that could match
there; each alternative has the bits of the terminals that can come first in it.
"""

import re
from collections.abc import Iterator
from functools import reduce
from operator import or_
from string import ascii_lowercase
from typing import Any

from parsimonious.expressions import Compound, Expression, Lookahead, OneOf, Quantifier, Regex
from parsimonious.nodes import Node

# Up to three letters of a word, or else one character.
key_at = re.compile(r"[a-z]{1,3}|.|", re.DOTALL).match
# An alternative that can match no text at all is always tried.
ALWAYS = 1


class Choice(OneOf):
    table: dict[str, int]
    openings: list[tuple[int, Expression]]

    def _uncached_match(self, text: str, pos: int, cache: Any, error: Any) -> Node | None:
        possible = self.table.get(key_at(text, pos)[0], ALWAYS)  # type: ignore[index]
        for bits, member in self.openings:
            if bits & possible and (node := member.match_core(text, pos, cache, error)) is not None:
                return Node(self, text, pos, node.end, [node])
        return None


def _keys(pattern: Any, characters: set[str]) -> Iterator[str]:
    def opens(key: str) -> bool:
        return bool(pattern.match(key, partial=True))

    yield from filter(opens, characters)
    keys = [""]
    for _ in range(3):
        keys = [key + letter for key in keys for letter in ascii_lowercase if opens(key + letter)]
        yield from keys


def index(expressions: list[Expression], edge: str) -> dict[str, int]:
    """Turns each OneOf into a Choice, and returns their table."""
    import regex

    group = r"(?:\\.|\[(?:\\.|[^\]])*\]|[^()]|(?&group))*\)"
    lookaround = regex.compile(rf"\(\?<?[=!]{group}(?(DEFINE)(?P<group>\({group}))")
    terminals = [each for each in expressions if isinstance(each, Regex)]
    characters = set("".join(each.re.pattern for each in terminals) + "0123456789") - set(ascii_lowercase)
    table: dict[str, int] = {}
    first: dict[int, int] = {}
    for number, terminal in enumerate(terminals, 1):
        # What stands around a terminal is unknown here, so it must not count against it.
        plain = lookaround.sub("", terminal.re.pattern)
        first[id(terminal)] = 1 << number | ALWAYS * bool(regex.match(plain, ""))
        for key in _keys(regex.compile(f"(?:{plain}){edge}(?<=.)"), characters):
            table[key] = table.get(key, ALWAYS) | 1 << number
    for each in expressions:
        if isinstance(each, OneOf):
            each.__class__ = Choice
            vars(each).update(
                table=table, openings=[(_first(member, first), member) for member in each.members]
            )
    return table


def _first(expression: Expression, known: dict[int, int]) -> int:
    if id(expression) in known or not isinstance(expression, Compound):
        return known[id(expression)]
    members = (_first(member, known) for member in expression.members)
    if isinstance(expression, Lookahead):
        bits = ALWAYS
    elif isinstance(expression, Quantifier):
        bits = next(members) | ALWAYS * (expression.min == 0)
    elif isinstance(expression, OneOf):
        bits = reduce(or_, members)
    else:
        bits = 0
        for member in members:
            bits = bits & ~ALWAYS | member
            if not member & ALWAYS:
                break
    known[id(expression)] = bits
    return bits
