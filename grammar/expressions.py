"""parsimonious's expressions, for grammars over words where a word may be in several classes.

Nearly every attempt at a match fails, so each expression first looks whether it has any chance: the next
word must be able to open it, and the rest of its line must hold the classes that it cannot do without.
"""

from collections.abc import Callable, Mapping
from collections.abc import Sequence as Listed
from typing import Any, Literal, Protocol

from parsimonious import expressions as peg
from parsimonious.nodes import Node

from cronpro.grammar.lexicon import Matches

# A set of word classes, with one bit for each. Every word has the lowest bit.
Classes = int
ANY_WORD = 1

# No rule reads past one of these.
_LINE_ENDS = ("\n", "。")


class Classified(Protocol):
    text: str
    matches: Matches


class Memo(dict[tuple[str, int], Node | None]):
    """What each rule of one grammar gave at each word.

    `at_word` has each word's classes, and `ahead` those from that word to the end of its line.
    """

    def __init__(self, words: Listed[Classified], bits: Mapping[str, Classes]) -> None:
        self.at_word = [sum(filter(None, map(bits.get, word.matches)), ANY_WORD) for word in words]
        self.ahead = self.at_word.copy()
        for at in reversed(range(len(words) - 1)):
            if words[at].text not in _LINE_ENDS:
                self.ahead[at] |= self.ahead[at + 1]


class Terminal(peg.Expression):
    """A class of the lexicon, or a word in quotation marks."""

    def __init__(self, word_class: str) -> None:
        super().__init__()
        self.word_class = word_class

    def match_core(self, text: Any, pos: int, cache: Any, error: Any) -> Any:
        found = text[pos].matches.get(self.word_class)
        return Node(self, text, pos, pos + found[0]) if found else None

    def _as_rhs(self) -> str:
        return self.word_class


class Guarded(peg.Compound):
    """A match starts with a class of `opening`, and needs one from each of `needs` further on in its line."""

    opening: Classes = ANY_WORD
    needs: tuple[Classes, ...] = ()
    _uncached_match: Callable[..., Node | None]  # Each of parsimonious's compounds has its own.

    def match_core(self, text: Any, pos: int, cache: Any, error: Any) -> Any:
        if not self.opening & cache.at_word[pos]:
            return None
        for needed in self.needs:
            if not needed & cache.ahead[pos]:
                return None
        if not self.name:
            return self._uncached_match(text, pos, cache, error)
        key = self.name, pos
        if key not in cache:
            cache[key] = self._uncached_match(text, pos, cache, error)
        return cache[key]


# How a part of a sequence is written: x, x? or !x.
Presence = Literal["needed", "optional", "absent"]


class Sequence(Guarded, peg.Sequence):
    """Parts that took no word and have no name leave no node.

    `steps` has each part without its ? or !, and with the classes that can open it.
    """

    steps: list[tuple[peg.Expression, Classes, Presence]]

    def _uncached_match(self, text: Any, pos: int, cache: Any, error: Any) -> Node | None:
        end, children, at_word = pos, [], cache.at_word
        for part, opening, presence in self.steps:
            node = part.match_core(text, end, cache, error) if opening & at_word[end] else None
            if node is None:
                if presence == "needed":
                    return None
            elif presence == "absent":
                return None
            elif node.end > end or node.children or part.name or presence == "optional":
                children.append(node)
                end = node.end
        return Node(self, text, pos, end, children)


class Lookahead(Guarded, peg.Lookahead):
    pass


class Quantifier(Guarded, peg.Quantifier):
    pass


class Choice(Guarded, peg.OneOf):
    """`openings` are those of its members. `by_classes` keeps the candidates for each kind of word met."""

    openings: tuple[Classes, ...]
    by_classes: dict[Classes, list[peg.Expression]]

    def candidates(self, classes: Classes) -> list[Any]:
        """The members that can start at a word of these classes, in order."""
        if classes not in self.by_classes:
            pairs = zip(self.members, self.openings, strict=True)
            self.by_classes[classes] = [member for member, opening in pairs if opening & classes]
        return self.by_classes[classes]

    def _uncached_match(self, text: Any, pos: int, cache: Any, error: Any) -> Node | None:
        classes = cache.at_word[pos]
        for member in self.by_classes.get(classes) or self.candidates(classes):
            if (node := member.match_core(text, pos, cache, error)) is not None:
                return Node(self, text, pos, node.end, [node]) if self.name else node
        return None
