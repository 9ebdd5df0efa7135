"""The schedule model: a zone, a union of rules, exceptions and bounds. `fires` gives its fire times.

The classes' docstrings and the fields' descriptions are published, by `schema`.
"""

import re
from datetime import date
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, PlainSerializer, model_validator

from cronpro.core.errors import CronproError
from cronpro.core.schedule import calendars, cron, festivals, zones
from cronpro.core.validation import Model

MINUTE, HOUR, DAY = 60, 3600, 86400
LONGEST_INTERVAL = 3660 * DAY
MOST_FIRES = 100_000

Unit = Literal["day", "week", "month", "year"]
Period = Literal["week", "month", "quarter", "year"]
DayKind = Literal["workday", "restday", "holiday", "trading", "make_up", "before_holiday", "after_holiday"]
Parity = Literal["odd", "even"]
Roll = Literal["on_or_after", "on_or_before", "after", "before"]

# The kinds of day that mean nothing without a holiday calendar.
HOLIDAY_KINDS = ("make_up", "before_holiday", "after_holiday")
MOST_SEEDS = 10_000
LONGEST_RUN = 366


@lru_cache(maxsize=4096)
def clock_text(seconds: int) -> str:
    """09:00 or 09:00:30; past midnight, 25:00."""
    text = f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    return f"{text}:{seconds % MINUTE:02}" if seconds % MINUTE else text


def _clock_seconds(value: object) -> object:
    return _seconds_in(value) if isinstance(value, str) else value


@lru_cache(maxsize=4096)
def _seconds_in(value: str) -> int:
    found = re.fullmatch(r"(\d\d?):([0-5]\d)(?::([0-5]\d))?", value)
    if not found:
        raise ValueError(f"{value!r} is not a clock time such as 09:30")
    return int(found[1]) * HOUR + int(found[2]) * MINUTE + int(found[3] or 0)


def _known_zone(name: str) -> str:
    try:
        zones.zone(name)
    except CronproError as error:
        raise ValueError(str(error)) from None
    return name


def _valid_cron(expression: str) -> str:
    try:
        return cron.canonical(expression)
    except CronproError as error:
        raise ValueError(str(error)) from None


def _ordered(values: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(set(values)))


def _ordered_ranks(values: tuple[int, ...]) -> tuple[int, ...]:
    if 0 in values:
        raise ValueError("count from 1, or back from -1")
    return tuple(sorted(set(values), key=lambda value: (value < 0, value)))


# Wall-clock seconds from the start of the named day. From 24:00 on they fall in the night that ends it.
Clock = Annotated[
    int,
    Field(ge=0, lt=2 * DAY),
    BeforeValidator(_clock_seconds),
    PlainSerializer(clock_text, when_used="json"),
]
Clocks = Annotated[tuple[Clock, ...], AfterValidator(_ordered)]
# Monday is 0.
Weekdays = Annotated[tuple[Annotated[int, Field(ge=0, le=6)], ...], AfterValidator(_ordered)]
Months = Annotated[tuple[Annotated[int, Field(ge=1, le=12)], ...], AfterValidator(_ordered)]
Monthdays = Annotated[tuple[Annotated[int, Field(ge=-28, le=31)], ...], AfterValidator(_ordered_ranks)]
Ranks = Annotated[tuple[Annotated[int, Field(ge=-53, le=53)], ...], AfterValidator(_ordered_ranks)]


class Step(Model):
    """Every nth day, week, month or year, counted from the one that holds `anchor`."""

    unit: Unit = Field(description="What is counted. Weeks start on Monday.")
    every: int = Field(ge=2, le=3660, description="How many of those units lie between two.")
    anchor: date = Field(description="A date in one of them. It is no start: `first_day` is.")


class Rotation(Model):
    """Runs of days on and days off, which come round again."""

    runs: tuple[Annotated[int, Field(ge=1, le=LONGEST_RUN)], ...] = Field(
        min_length=2, max_length=16, description="Days on, days off, days on and so on, as in [4, 4]."
    )
    first: date = Field(description="The first day on. No earlier day is named.")
    days_off: bool = Field(default=False, description="Names the days off, and not the days on.")

    @model_validator(mode="after")
    def _ends_with_days_off(self) -> Self:
        if len(self.runs) % 2:
            raise ValueError("each run of days on needs its run of days off")
        return self


class Saturdays(Model):
    """A six-day week: Saturdays are working days too, unless they are holidays."""

    alternate_from: date | None = Field(
        default=None, description="A Saturday that is worked, if only every other one is."
    )

    @model_validator(mode="after")
    def _is_a_saturday(self) -> Self:
        if self.alternate_from and self.alternate_from.weekday() != calendars.SATURDAY:
            raise ValueError(f"{self.alternate_from} is not a Saturday")
        return self


class AfterDone(Model):
    """So long after the job was last done. The days after `due` are those if each run is done on its day."""

    unit: Unit = Field(description="What the wait is counted in.")
    every: int = Field(ge=1, le=3660, description="How many of those units it lasts.")
    due: date = Field(description="The next day. It moves whenever a run is done or acknowledged.")


class Days(Model):
    """The dates that pass every filter given. `nth` then picks among them; `roll` and `shift` move them."""

    weekdays: Weekdays = Field(default=(), description="Only these days of the week.")
    monthdays: Monthdays = Field(
        default=(),
        description="Only these days of the month; -1 is the last. One that a month lacks becomes its last.",
    )
    months: Months = Field(default=(), description="Only these months; 1 is January.")
    lunar: bool = Field(
        default=False, description="`months` and `monthdays` are those of the Chinese calendar."
    )
    festival: str | None = Field(
        default=None,
        description="Only this festival's day: a key, or a country and its holiday, as in IR:Nowruz.",
    )
    kind: DayKind | None = Field(
        default=None,
        description="Only this kind of day of `calendar`. With no calendar, a workday is Monday to Friday.",
    )
    calendar: str | None = Field(
        default=None,
        description="Whose holidays: a country (CN, US, US-CA, GB-ENG) or an exchange (XNYS, XSHG).",
    )
    nth: Ranks = Field(
        default=(), description="Of the matches in each `per`, only these: 1 is the first, and -1 the last."
    )
    per: Period = Field(default="month", description="The period that `nth` counts within.")
    step: Step | None = Field(default=None, description="Only every nth day, week, month or year.")
    shift: int = Field(
        default=0,
        ge=-366,
        le=366,
        description="Last of all, moves each day by so many days: -3 is three days before.",
    )
    parity: Parity | None = Field(default=None, description="Only odd, or only even, days of the month.")
    rotation: Rotation | None = Field(default=None, description="Only the days on of a rotation.")
    after_done: AfterDone | None = Field(default=None, description="Days counted from the last completion.")
    saturdays: Saturdays | None = Field(
        default=None, description="Saturdays that count as working days, for `kind` and `roll`."
    )
    roll: Roll | None = Field(
        default=None, description="Moves each day to the nearest working day of `calendar` on that side."
    )

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        if self.festival and not festivals.is_known(self.festival):
            raise ValueError(f"unknown festival {self.festival!r}")
        if self.calendar and not calendars.is_known(self.calendar):
            raise ValueError(f"unknown calendar {self.calendar!r}")
        if self.kind in HOLIDAY_KINDS and not self.calendar:
            raise ValueError(f"days of the kind {self.kind!r} need a calendar")
        return self


# Shared, since making one for each daily rule is a large part of reading it.
_EVERY_DAY = Days.model_construct()


def _check_hours(start: int, end: int) -> None:
    if not 0 <= end - start <= DAY:
        raise ValueError("a window ends after it starts, and within a day")


class Window(Model):
    """Every so many seconds from `start` through `end`, begun afresh each day."""

    every: int = Field(ge=1, le=DAY, description="Seconds between fires.")
    start: Clock = Field(default=0, description="The first fire. Default: 00:00.")
    end: Clock = Field(
        default=DAY - 1, description="No fire is later. It may be past midnight. Default: the day's end."
    )
    on_clock: bool = Field(
        default=False,
        description="The steps keep to the wall clock when that changes, and not to elapsed time.",
    )

    @model_validator(mode="after")
    def _at_most_a_day(self) -> Self:
        _check_hours(self.start, self.end)
        return self


class RandomTime(Model):
    """Once a day, at a minute that is drawn from a window."""

    start: Clock = Field(description="The earliest time.")
    end: Clock = Field(description="The latest time.")
    seed: int = Field(
        default=0, ge=0, lt=MOST_SEEDS, description="With the date it fixes the draw, so that previews hold."
    )

    @model_validator(mode="after")
    def _at_most_a_day(self) -> Self:
        _check_hours(self.start, self.end)
        return self


class Once(Model):
    """One fire."""

    type: Literal["once"] = "once"
    at: AwareDatetime = Field(description="ISO 8601. With no offset it is in the schedule's zone.")
    on_clock: bool = Field(
        default=True, description="If the zone's rules change, it keeps its clock time, and not its instant."
    )


class Interval(Model):
    """Elapsed time: `first`, and every so many seconds after it."""

    type: Literal["interval"] = "interval"
    every: int = Field(ge=1, le=LONGEST_INTERVAL, description="Seconds between fires.")
    first: AwareDatetime = Field(description="The first fire, in ISO 8601. Default: one interval from now.")
    from_completion: bool = Field(
        default=False, description="Whenever a run is done or acknowledged, `first` moves to one interval on."
    )


class OnDays(Model):
    """On each of `days`: at `times`, through a `window`, or at a `random` time."""

    type: Literal["days"] = "days"
    days: Days = Field(default_factory=lambda: _EVERY_DAY, description="Which days. Default: every day.")
    times: Clocks = Field(
        default=(),
        description="Clock times, such as 09:30. From 24:00 on, they fall in the night that ends the day.",
    )
    window: Window | None = Field(default=None, description="Repeats within set hours.")
    random: RandomTime | None = Field(default=None, description="One time a day, drawn from a window.")

    @model_validator(mode="after")
    def _one_sort_of_time(self) -> Self:
        if sum(map(bool, (self.times, self.window, self.random))) != 1:
            raise ValueError("give either times, a window or a random time")
        return self


class Cron(Model):
    """Five fields, with Debian cron's meaning."""

    type: Literal["cron"] = "cron"
    expression: Annotated[str, AfterValidator(_valid_cron)] = Field(
        description="Minute, hour, day, month and weekday, as in: 30 9 * * 1-5"
    )


Rule = Annotated[Once | Interval | OnDays | Cron, Field(discriminator="type")]


class Exclusion(Model):
    """Drops the fires that match every part given. Days and dates are those that a fire belongs to."""

    days: Days | None = Field(default=None, description="The days to drop.")
    first: date | None = Field(default=None, description="The first of a stretch of dates.")
    last: date | None = Field(
        default=None, description="The last of that stretch. For one date, the same as `first`."
    )
    hours: tuple[Clock, Clock] | None = Field(
        default=None, description="From one clock time up to, but not including, another."
    )

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if (self.first is None) != (self.last is None):
            raise ValueError("give both the first and the last date")
        if not (self.days or self.first or self.hours):
            raise ValueError("an exception names days, dates or hours")
        return self


class Event(Model):
    """What the fires give advance notice of. It changes no fire."""

    rules: tuple[Rule, ...] = Field(min_length=1, description="When the event itself is.")
    all_day: bool = Field(default=False, description="Only its day is known, and not its time.")


class Schedule(Model):
    """When a job fires: a union of rules, less the exceptions, within inclusive bounds."""

    timezone: Annotated[str, AfterValidator(_known_zone)] = Field(
        description="An IANA zone. Default: the job's, or the user's."
    )
    rules: tuple[Rule, ...] = Field(min_length=1, description="It fires whenever any of them does.")
    exceptions: tuple[Exclusion, ...] = Field(
        default=(), description="Fires that match any of these are dropped."
    )
    first_day: date | None = Field(default=None, description="No fire belongs to an earlier day.")
    last_day: date | None = Field(default=None, description="No fire belongs to a later day.")
    start: AwareDatetime | None = Field(default=None, description="No fire is before this moment.")
    end: AwareDatetime | None = Field(default=None, description="No fire is after this moment.")
    count: int | None = Field(
        default=None,
        ge=1,
        le=MOST_FIRES,
        description="It ends after so many fires. Saving sets `end` to the last of them.",
    )
    # Those, in seconds, that the zone gave its single moments on saving: see `wall_clock`.
    offsets: tuple[int, ...] = ()
    event: Event | None = Field(default=None, description="The event that a reminder comes ahead of.")

    @property
    def counts_from_completion(self) -> bool:
        return any(
            rule.days.after_done
            if isinstance(rule, OnDays)
            else isinstance(rule, Interval) and rule.from_completion
            for rule in self.rules
        )

    @property
    def has_interval(self) -> bool:
        return any(isinstance(rule, Interval) for rule in self.rules)

    @property
    def is_one_off(self) -> bool:
        return all(isinstance(rule, Once) for rule in self.rules)
