"""The dates that a day means when it is said once: "Friday", "5 March", "next week", "in 3 days"."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from itertools import islice, product

from cronpro.core.errors import Text
from cronpro.core.schedule import calendars, days, lunar, zones
from cronpro.core.schedule.model import Days
from cronpro.nlp.clauses.values import COUNTED_DAYS, Dates, Extent, Length
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import labels
from cronpro.nlp.resolve.refusals import refuse_date
from cronpro.nlp.resolve.zone import calendar_for

Stretch = tuple[date, date]
_SMALL_HOURS_END = 4
_JUST_GONE_DAYS = 3
_LONGEST_DAYS = 366 * 100


def check_length(length: Length, extent: Extent, context: Context) -> None:
    words = context.words(extent)
    if not (length.months or length.days or length.seconds):
        message = Text(f'"{words}" is too short: the least is 1 second.', f"“{words}”太短了，最短为 1 秒。")
        context.refuse("bad_interval", message, extent)
    if length.months * 30 + length.days + length.seconds // 86400 > _LONGEST_DAYS:
        message = Text(f'"{words}" is too long: the most is 100 years.', f"“{words}”太长了，最长为 100 年。")
        context.refuse("bad_interval", message, extent)


def counted_days(unit: str, extent: Extent, context: Context) -> Days:
    if unit == "weekday":
        return Days(weekdays=(0, 1, 2, 3, 4))
    calendar = calendar_for(unit, None, None, extent, context)
    return Days(kind="trading" if unit == "trading" else "workday", calendar=calendar)


def stepped(day: date, length: Length, extent: Extent, context: Context, direction: int = 1) -> date:
    """The calendar part of a length, added to a day or taken from it."""
    check_length(length, extent, context)
    if length.unit not in COUNTED_DAYS:
        return days.add_months(day, direction * length.months) + timedelta(direction * length.days)
    pattern = counted_days(length.unit, extent, context)
    near = (day + timedelta(direction * distance) for distance in range(1, 3 * length.days + 30))
    return next(islice((each for each in near if days.includes(pattern, each)), length.days - 1, None), day)


def _counted_from_today(spec: Dates, offset: int, context: Context) -> date:
    speaker = datetime.fromtimestamp(context.stamp, zones.zone(context.utterance.timezone))
    day = speaker.date() + timedelta(offset)
    if offset > 0 and speaker.hour < _SMALL_HOURS_END:
        readings = [day - days.ONE_DAY, day]
    elif speaker.date() != context.today and offset >= 0:
        readings = [each for each in (day, context.today + timedelta(offset)) if each >= context.today]
    else:
        return day
    if len(readings) == 1:
        return readings[0]
    return labels.chosen_day(readings, spec.extent, context)


def _period(spec: Dates, context: Context) -> Stretch | None:
    """The stretch that the words fix, if they do."""
    today = context.today
    if spec.offset is not None:
        day = _counted_from_today(spec, spec.offset, context)
        day = stepped(day, spec.delay, spec.extent, context) if spec.delay else day
        return day, day
    if spec.delay:
        day = stepped(today, spec.delay, spec.extent, context)
        if spec.delay.unit == "week" and spec.weekdays:
            return days.period_of(day, "week")
        if spec.weekdays and not spec.nth and day.weekday() not in spec.weekdays:
            following = day + timedelta((spec.weekdays[0] - day.weekday()) % 7)
            day = labels.chosen_day((following, following - timedelta(7)), spec.extent, context)
        if spec.weekdays and not spec.nth:
            return day, day
        return days.period_of(day, "month") if spec.delay.months and spec.names_day else (day, day)
    if spec.which == "this" and spec.months and not spec.lunar and max(spec.months) >= today.month:
        return date(today.year, 1, 1), date(today.year, 12, 31)
    year = spec.year
    if spec.period:
        unit, ahead = spec.period
        if unit == "week":
            return days.period_of(today + timedelta(7 * ahead), unit)
        if unit != "year":
            return days.period_of(days.add_months(today, ahead * (3 if unit == "quarter" else 1)), unit)
        year = today.year + ahead
    if year and spec.lunar:
        return lunar.months(year)[0].first, lunar.months(year + 1)[0].first - days.ONE_DAY
    return (date(year, 1, 1), date(year, 12, 31)) if year else None


def _next_week_or_this(spec: Dates, context: Context) -> Stretch:
    """English "next Friday"."""
    this_week = days.period_of(context.today, "week")
    next_week = days.period_of(context.today + timedelta(7), "week")
    if min(spec.weekdays) <= context.today.weekday():
        return next_week
    readings = [week[0] + timedelta(min(spec.weekdays)) for week in (next_week, this_week)]
    return days.period_of(labels.chosen_day(readings, spec.extent, context), "week")


def fixed_stretch(spec: Dates, context: Context) -> Stretch | None:
    if spec.weekdays and not (spec.monthdays or spec.nth or spec.is_dated):
        if spec.which == "next":
            return _next_week_or_this(spec, context)
        if spec.which == "last":
            return context.today - timedelta(7), context.today - days.ONE_DAY
    return _period(spec, context)


def _is_real(spec: Dates, day: date) -> bool:
    """False where a missing day has been moved to the month's last."""
    if not spec.monthdays or min(spec.monthdays) < 0:
        return True
    return ((day - lunar.month_of(day).first).days + 1 if spec.lunar else day.day) in spec.monthdays


def _matching(spec: Dates, first: date, last: date) -> Iterator[date]:
    if not spec.leap:
        return days.matching(spec.pattern(), first, last)
    in_any_month = days.matching(spec._replace(months=()).pattern(), first, last)
    return (day for day in in_any_month if -lunar.month_of(day).number in spec.months)


def _alternatives(spec: Dates) -> list[Dates]:
    """Each day of a list, by itself."""
    lists = (spec.weekdays, spec.months, spec.monthdays, spec.nth)
    singles: list[list[tuple[int, ...]]] = [[(item,) for item in each] for each in lists]
    return [
        spec._replace(weekdays=weekdays, months=months, monthdays=monthdays, nth=nth)
        for weekdays, months, monthdays, nth in product(*(each or [()] for each in singles))
    ]


def dates_of(spec: Dates, since: date, is_ahead: Callable[[date], bool], context: Context) -> list[date]:
    """Days that the words fix may be past. Any other is the first from `since` on that `is_ahead`."""
    named_date = spec.monthdays or spec.festival or spec.offset is not None
    weekday = spec.weekdays if named_date and not spec.nth else ()
    spec = spec._replace(weekdays=()) if weekday else spec
    if stretch := fixed_stretch(spec, context):
        found = list(islice(_matching(spec, *stretch), 400))
        if not found or not all(_is_real(spec, day) for day in found):
            refuse_date(spec.extent, context)
    else:
        if spec.which in ("next", "coming") and not spec.months:
            since = max(since, context.today + days.ONE_DAY)
        found = sorted({_next_such(each, since, is_ahead, context) for each in _alternatives(spec)[:400]})
        unbroken = len(spec.monthdays) > 2 and max(spec.monthdays) - min(spec.monthdays) < len(spec.monthdays)
        if unbroken or (spec.weekend and spec.weekdays):
            # In the midst of a run of days, those gone by do not come round again.
            found = [day for day in found if (day - found[0]).days < len(spec.monthdays or spec.weekdays)]
        _ask_if_just_gone(spec, found[0], context)
    if weekday and found[0].weekday() not in weekday:
        return [_date_or_weekday(found[0], weekday[0], spec.extent, context)]
    return found


def _ask_if_just_gone(spec: Dates, day: date, context: Context) -> None:
    """A date that went by within days is more likely a slip than meant for next year."""
    gone = (context.today - days.add_months(day, -12)).days
    if spec.months and len(spec.monthdays) == 1 and not spec.lunar and 0 <= gone <= _JUST_GONE_DAYS:
        words = context.words(spec.extent)
        question = Text(
            f'"{words}" has just gone by. Is it next year\'s?', f"“{words}”刚刚过去。是指明年的吗？"
        )
        context.choose("which_year", question, [(labels.of_day(day), day)], spec.extent)


def _next_such(spec: Dates, since: date, is_ahead: Callable[[date], bool], context: Context) -> date:
    ahead = filter(is_ahead, _matching(spec, since, days.horizon(since)))
    day = next(ahead, None)
    if day and _is_real(spec, day):
        return day
    if not day or spec.months:
        refuse_date(spec.extent, context)
    real = next((each for each in ahead if _is_real(spec, each)), None) or refuse_date(spec.extent, context)
    words = context.words(spec.extent)
    question = Text(f'This month has no "{words}". Which day?', f"这个月没有“{words}”，要哪一天？")
    return context.choose(
        "which_day", question, [(labels.of_day(each), each) for each in (real, day)], spec.extent
    )


def _date_or_weekday(day: date, weekday: int, extent: Extent, context: Context) -> date:
    other = day + timedelta((weekday - day.weekday() + 3) % 7 - 3)
    words = context.words(extent)
    question = Text(
        f'The weekday and the date in "{words}" disagree. Which day?',
        f"“{words}”的星期和日期对不上，是哪一天？",
    )
    return context.choose(
        "which_day", question, [(labels.of_day(each), each) for each in (day, other)], extent
    )


def stretch_of(spec: Dates, since: date, context: Context) -> Stretch:
    """The first and last of the days named, where they may be a whole week, month or year."""
    if spec.names_day:
        found = dates_of(spec, since, lambda day: True, context)
        return found[0], found[-1]
    fixed = fixed_stretch(spec, context)
    if not spec.months:
        return fixed or (since, since)
    since = fixed[0] if fixed else since.replace(day=1) if not spec.lunar else lunar.month_of(since).first
    if spec.which == "next" and since.month in spec.months:
        since = days.add_months(since, 1)
    run = days.matching(Days(months=spec.months, lunar=spec.lunar), since, days.horizon(since))
    first = last = next(run)
    for day in islice(run, 365):
        if day - last > days.ONE_DAY:
            break
        last = day
    return first, last


def festival_break(spec: Dates, context: Context) -> Stretch:
    """The run of days off round a festival, which only China's calendar fixes."""
    calendar = calendars.default_calendar(context.timezone, context.utterance.holidays)
    if calendar != "CN":
        words = context.words(spec.extent)
        context.ask("which_days", Text(f'Which days are "{words}"?', f"“{words}”是哪几天？"), spec.extent)
    first = last = dates_of(spec, context.today - 7 * days.ONE_DAY, lambda day: True, context)[0]
    while not calendars.is_workday(first - days.ONE_DAY, calendar):
        first -= days.ONE_DAY
    while not calendars.is_workday(last + days.ONE_DAY, calendar):
        last += days.ONE_DAY
    return first, last
