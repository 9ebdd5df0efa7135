"""Terms that fire at clock times: one-offs, and repeats on days."""

from datetime import date, datetime, timedelta

from cronpro.core.errors import Text
from cronpro.core.schedule import days, instants, zones
from cronpro.core.schedule.model import DAY, HOUR, Once, OnDays
from cronpro.nlp.clauses.values import (
    TIMING,
    BusinessHours,
    Clause,
    Clauses,
    Clock,
    Dates,
    Frequency,
    Hours,
    Parts,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import clocks, dates, labels
from cronpro.nlp.resolve.plan import Plan, is_repeat, patterns_of, window_in
from cronpro.nlp.resolve.refusals import refuse_past
from cronpro.nlp.resolve.terms import between_ands

_SPREAD_TIMES: dict[int, list[tuple[int, ...]]] = {
    2: [(9, 21), (9, 18)],
    3: [(8, 13, 19), (8, 14, 20)],
    4: [(8, 12, 16, 20)],
}


def add_timed(term: Clauses, spec: Dates, plan: Plan, context: Context) -> None:
    if is_repeat(spec, term, plan, context):
        times = _times(term, spec, plan, False, context) or _default_time(context)
        for pattern in patterns_of(spec, max(times), plan, context):
            plan.rules.append(OnDays(days=pattern, times=tuple(times)))
        return
    if spec.delay and spec.delay.is_elapsed:
        if term.has(Clock, Hours) or spec.names_day or (spec.offset or 0) != 0:
            words = context.words(term.extent)
            context.ask(
                "two_times",
                Text(f'"{words}" names two times. Which is it?', f"“{words}”有两个时间，是哪一个？"),
                term.extent,
            )
        dates.check_length(spec.delay, spec.extent, context)
        plan.rules.append(
            Once(at=datetime.fromtimestamp(context.stamp + spec.delay.seconds, context.tz), on_clock=False)
        )
        return
    times = _times(term, spec, plan, spec.is_empty or spec.offset == 0, context)
    follows_an_evening = (plan.setting.previous or 0) >= 18 * HOUR and not spec.is_empty
    if follows_an_evening and times and max(times) < clocks.NOON:
        context.assume("This comes on the morning after.", "按第二天早上理解。")
        times = [time + DAY for time in times]
    for stamp in _moments(term, spec, times, plan, context):
        plan.rules.append(Once(at=datetime.fromtimestamp(stamp, context.tz)))


def _times(term: Clauses, spec: Dates, plan: Plan, soonest: bool, context: Context) -> list[int]:
    setting = plan.setting._replace(
        soonest=soonest, nearby=plan.times[-1] if plan.times else plan.setting.nearby
    )
    chunks = between_ands(term)
    # A part of the day with no clock beside it is a time of its own: "every morning and at 6pm".
    alone = [chunk for chunk in chunks if not chunk.has(Clock)] if term.has(Clock) else []
    found = clocks.times_of(
        Clauses(each for chunk in chunks if chunk not in alone for each in chunk), setting, context
    )
    for chunk in alone:
        found += clocks.times_of(chunk, setting, context)
    if spec.daily and not spec.names_day and all(clock.exact or clock.half for clock in term.values(Clock)):
        # "Nightly at 02:20" names no night for that hour to follow.
        found = [time % DAY if time > DAY else time for time in found]
    if window := next(iter(term.only(Hours, BusinessHours)), None):
        start, end = window_in(term, plan, context)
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
        found = [start] if plan.has_lead else context.choose("how_often", question, choices, window.extent)
    if frequency := term.first(Frequency):
        found = _as_often_as(frequency, found, spec, context)
    if plan.has_lead and not (window or term.has(Clock)):
        context.ask("no_time", Text("At what time is it?", "具体是几点？"), None)
    plan.times += found
    return found


def _as_often_as(said: Clause[Frequency], times: list[int], spec: Dates, context: Context) -> list[int]:
    """ "Twice a day" needs its two times."""
    named = len(spec.weekdays or spec.monthdays or spec.nth or [0]) * len(spec.months or [0])
    if said.value.times in (len(times) if spec.daily else named, named * len(times)):
        return times
    words = context.words(said.extent)
    if not spec.daily:
        context.ask("which_days", Text(f'On which days "{words}"?', f"“{words}”是哪几天？"), None)
    spreads = [[hour * HOUR for hour in hours] for hours in _SPREAD_TIMES.get(said.value.times, [])]
    question = Text(f'At what times "{words}"?', f"“{words}”分别在几点？")
    return context.choose("which_times", question, [(labels.of_clocks(each), each) for each in spreads], None)


def _default_time(context: Context) -> list[int]:
    context.assume("No time was given, so it is 09:00.", "没有说时间，按 09:00。")
    return [clocks.DEFAULT_TIME]


def _moments(term: Clauses, spec: Dates, times: list[int], plan: Plan, context: Context) -> list[int]:
    tz, now, extent = context.tz, context.stamp, term.extent
    clock = term.first(Clock)
    lapse = spec.delay.seconds if spec.delay else 0
    if not times and spec.delay and not spec.names_day:
        times = [zones.seconds_of_day(context.now)]
    times = times or _default_time(context)

    def instant(day: date, seconds: int) -> int:
        if clock and clock.value.second_pass:
            return max(zones.instants(zones.wall(day, seconds, tz)), default=0)
        return instants.instant(day, seconds, tz) + lapse

    if spec.is_empty:
        near = [context.today + timedelta(ahead) for ahead in (-1, 0, 1)]
        return [next(at for day in near if (at := instant(day, seconds)) > now) for seconds in times]
    names_no_day = not (spec.names_day or spec.delay or spec.offset is not None)
    over_several_weeks = spec.months or (spec.period and spec.period[0] != "week")
    names_many_days = spec.weekdays and over_several_weeks and not (spec.nth or spec.monthdays)
    if names_no_day or names_many_days:
        _ask_day(spec, context)
    found = dates.dates_of(
        spec, context.today - days.ONE_DAY, lambda day: instant(day, max(times)) > now, context
    )
    if spec.weekend and len(found) > 1:
        choices = [*((labels.of_day(day), [day]) for day in found), (Text("both days", "两天都要"), found)]
        found = context.choose(
            "which_day", Text("Which day of the weekend?", "周末哪一天？"), choices, spec.extent
        )
    is_a_run = len(spec.monthdays) > 1 and 0 < (found[-1] - found[0]).days < len(found)
    if is_a_run and not term.has(*TIMING):
        found = labels.each_day_or_first(found, found[:1], spec.extent, context)
    late_tonight = spec.offset == 0 and min(times) >= DAY
    if late_tonight and instant(found[0] - days.ONE_DAY, min(times)) > now:  # Last night is not over yet.
        nights = [found[0] - days.ONE_DAY, found[0]]
        choices = [(labels.of_day(night + days.ONE_DAY), [night]) for night in nights]
        found = context.choose(
            "which_day", Text("In the early hours of which day?", "是哪一天的凌晨？"), choices, extent
        )
    stamps = [instant(day, seconds) for day in found for seconds in times]
    if not clock and max(stamps) <= now and found[-1] == context.today:
        if term.has(Parts) and max(stamps) < now - 4 * HOUR:
            refuse_past(extent, context)
        context.ask("no_time", Text("At what time today?", "今天几点？"), None)
    if max(stamps) <= now or (min(stamps) <= now and spec.is_dated and len(found) == 1):
        refuse_past(extent, context)
    return [stamp for stamp in stamps if stamp > now]


def _ask_day(spec: Dates, context: Context) -> None:
    if dates.stretch_of(spec._replace(weekdays=()), context.today, context)[1] < context.today:
        refuse_past(spec.extent, context)
    words = context.words(spec.extent)
    context.ask("which_day", Text(f'Which day of "{words}"?', f"“{words}”的哪一天？"), spec.extent)
