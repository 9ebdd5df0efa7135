"""Settles what was said of one set of days: the words that could mean two things, and the names."""

import re
from datetime import date, timedelta

from cronpro.core.errors import Text
from cronpro.nlp.clauses.values import Clauses, Dates, Length, MakeUpDays
from cronpro.nlp.context import Context
from cronpro.nlp.normalise import normalised
from cronpro.nlp.resolve import festivals, labels, periods, written_dates
from cronpro.nlp.resolve.refusals import refuse_date
from cronpro.nlp.resolve.zone import calendar_for

# Said with no 号, as 八月十五 is, these are more often lunar.
_LUNAR_FEASTS = {((month,), (15,)) for month in (1, 7, 8)}
_MOST_RANKS = {"week": 1, "month": 5, "quarter": 14, "year": 53}

_TWO_MONTHS = (Text("every 2 months", "每两个月"), Length("month", months=2))
_TWO_YEARS = (Text("every 2 years", "每两年"), Length("year", months=24))
_TWICE_A_MONTH = (Text("twice a month, on the 1st and 16th", "每月1日和16日"), None)
_SENSES: dict[str, list[tuple[Text, Length | None]]] = {
    "week": [
        (Text("every 2 weeks", "每两周"), Length("week", days=14)),
        (Text("twice a week", "每周两次"), None),
    ],
    "month": [_TWO_MONTHS, _TWICE_A_MONTH],
    "year": [(Text("every 6 months", "每半年"), Length("month", months=6)), _TWO_YEARS],
    "gapmonth": [_TWO_MONTHS, (Text("every month", "每个月"), Length("month", months=1))],
    "gapyear": [_TWO_YEARS, (Text("every year", "每年"), Length("year", months=12))],
    "halfmonth": [(Text("every 15 days", "每15天"), Length("day", days=15)), _TWICE_A_MONTH],
}


def settled_days(clauses: Clauses, context: Context) -> Dates:
    spec = clauses.days
    if spec.is_empty:
        return spec
    if spec.twofold:
        spec = _one_sense(spec, context)
    if spec.year is not None and spec.year < 100:
        spec = spec._replace(year=spec.year + 2000)
    if spec.offset is not None and (spec.period or spec.every) and not (spec.names_day or spec.daily):
        spec = _same_day(spec, context.today + timedelta(spec.offset))
    if spec.stamp:
        spec = written_dates.from_stamp(spec, context)
    if spec.numeric:
        spec = written_dates.from_numbers(spec, spec.numeric, context)
    if spec.which == "last" and spec.every and spec.every.months:
        spec = spec._replace(which=None, nth=(-1,))  # "Every month, last Friday"
    if spec.every and spec.weekdays and [spec.every.days] == [7 * rank for rank in spec.nth if rank > 1]:
        spec = spec._replace(nth=())  # "Every second Saturday, fortnightly"
    if spec.kind and not spec.nth and spec.every == Length("week", days=7):
        spec = spec._replace(every=None, repeat=True)  # 每周工作日
    if spec.festival or spec.holiday:
        spec = festivals.settled(spec, context)
    if clauses.has(MakeUpDays) and spec.weekdays == (0, 1, 2, 3, 4):
        spec = spec._replace(weekdays=(), kind="workday")
    if spec.kind:
        market = spec.usual_calendar == "market"
        kind, usual = ("trading", None) if market else (spec.kind, spec.usual_calendar)
        spec = spec._replace(calendar=calendar_for(kind, spec.calendar, usual, spec.extent, context))
    spec = periods.placed_in_period(spec, context)
    _check(spec, context)
    return _lunar_or_not(spec, context) if spec.unmarked and spec.months and not spec.lunar else spec


def _lunar_or_not(spec: Dates, context: Context) -> Dates:
    mentioned = re.search("[农阴旧]历", normalised(context.utterance.text))
    if not mentioned and (spec.months, spec.monthdays) not in _LUNAR_FEASTS:
        context.assume("The date is Gregorian, not lunar.", "日期按公历算；若是农历请说明。")
        return spec
    words = context.words(spec.extent)
    choices = [(Text("lunar", "农历"), True), (Text("Gregorian", "公历"), False)]
    question = Text(f'Is "{words}" a lunar date?', f"“{words}”是农历还是公历？")
    return spec._replace(lunar=context.choose("which_calendar", question, choices, spec.extent))


def _same_day(spec: Dates, day: date) -> Dates:
    """下个月的今天: the day that today is, in another week, month or year."""
    unit = spec.period[0] if spec.period else spec.every and spec.every.unit
    if unit == "week":
        return spec._replace(offset=None, weekdays=(day.weekday(),))
    if unit in ("month", "year"):
        return spec._replace(offset=None, monthdays=(day.day,), months=(day.month,) if unit == "year" else ())
    return spec


def _one_sense(spec: Dates, context: Context) -> Dates:
    """Words such as biweekly, which speakers use in two senses."""
    question = labels.how_often(spec.extent, context)
    if every := context.choose("how_often", question, _SENSES[spec.twofold or ""], spec.extent):
        return spec._replace(twofold=None, every=every)
    if spec.twofold == "week" and len(spec.weekdays) != 2:
        context.ask("which_days", Text("On which two days?", "每周哪两天？"), spec.extent)
    if spec.twofold != "week" and len(spec.monthdays) != 2:
        spec = spec._replace(monthdays=(1, 16))
    return spec._replace(twofold=None, repeat=True)


def _check(spec: Dates, context: Context) -> None:
    most = 53 if not spec.weekdays else _MOST_RANKS[spec.per or "month"] * len(spec.weekdays)
    bad_month = any(not 1 <= month <= 12 for month in spec.months)
    bad_day = any(not day or not -28 <= day <= (30 if spec.lunar else 31) for day in spec.monthdays)
    bad_rank = any(not rank or abs(rank) > min(most, 53) for rank in spec.nth)
    bad_year = spec.year is not None and not 1900 <= spec.year <= 2400
    if bad_month or bad_day or bad_rank or bad_year:
        refuse_date(spec.extent, context)
