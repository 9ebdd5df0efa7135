"""A schedule as RRULEs, where any calendar app that follows RFC 5545 would give exactly its fires."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import combinations
from typing import NamedTuple

from cronpro.core import clock_runs, cron, days, fires, zones
from cronpro.core.exchange import day_rules
from cronpro.core.exchange.day_rules import DayRule, Parts
from cronpro.core.exchange.transitions import WEEKDAYS, transitions
from cronpro.core.schedule import DAY, HOUR, MINUTE, Cron, Days, Exclusion, Interval, OnDays, Rule, Schedule

# Not every app knows BYHOUR, so a few clock times are each an event of their own.
_MOST_SEPARATE_CLOCKS = 12


class Series(NamedTuple):
    """`start` is its first fire."""

    start: datetime
    rule: Parts


class _Strand(NamedTuple):
    """Clock times on some days. Unless `fixed`, they fire again when the clock repeats them.

    `elapsed` is a window that counts elapsed time, and so leaves the wall clock when that changes.
    """

    days: DayRule
    clocks: tuple[int, ...]
    fixed: bool
    elapsed: tuple[int, int] | None = None


def series(schedule: Schedule, after: int, until: int | None) -> list[Series | None] | None:
    """The fires after one instant and through another, or None if no RRULE is exact.

    Dated exceptions are left to the caller. A series with no fire left keeps its place, as None.
    """
    if schedule.start:
        after = max(after, int(schedule.start.timestamp()) - 1)
    if schedule.end:
        until = min(int(schedule.end.timestamp()), until or int(schedule.end.timestamp()))
    standing = [exclusion for exclusion in schedule.exceptions if not exclusion.first]
    if len(schedule.rules) == 1 and isinstance(rule := schedule.rules[0], Interval) and not standing:
        return [_interval(rule, schedule, after, until)]
    by_rule = [_strands(rule, standing) for rule in schedule.rules]
    if not all(by_rule):
        return None
    year = datetime.fromtimestamp(after, UTC).year
    strands = [strand for group in by_rule for strand in group or ()]
    if any(_meets_a_clock_change(strand, schedule, year, after, until) for strand in strands):
        return None
    for one, other in combinations(by_rule, 2):
        if any(_may_coincide(first, second) for first in one or () for second in other or ()):
            return None
    return [
        _on_clock(strand.days, clocks, schedule, after, until)
        for strand in strands
        for clocks in _grids(strand)
    ]


def _interval(rule: Interval, schedule: Schedule, after: int, until: int | None) -> Series | None:
    """In UTC, where the clock never changes, so that a step is elapsed time."""
    first = fires.next_stamp(schedule.model_copy(update={"exceptions": ()}), after)
    if first is None:
        return None
    units = ((DAY, "DAILY"), (HOUR, "HOURLY"), (MINUTE, "MINUTELY"), (1, "SECONDLY"))
    size, frequency = next(unit for unit in units if rule.every % unit[0] == 0)
    if schedule.last_day:
        closing = clock_runs.instant(schedule.last_day, DAY, zones.zone(schedule.timezone)) - 1
        until = min(closing, until or closing)
    parts: Parts = {"FREQ": frequency, "INTERVAL": rule.every // size}
    return Series(datetime.fromtimestamp(first, UTC), parts | _ending(until))


def _ending(until: int | None) -> Parts:
    return {"UNTIL": datetime.fromtimestamp(until, UTC)} if until else {}


def _strands(rule: Rule, exclusions: Sequence[Exclusion]) -> list[_Strand] | None:
    if isinstance(rule, Cron) and not exclusions:
        fields = cron.fields(rule.expression)
        return [
            _Strand(each, fields.clocks, fields.fixed) for each in day_rules.of_cron(rule.expression) or ()
        ]
    if not isinstance(rule, OnDays):
        return None
    wanted, window = day_rules.plain(rule.days), rule.window
    clocks = tuple(range(window.start, window.end + 1, window.every)) if window else rule.times
    for exclusion in exclusions:
        if exclusion.hours and not exclusion.days:
            start, stop = exclusion.hours
            clocks = tuple(c for c in clocks if not any(start <= c + n < stop for n in (-DAY, 0, DAY)))
        else:
            wanted = wanted and _without(wanted, exclusion)
    # A window of a whole day meets the next day's at its ends.
    if wanted is None or len({clock % DAY for clock in clocks}) < len(clocks):
        return None
    fixed = not window or clock_runs.is_fixed(window)
    elapsed = (window.start, window.end) if window and not window.on_clock else None
    strands = []
    for later in sorted({clock // DAY for clock in clocks}):
        if (on := day_rules.of_days(wanted, later)) is None:
            return None
        strands.append(_Strand(on, tuple(c for c in clocks if c // DAY == later), fixed, elapsed))
    return strands


def _without(wanted: Days, exclusion: Exclusion) -> Days | None:
    """The days less some weekdays or some months. No other standing exception fits in a rule."""
    dropped = exclusion.days and day_rules.plain(exclusion.days)
    if not dropped or exclusion.hours or wanted.nth or wanted.shift:
        return None
    for field, every in (("weekdays", range(7)), ("months", range(1, 13))):
        named = getattr(dropped, field)
        if named and dropped == Days(**{field: named}):
            kept = tuple(value for value in getattr(wanted, field) or every if value not in named)
            return wanted.model_copy(update={field: kept}) if kept else None
    return None


def _meets_a_clock_change(
    strand: _Strand, schedule: Schedule, year: int, after: int, until: int | None
) -> bool:
    """RRULE drops or shifts a skipped time, and takes a repeated one once. Only the latter can be right."""
    for change in transitions(schedule.timezone, year):
        if change.stamp < after - 2 * DAY or (until and change.stamp > until + DAY):
            continue
        first, stop = change.stretch
        if not strand.elapsed and strand.fixed and change.after < change.before:
            continue
        for day in (first.date() - days.ONE_DAY, first.date(), first.date() + days.ONE_DAY):
            midnight = datetime.combine(day, datetime.min.time())
            low, high = (first - midnight).total_seconds(), (stop - midnight).total_seconds()
            if strand.elapsed:
                met = strand.elapsed[0] < high and low <= strand.elapsed[1]
            else:
                met = bisect_left(strand.clocks, low) < bisect_left(strand.clocks, high)
            if met and day <= (schedule.last_day or date.max) and any(strand.days.dates(day, day)):
                return True
    return False


def _may_coincide(one: _Strand, other: _Strand) -> bool:
    """Two rules that share an instant fire once, and two events would show it twice."""
    if not {clock % DAY for clock in one.clocks} & {clock % DAY for clock in other.clocks}:
        return False
    for name in ("BYDAY", "BYMONTH", "BYMONTHDAY"):
        first, second = (strand.days.parts.get(name) for strand in (one, other))
        if isinstance(first, list) and isinstance(second, list):
            # A negative day or a rank may name the same date as something that looks different.
            comparable = not any(
                str(value)[0] == "-" or str(value)[1:] in WEEKDAYS for value in first + second
            )
            if comparable and not set(first) & set(second):
                return False
    return True


def _grids(strand: _Strand) -> Iterator[tuple[int, ...]]:
    """The clock times, in groups that are each some hours by some minutes."""
    if len(strand.clocks) <= _MOST_SEPARATE_CLOCKS or "BYSETPOS" in strand.days.parts:
        yield from ((clock,) for clock in strand.clocks)
        return
    hours: dict[int, list[int]] = defaultdict(list)
    for clock in strand.clocks:
        hours[clock % HOUR].append(clock // HOUR)
    groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for past, own in hours.items():
        groups[(past % MINUTE, *own)] += [hour * HOUR + past for hour in own]
    yield from (tuple(sorted(group)) for group in groups.values())


def _on_clock(
    on: DayRule, clocks: tuple[int, ...], schedule: Schedule, after: int, until: int | None
) -> Series | None:
    tz = zones.zone(schedule.timezone)
    if schedule.last_day:
        closing = clock_runs.instant(schedule.last_day, clocks[-1], tz)
        until = min(closing, until or closing)
    since = max(datetime.fromtimestamp(after, tz).date() - timedelta(1), schedule.first_day or date.min)
    stamps = (
        clock_runs.instant(day, clock, tz) for day in on.dates(since, days.horizon(since)) for clock in clocks
    )
    first = next((stamp for stamp in stamps if stamp > after), None)
    if first is None or (until and first > until):
        return None
    parts = on.parts | _ending(until)
    if len(clocks) > 1:
        parts["BYHOUR"] = sorted({clock % DAY // HOUR for clock in clocks})
        parts["BYMINUTE"] = sorted({clock % HOUR // MINUTE for clock in clocks})
    return Series(datetime.fromtimestamp(first, tz), parts)
