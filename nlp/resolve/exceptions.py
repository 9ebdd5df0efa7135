"""What a repeat leaves out."""

from datetime import date

from cronpro.core.errors import Text
from cronpro.core.schedule import calendars
from cronpro.core.schedule.model import DAY, Days, Exclusion, clock_text
from cronpro.nlp.clauses.values import (
    BusinessHours,
    Clauses,
    Clock,
    Dates,
    Except,
    Hours,
    Parts,
    Start,
    Until,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import clocks, dates, labels, terms
from cronpro.nlp.resolve.bounds import points_of
from cronpro.nlp.resolve.clocks import Setting
from cronpro.nlp.resolve.days import settled_days
from cronpro.nlp.resolve.plan import BUSINESS_HOURS
from cronpro.nlp.resolve.repeats import days_of

Stretch = tuple[int, int]
# Dates that people leave out every year, whether or not they say so.
_YEARLY = {((12,), (25,)), ((1,), (1,))}
_LONG_BREAKS = {"spring", "china_national", "may_day"}


def exclusions_of(exception: Except, context: Context) -> list[Exclusion]:
    found: list[Exclusion] = []
    for item in terms.listed(exception.items):
        stretches: list[Stretch | None] = [*_hours(item, context)]
        for hours in stretches or [None]:
            found += [each.model_copy(update={"hours": hours}) for each in _days(item, hours, context)]
    return found


def _hours(item: Clauses, context: Context) -> list[Stretch]:
    if item.has(BusinessHours):
        return [BUSINESS_HOURS]
    if window := item.first(Hours):
        start, end = clocks.window_of(window, clocks.parts_in(item), Setting(routine="noon"), context)
        start, end = (start - DAY, end - DAY) if start >= DAY else (start, end)
        begins, ends = clock_text(start), clock_text(end % DAY)
        context.assume(
            f"The pause takes in {begins}, and a fire at {ends} runs again.",
            f"{begins} 起不执行，{ends} 整恢复执行。",
        )
        return [(start, end)]
    if item.has(Clock):
        return [
            (time % DAY, time % DAY + 1) for time in clocks.times_of(item, Setting(routine="noon"), context)
        ]
    if part := item.first(Parts):
        return [clocks.hours_of_part(part, context)]
    return []


def _stretch(opening: date, last: date) -> Exclusion:
    return Exclusion(first=opening, last=last)


def _days(item: Clauses, hours: Stretch | None, context: Context) -> list[Exclusion]:
    if item.has(Start) and item.has(Until):
        opening, closing = points_of(item, Setting(), context)
        return [
            _stretch(opening.day if opening else context.today, closing.day if closing else context.today)
        ]
    spec = settled_days(item, context)
    if item.has(BusinessHours) and spec.is_empty:
        return [Exclusion(days=dates.counted_days("workday", item.extent, context))]
    if spec.is_empty or (spec.has_cycle and not (spec.names_day or spec.months)):
        if not hours:
            context.ask("unused_words", Text("What should be left out?", "要排除哪些时间？"), item.extent)
        return [Exclusion(hours=hours)]
    if spec.festival and (stretch := _break(spec, context)):
        return [_stretch(*stretch)]
    dated = spec.months and spec.monthdays and not (spec.every or spec.repeat or spec.lunar)
    if spec.is_dated or spec.which or (dated and (spec.months, spec.monthdays) not in _YEARLY):
        if not spec.names_day:
            return [_stretch(*dates.stretch_of(spec, context.today, context))]
        found = dates.dates_of(spec, context.today, lambda day: True, context)
        unbroken = (found[-1] - found[0]).days < len(found)
        return [_stretch(found[0], found[-1])] if unbroken else [_stretch(day, day) for day in found]
    if not spec.names_day and spec.months:
        return [Exclusion(days=Days(months=spec.months, lunar=spec.lunar))]
    patterns = days_of(spec._replace(per=spec.per or "month"), context.today, lambda day: True, context)
    return [Exclusion(days=pattern) for pattern in patterns]


def _break(spec: Dates, context: Context) -> dates.Stretch | None:
    """The days off round a festival, where those are meant and not the day alone."""
    if spec.is_break:
        return dates.festival_break(spec, context)
    calendar = calendars.default_calendar(context.timezone, context.utterance.holidays)
    if calendar != "CN" or spec.festival not in _LONG_BREAKS or spec.every:
        return None
    opening, last = dates.festival_break(spec, context)
    day = dates.dates_of(spec, opening, lambda day: True, context)[0]
    whole = Text(*(f"{a} – {b}" for a, b in zip(labels.of_day(opening), labels.of_day(last), strict=True)))
    words = context.words(spec.extent)
    question = Text(f'Which days does "{words}" leave out?', f"“{words}”是哪几天？")
    return context.choose(
        "which_days", question, [(whole, (opening, last)), (labels.of_day(day), None)], spec.extent
    )
