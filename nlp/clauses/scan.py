"""Finds every clause in a text, the schedule's or the task's, and marks it as a CLAUSE for the frames.

A clause that opens with a preposition or the like is marked INTRODUCED too.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from parsimonious.expressions import Expression
from parsimonious.nodes import Node

from cronpro.core.errors import Language
from cronpro.grammar import cache
from cronpro.grammar.expressions import Choice, Classes, Memo
from cronpro.nlp.clauses import bounds, days, nagging, notations, numbers, repeats, rotations, times  # noqa: F401  (the builders)
from cronpro.nlp.clauses.building import built, extent_of, finished
from cronpro.nlp.clauses.values import Clauses, Clock, Dates, Extent, Hours, Parts
from cronpro.nlp.normalise import MASK, has_chinese, has_latin, language_of, masked, normalised, valid
from cronpro.nlp.words import words_of

# No clause starts in the middle of one of these.
_WHOLE_WORDS = (
    "LOOKALIKE",
    "SET_AT",
    "MOVE_TO",
    "INTO",
    "CUE",
    "JOB_VERB",
    "CARRIER",
    "MAKE",
    "CONNECTIVE",
    "MODAL",
)
# In Chinese one character may start either. The clause wins.
_YIELDING = (
    "MAKE",
    "LIGHT_VERB",
    "MODAL",
    "COUNTER",
    "NEW",
    "POLITE",
    "GREETING",
    "FILLER",
    "CONNECTIVE",
    "CARRIER",
    "SUBJECT",
)
_INTRODUCERS = ("PREPOSITION", "EVERY", "STARTING", "EXCEPT", "UNTIL", '"@"')
# Joined on by one of these, a time is part of a longer name: top-10, build/friday, $5.
_NAME_MARKS = frozenset("-/=#$£€¥\\%.:'")


class Found(NamedTuple):
    """One match of a clause rule, over the words from `start` up to `end`."""

    rule: str
    clauses: Clauses
    start: int
    end: int
    extent: Extent


def _alternatives(rule: Expression, classes: Classes) -> list[Any]:
    return rule.candidates(classes) if isinstance(rule, Choice) else [rule]


class Scanned:
    """A text with its words and clauses. `found` has each clause by the index of its first word.

    Each stretch that is `pasted` counts as one word, as a quotation does.
    """

    def __init__(
        self, original: str, language: Language | None = None, pasted: Sequence[Extent] = ()
    ) -> None:
        self.original = original = valid(original)
        edges = [0, *chain(*pasted), len(original)]
        said = [original[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        self.language: Language = language or language_of("".join(said))
        masks = [MASK * (end - start) for start, end in pasted]
        plain = "".join(
            masked(normalised(part)) + mask for part, mask in zip(said, [*masks, ""], strict=True)
        )
        chinese = has_chinese(plain)
        names = ["en"] * (has_latin(plain) or self.language == "en" or not chinese) + ["zh"] * (
            chinese or self.language == "zh"
        )
        self._grammars = {name: cache.load(name) for name in names}
        self.words = words_of(plain, original, [each.lexicon for each in self._grammars.values()])
        self.found: dict[int, Found] = {}
        self._forget_matches()
        self._has_repeat = self._has_clock = False
        self._scan()
        self._mark()

    def match(self, rule: str, at: int, language: str | None = None) -> Node | None:
        language = language or self.language
        grammar = self._grammars.get(language)
        if grammar is None:
            return None
        expression: Any = grammar.rules[rule]
        node: Node | None = expression.match_core(self.words, at, self._memos[language], None)
        return node

    def matches(self, rule: str, at: int) -> Iterator[Node]:
        """The match of each of a rule's alternatives, in order."""
        memo = self._memos[self.language]
        for member in _alternatives(self._grammars[self.language].rules[rule], memo.at_word[at]):
            if (node := member.match_core(self.words, at, memo, None)) and node.end > at:
                yield node

    def clauses_of(self, node: Node) -> Clauses:
        return finished(built(node, self.words))

    def values_of(self, node: Node) -> list[object]:
        return [clause.value for clause in built(node, self.words)]

    def _forget_matches(self) -> None:
        self._memos = {name: Memo(self.words, grammar.bits) for name, grammar in self._grammars.items()}

    def _scan(self) -> None:
        last: Found | None = None
        at = 0
        while at < len(self.words) - 1:
            word = self.words[at]
            follows = last if last and last.end == at else None
            found = self._longest(self._rules_at(at, last), at) if follows or self._may_start(at) else None
            if found and self._ends_cleanly(found):
                self.found[at] = last = found
                self._has_repeat |= found.clauses.repeats
                self._has_clock |= found.clauses.has(Clock)
                at = found.end
            elif word.text.isascii():
                at += 1
            else:
                at = self._past_whole_word(at)

    def _past_whole_word(self, at: int) -> int:
        word = self.words[at]
        for inner in self.words[at + 1 : at + word.length("LOOKALIKE")] if word.is_a("LOOKALIKE") else ():
            inner.matches.pop("GOVERNOR", None)  # The 到 of 签到 is no preposition.
        return at + max([word.length(name) for name in _WHOLE_WORDS if name in word.matches] or [1])

    def _may_start(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1]
        if before.is_a("DETERMINER") and word.is_a("UNTIL", "STARTING", "ENDING", "BUT_NOT"):
            return False  # A noun, as in "count the till"
        if not at or "JOINED" not in word.matches or not word.text.isalnum():
            return True
        if not word.text.isascii():
            return not (word.is_a("ONES", "TENS") and before.is_a("ONES", "TENS"))
        if before.text in _NAME_MARKS and "STOP" not in before.matches:
            earlier = self.words[at - 2]
            attached = "JOINED" in before.matches and earlier.text.isascii() and earlier.text.isalnum()
            return before.text in "-/.:'" and (not attached or self._ends_at(at - 1))
        return not (before.text.isascii() and before.text.isalnum())

    def _ends_at(self, at: int) -> bool:
        return bool(self.found) and next(reversed(self.found.values())).end == at

    def _ends_cleanly(self, found: Found) -> bool:
        last, after = self.words[found.end - 1], self.words[found.end]
        if "JOINED" not in after.matches or not last.text.isascii() or not after.text.isascii():
            return True
        if after.text in ("-", "/"):
            beyond = self.words[found.end + 1]
            in_a_name = {"JOINED", "LETTERS"} <= beyond.matches.keys()
            return not in_a_name or bool(self._longest(["clause"], found.end + 1))
        if after.text.isalnum() and last.text.isalnum():
            return after.is_a("ZONE_CODE") or (after.is_a("DIGITS") and last.is_a("WEEKDAY"))
        return after.text not in ("%", "=", "\\")

    def _rules_at(self, at: int, last: Found | None) -> list[str]:
        """The rules of clauses.peg that apply here. The earlier of two wins where they match as much."""
        if last is None:
            return ["clause"]
        before, said, rules = self.words[at - 1], last.clauses, []
        one_word_between = last.end == at - 1
        if last.end == at or (one_word_between and before.text == "("):
            if said.has(Dates, Parts) and not said.has(Clock) and not said.days.delay:
                rules.append("after_day")
            if said.has(Clock, Hours, Dates):
                rules.append("after_time")
        rules.append("clause")
        if last.end == at or self._opens_part(at):
            rules.append("weak_clause")
        if self._has_repeat:
            rules.append("after_repeat")
        if self._has_clock and one_word_between and before.text == "and":
            rules.append("after_and")
        return rules

    def _opens_part(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1]
        if self.language == "zh" and word.is_a("SPACED") and not (word.text + before.text).isascii():
            return True
        return before.is_a("STOP", "GREETING", "CONNECTIVE", '"("') or self.words[at - 2].is_a("CONNECTIVE")

    def _longest(self, rules: Sequence[str], at: int) -> Found | None:
        word, best = self.words[at], None
        if "LOOKALIKE" in word.matches and not word.text.isascii():
            # 周报 holds no week, but 下午茶 may be 下午 and then tea. The longer word wins.
            best_end = at + word.length("LOOKALIKE")
        else:
            best_end = at
        for name, grammar in reversed(self._grammars.items()):
            if name == "en" and not word.text.isascii():
                continue
            memo = self._memos[name]
            for rule in filter(grammar.rules.__contains__, rules):
                for member in _alternatives(grammar.rules[rule], memo.at_word[at]):
                    node = member.match_core(self.words, at, memo, None)
                    if node and node.end > best_end:
                        best, best_end = (member.name or rule, node), node.end
        if best is None:
            return None
        rule, node = best
        return Found(rule, self.clauses_of(node), at, node.end, extent_of(node, self.words))

    def _mark(self) -> None:
        for found in self.found.values():
            word = self.words[found.start]
            word.matches["CLAUSE"] = (found.end - found.start, "")
            for name in ("WORD", *(() if word.text.isascii() else _YIELDING)):
                word.matches.pop(name, None)
            if word.is_a(*_INTRODUCERS):
                word.matches["INTRODUCED"] = (0, "")
        # What was matched before the marks may match otherwise now.
        self._forget_matches()
