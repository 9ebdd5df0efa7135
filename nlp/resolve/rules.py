"""The rules that one term gives: a one-off, clock times on days, an interval, or a window."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta

from cronpro.core import clock_runs, cron, days, zones
from cronpro.core.errors import CronproError, Text
from cronpro.core.schedule import (
    DAY,
    HOUR,
    LONGEST_INTERVAL,
    Cron,
    Days,
    Interval,
    Once,
    OnDays,
    Rule,
    Window,
)
from cronpro.nlp.clauses import Fact, Span, extent_of, first, slots_of, values
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import clocks, dates, labels
from cronpro.nlp.resolve.clocks import Setting
from cronpro.nlp.resolve.dayspec import DaySpec, gathered
from cronpro.nlp.resolve.repeats import days_of, refuse_unsupported
from cronpro.nlp.resolve.terms import Term

_BUSINESS_HOURS = (9 * HOUR, 18 * HOUR)
_PART_WINDOWS = {
    "morning": (8, 12),
    "noon": (11, 14),
    "afternoon": (13, 18),
    "evening": (18, 22),
    "night": (20, 24),
}
_SPREAD_TIMES = {2: [(9, 21), (9, 18)], 3: [(8, 13, 19), (8, 14, 20)], 4: [(8, 12, 16, 20)]}


@dataclass
class Plan:
    """A job's rules so far, and what the job as a whole tells each term.

    `repeats` is set by a bound that only a repeat can have. `stretches` hold, for each repeat, the days to
    which its own words confine it: "every day next week".
    """

    setting: Setting
    start_day: date
    start: int | None = None
    repeats: bool = False
    led: bool = False
    rules: list[Rule] = field(default_factory=list)
    stretches: list[dates.Stretch | None] = field(default_factory=list)
    times: list[int] = field(default_factory=list)


def _chunks(term: Term) -> list[Term]:
    chunks: list[Term] = [[]]
    for fact in term:
        if fact.slot == "and":
            chunks.append([])
        else:
            chunks[-1].append(fact)
    return chunks


def add_term(term: Term, plan: Plan, context: Context) -> None:
    if fact := first(term, "cron"):
        try:
            plan.rules.append(Cron(expression=cron.canonical(fact.value)))
        except CronproError as error:
            context.refuse(error.code, error.message, fact.extent, error.hint or error.message)
        if slots_of(term) - {"cron"}:
            refuse_unsupported(extent_of(term), context)
        plan.stretches.append(None)
        return
    spec = gathered(term, context)
    paced = [chunk for chunk in _chunks(term) if slots_of(chunk) & {"interval", "past", "window", "business"}]
    if paced and slots_of(term) & {"interval", "past"}:
        _add_paced(term, paced, spec, plan, context)
        term = [fact for chunk in _chunks(term) if chunk not in paced for fact in chunk]
        if not slots_of(term) & {"clock", "parts"}:
            return
        spec = replace(spec, repeat=True)
    _add_timed(term, spec, plan, context)


def _times(term: Term, spec: DaySpec, plan: Plan, soonest: bool, context: Context) -> list[int]:
    setting = plan.setting._replace(
        soonest=soonest, nearby=plan.times[-1] if plan.times else plan.setting.nearby
    )
    chunks = _chunks(term)
    # A part of the day with no clock beside it is a time of its own: "every morning and at 6pm".
    alone = [chunk for chunk in chunks if not first(chunk, "clock")] if first(term, "clock") else []
    found = clocks.times_of(
        [fact for chunk in chunks if chunk not in alone for fact in chunk], setting, context
    )
    for chunk in alone:
        found += clocks.times_of(chunk, setting, context)
    if window := first(term, "window") or first(term, "business"):
        start, end = _window(window, term, plan, context)
        choices = [
            (
                Text(f"once, at {labels.of_clocks((start,)).en}", f"只在 {labels.of_clocks((start,)).zh}"),
                [start],
            ),
            (labels.of_clocks((start, end)), [start, end]),
            (Text("every hour", "每小时"), list(range(start, end + 1, HOUR))),
        ]
        words = context.words(window.extent)
        question = Text(f'When, or how often, "{words}"?', f"“{words}”之间的什么时候，或多久一次？")
        found = context.choose("how_often", question, choices, window.extent)
    if (fact := first(term, "frequency")) and fact.value != 1:
        found = _as_often_as(fact, found, spec, context)
    plan.times += found
    return found


def _as_often_as(fact: Fact, times: list[int], spec: DaySpec, context: Context) -> list[int]:
    """ "Twice a day" needs its two times."""
    named = len(spec.weekdays or spec.monthdays or spec.nth or [0]) * len(spec.months or [0])
    if fact.value in (len(times) if spec.daily else named, named * len(times)):
        return times
    words = context.words(fact.extent)
    if not spec.daily:
        context.ask("which_days", Text(f'On which days "{words}"?', f"“{words}”是哪几天？"), None)
    spreads = [tuple(hour * HOUR for hour in hours) for hours in _SPREAD_TIMES.get(fact.value, [])]
    question = Text(f'At what times "{words}"?', f"“{words}”分别在几点？")
    return list(
        context.choose("which_times", question, [(labels.of_clocks(each), each) for each in spreads], None)
    )


def _default_time(plan: Plan, context: Context) -> list[int]:
    if plan.led:
        context.ask("no_time", Text("At what time is it?", "具体是几点？"), None)
    context.assume("No time was given, so it is 09:00.", "没有说时间，按 09:00。")
    return [clocks.DEFAULT_TIME]


def _is_repeat(spec: DaySpec, term: Term, plan: Plan, context: Context) -> bool:
    if spec.every or spec.daily or spec.repeat:
        return True
    if spec.is_dated or spec.which or spec.festival:
        return False
    words = context.words(spec.extent)
    if plan.repeats or (spec.habit and not spec.months) or (spec.kind and not spec.nth):
        return True
    timed = bool(slots_of(term) & {"clock", "interval", "past"})
    if len(spec.months) > 2 or (not spec.monthdays and (len(spec.weekdays) > 2 or (spec.weekend and timed))):
        context.assume(f'"{words}" is taken to repeat.', f"“{words}”按重复理解。")
        return True
    if len(spec.weekdays) == 2 and not (spec.monthdays or spec.weekend):
        choices = [(Text("every week", "每周"), True), (Text("just this once", "只这一次"), False)]
        question = Text(f'Does "{words}" repeat?', f"“{words}”是每周都要吗？")
        return context.choose("once_or_repeat", question, choices, spec.extent)
    return False


def _confined(spec: DaySpec, plan: Plan, context: Context) -> DaySpec:
    """Notes the stretch to which a repeat is confined, and gives what is left to repeat within it."""
    yearly = bool(spec.every and spec.every.months) or (spec.repeat and not (spec.weekdays or spec.kind))
    season = bool(spec.months) and not (yearly or spec.nth or (spec.monthdays and not spec.daily))
    unbroken = all((month - 1 or 12) in spec.months for month in spec.months[1:])
    run_of_days = (
        spec.daily and not (spec.every or spec.repeat or spec.habit) and (spec.monthdays or spec.festival)
    )
    if not (spec.is_dated or (season and unbroken) or run_of_days or (spec.which and spec.weekdays)):
        plan.stretches.append(None)
        return spec
    whole = (
        spec
        if not (spec.repeat or spec.every)
        else replace(spec, weekdays=(), monthdays=(), nth=(), kind=None)
    )
    stretch = dates.stretch_of(replace(whole, kind=None), context.today, context)
    plan.stretches.append(stretch)
    if season and not spec.is_dated:
        words = context.words(spec.extent)
        context.assume(f'"{words}" is for this once, not every year.', f"“{words}”只算这一次，不是每年。")
    rest = replace(spec, year=None, period=None, offset=None, delay=None, which=None)
    if whole is spec:
        one_day = stretch[0] == stretch[1]
        return replace(
            rest,
            months=(),
            festival=None,
            lunar=False,
            monthdays=(),
            nth=(),
            daily=True,
            weekdays=() if one_day else spec.weekdays,
        )
    return replace(rest, months=()) if season else rest


def _patterns(spec: DaySpec, latest: int, plan: Plan, context: Context) -> list[Days]:
    spec = _confined(spec, plan, context)
    start = max(plan.start_day, plan.stretches[-1][0]) if plan.stretches[-1] else plan.start_day
    earliest = max(context.stamp + 1, plan.start or 0)

    def is_ahead(day: date) -> bool:
        return (day >= start or start == context.today) and clock_runs.instant(
            day, latest, context.tz
        ) >= earliest

    return days_of(spec, start, is_ahead, context)


def _add_timed(term: Term, spec: DaySpec, plan: Plan, context: Context) -> None:
    if _is_repeat(spec, term, plan, context):
        times = _times(term, spec, plan, False, context) or _default_time(plan, context)
        for pattern in _patterns(spec, max(times), plan, context):
            plan.rules.append(OnDays(days=pattern, times=tuple(times)))
        return
    if spec.delay and not (spec.delay.days or spec.delay.months):
        if slots_of(term) & {"clock", "window"} or spec.names_day or (spec.offset or 0) != 0:
            words = context.words(extent_of(term))
            context.ask(
                "two_times",
                Text(f'"{words}" names two times. Which is it?', f"“{words}”有两个时间，是哪一个？"),
                extent_of(term),
            )
        dates.check_length(spec.delay, spec.extent, context)
        plan.rules.append(Once(at=datetime.fromtimestamp(context.stamp + spec.delay.seconds, context.tz)))
        return
    times = _times(term, spec, plan, spec.is_empty or spec.offset == 0, context)
    for stamp in _moments(term, spec, times, plan, context):
        plan.rules.append(Once(at=datetime.fromtimestamp(stamp, context.tz)))


def _moments(term: Term, spec: DaySpec, times: list[int], plan: Plan, context: Context) -> list[int]:
    tz, now, extent = context.tz, context.stamp, extent_of(term)
    clock: Fact | None = first(term, "clock")
    lapse = spec.delay.seconds if spec.delay else 0
    if not times and spec.delay and not spec.names_day:
        times = [zones.seconds_of_day(context.now)]
    times = times or _default_time(plan, context)

    def instant(day: date, seconds: int) -> int:
        if clock and clock.value.fold:
            return max(zones.instants(zones.wall(day, seconds, tz)), default=0)
        return clock_runs.instant(day, seconds, tz) + lapse

    if spec.is_empty:
        near = [context.today + timedelta(ahead) for ahead in (-1, 0, 1)]
        return [next(at for day in near if (at := instant(day, seconds)) > now) for seconds in times]
    if not (spec.names_day or spec.delay or spec.offset is not None):
        _ask_day(spec, context)
    if (
        spec.weekdays
        and not (spec.nth or spec.monthdays)
        and (spec.months or (spec.period or ("week",))[0] != "week")
    ):
        _ask_day(spec, context)
    found = dates.dates_of(
        spec, context.today - days.ONE_DAY, lambda day: instant(day, max(times)) > now, context
    )
    if spec.weekend and len(found) > 1:
        choices = [*((labels.of_day(day), [day]) for day in found), (Text("both days", "两天都要"), found)]
        found = context.choose(
            "which_day", Text("Which day of the weekend?", "周末哪一天？"), choices, spec.extent
        )
    if spec.offset == 0 and min(times) >= DAY and instant(found[0] - days.ONE_DAY, min(times)) > now:
        nights = [found[0] - days.ONE_DAY, found[0]]
        choices = [(labels.of_day(night + days.ONE_DAY), [night]) for night in nights]
        found = context.choose(
            "which_day", Text("In the early hours of which day?", "是哪一天的凌晨？"), choices, extent
        )
    stamps = [instant(day, seconds) for day in found for seconds in times]
    if not clock and max(stamps) <= now and found[-1] == context.today:
        if first(term, "parts") and max(stamps) < now - 4 * HOUR:
            dates.refuse_past(extent, context)
        context.ask("no_time", Text("At what time today?", "今天几点？"), None)
    if max(stamps) <= now or (min(stamps) <= now and spec.is_dated and len(found) == 1):
        dates.refuse_past(extent, context)
    return [stamp for stamp in stamps if stamp > now]


def _ask_day(spec: DaySpec, context: Context) -> None:
    if dates.stretch_of(replace(spec, weekdays=()), context.today, context)[1] < context.today:
        dates.refuse_past(spec.extent, context)
    words = context.words(spec.extent)
    context.ask("which_day", Text(f'Which day of "{words}"?', f"“{words}”的哪一天？"), spec.extent)


def _window(fact: Fact, term: Term, plan: Plan, context: Context) -> tuple[int, int]:
    if fact.slot == "business":
        return _BUSINESS_HOURS
    setting = plan.setting._replace(previous=plan.times[-1] if plan.times else None)
    window = clocks.window_of(fact, sum(values(term, "parts"), ()), setting, context)
    plan.times.append(window[1])
    return window


def _windows(term: Term, chunk: Term, plan: Plan, context: Context) -> list[tuple[int, int]]:
    said = [fact for fact in chunk if fact.slot == "window"] or [
        fact for fact in chunk if fact.slot == "business"
    ]
    if said:
        return [_window(fact, chunk, plan, context) for fact in said]
    if (part := first(chunk, "parts")) and not first(chunk, "clock"):
        start, end = (hour * HOUR for hour in _PART_WINDOWS.get(part.value[0], (0, 6)))
        words, digits = context.words(part.extent), labels.of_clocks((start, end)).en.replace(", ", "–")
        question = Text(f'From when to when is "{words}"?', f"“{words}”是几点到几点？")
        return [context.choose("which_hours", question, [(Text(digits, digits), (start, end))], part.extent)]
    return []


def _every(chunk: Term, term: Term, context: Context) -> int:
    said = [fact for fact in chunk if fact.slot == "interval"] or [
        fact for fact in term if fact.slot == "interval"
    ]
    if not said:
        return HOUR
    span: Span = said[0].value
    dates.check_length(span, said[0].extent, context)
    every = span.days * DAY + span.seconds
    if every > LONGEST_INTERVAL or (len(said) > 1 and said[1].start == said[0].start):
        refuse_unsupported(said[0].extent, context)
    if (fact := first(term, "frequency")) and fact.value not in (1, len(values(term, "past"))):
        words, minutes = context.words(fact.extent), every // max(fact.value, 1) // 60
        choices = [(Text(f"every {minutes} minutes", f"每{minutes}分钟"), minutes * 60)] * (
            fact.start == said[0].start and minutes > 0
        )
        return context.choose(
            "how_often", Text(f'At what times "{words}"?', f"“{words}”分别在什么时候？"), choices, fact.extent
        )
    return every


def _add_paced(term: Term, chunks: list[Term], spec: DaySpec, plan: Plan, context: Context) -> None:
    """Seconds, minutes and hours: elapsed from now, or begun afresh on each day."""
    if first(term, "business") and not spec.names_day:
        spec = replace(
            spec, kind="workday", calendar=dates.counted_days("workday", extent_of(term), context).calendar
        )
        spec.repeat = not spec.is_dated
    pasts = sorted(set(values(term, "past")))
    windows: list[Window] = []
    for chunk in chunks:
        every, hours = _every(chunk, term, context), _windows(term, chunk, plan, context)
        opening = (
            clocks.times_of(chunk, plan.setting._replace(soonest=spec.is_empty), context) if not hours else []
        )
        if len(opening) > 1:
            refuse_unsupported(extent_of(chunk), context)
        from_now = spec.is_empty or (spec.offset == 0 and not opening)
        if from_now and not (hours or pasts):
            _add_interval(every, opening, spec, plan, context)
            continue
        if (
            every > DAY
            or (pasts and not hours and DAY % every)
            or any(past >= max(every, HOUR) for past in pasts)
        ):
            refuse_unsupported(extent_of(chunk), context)
        for start, end in hours or [(opening[0] % DAY if opening else 0, DAY - 1)]:
            windows += _on_grid(every, pasts, start, end, bool(first(term, "gridonly"))) or [
                Window(every=every, start=start, end=end)
            ]
    if not windows:
        return
    once = not _is_repeat(spec, term, plan, context) and not spec.is_empty
    if once and spec.weekdays and not (spec.is_dated or spec.which or spec.monthdays):
        spec = replace(spec, which="this")
    for pattern in _patterns(
        replace(spec, daily=spec.daily or once), max(window.end for window in windows), plan, context
    ):
        plan.rules += [OnDays(days=pattern, window=window) for window in windows]


def _on_grid(every: int, pasts: list[int], start: int, end: int, from_start: bool) -> list[Window]:
    """A window for each minute past the hour that was named."""
    if from_start:
        return [Window(every=every, start=start, end=end, on_clock=True)]
    if len(pasts) > 1 and every == HOUR and pasts == list(range(pasts[0], HOUR, HOUR // len(pasts))):
        every //= len(pasts)
    starts = {
        start + (past - start) % min(every, HOUR)
        if HOUR % every == 0 or every > HOUR
        else start + (past - start) % HOUR
        for past in pasts
    }
    return [Window(every=every, start=min(first, end), end=end, on_clock=True) for first in sorted(starts)]


def _add_interval(every: int, opening: list[int], spec: DaySpec, plan: Plan, context: Context) -> None:
    if opening:
        near = (
            clock_runs.instant(plan.start_day + timedelta(ahead), opening[0] % DAY, context.tz)
            for ahead in (0, 1)
        )
        first_fire = next((at for at in near if at > context.stamp), context.stamp + every)
    elif plan.start is not None:
        first_fire = plan.start
    elif plan.start_day > context.today:
        first_fire = clock_runs.instant(plan.start_day, 0, context.tz)
        context.assume("The count starts at 00:00 on the first day.", "从第一天的 00:00 开始计时。")
    else:
        first_fire = context.stamp + every
    plan.rules.append(Interval(every=every, first=datetime.fromtimestamp(first_fire, context.tz)))
    plan.stretches.append(None if spec.is_empty else (context.today, context.today))
