"""The days on which a repeat fires."""

from collections.abc import Callable
from datetime import date

from cronpro.core.errors import Text
from cronpro.core.schedule import days
from cronpro.core.schedule.model import Days, Step, Unit
from cronpro.nlp.clauses.values import COUNTED_DAYS, Dates, Extent, Length
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import labels
from cronpro.nlp.resolve.dates import check_length
from cronpro.nlp.resolve.refusals import refuse_unsupported


def step_of(every: Length, extent: Extent, context: Context) -> tuple[Unit, int]:
    check_length(every, extent, context)
    if every.unit in COUNTED_DAYS or every.seconds or (every.months and every.days) or every.days > 3660:
        refuse_unsupported(extent, context)
    if every.months:
        return ("year", every.months // 12) if every.months % 12 == 0 else ("month", every.months)
    return ("week", every.days // 7) if every.unit != "day" and every.days % 7 == 0 else ("day", every.days)


def _from_today(spec: Dates, unit: Unit, start: date, context: Context) -> Dates:
    """With no day named, the count starts on the first day."""
    words = context.words(spec.extent)
    question = Text(f'On which day "{words}"?', f"“{words}”的哪一天？")
    first_or_last = [(Text("its first day", "第一天"), 1), (Text("its last day", "最后一天"), -1)]
    if spec.lunar or (spec.months and unit in ("month", "year")):
        return spec._replace(monthdays=(context.choose("which_day", question, first_or_last, spec.extent),))
    if spec.every and spec.every.unit == "quarter" and spec.every.months == 3 and start == context.today:
        choices = [*first_or_last, (Text("every 3 months from today", "从今天起每三个月"), 0)]
        if edge := context.choose("which_day", question, choices, spec.extent):
            return spec._replace(monthdays=(edge,), months=tuple(range(1 if edge > 0 else 3, 13, 3)))
    if start == context.today:
        context.assume(f'"{words}" counts from today.', f"“{words}”从今天算起。")
    if unit == "week":
        return spec._replace(weekdays=(start.weekday(),))
    if unit == "day":
        return spec
    return spec._replace(monthdays=(start.day,), months=(start.month,) if unit == "year" else ())


def _ranked_or_stepped(spec: Dates, start: date, context: Context) -> Dates:
    """ "Every second Tuesday" is every other one to some, and the month's second to others."""
    rank = spec.nth[0]
    choices = [
        (
            Text(f"every {rank} weeks", f"每{rank}周"),
            spec._replace(nth=(), every=Length("week", days=7 * rank)),
        ),
        (Text("once a month", "每月一次"), spec),
    ]
    starts_on_that_weekday = start != context.today and start.weekday() in spec.weekdays
    if starts_on_that_weekday and not days.includes(spec.pattern(), start):
        return choices[0][1]
    question = labels.how_often(spec.extent, context)
    return context.choose("how_often", question, choices if rank == 2 else choices[::-1], spec.extent)


def _which_of_the_month(spec: Dates, context: Context) -> Dates:
    name = labels.of_weekday(spec.weekdays[0])
    choices = [
        (Text(f"the first {name.en}", f"第一个{name.zh}"), spec._replace(nth=(1,))),
        (Text(f"the last {name.en}", f"最后一个{name.zh}"), spec._replace(nth=(-1,))),
        (Text(f"every {name.en}", f"每个{name.zh}"), spec),
    ]
    return context.choose("which_day", labels.which_day(spec.extent, context), choices, spec.extent)


def _stepped(
    spec: Dates, length: Length, start: date, is_ahead: Callable[[date], bool], context: Context
) -> tuple[Dates, Step | None]:
    """The days within each cycle, and the step from one cycle to the next if some are passed over."""
    unit, every = step_of(length, spec.extent, context)
    named = spec.names_day and not (unit != "month" and spec.kind and not (spec.weekdays or spec.nth))
    if not named and not spec.daily:
        spec = _from_today(spec, unit, start, context)
    elif spec.weekdays and unit in ("month", "year") and not (spec.nth or spec.monthdays or spec.months):
        spec = _which_of_the_month(spec, context)
    elif spec.monthdays and unit in ("day", "week"):
        refuse_unsupported(spec.extent, context)
    names_its_months = len(spec.months) > 1 or (spec.per == "quarter" and spec.nth)
    if every == 1 or (length.months == 3 and names_its_months):
        return spec, None
    ahead = filter(is_ahead, days.matching(spec.pattern(), start - days.ONE_DAY, days.horizon(start)))
    step = Step(unit=unit, every=every, anchor=next(ahead, start) if named else start)
    # In "every 2 months on 5 March", March is only where the count starts.
    return spec._replace(months=()) if unit == "month" and len(spec.months) == 1 else spec, step


def days_of(spec: Dates, start: date, is_ahead: Callable[[date], bool], context: Context) -> list[Days]:
    """`start` is the first day that may fire. There are several patterns for "the last Monday and Friday"."""
    if spec.leap:
        refuse_unsupported(spec.extent, context)
    if spec.weekdays and len(spec.nth) == 1 and 2 <= spec.nth[0] <= 4 and not (spec.per or spec.every):
        spec = _ranked_or_stepped(spec, start, context)
    if spec.months and not (spec.names_day or spec.every or spec.daily):
        spec = spec._replace(every=Length("year", months=12))
    step = None
    if spec.every:
        spec, step = _stepped(spec, spec.every, start, is_ahead, context)
    if spec.monthdays and max(spec.monthdays) > (29 if spec.lunar else 28) and spec.months in ((), (2,)):
        context.assume(
            "In a month without that day, it fires on the month's last day.",
            "当月没有这一天时，在当月最后一天执行。",
        )
    if spec.nth and len(spec.weekdays) == 2 and spec.weekend:
        refuse_unsupported(spec.extent, context)
    if spec.nth and 1 < len(spec.weekdays) < 5 and not spec.habit:
        return [spec._replace(weekdays=(weekday,)).pattern(step) for weekday in spec.weekdays]
    return [spec.pattern(step)]
