"""A job's rules as they are gathered, and whether a term's days come once or repeat."""

from dataclasses import dataclass, field
from datetime import date

from cronpro.core.errors import Text
from cronpro.core.schedule import instants
from cronpro.core.schedule.model import HOUR, Days, Rule
from cronpro.nlp.clauses.values import PACES, Clauses, Clock, Dates, Hours
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import clocks, dates
from cronpro.nlp.resolve.clocks import Setting
from cronpro.nlp.resolve.repeats import days_of

BUSINESS_HOURS = (9 * HOUR, 18 * HOUR)
_PAYDAYS = ((1, 15), (15, 30), (15, -1))


@dataclass
class Plan:
    """A job's rules so far, and what the job as a whole tells each term.

    `started` marks a start that was said, and `repeats` a bound that only a repeat can have.
    `has_lead` marks a lead of less than a day. `stretches` hold, for each repeat, the days to which
    its own words confine it: "every day next week".
    """

    setting: Setting
    start_day: date
    start: int | None = None
    started: bool = False
    repeats: bool = False
    has_lead: bool = False
    rules: list[Rule] = field(default_factory=list)
    stretches: list[dates.Stretch | None] = field(default_factory=list)
    times: list[int] = field(default_factory=list)


def is_repeat(spec: Dates, term: Clauses, plan: Plan, context: Context) -> bool:
    if spec.every or spec.daily or spec.repeat:
        return True
    if spec.is_dated or spec.which or spec.festival:
        return False
    if plan.repeats or (spec.kind and not spec.nth):
        return True
    words = context.words(term.extent if spec.is_empty else spec.extent)
    a_stretch = spec.habit and len(spec.weekdays) in (2, 3) and words.lower().startswith("from")
    if spec.habit and not (spec.months or a_stretch):
        return True
    if not a_stretch and _is_a_timetable(spec, term, words):
        context.assume(f'"{words}" is taken to repeat.', f"“{words}”按重复理解。")
        return True
    if spec.monthdays in _PAYDAYS and not (spec.months or spec.lunar):
        usual = Text("every month", "每月")
    elif spec.is_empty and len(clocks.parts_in(term)) > 1 and not term.has(Clock):
        usual = Text("every day", "每天")
    elif a_stretch or spec.any_week or (len(spec.weekdays) == 2 and not (spec.monthdays or spec.weekend)):
        usual = Text("every week", "每周")
    else:
        return False
    choices = [(usual, True), (Text("just this once", "只这一次"), False)]
    question = Text(f'Does "{words}" repeat?', f"“{words}”要重复吗？")
    return context.choose("once_or_repeat", question, choices, None if spec.is_empty else spec.extent)


def _is_a_timetable(spec: Dates, term: Clauses, words: str) -> bool:
    """Days that people list only when they repeat: "Mon, Wed, Fri", "Tues & Thurs 8:30"."""
    if len(spec.months) > 2 or (len(spec.nth) > 1 and spec.weekdays and not spec.months):
        return True
    if spec.monthdays or len(spec.weekdays) != 2:
        return not spec.monthdays and len(spec.weekdays) > 2
    shortened = words.isascii() and "day" not in words.lower() and not spec.weekend
    return bool(term.has(*PACES) or (term.has(Clock) and (shortened or spec.weekdays == (5, 6))))


def _confined(spec: Dates, plan: Plan, context: Context) -> Dates:
    """Notes the stretch to which a repeat is confined, and gives what is left to repeat within it."""
    yearly = bool(spec.every and spec.every.months) or (spec.repeat and not (spec.weekdays or spec.kind))
    season = bool(spec.months) and not (yearly or spec.nth or (spec.monthdays and not spec.daily))
    unbroken = all((month - 1 or 12) in spec.months for month in spec.months[1:])
    if season and unbroken and len(spec.months) > 2 and not spec.is_dated:
        season, words = False, context.words(spec.extent)
        context.assume(f'"{words}" comes round every year.', f"“{words}”每年都算。")
    run_of_days = (
        spec.daily and not (spec.every or spec.repeat or spec.habit) and (spec.monthdays or spec.festival)
    )
    if not (spec.is_dated or (season and unbroken) or run_of_days or (spec.which and spec.weekdays)):
        plan.stretches.append(None)
        return spec
    whole = (
        spec
        if not (spec.repeat or spec.every)
        else spec._replace(weekdays=(), monthdays=(), nth=(), kind=None)
    )
    stretch = dates.stretch_of(whole._replace(kind=None), context.today, context)
    if spec.is_break:
        stretch = dates.festival_break(spec, context)
    plan.stretches.append(stretch)
    if season and not spec.is_dated:
        words = context.words(spec.extent)
        context.assume(f'"{words}" is for this once, not every year.', f"“{words}”只算这一次，不是每年。")
    rest = spec._replace(year=None, period=None, offset=None, delay=None, which=None)
    if whole is spec:
        one_day = stretch[0] == stretch[1]
        gaps = len(spec.monthdays) > 1 and (stretch[1] - stretch[0]).days >= len(spec.monthdays)
        return rest._replace(
            months=(),
            festival=None,
            lunar=False,
            monthdays=spec.monthdays if gaps else (),
            nth=(),
            daily=True,
            weekdays=() if one_day else spec.weekdays,
        )
    return rest._replace(months=()) if season else rest


def patterns_of(spec: Dates, latest: int, plan: Plan, context: Context) -> list[Days]:
    spec = _confined(spec, plan, context)
    start = max(plan.start_day, plan.stretches[-1][0]) if plan.stretches[-1] else plan.start_day
    earliest = (plan.start or instants.instant(start, 0, context.tz)) if plan.started else context.stamp + 1

    def is_ahead(day: date) -> bool:
        under_way = start == context.today and not plan.started
        return (day >= start or under_way) and instants.instant(day, latest, context.tz) >= earliest

    return days_of(spec, start, is_ahead, context)


def window_in(term: Clauses, plan: Plan, context: Context) -> tuple[int, int]:
    """The hours that were said, or else business hours."""
    said = term.first(Hours)
    if not said:
        return BUSINESS_HOURS
    setting = plan.setting._replace(previous=plan.times[-1] if plan.times else None)
    window = clocks.window_of(said, clocks.parts_in(term), setting, context)
    plan.times.append(window[1])
    return window
