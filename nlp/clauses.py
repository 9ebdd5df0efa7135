"""The language-neutral clauses that both grammars yield.

A clause is a few facts, each in a slot:

- times: clock, window (two clocks), parts (of the day), business (hours), interval, past (the hour), cron
- days: weekdays, monthdays, months, year, nth, kind, festival, lunar, edge (of a period), numeric (3/4),
  offset (days from today), period (next week), delay (in 3 days), which (this, next)
- repeats: every (a Span), daily, repeat (every Monday, Mondays), habit (Monday to Friday), frequency
- bounds: start, until, lasting, count, except; deadline (by 5pm) and onward (after 5pm)
- others: lead (10 minutes before), zone, vague, during (three nights), and marks such as bare,
  for words with no preposition
"""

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
NAMED_DAY = frozenset(
    {"weekdays", "monthdays", "nth", "kind", "festival", "offset", "numeric", "stamp", "edge"}
)
RELATIVE_DAY = frozenset({"offset", "period", "which"})
FROM_TODAY = RELATIVE_DAY | {"delay"}
PERIOD = frozenset({"period", "months", "year"})
CYCLE = frozenset({"every", "daily", "twofold"})
DATING = NAMED_DAY | PERIOD | CYCLE | {"delay"}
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
