"""A rule's days as the parts of an RRULE, where those name exactly the same dates."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from cronsim import CronSim

from cronpro.core import cron, days
from cronpro.core.exchange.transitions import WEEKDAYS
from cronpro.core.schedule import Days

Parts = dict[str, object]

_ALL_WEEK, _ALL_YEAR = tuple(range(7)), tuple(range(1, 13))
_PLAIN_KINDS = {"workday": {0, 1, 2, 3, 4}, "restday": {5, 6}}
_COMMON_YEAR = 2001


class DayRule(NamedTuple):
    """`parts` are for fires on the days themselves. `dates` gives those between two dates."""

    parts: Parts
    dates: Callable[[date, date], Iterator[date]]


def _named(weekdays: tuple[int, ...] | list[int]) -> list[str]:
    return [WEEKDAYS[weekday] for weekday in weekdays]


def _parts(frequency: str, **given: object) -> Parts:
    return {"FREQ": frequency} | {name: value for name, value in given.items() if value}


def _by_filters(weekdays: list[int], monthdays: list[int], months: list[int]) -> Parts:
    frequency = "WEEKLY" if weekdays else "DAILY"
    if monthdays:
        frequency = "YEARLY" if len(months) == 1 else "MONTHLY"
    return _parts(frequency, BYDAY=_named(weekdays), BYMONTHDAY=monthdays, BYMONTH=months)


def _monthdays(wanted: Days) -> tuple[list[int], bool] | None:
    """RRULE skips a day that a month lacks, where cronpro takes the last. True: the last of these, then."""
    months = wanted.months or _ALL_YEAR
    shortest = min(days.month_length(_COMMON_YEAR, month) for month in months)
    longest = max(days.month_length(_COMMON_YEAR - 1, month) for month in months)
    numbers = list(
        dict.fromkeys(-1 if day >= longest and day > shortest else day for day in wanted.monthdays)
    )
    if max(numbers, default=0) <= shortest or -1 in numbers:
        return numbers, False
    if len(numbers) == 1 and not wanted.weekdays:
        return list(range(shortest, numbers[0] + 1)), True
    return None


def _ranked(wanted: Days) -> Parts | None:
    months, ranks, step = wanted.months, list(wanted.nth), wanted.step
    if wanted.monthdays or (step and (step.unit != "month" or wanted.per != "month")):
        return None
    if wanted.per in ("quarter", "year") and not months:
        # The first four of a period are in its first month, and the last four in its last.
        size = 3 if wanted.per == "quarter" else 12
        if not (all(0 < rank <= 4 for rank in ranks) or all(-4 <= rank < 0 for rank in ranks)):
            return None
        months = _ALL_YEAR[0 if ranks[0] > 0 else size - 1 :: size]
    elif wanted.per != "month" and not (wanted.per == "year" and len(months) == 1):
        return None
    parts = _parts("MONTHLY", INTERVAL=step and step.every, BYMONTH=list(months))
    if len(wanted.weekdays) == 1 and max(map(abs, ranks)) <= 5:
        return parts | {"BYDAY": [f"{rank}{WEEKDAYS[wanted.weekdays[0]]}" for rank in ranks]}
    return parts | {"BYDAY": _named(wanted.weekdays or _ALL_WEEK), "BYSETPOS": ranks}


def _unranked(wanted: Days) -> Parts | None:
    if (found := _monthdays(wanted)) is None:
        return None
    (monthdays, last_of), step, weekdays = found, wanted.step, list(wanted.weekdays)
    parts = _by_filters(weekdays, monthdays, list(wanted.months))
    if last_of:
        return (
            None
            if step and step.unit != "month"
            else parts | _parts("MONTHLY", INTERVAL=step and step.every, BYSETPOS=-1)
        )
    if step is None:
        return parts
    if (step.unit == "week" and monthdays) or (step.unit == "year" and not wanted.months):
        return None
    if step.unit != "day" and not (weekdays or monthdays):
        parts["BYDAY"] = _named(_ALL_WEEK)
    frequency = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}[step.unit]
    return parts | _parts(frequency, INTERVAL=step.every, WKST=step.unit == "week" and "MO")


def plain(wanted: Days) -> Days | None:
    """The same days without a `kind`, or None if they follow a calendar that RRULE does not know."""
    if (
        wanted.lunar
        or wanted.festival
        or (wanted.kind and (wanted.calendar or wanted.kind not in _PLAIN_KINDS))
    ):
        return None
    if not wanted.kind:
        return wanted
    weekdays = tuple(sorted(_PLAIN_KINDS[wanted.kind] & set(wanted.weekdays or _ALL_WEEK)))
    return wanted.model_copy(update={"kind": None, "weekdays": weekdays}) if weekdays else None


def of_days(wanted: Days, later: int) -> DayRule | None:
    """`wanted` is plain. Its fires fall so many days `later`, as Friday's midnight does on Saturday."""
    parts = _ranked(wanted) if wanted.nth else _unranked(wanted)
    shift = wanted.shift + later
    if parts and shift:
        if parts["FREQ"] not in ("DAILY", "WEEKLY") or wanted.months or wanted.monthdays:
            return None
        if "BYDAY" in parts:
            parts["BYDAY"] = _named([(weekday + shift) % 7 for weekday in wanted.weekdays or _ALL_WEEK])
        if "WKST" in parts:
            parts["WKST"] = WEEKDAYS[shift % 7]
    return DayRule(parts, partial(days.matching, wanted)) if parts else None


def of_cron(expression: str) -> list[DayRule] | None:
    """cron's "this day of the month or that weekday" is two rules that never meet."""
    fields = cron.parsed(expression)
    if CronSim.LAST_WEEKDAY in fields.days or not all(isinstance(day, int) for day in fields.weekdays):
        return None
    weekdays = sorted({(day - 1) % 7 for day in fields.weekdays if isinstance(day, int)})
    monthdays = sorted(-1 if day == CronSim.LAST else day for day in fields.days)
    months = sorted(fields.months) if len(fields.months) < 12 else []

    def rule(on: list[int], numbers: list[int]) -> DayRule:
        def matches(day: date) -> bool:
            return day.weekday() in on and day.month in fields.months and fields.match_day(day)

        parts = _by_filters(
            on if len(on) < 7 else [], [] if set(range(1, 32)) <= set(numbers) else numbers, months
        )
        return DayRule(parts, lambda first, last: filter(matches, days.between(first, last)))

    if fields.day_and:
        return [rule(weekdays, monthdays)]
    others = [weekday for weekday in _ALL_WEEK if weekday not in weekdays]
    return [rule(weekdays, []), *([rule(others, monthdays)] if others else [])]
