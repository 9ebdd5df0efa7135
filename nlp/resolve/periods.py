"""Days that are named by their place in a week, month, quarter or year."""

from cronpro.core.errors import Text
from cronpro.nlp.clauses.values import Dates
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import labels
from cronpro.nlp.resolve.refusals import refuse_date


def _at_edge(spec: Dates, unit: str | None, context: Context) -> Dates:
    """The start, middle or end of a period."""
    question = labels.which_day(spec.extent, context)
    if unit == "week":
        choices = [(labels.of_weekday(day), day) for day in ((4, 6) if spec.edge else (2,))]
        weekday = 0 if spec.edge == 1 else context.choose("which_day", question, choices, spec.extent)
        return spec._replace(weekdays=(weekday,))
    if spec.edge:
        return spec._replace(monthdays=(spec.edge,))
    if unit in ("quarter", "year") and not spec.months:
        context.ask("which_day", question, spec.extent)
    context.assume("The middle of the month is taken as the 15th.", "月中按 15 日算。")
    return spec._replace(monthdays=(15,))


def placed_in_period(spec: Dates, context: Context) -> Dates:
    """Turns "the end of the quarter" and the like into months and days."""
    said_per = spec.per
    match spec.every and spec.every.unit:
        case "week" | "month" | "quarter" | "year" as cycle if not spec.per:
            spec = spec._replace(per=cycle)
    unit = spec.per or (spec.period[0] if spec.period else "year" if spec.year else None)
    if spec.counts_days and not (unit or spec.months or spec.lunar or spec.repeats):
        context.ask("which_day", labels.which_day(spec.extent, context), spec.extent)
    if spec.of_week:
        choice = Text("count that weekday from the 1st of the month", "从每月1日起数第几个这样的星期")
        context.choose("which_day", labels.which_day(spec.extent, context), [(choice, None)], spec.extent)
    if spec.edge is not None and not (spec.nth or spec.monthdays):
        spec = _at_edge(spec, unit, context)
    spec = spec._replace(edge=None)
    if spec.months:
        return spec._replace(per="month")
    if spec.quarter_month is not None:
        return spec._replace(months=tuple(range(1 + spec.quarter_month, 13, 3)), per="month")
    if spec.nth:
        return spec._replace(per=unit)
    if spec.monthdays and unit == "week" and (said_per or max(map(abs, spec.monthdays)) <= 7):
        if any(abs(day) > 7 for day in spec.monthdays):
            refuse_date(spec.extent, context)
        return spec._replace(weekdays=tuple((day - (day > 0)) % 7 for day in spec.monthdays), monthdays=())
    if not (spec.monthdays and unit in ("quarter", "year")) or spec.lunar:
        return spec
    if unit == "year" and not set(spec.monthdays) <= {1, -1}:
        words = context.words(spec.extent)
        context.ask("which_month", Text(f'Which month is "{words}" in?', f"“{words}”是哪个月？"), spec.extent)
    if min(spec.monthdays) < 0 < max(spec.monthdays) or max(spec.monthdays) > 31:
        return spec._replace(nth=spec.monthdays, monthdays=(), per=unit)
    months = 3 if unit == "quarter" else 12
    return spec._replace(months=tuple(range(1 if spec.monthdays[0] > 0 else months, 13, months)))
