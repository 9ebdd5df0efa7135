"""Fire times: one pure function of a schedule and an instant, used both to preview and to fire."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, tzinfo
from functools import lru_cache
from itertools import chain, islice
from math import floor
from typing import Any, NamedTuple

from cronpro.core.errors import CronproError, Text
from cronpro.core.schedule import calendars, cron, days, instants, zones
from cronpro.core.schedule.model import (
    DAY,
    MOST_FIRES,
    Cron,
    Exclusion,
    Interval,
    Once,
    OnDays,
    Rule,
    Schedule,
    Window,
)

_END_OF_TIME = int(datetime(days.LAST_DAY.year, 12, 28, tzinfo=UTC).timestamp())

# The days that may fire between two dates, and what fires on one of them. No span is empty.
DaySource = Callable[[date, date], Iterator[date]]
DayRuns = Callable[[date], list[range]]


class Tally(NamedTuple):
    count: int  # type: ignore[assignment]
    first: int | None
    last: int | None


def spans(schedule: Schedule, after: float) -> Iterator[range]:
    """The fires strictly after an instant, as ascending, evenly spaced ranges of epoch seconds."""
    since = floor(after)
    if schedule.start:
        since = max(since, floor(schedule.start.timestamp()) - 1)
    until = min(floor(schedule.end.timestamp()), _END_OF_TIME) if schedule.end else _END_OF_TIME
    if since >= until:
        return iter(())
    tz = zones.zone(schedule.timezone)
    sources = [_rule_spans(rule, schedule, tz, since, until) for rule in schedule.rules]
    return instants.up_to(sources[0] if len(sources) == 1 else instants.merged(sources), until)


def stamps(schedule: Schedule, after: float) -> Iterator[int]:
    return chain.from_iterable(spans(schedule, after))


def next_stamp(schedule: Schedule, after: float) -> int | None:
    return next(stamps(schedule, after), None)


def includes(schedule: Schedule, stamp: int) -> bool:
    return next_stamp(schedule, stamp - 1) == stamp


def upcoming(schedule: Schedule, after: datetime, count: int) -> list[datetime]:
    tz = zones.zone(schedule.timezone)
    return [datetime.fromtimestamp(stamp, tz) for stamp in islice(stamps(schedule, after.timestamp()), count)]


def tally(schedule: Schedule, after: float, through: float) -> Tally:
    """How many fires lie in a stretch of time, without visiting each."""
    return tally_of(spans(schedule, after), through)


def tally_of(every: Iterable[range], through: float) -> Tally:
    count, first, last = 0, None, None
    for part in instants.up_to(every, through):
        count, first, last = count + len(part), part.start if first is None else first, part[-1]
    return Tally(count, first, last)


def _rule_spans(rule: Rule, schedule: Schedule, tz: tzinfo, since: int, until: int) -> Iterator[range]:
    if isinstance(rule, OnDays | Cron):
        return _day_by_day(*_clock_rule(rule, tz), schedule, tz, since, until)
    first = floor((rule.at if isinstance(rule, Once) else rule.first).timestamp())
    whole = range(first, first + 1) if isinstance(rule, Once) else range(first, until + 1, rule.every)
    span = instants.after(whole, since)
    if not span or not (schedule.exceptions or schedule.first_day or schedule.last_day):
        return iter([span] if span else [])

    def on_day(day: date) -> list[range]:
        start, stop = instants.instant(day, 0, tz), instants.instant(day + days.ONE_DAY, 0, tz)
        part = instants.through(instants.after(span, start - 1), stop - 1)
        return [part] if part else []

    return _day_by_day(days.between, on_day, schedule, tz, span.start - 1, span[-1])


def _clock_rule(rule: OnDays | Cron, tz: tzinfo) -> tuple[DaySource, DayRuns]:
    if isinstance(rule, Cron):
        fields, cron_clocks = cron.fields(rule.expression), _cron_clocks(rule.expression)
        return (
            lambda first, last: filter(fields.on_day, days.between(first, last)),
            lambda day: instants.at_clocks(day, cron_clocks, tz, fixed=fields.fixed),
        )
    window, random, clocks = rule.window, rule.random, instants.as_spans(rule.times)

    def on_day(day: date) -> list[range]:
        if window:
            return instants.through_window(day, window, tz)
        own = instants.as_spans([instants.drawn(day, random)]) if random else clocks
        return instants.at_clocks(day, own, tz, fixed=True)

    return lambda first, last: days.matching(rule.days, first, last), on_day


@lru_cache(maxsize=1024)
def _cron_clocks(expression: str) -> list[range]:
    return instants.as_spans(cron.fields(expression).clocks)


def _day_by_day(
    source: DaySource, on_day: DayRuns, schedule: Schedule, tz: tzinfo, since: int, until: int
) -> Iterator[range]:
    # A day's fires may run on into the next day, so start one day back and hold what runs over.
    first = max(datetime.fromtimestamp(since, tz).date() - days.ONE_DAY, schedule.first_day or date.min)
    last = min(datetime.fromtimestamp(until, tz).date(), schedule.last_day or date.max)
    held: list[range] = []
    while first <= last:
        stop, fired = min(days.horizon(first), last), False
        for day in source(first, stop):
            today = _kept(on_day, day, schedule.exceptions, tz) if schedule.exceptions else on_day(day)
            if held:
                today = list(instants.merged([iter(held), iter(today)]))
                held = []
            midnight = instants.instant(day, DAY, tz)
            for span in today:
                if span[-1] >= midnight:
                    held.append(instants.after(span, midnight - 1))
                    span = instants.through(span, midnight - 1)
                if span and span[-1] > since:
                    yield instants.after(span, since)
            fired = fired or bool(today)
        if not fired:
            break
        first = stop + days.ONE_DAY
    yield from filter(None, (instants.after(span, since) for span in held))


def _applies(exclusion: Exclusion, day: date) -> bool:
    if exclusion.first and exclusion.last and not exclusion.first <= day <= exclusion.last:
        return False
    return exclusion.days is None or days.includes(exclusion.days, day)


def _kept(on_day: DayRuns, day: date, exceptions: tuple[Exclusion, ...], tz: tzinfo) -> list[range]:
    """A day's spans, less the exceptions."""
    gaps = []
    for exclusion in exceptions:
        if not _applies(exclusion, day):
            continue
        if exclusion.hours is None:
            return []
        for near in (day - days.ONE_DAY, day, day + days.ONE_DAY):
            gaps += instants.showing(near, exclusion.hours, tz)
    return [part for span in on_day(day) for part in instants.outside(span, gaps)]


def limited(schedule: Schedule, count: int, now: datetime) -> Schedule:
    """The schedule, ended after `count` more fires."""
    if not 1 <= count <= MOST_FIRES:
        message = Text(
            f"The number of fires must be from 1 to {MOST_FIRES:,}.", f"次数必须在 1 到 {MOST_FIRES:,} 之间。"
        )
        raise CronproError("bad_count", message)
    left, last = count, None
    for span in spans(schedule, now.timestamp()):
        taken = span[:left]
        left, last = left - len(taken), taken[-1]
        if not left:
            break
    if left or last is None:
        return schedule
    end = datetime.fromtimestamp(last, zones.zone(schedule.timezone))
    return schedule.model_copy(update={"count": count, "end": end})


def aligned(every_seconds: int) -> OnDays:
    """An interval on the clock's grid, counted from midnight."""
    if every_seconds < 1 or DAY % every_seconds:
        raise CronproError(
            "cannot_align",
            Text(
                "Only an interval that divides a day evenly can sit on the clock's grid.",
                "只有能整除一天的间隔才能对齐到钟点。",
            ),
            Text("Use one such as 15m, 2h or 6h.", "请用 15m、2h 或 6h 这样的间隔。"),
        )
    return OnDays(window=Window(every=every_seconds, on_clock=True))


def identity(schedule: Schedule) -> str:
    """Equal for the same zone and rules, whatever moment a wait counts from, and whatever the draw.

    Keys made from it are stored, so defaults are left out: a new field must not change them.
    """

    def of_rule(rule: Rule) -> str:
        if isinstance(rule, Interval):
            return f"every {rule.every}{' from completion' * rule.from_completion}"
        if isinstance(rule, Once):
            return f"at {rule.at.timestamp()}"
        unsaid: Any
        if isinstance(rule, OnDays) and (step := rule.days.step):
            # Alternate weeks, months and years are different rules in each phase.
            start = next(days.matching(rule.days, date(2000, 1, 1), days.LAST_DAY), None)
            phase = None if step.unit == "day" else start
            unsaid = {"days": {"step": {"anchor"}}, "random": {"seed"}}
            fields = rule.model_dump_json(exclude=unsaid, exclude_defaults=True)
            return f"{fields} {phase}"
        unsaid = {"days": {"after_done": {"due"}}, "random": {"seed"}}
        return rule.model_dump_json(exclude=unsaid, exclude_defaults=True)

    start, end = (bound and bound.timestamp() for bound in (schedule.start, schedule.end))
    exceptions = sorted(exclusion.model_dump_json(exclude_defaults=True) for exclusion in schedule.exceptions)
    bounds = (schedule.first_day, schedule.last_day, start, schedule.count or end)
    return repr((schedule.timezone, sorted(map(of_rule, schedule.rules)), exceptions, bounds))


def provisional_from(schedule: Schedule) -> int | None:
    """The first year for which a calendar that the schedule follows has not been published."""
    used = [rule.days for rule in schedule.rules if isinstance(rule, OnDays)]
    used += [exclusion.days for exclusion in schedule.exceptions if exclusion.days]
    years = [calendars.published_through(each.calendar) for each in used if each.calendar]
    return min((year + 1 for year in years if year), default=None)
