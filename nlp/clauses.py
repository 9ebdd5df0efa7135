"""The language-neutral clauses that both grammars yield."""

from collections.abc import Iterable
from typing import Any, NamedTuple

Extent = tuple[int, int]
Slots = frozenset[str]


class Fact(NamedTuple):
    """One thing said, and where. The slot decides the value's type; a bound's value is its own facts."""

    slot: str
    value: Any
    start: int
    end: int

    @property
    def extent(self) -> Extent:
        return self.start, self.end


class Clock(NamedTuple):
    """A time as it was said. `minute` is negative in "ten to nine"; `exact` marks a leading zero."""

    hour: int
    minute: int = 0
    second: int = 0
    half: str | None = None
    parts: tuple[str, ...] = ()
    exact: bool = False
    next_day: bool = False
    fold: bool = False
    marked: bool = True


class Span(NamedTuple):
    """A length of time. Months and days step the calendar; seconds elapse. `unit` is the largest one said.

    With the unit workday, trading, weekday or match, `days` counts only days of that kind.
    """

    unit: str
    months: int = 0
    days: int = 0
    seconds: int = 0


class Clause(NamedTuple):
    facts: tuple[Fact, ...]
    slots: frozenset[str]
    start: int
    end: int


COUNTED_DAYS = ("workday", "trading", "weekday", "match")

TIME = frozenset({"clock", "sametime", "window", "business"})
PACED = frozenset({"interval", "past"})
TIMING = TIME | PACED | {"parts"}
DAY = frozenset({"weekdays", "monthdays", "nth", "kind", "festival", "offset", "numeric", "stamp", "edge"})
PERIOD = frozenset({"period", "months", "year"})
CYCLE = frozenset({"every", "daily", "twofold"})
DATING = DAY | PERIOD | CYCLE | {"delay"}
REPEATING = CYCLE | {"repeat", "habit", "interval", "past", "cron", "business"}
BOUNDS = frozenset({"start", "until", "lasting", "count", "except"})
OPEN_ENDS = frozenset({"deadline", "onward"})
ZONES = frozenset({"zone", "zonename", "zonecode"})
MODIFIERS = BOUNDS | ZONES | {"lead", "also", "endless", "makeup"}
ANCHORS = TIMING | DATING | {"cron", "vague"}


def values(facts: Iterable[Fact], slot: str) -> list[Any]:
    return [fact.value for fact in facts if fact.slot == slot]


def first(facts: Iterable[Fact], slot: str) -> Fact | None:
    return next((fact for fact in facts if fact.slot == slot), None)


def slots_of(facts: Iterable[Fact]) -> frozenset[str]:
    return frozenset([fact.slot for fact in facts])


def extent_of(facts: Iterable[Fact]) -> Extent:
    extents = [fact.extent for fact in facts] or [(0, 0)]
    return min(start for start, _ in extents), max(end for _, end in extents)
