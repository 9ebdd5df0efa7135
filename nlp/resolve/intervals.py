"""Terms that fire every so many seconds, minutes or hours."""

from datetime import datetime, timedelta

from cronpro.core.errors import Text
from cronpro.core.schedule import instants
from cronpro.core.schedule.model import DAY, HOUR, LONGEST_INTERVAL, Interval, OnDays, Window
from cronpro.nlp.clauses.values import (
    PACES,
    TIMING,
    BusinessHours,
    Clauses,
    Clock,
    Dates,
    Frequency,
    Hours,
    Pace,
    Parts,
    PastTheHour,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import clocks, dates
from cronpro.nlp.resolve.plan import Plan, is_repeat, patterns_of, window_in
from cronpro.nlp.resolve.refusals import refuse_unsupported
from cronpro.nlp.resolve.terms import between_ands


def add_intervals(term: Clauses, spec: Dates, plan: Plan, context: Context) -> None:
    """Elapsed from now, or begun afresh on each day."""
    if term.has(BusinessHours) and not spec.names_day:
        calendar = dates.counted_days("workday", term.extent, context).calendar
        spec = spec._replace(kind="workday", calendar=calendar, repeat=not spec.is_dated)
    windows: list[Window] = []
    for chunk in between_ands(term):
        if chunk.has(*PACES, Hours, BusinessHours):
            windows += _windows(chunk, term, spec, plan, context)
        elif chunk.has(*TIMING):
            refuse_unsupported(term.extent, context)
    if not windows:
        return
    once = not is_repeat(spec, term, plan, context) and not spec.is_empty
    if once and spec.weekdays and not (spec.is_dated or spec.which or spec.monthdays):
        spec = spec._replace(which="this")
    latest = max(window.end for window in windows)
    for pattern in patterns_of(spec._replace(daily=spec.daily or once), latest, plan, context):
        plan.rules += [OnDays(days=pattern, window=window) for window in windows]


def _windows(chunk: Clauses, term: Clauses, spec: Dates, plan: Plan, context: Context) -> list[Window]:
    """None where the count runs on from day to day: that rule is added at once."""
    every, hours = _every(chunk, term, context), _hours(chunk, plan, context)
    opening = [] if hours else clocks.times_of(chunk, plan.setting._replace(soonest=spec.is_empty), context)
    on_clock = term.has(PastTheHour)
    pasts = sorted({second for each in term.values(PastTheHour) for second in each.seconds})
    if len(opening) > 1:
        refuse_unsupported(chunk.extent, context)
    from_now = spec.is_empty or (spec.offset == 0 and not opening)
    if from_now and not (hours or on_clock):
        _add_interval(every, opening, spec, plan, context)
        return []
    drifts_off_the_clock = on_clock and not hours and DAY % every
    if every > DAY or drifts_off_the_clock or any(past >= max(every, HOUR) for past in pasts):
        refuse_unsupported(chunk.extent, context)
    start, end = hours or (opening[0] % DAY if opening else 0, DAY - 1)
    return _past_each_hour(every, pasts, start, end) or [
        Window(every=every, start=start, end=end, on_clock=on_clock)
    ]


def _hours(chunk: Clauses, plan: Plan, context: Context) -> tuple[int, int] | None:
    if chunk.has(Hours, BusinessHours):
        return window_in(chunk, plan, context)
    part = chunk.first(Parts)
    return clocks.hours_of_part(part, context) if part and not chunk.has(Clock) else None


def _every(chunk: Clauses, term: Clauses, context: Context) -> int:
    pace = chunk.first(Pace) or term.first(Pace)
    if not pace:
        return HOUR
    dates.check_length(pace.value.every, pace.extent, context)
    every = pace.value.every.roughly
    if every > LONGEST_INTERVAL:
        refuse_unsupported(pace.extent, context)
    frequency = term.first(Frequency)
    if not frequency or frequency.value.times == sum(len(each.seconds) for each in term.values(PastTheHour)):
        return every
    words, minutes = context.words(frequency.extent), every // max(frequency.value.times, 1) // 60
    choices = [(Text(f"every {minutes} minutes", f"每{minutes}分钟"), minutes * 60)] * (minutes > 0)
    question = Text(f'At what times "{words}"?', f"“{words}”分别在什么时候？")
    return context.choose("how_often", question, choices, frequency.extent)


def _past_each_hour(every: int, pasts: list[int], start: int, end: int) -> list[Window]:
    """A window for each minute past the hour that was named."""
    if len(pasts) > 1 and every == HOUR and pasts == list(range(pasts[0], HOUR, HOUR // len(pasts))):
        every //= len(pasts)
    step = every if HOUR % every == 0 else HOUR
    starts = sorted({start + (past - start) % step for past in pasts})
    return [Window(every=every, start=min(first, end), end=end, on_clock=True) for first in starts]


def _add_interval(every: int, opening: list[int], spec: Dates, plan: Plan, context: Context) -> None:
    if opening:
        near = (
            instants.instant(plan.start_day + timedelta(ahead), opening[0] % DAY, context.tz)
            for ahead in (0, 1)
        )
        first_fire = next((at for at in near if at > context.stamp), context.stamp + every)
    elif plan.start is not None:
        first_fire = plan.start
    elif plan.start_day > context.today:
        first_fire = instants.instant(plan.start_day, 0, context.tz)
        context.assume("The count starts at 00:00 on the first day.", "从第一天的 00:00 开始计时。")
    else:
        first_fire = context.stamp + every
    plan.rules.append(Interval(every=every, first=datetime.fromtimestamp(first_fire, context.tz)))
    plan.stretches.append(None if spec.is_empty else (context.today, context.today))
