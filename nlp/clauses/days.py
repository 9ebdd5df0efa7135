"""Days: weekdays, dates, ranks in a month, festivals, and days counted from today."""

from collections.abc import Callable, Iterator
from typing import cast

from cronpro.core.schedule.model import DayKind, Period
from cronpro.nlp.clauses.building import Match, Token, builds
from cronpro.nlp.clauses.values import And, Dates, Holiday, Number, Parts, SameDay, Vague

WORKWEEK = (0, 1, 2, 3, 4)


def _filled(match: Match, items_of: Callable[[Dates], tuple[int, ...]], cycle: range) -> tuple[int, ...]:
    """A list of numbers or days, in which "to" fills the gap and may wrap round."""
    items: list[int] = []
    filling = False
    for value, _ in match.parts:
        if isinstance(value, Token):
            filling = filling or value.word_class == "THROUGH"
            continue
        said = items_of(value) if isinstance(value, Dates) else ()
        for item in (int(value.value),) if isinstance(value, Number) else said:
            if filling and items:
                last, item = items[-1], cycle[-1] if item == -1 and items[-1] > 0 else min(item, 99)
                wrapped = [*range(last + 1, cycle.stop), *range(cycle.start, item)]
                items += range(last + 1, item) if last < item else wrapped
            items.append(item)
            filling = False
    return tuple(dict.fromkeys(items))


def _period(match: Match) -> Period:
    return cast(Period, match.token("PERIOD", "PERIOD_END") or "week")


@builds("WEEKDAY", "WEEKDAY_DIGIT", "WEEKDAY_RUN")
def weekday(match: Match) -> Iterator[Dates]:
    yield Dates(weekdays=match.listed)


@builds("WEEKDAYS")
def plural_weekdays(match: Match) -> Iterator[Dates]:
    several = len(match.listed) > 1
    yield Dates(weekdays=match.listed, repeat=match.listed != WORKWEEK, habit=several)


@builds("WEEKDAY_SET")
def weekday_set(match: Match) -> Iterator[Dates]:
    yield Dates(weekdays=match.listed, habit=True)


@builds("WEEKNIGHTS")
def weeknights(match: Match) -> Iterator[object]:
    yield from (Dates(weekdays=WORKWEEK, habit=True), Parts(("night",)))


@builds("WEEKEND")
def weekend(match: Match) -> Iterator[Dates]:
    yield Dates(weekdays=(5, 6), weekend=True)


@builds("slash", "bare_weekdays")
def timetable(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(habit=True)


@builds("weekdays")
def weekdays(match: Match) -> Iterator[object]:
    days = match.parts.days
    listed = _filled(match, lambda each: each.weekdays, range(7))
    weekend = days.weekend and len(listed) == 2
    yield days._replace(weekdays=listed, habit=days.habit or match.has("THROUGH"), weekend=weekend)
    yield from match.parts.only(Parts, Vague)


@builds("weekday_run")
def weekday_run(match: Match) -> Iterator[object]:
    days = match.parts.days
    yield days
    if list(days.weekdays) != sorted(days.weekdays):
        yield Vague("when")  # Days are listed in order, so one of these is part of another word.


@builds("weekdays_between")
def weekdays_between(match: Match) -> Iterator[Dates]:
    first, last = (days.weekdays[0] for days in match.parts.values(Dates))
    yield Dates(weekdays=tuple((first + step) % 7 for step in range((last - first) % 7 + 1)), habit=True)


@builds("any_weekday")
def any_weekday(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(any_week=True)


@builds("RELATIVE_DAY", "SHORT_RELATIVE_DAY", "this_part")
def relative_day(match: Match) -> Iterator[object]:
    yield Dates(offset=int(match.value or 0))
    yield from match.parts.all(Parts)


@builds("RELATIVE_NIGHT")
def relative_night(match: Match) -> Iterator[object]:
    yield from (Dates(offset=int(match.value)), Parts(("night",)))


@builds("TWO_DAYS")
def two_days(match: Match) -> Iterator[object]:
    yield from (Dates(offset=match.listed[0]), And(), Dates(offset=match.listed[1]))


@builds("SAME_DAY", "that_part")
def same_day(match: Match) -> Iterator[object]:
    yield SameDay()
    yield from match.parts.all(Parts)


@builds("WHICH")
def which(match: Match) -> Iterator[Dates]:
    yield Dates(which=match.value)


@builds("next_kind")
def next_kind(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(which="next")


@builds("relative_period")
def relative_period(match: Match) -> Iterator[Dates]:
    yield Dates(period=(_period(match), int(match.token("AHEAD") or 2)))


@builds("RELATIVE_YEAR")
def relative_year(match: Match) -> Iterator[Dates]:
    yield Dates(period=("year", int(match.value)))


@builds("of_period")
def of_period(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(per=_period(match), habit=True)


@builds("quarter_month")
def quarter_month(match: Match) -> Iterator[Dates]:
    named = match.token("QUARTER_MONTH")
    rank = int(named) + 1 if named else match.numbers[0]
    yield Dates(quarter_month=(rank - (rank > 0)) % 3)


@builds("MONTH", "MONTH_NAME", "MONTH_SET")
def month(match: Match) -> Iterator[Dates]:
    yield Dates(months=match.listed)


@builds("months")
def months(match: Match) -> Iterator[Dates]:
    yield Dates(months=_filled(match, lambda each: each.months, range(1, 13)))


@builds("year")
def year(match: Match) -> list[Dates]:
    return match.parts.values(Dates) or [Dates(year=match.numbers[-1])]


@builds("spelled_year")
def spelled_year(match: Match) -> Iterator[Number]:
    yield Number(int("".join(map(str, match.numbers))))


@builds("minguo_year")
def minguo_year(match: Match) -> Iterator[Number]:
    yield Number(1911 + match.numbers[0])


@builds("monthdays", "days_first", "dated_days", "repeated_date", "first_day", "one_monthday", "lunar_days")
def monthdays(match: Match) -> Iterator[Dates]:
    listed = _filled(match, lambda each: each.monthdays or each.nth, range(1, 32))
    yield Dates(monthdays=listed, lunar=match.parts.days.lunar)


@builds("days_between")
def days_between(match: Match) -> Iterator[Dates]:
    first, last = match.numbers
    yield Dates(monthdays=tuple(range(first, min(last, 99) + 1)) or (0,))


@builds("unmarked_day")
def unmarked_day(match: Match) -> Iterator[Dates]:
    yield Dates(monthdays=(match.numbers[0],), unmarked=not match.text.isdigit())


@builds("LAST_DAY")
def last_day(match: Match) -> Iterator[Number]:
    yield Number(-1)


@builds("numeric_date")
def numeric_date(match: Match) -> Iterator[Dates]:
    first, second, *year = match.numbers
    yield Dates(numeric=(first, second), year=year[0] if year else None)


@builds("stamped_date")
def stamped_date(match: Match) -> Iterator[Dates]:
    yield Dates(stamp=match.text)


@builds("DATED_FEAST")
def dated_feast(match: Match) -> Iterator[Dates]:
    yield Dates(months=match.listed[:1], monthdays=match.listed[1:])


@builds("from_last")
def from_last(match: Match) -> Iterator[Number]:
    yield Number(-match.numbers[0])


@builds("first_run", "last_run")
def run_direction(match: Match) -> Iterator[Number]:
    yield Number(1 if match.words else -1)


@builds("ranks")
def ranks(match: Match) -> Iterator[Dates]:
    yield Dates(nth=_filled(match, lambda each: (), range(1, 32)))


@builds("rank_run")
def rank_run(match: Match) -> Iterator[Dates]:
    direction, count = match.numbers
    yield Dates(nth=tuple(direction * rank for rank in range(1, min(count, 99) + 1)) or (0,))


@builds("ranked_days", "run_of_days", "ranked_repeat")
def ranked_days(match: Match) -> Iterator[Dates]:
    """A rank among weekdays or working days. With neither, it is a day of the month."""
    days = match.parts.days
    ranks = days.nth or days.monthdays or tuple(match.numbers)
    if days.weekdays or days.kind:
        yield days._replace(nth=ranks, habit=days.habit and len(days.weekdays) > 2, repeat=False)
    else:
        yield Dates(monthdays=ranks, counts_days=True)


@builds("if_there_is_one", "each_months")
def every_month(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(per=_period(match) if match.has("PERIOD") else "month", repeat=True)


@builds("ranked_week")
def ranked_week(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(of_week=True)


@builds("EDGE")
def edge(match: Match) -> Iterator[Dates]:
    yield Dates(edge=int(match.value))


@builds("mid")
def middle(match: Match) -> Iterator[Dates]:
    yield Dates(edge=0)


@builds("edge_days")
def edge_days(match: Match) -> Iterator[Dates]:
    days = match.parts.days._replace(edge=-1) if match.has("PERIOD_END") else match.parts.days
    yield days._replace(per=_period(match)) if match.has("PERIOD", "PERIOD_END") else days


@builds("day_kind")
def day_kind(match: Match) -> Iterator[Dates]:
    qualifiers = [token.value for token in match.parts.values(Token) if token.word_class == "HOLIDAY_KIND"]
    market = "market" in qualifiers or match.has("MARKET_HOLIDAY")
    yield Dates(
        kind=cast(DayKind, match.token("DAY_KIND") or "holiday"),
        calendar=match.token("CALENDAR", "COUNTRY", "calendar_code") or None,
        usual_calendar="market" if market else next(filter(None, qualifiers), None),
        habit=True,
    )


@builds("LUNAR")
def lunar(match: Match) -> Iterator[Dates]:
    yield Dates(lunar=True)


@builds("leap")
def leap(match: Match) -> Iterator[Dates]:
    yield Dates(leap=True)


@builds("first_ten")
def first_ten(match: Match) -> Iterator[Dates]:
    yield Dates(lunar=True, monthdays=(match.numbers[0],))


@builds("lunar_repeat")
def lunar_repeat(match: Match) -> Iterator[Dates]:
    yield Dates(repeat=True)


@builds("lunar_month")
def lunar_month(match: Match) -> Iterator[Dates]:
    named = match.token("LUNAR_MONTH")
    yield match.parts.days._replace(lunar=True, months=(int(named) if named else match.numbers[0],))


@builds("lunar_months")
def lunar_months(match: Match) -> Iterator[Dates]:
    days = match.parts.days
    yield days._replace(months=days.months or days.nth, nth=())


@builds("lunar_date")
def lunar_date(match: Match) -> Iterator[Dates]:
    days = match.parts.days
    yield days._replace(monthdays=days.monthdays or days.nth, nth=())


@builds("festival")
def festival(match: Match) -> Iterator[object]:
    days = match.parts.days
    key = match.token("FESTIVAL", "US_FESTIVAL", "FESTIVAL_NIGHT", "FESTIVAL_BREAK")
    yield days._replace(
        festival=None
        if days.holiday
        else key or next(word.text for word in match.words if word.is_a("FESTIVAL")),
        calendar="US" if match.has("CALENDAR", "US_FESTIVAL") else days.calendar,
        is_break=match.has("BREAK", "FESTIVAL_BREAK"),
    )
    if match.has("FESTIVAL_NIGHT") and not match.text.endswith("当日"):
        yield Parts(("night",))


@builds("library_holiday", "coded_holiday")
def library_holiday(match: Match) -> Iterator[Dates]:
    countries, _, name = (match.token("HOLIDAY") or "").partition("|")
    country = match.token("CALENDAR", "COUNTRY", "calendar_code")
    yield match.parts.days._replace(holiday=Holiday(name, tuple(countries.split())), calendar=country or None)
