"""What a clause can say. These are the same in both languages."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import compress
from operator import is_not
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from cronpro.core.schedule.model import DAY, DayKind, Days, Period, Step

Extent = tuple[int, int]
Value = TypeVar("Value", covariant=True)
Wanted = TypeVar("Wanted")

# Units that count only days of one kind. "match" counts the days on which the job fires.
COUNTED_DAYS = ("workday", "trading", "weekday", "match")


class Clause(NamedTuple, Generic[Value]):
    """One thing said, and where in the text."""

    value: Value
    extent: Extent


class Clauses(tuple[Clause[object], ...]):
    """Clauses in spoken order, looked up by the type of their value."""

    def all(self, wanted: type[Wanted]) -> list[Clause[Wanted]]:
        found: list[Any] = [clause for clause in self if isinstance(clause.value, wanted)]
        return found

    def first(self, wanted: type[Wanted]) -> Clause[Wanted] | None:
        for clause in self:
            if isinstance(clause.value, wanted):
                return cast("Clause[Wanted]", clause)
        return None

    def values(self, wanted: type[Wanted]) -> list[Wanted]:
        return [clause.value for clause in self if isinstance(clause.value, wanted)]

    def has(self, *wanted: type) -> bool:
        for clause in self:  # noqa: SIM110  (quicker than any(), and called more than anything else)
            if isinstance(clause.value, wanted):
                return True
        return False

    def only(self, *wanted: type) -> "Clauses":
        return Clauses([clause for clause in self if isinstance(clause.value, wanted)])

    def without(self, *unwanted: type) -> "Clauses":
        return Clauses([clause for clause in self if not isinstance(clause.value, unwanted)])

    def plus(self, others: Iterable[Clause[object]]) -> "Clauses":
        return Clauses((*self, *others))

    def less(self, *others: Clause[object]) -> "Clauses":
        return Clauses(clause for clause in self if not any(clause is other for other in others))

    def replaced(self, old: Clause[object], *new: object) -> "Clauses":
        """Bare values take the old clause's place in the text."""
        index = next(index for index, clause in enumerate(self) if clause is old)
        placed = [each if isinstance(each, Clause) else Clause(each, old.extent) for each in new]
        return Clauses([*self[:index], *placed, *self[index + 1 :]])

    def with_value(self, *values: object) -> "Clauses":
        """With values that were not said in words of their own."""
        return self.plus(Clause(value, self.extent) for value in values)

    @property
    def extent(self) -> Extent:
        extents = [extent for _, extent in self] or [(0, 0)]
        return min(extents)[0], max([end for _, end in extents])

    @property
    def days(self) -> "Dates":
        """All that they say of days, taken together."""
        found = self.all(Dates)
        if len(found) == 1 and found[0].value.extent == found[0].extent:
            return found[0].value
        return _merged([days for days, _ in found], Clauses(found).extent) if found else NO_DATES

    @property
    def repeats(self) -> bool:
        return self.has(Pace, PastTheHour, CronLine) or any(days.repeats for days in self.values(Dates))


class Number(NamedTuple):
    value: int | Fraction
    zero_led: bool = False


class Length(NamedTuple):
    """Months and days step the calendar; seconds elapse. `unit` is the largest one said.

    `part` is the part of the day in "three nights".
    """

    unit: str
    months: int = 0
    days: int = 0
    seconds: int = 0
    part: str | None = None

    @property
    def is_elapsed(self) -> bool:
        return not (self.months or self.days)

    @property
    def roughly(self) -> int:
        """In seconds."""
        return (self.months * 30 + self.days) * DAY + self.seconds


class Clock(NamedTuple):
    """A time as it was said. `minute` is negative in "ten to nine".

    `exact` marks a leading zero, `marked` any sign that the number is a time, and `second_pass` the second
    time that the clock shows it.
    """

    hour: int
    minute: int = 0
    second: int = 0
    half: str | None = None
    parts: tuple[str, ...] = ()
    exact: bool = False
    next_day: bool = False
    second_pass: bool = False
    marked: bool = True


class Parts(NamedTuple):
    """Parts of the day. `rough` is for "late afternoon"."""

    names: tuple[str, ...]
    rough: bool = False


class Hours(NamedTuple):
    """A stretch of each day."""

    start: Clock
    end: Clock


class BusinessHours(NamedTuple):
    pass


class SameTime(NamedTuple):
    """The time that it is now, or that of the job before."""


class Pace(NamedTuple):
    """Every so many seconds, minutes or hours."""

    every: Length


class PastTheHour(NamedTuple):
    """Seconds past the hour. With none, the pace only keeps to the clock."""

    seconds: tuple[int, ...]


class Frequency(NamedTuple):
    """How many times in the period that is said beside it."""

    times: int


class CronLine(NamedTuple):
    expression: str


class Holiday(NamedTuple):
    """A name that the holidays library has for some countries."""

    name: str
    countries: tuple[str, ...]


class Dates(NamedTuple):
    """What was said of days. A clause fills a few fields, and those of one set of days are merged."""

    extent: Extent = (0, 0)
    # Which days. Negative days and ranks count back from the end.
    weekdays: tuple[int, ...] = ()
    monthdays: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    nth: tuple[int, ...] = ()
    year: int | None = None
    edge: int | None = None  # The start (1), middle (0) or end (-1) of a period
    per: Period | None = None  # The period that `nth` and `edge` are of
    quarter_month: int | None = None
    weekend: bool = False
    lunar: bool = False
    leap: bool = False
    festival: str | None = None
    holiday: Holiday | None = None
    is_break: bool = False  # The days off round the festival
    kind: DayKind | None = None
    calendar: str | None = None
    usual_calendar: str | None = None  # The one that the wording suggests, as "bank holidays" does Britain's
    # Counted from today.
    offset: int | None = None
    period: tuple[Period, int] | None = None  # A unit, and how many of them ahead
    delay: Length | None = None
    which: str | None = None  # this, coming, next or last
    # How often.
    every: Length | None = None
    daily: bool = False
    repeat: bool = False  # "Every Monday", "Mondays"
    habit: bool = False  # "Monday to Friday": a repeat, unless something dates it
    # Words that could mean two things, which `resolve/days.py` settles.
    numeric: tuple[int, int] | None = None  # 3/4
    stamp: str | None = None  # 5-Mar-27
    twofold: str | None = None  # Biweekly
    unmarked: bool = False  # 八月十五, with no 号
    counts_days: bool = False  # "The first day", which does not say of what
    of_week: bool = False  # 第二周的周三
    any_week: bool = False  # "On a Friday"

    @property
    def names_day(self) -> bool:
        dated = self.monthdays or self.numeric or self.stamp or self.festival or self.holiday
        return bool(self.weekdays or self.nth or self.kind or dated or self.edge is not None)

    @property
    def is_dated(self) -> bool:
        """Whether it is fixed to one stretch of the calendar."""
        return bool(self.year or self.period or self.delay or self.stamp) or self.offset is not None

    @property
    def has_cycle(self) -> bool:
        return bool(self.every or self.daily or self.twofold)

    @property
    def repeats(self) -> bool:
        return self.has_cycle or self.repeat or (self.habit and not (self.is_dated or self.which))

    @property
    def is_empty(self) -> bool:
        return not (self.names_day or self.is_dated or self.months or self.has_cycle)

    @property
    def is_past(self) -> bool:
        return (self.offset or 0) < 0 or self.which == "last" or bool(self.period and self.period[1] < 0)

    def pattern(self, step: Step | None = None) -> Days:
        return Days(
            weekdays=self.weekdays,
            monthdays=self.monthdays,
            months=self.months,
            lunar=self.lunar,
            festival=self.festival,
            kind=self.kind,
            calendar=self.calendar if self.kind else None,
            nth=self.nth,
            per=(self.per or "month") if self.nth else "month",
            step=step,
        )


NO_DATES = Dates()
DAY_LISTS = ("weekdays", "monthdays", "months", "nth")


def _merged(parts: Iterable[Dates], extent: Extent) -> Dates:
    """Lists add up. Of any other field, the last that was said counts."""
    fields: dict[str, Any] = {}
    for part in parts:
        # The fields that are not at their default, which is the very object that NO_DATES has.
        said = dict(compress(zip(Dates._fields, part, strict=True), map(is_not, part, NO_DATES)))
        if fields.get("weekend") and set() < set(part.weekdays) < set(fields.get("weekdays", ())):
            said["weekend"] = False  # "This weekend, on Saturday"
        else:
            for name in said.keys() & DAY_LISTS:
                said[name] = tuple(dict.fromkeys(fields.get(name, ()) + said[name]))
        fields |= said
    fields["extent"] = extent
    return Dates(**fields)


class SameDay(NamedTuple):
    """The day of the event that was spoken of."""


class Now(NamedTuple):
    pass


class Start(NamedTuple):
    point: Clauses


class Until(NamedTuple):
    """`inclusive` takes in the whole of a week or month that is named."""

    point: Clauses
    inclusive: bool = False


class OpenEnd(NamedTuple):
    """ "Before 5pm" and "after Friday", which bound a repeat and name no one moment."""

    point: Clauses
    side: Literal["before", "after"]


class Lasting(NamedTuple):
    length: Length


class Count(NamedTuple):
    """`sure` marks words such as "in total", without which the count may be the task's."""

    times: int
    sure: bool = True


class Except(NamedTuple):
    items: Clauses


class Lead(NamedTuple):
    """Earlier (-1) or later (1) than the time said. With `also`, that time fires too."""

    direction: int
    length: Length
    also: bool = False


class Zone(NamedTuple):
    """An abbreviation may stand for several."""

    names: tuple[str, ...]
    spelled_out: bool = False


class Vague(NamedTuple):
    """Words that sound like a schedule, and leave this open: often, when, time, zone or once."""

    open: str


class Instead(NamedTuple):
    """A correction of what was said just before."""

    clauses: Clauses


class MakeUpDays(NamedTuple):
    """Weekend days that are worked count too."""


class Emphasis(NamedTuple):
    """Words that change nothing."""


class And(NamedTuple):
    """Marks where one item of a list ends, and the next begins."""


TIMES = (Clock, Hours, BusinessHours, SameTime)
PACES = (Pace, PastTheHour)
TIMING = (*TIMES, *PACES, Parts)
BOUNDS = (Start, Until, Lasting, Count, Except)
# What can be a schedule by itself.
ANCHORS = (*TIMING, Dates, CronLine, Vague)
