"""Spells out what clauses only imply together. Each step gives a job's clauses back clearer."""

from collections.abc import Callable

from cronpro.core.schedule.model import DAY
from cronpro.nlp.clauses.values import (
    ANCHORS,
    PACES,
    Clause,
    Clauses,
    Clock,
    Dates,
    Hours,
    Lasting,
    Lead,
    Length,
    Pace,
    Parts,
    SameTime,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import implied_bounds
from cronpro.nlp.resolve.clocks import stated
from cronpro.nlp.resolve.refusals import refuse_unsupported


def _same_time_is_now(clauses: Clauses, context: Context) -> Clauses:
    same = clauses.first(SameTime)
    if not same:
        return clauses
    if clauses.days.period and not clauses.days.names_day:
        clauses = clauses.with_value(Dates(offset=0))  # "This time next week"
    return clauses.replaced(same, Clock(context.now.hour, context.now.minute, exact=True))


def _in_24_hours(clauses: Clauses, context: Context) -> Clauses:
    """Who says 19:00 or 08:30 means the morning by 10:00."""
    said = [*clauses.values(Clock), *(end for hours in clauses.values(Hours) for end in hours)]
    if not any((clock.exact or clock.hour > 12) and not (clock.half or clock.parts) for clock in said):
        return clauses

    def exact(value: object) -> object:
        if isinstance(value, Hours):
            return Hours(*(end._replace(exact=end.exact or end.hour >= 7) for end in value))
        return value._replace(exact=True) if isinstance(value, Clock) and value.hour >= 7 else value

    return Clauses(Clause(exact(value), extent) for value, extent in clauses)


def _nights_give_the_time(clauses: Clauses, context: Context) -> Clauses:
    """ "For 3 nights at 10": the nights say which ten, and stand for a time if there is none."""
    lasting = clauses.first(Lasting)
    if not (lasting and lasting.value.length.part) or clauses.has(Parts, Hours, *PACES):
        return clauses
    if any(stated(clock) is not None for clock in clauses.values(Clock)):
        return clauses
    return clauses.plus([Clause(Parts((lasting.value.length.part,)), lasting.extent)])


def _times_say_it_all(clauses: Clauses, context: Context) -> Clauses:
    """ "Every 12 hours, at 8am and 8pm", if there are as many times as the pace gives."""
    pace, count = clauses.first(Pace), len(clauses.all(Clock))
    if not pace or count < 2:
        return clauses
    if pace.value.every.seconds * count != DAY:
        refuse_unsupported(clauses.extent, context)
    return clauses.replaced(pace, Dates(daily=True))


def _later_is_from_now(clauses: Clauses, context: Context) -> Clauses:
    """ "10 minutes later", with nothing before it."""
    lead = clauses.first(Lead)
    if not lead or lead.value.direction < 0 or clauses.has(*ANCHORS):
        return clauses
    if context.words(lead.extent).endswith("after"):  # Something else, which is not named
        return clauses
    return clauses.replaced(lead, Dates(delay=lead.value.length))


def _dates_say_it_all(clauses: Clauses, context: Context) -> Clauses:
    """ "Quarterly, on 31 March, 30 June…"."""
    dated = [days for days in clauses.values(Dates) if days.months and days.monthdays]
    cycle = next((said for said in clauses.all(Dates) if said.value.every), None)
    if len(dated) < 2 or not cycle or not 0 < (cycle.value.every or Length("")).months < 12:
        return clauses
    return clauses.replaced(cycle, cycle.value._replace(every=None, repeat=True))


_STEPS: tuple[Callable[[Clauses, Context], Clauses], ...] = (
    _same_time_is_now,
    _in_24_hours,
    _nights_give_the_time,
    implied_bounds.first_time_is_the_start,
    implied_bounds.excepted_day_has_its_time,
    implied_bounds.open_ends_are_bounds,
    implied_bounds.date_beside_repeat_is_start,
    _times_say_it_all,
    implied_bounds.bounding_times_are_hours,
    implied_bounds.time_belongs_to_schedule,
    _later_is_from_now,
    implied_bounds.bounds_imply_days,
    _dates_say_it_all,
)


def spelled_out(clauses: Clauses, context: Context) -> Clauses:
    for step in _STEPS:
        clauses = step(clauses, context)
    return clauses
