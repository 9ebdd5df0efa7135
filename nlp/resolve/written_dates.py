"""Dates written in figures, whose order depends on the writer: 3/4, 5-Mar-27."""

from datetime import date

from cronpro.core.errors import Text
from cronpro.core.schedule import zones
from cronpro.nlp.clauses.values import Dates
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import labels
from cronpro.nlp.resolve.refusals import refuse_date

_MONTH_FIRST = ("US", "CA", "CN", "PH")


def from_stamp(spec: Dates, context: Context) -> Dates:
    import dateparser

    stamp = spec.stamp or ""
    found = dateparser.parse(
        stamp,
        languages=["en"],
        settings={
            "RELATIVE_BASE": context.now,
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["day", "month", "year"],
            "DATE_ORDER": "YMD" if stamp[:4].isdigit() else "DMY" if stamp[0].isdigit() else "MDY",
        },
    )
    if found is None:
        refuse_date(spec.extent, context)
    return spec._replace(stamp=None, year=found.year, months=(found.month,), monthdays=(found.day,))


def from_numbers(spec: Dates, numbers: tuple[int, int], context: Context) -> Dates:
    from cronpro.core.schedule.readback.english import MONTHS

    def dates(order: tuple[int, int], *years: int) -> list[date]:
        try:
            return [date(year, *order) for year in years]
        except ValueError:
            return []

    orders = [order for order in dict.fromkeys([numbers, numbers[::-1]]) if dates(order, spec.year or 2000)]
    if len(orders) == 2 and len(spec.weekdays) == 1:
        years = [spec.year] if spec.year else [context.today.year, context.today.year + 1]
        orders = [
            order
            for order in orders
            if any(context.today <= day and day.weekday() in spec.weekdays for day in dates(order, *years))
        ] or orders
    if not orders:
        refuse_date(spec.extent, context)
    month, day = orders[0]
    if len(orders) == 2 and context.language == "en":
        if zones.country_of(context.timezone) not in _MONTH_FIRST:
            orders.reverse()
        choices = [
            (Text(f"{day} {MONTHS[month - 1]}", f"{month}月{day}日"), (month, day)) for month, day in orders
        ]
        month, day = context.choose(
            "date_order", labels.which_day(spec.extent, context), choices, spec.extent
        )
    return spec._replace(numeric=None, months=(month,), monthdays=(day,))
