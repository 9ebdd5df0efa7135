"""Days on and off, six-day weeks, and odd or even weeks and dates."""

from datetime import date, timedelta

from cronpro.core.errors import Text
from cronpro.core.schedule import days
from cronpro.core.schedule.calendars import SATURDAY
from cronpro.core.schedule.model import LONGEST_RUN, Days, Rotation, Saturdays, Step
from cronpro.nlp.clauses.rotations import (
    CycleDay,
    DutyDays,
    OddDates,
    OddWeeks,
    Rolled,
    Rota,
    SaturdayIs,
    SixDayWeek,
    WeekIs,
)
from cronpro.nlp.clauses.values import Clause, Clauses, Dates, Except, Extent, Start
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import labels
from cronpro.nlp.resolve.refusals import refuse_unsupported
from cronpro.nlp.resolve.rotations.overlay import SetApart, daily_unless_named, day_of, on_days

_WEEK = timedelta(7)
_DUTIES = ("workday", "restday")


def _said_once(clauses: Clauses, sort: type, context: Context) -> None:
    said = clauses.only(sort)
    if len(set(said.values(object))) > 1:
        refuse_unsupported(said.extent, context)


def _is_duty(value: object) -> bool:
    """Beside a rota, working days and days off are the speaker's own, unless a calendar is named."""
    return isinstance(value, Dates) and value.kind in _DUTIES and not value.calendar


def names_duties(clauses: Clauses) -> bool:
    return any(map(_is_duty, clauses.values(Dates)))


def _with_duties_of(calendar: str | None, clauses: Clauses) -> Clauses:
    """ "Except days off" then says nothing new."""
    idle = [
        said
        for said in clauses.all(Except)
        if all(_is_duty(item.value) for item in said.value.items) and said.value.items.days.kind == "restday"
    ]
    return Clauses(
        Clause(value._replace(calendar=calendar), extent)
        if isinstance(value, Dates) and _is_duty(value)
        else Clause(value, extent)
        for value, extent in clauses.less(*idle).without(DutyDays)
    )


def rota(clauses: Clauses, context: Context) -> SetApart:
    if not (said := clauses.first(Rota)):
        return None
    _said_once(clauses, Rota, context)
    runs = said.value.runs
    if not all(1 <= run <= LONGEST_RUN for run in runs):
        refuse_unsupported(said.extent, context)
    clauses, first = _cycle_start(clauses, said, context)
    days_on = Rotation(runs=runs, first=first)
    days_off = Rotation(runs=runs, first=first, days_off=True)
    has_duties = names_duties(clauses)

    def change(named: Days) -> Days:
        if not (has_duties and named.kind in _DUTIES):
            return named.model_copy(update={"rotation": days_on})
        own = days_on if named.kind == "workday" else days_off
        return named.model_copy(update={"rotation": own, "kind": None})

    rest = _with_duties_of("plain", clauses.without(Rota))
    return daily_unless_named(rest), on_days(change, said.extent, context)


def _cycle_start(clauses: Clauses, said: Clause[Rota], context: Context) -> tuple[Clauses, date]:
    """The first day on, and the clauses less those that name it."""
    if known := clauses.first(CycleDay):
        day, number, begun = known.value
        alike = [
            each
            for each in clauses.all(CycleDay)
            if context.words(each.extent) == context.words(known.extent)
        ]
        if not 1 <= number <= sum(said.value.runs):
            refuse_unsupported(known.extent, context)
        return clauses.less(*alike), day_of(day, context, begun=begun) - timedelta(number - 1)
    if start := clauses.first(Start):
        return clauses.less(start), day_of(start.value.point, context)
    one_day = Clauses(each for each in clauses.all(Dates) if not each.value.repeats)
    if one_day and len(one_day.days.weekdays) < 2:
        return clauses.less(*one_day), day_of(one_day, context)
    words = context.words(said.extent)
    question = Text(f'"{words}": which is the first day on?', f"“{words}”从哪一天开始算？")
    choices = [
        (Text("today", "今天"), context.today),
        (Text("tomorrow", "明天"), context.today + days.ONE_DAY),
    ]
    return clauses, context.choose("cycle_start", question, choices, None)


def six_day_week(clauses: Clauses, context: Context) -> SetApart:
    if not (said := clauses.first(SixDayWeek)):
        return None
    _said_once(clauses, SixDayWeek, context)
    saturdays = Saturdays()
    if said.value.alternates:
        clauses = _with_free_saturday(clauses)
        saturdays = Saturdays(alternate_from=_worked_saturday(clauses, said.extent, context))
        clauses = clauses.without(SaturdayIs)
    if any(
        each.items.days.weekdays == (SATURDAY,) and not each.items.days.is_dated
        for each in clauses.values(Except)
    ):
        refuse_unsupported(clauses.extent, context)  # The one day off is then a Saturday.
    named, rolls = clauses.days, clauses.has(Rolled)
    is_weekly = not (named.monthdays or named.nth or named.festival or named.every or 6 in named.weekdays)
    if not named.kind and is_weekly:
        clauses = Clauses(
            Clause(value._replace(kind="workday", daily=False) if isinstance(value, Dates) else value, extent)
            for value, extent in clauses
        )

    def change(named: Days) -> Days:
        if not (named.kind or rolls):
            refuse_unsupported(said.extent, context)
        return named.model_copy(update={"saturdays": saturdays})

    rest = _with_duties_of(said.value.calendar, clauses.without(SixDayWeek))
    return rest, on_days(change, said.extent, context, alone=bool(named.kind and SATURDAY in named.weekdays))


def _with_free_saturday(clauses: Clauses) -> Clauses:
    """Apart from the rest, 这周六不上班 is read as an exception. Here it says which Saturdays are worked."""
    for said in () if clauses.has(SaturdayIs) else clauses.all(Except):
        day = said.value.items
        if day.days.weekdays == (SATURDAY,) and day.days.period and not day.without(Dates):
            return clauses.less(said).plus([Clause(SaturdayIs(day, worked=False), said.extent)])
    return clauses


def _worked_saturday(clauses: Clauses, extent: Extent, context: Context) -> date:
    if known := clauses.first(SaturdayIs):
        day = day_of(known.value.day, context)
        if known.value.day.days.names_day and day.weekday() != SATURDAY:
            refuse_unsupported(known.extent, context)
        saturday = day + timedelta(SATURDAY - day.weekday())
        return saturday if known.value.worked else saturday + _WEEK
    coming = context.today + timedelta((SATURDAY - context.today.weekday()) % 7)
    name = labels.of_day(coming)
    question = Text(f"Do you work on {name.en}?", f"{name.zh}上班吗？")
    choices = [(Text("I work", "上班"), coming), (Text("it is a day off", "休息"), coming + _WEEK)]
    return context.choose("which_week", question, choices, extent)


def odd_weeks(clauses: Clauses, context: Context) -> SetApart:
    if not (said := clauses.first(OddWeeks)):
        return None
    _said_once(clauses, OddWeeks, context)
    if clauses.days.is_empty:
        context.ask("which_days", labels.which_day(said.extent, context), None)
    if known := clauses.first(WeekIs):
        ahead, parity = known.value
    else:
        question = Text("Is this week an odd or an even one?", "这周是单周还是双周？")
        choices = [(Text("odd", "单周"), WeekIs(0, "odd")), (Text("even", "双周"), WeekIs(0, "even"))]
        ahead, parity = context.choose("which_week", question, choices, None)
    weeks_off = (ahead + (parity != said.value.parity)) % 2
    monday = days.period_of(context.today, "week")[0] + weeks_off * _WEEK
    step = Step(unit="week", every=2, anchor=max(monday, context.today))

    def change(named: Days) -> Days:
        if named.step or named.nth:
            refuse_unsupported(said.extent, context)
        return named.model_copy(update={"step": step, "weekdays": named.weekdays or tuple(range(7))})

    return clauses.without(OddWeeks, WeekIs), on_days(change, said.extent, context, alone=True)


def odd_dates(clauses: Clauses, context: Context) -> SetApart:
    if not (said := clauses.first(OddDates)):
        return None
    _said_once(clauses, OddDates, context)

    def change(named: Days) -> Days:
        return named.model_copy(update={"parity": said.value.parity})

    return daily_unless_named(clauses.without(OddDates)), on_days(change, said.extent, context, alone=True)
