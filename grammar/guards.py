"""Works out, once for each grammar, what its expressions look for before they try to match."""

from functools import cache

from parsimonious.expressions import Expression

from cronpro.grammar.expressions import (
    ANY_WORD,
    Choice,
    Classes,
    Guarded,
    Lookahead,
    Presence,
    Quantifier,
    Sequence,
    Terminal,
)

_Names = frozenset[str]

# Nearly every text has these, so looking for them rules nothing out.
_EVERYWHERE = frozenset({"TOKEN", "WORD", "LETTERS", "JOINED", "SPACED", "END"})
# And most texts have these.
_COMMON = frozenset(
    {"CLAUSE", "DIGITS", "SHORT_NUMBER", "TWO_DIGITS", "HOUR", "ONES", "TENS", '"the"', '","'}
)
# These take no word, so it is what follows them that opens a match.
_SPACING = frozenset({"JOINED", "SPACED"})
_MOST_NEEDS = 3


def add_guards(expressions: list[Guarded]) -> dict[str, Classes]:
    """Gives the bit of each class that a guard looks for."""
    known, bits = _Analysis(), dict[str, Classes]()

    @cache
    def classes(names: _Names | None) -> Classes:
        if names is None:
            return ANY_WORD
        return sum(bits.setdefault(name, ANY_WORD << len(bits) + 1) for name in sorted(names))

    for expression in expressions:
        opening = known.sure_opening(expression)
        needs = [each for each in known.needs(expression) if not (opening and opening <= each)]
        expression.opening, expression.needs = classes(opening), tuple(map(classes, needs[:_MOST_NEEDS]))
        if isinstance(expression, Choice):
            expression.openings = tuple(classes(known.sure_opening(each)) for each in expression.members)
            expression.by_classes = {}
        elif isinstance(expression, Sequence):
            parts = map(_unwrapped, expression.members)
            expression.steps = [(part, classes(known.sure_opening(part)), how) for part, how in parts]
    # The wrappers that `steps` do without would be a quarter of what is loaded.
    for sequence in (each for each in expressions if isinstance(each, Sequence)):
        sequence.members = tuple(part for part, _, _ in sequence.steps)
    return bits


def _unwrapped(part: Expression) -> tuple[Expression, Presence]:
    if isinstance(part, Quantifier) and (part.min, part.max, part.name) == (0, 1, ""):
        return part.members[0], "optional"
    if isinstance(part, Lookahead) and part.negativity and not part.name:
        return part.members[0], "absent"
    return part, "needed"


def _is_optional(expression: Expression) -> bool:
    if isinstance(expression, Quantifier):
        return not expression.min
    return isinstance(expression, Lookahead) and expression.negativity


class _Analysis:
    def __init__(self) -> None:
        self._openings: dict[int, tuple[_Names, bool]] = {}
        self._needs: dict[int, list[_Names]] = {}

    def sure_opening(self, expression: Expression) -> _Names | None:
        classes, optional = self._opening(expression)
        return None if optional else classes

    def _opening(self, expression: Expression) -> tuple[_Names, bool]:
        """The classes that a match can start with, and whether it may need none of them."""
        if isinstance(expression, Terminal):
            return frozenset([expression.word_class]) - _SPACING, expression.word_class in _SPACING
        assert isinstance(expression, Guarded)
        if isinstance(expression, Lookahead) and expression.negativity:
            return frozenset(), True
        if id(expression) not in self._openings:
            found = []
            for member in expression.members:
                found.append(self._opening(member))
                if not (found[-1][1] or isinstance(expression, Choice)):
                    break
            optional = (any if isinstance(expression, Choice) else all)(each for _, each in found)
            classes = frozenset(name for each, _ in found for name in each)
            self._openings[id(expression)] = classes, optional or _is_optional(expression)
        return self._openings[id(expression)]

    def needs(self, expression: Expression) -> list[_Names]:
        """Sets of classes, from each of which a match takes one. The rarest come first."""
        if isinstance(expression, Terminal):
            return [] if expression.word_class in _EVERYWHERE else [frozenset([expression.word_class])]
        assert isinstance(expression, Guarded)
        if id(expression) not in self._needs:
            self._needs[id(expression)] = []  # For a rule that holds itself
            parts = [] if _is_optional(expression) else list(map(self.needs, expression.members))
            if isinstance(expression, Choice):
                found = {frozenset(name for each in parts for name in each[0])} if all(parts) else set()
            else:
                found = {each for part in parts for each in part}
            self._needs[id(expression)] = sorted(
                found, key=lambda each: (len(each & _COMMON), len(each), sorted(each))
            )
        return self._needs[id(expression)]
