"""What several jobs said together have in common."""

from cronpro.nlp.clauses.values import (
    ANCHORS,
    BOUNDS,
    PACES,
    TIMING,
    Clause,
    Clauses,
    Clock,
    CronLine,
    Dates,
    Lead,
    SameTime,
    Zone,
)
from cronpro.nlp.frames import fit
from cronpro.nlp.frames.requests import Request
from cronpro.nlp.resolve import rotations, terms


def shared(schedules: list[Clauses], last: Request) -> list[Clauses]:
    """A later job takes the days of the one before. What closes the whole list is said of every job."""
    closing = _closing(last) if len(schedules) > 1 else Clauses()
    found: list[Clauses] = []
    for clauses in schedules:
        if clauses is not schedules[-1]:
            lacking = closing.without(Dates) if clauses.repeats else closing
            clauses = clauses.plus([each for each in lacking if fit.fits(each.value, clauses)])
        found.append(_following(clauses, found[-1]) if found else clauses)
    return found


def _closing(last: Request) -> Clauses:
    """As in "…, every week" and "… until June"."""
    after = [segment for segment in last.timings if segment.start > last.head.start]
    trailing = last.head.clauses("trailing")
    cycles = [each for each in trailing.all(Dates)[-1:] if each.value.has_cycle and not each.value.names_day]
    return (
        Clauses(clause for segment in after for clause in segment.clauses())
        .plus(trailing.only(*BOUNDS))
        .plus(cycles)
    )


def _following(clauses: Clauses, previous: Clauses) -> Clauses:
    if not clauses.has(*ANCHORS):
        return previous.plus(clauses)  # "Five minutes later"
    delay = clauses.days.delay
    if delay and delay.is_elapsed and previous.has(Clock):
        return previous.with_value(Lead(1, delay))
    if same := clauses.first(SameTime):
        clauses = clauses.less(same).plus(previous.only(*TIMING))
    if not clauses.has(Zone):
        clauses = clauses.plus(previous.only(Zone))
    return clauses if clauses.has(*PACES, CronLine) else _with_days_of(previous, clauses)


def _with_days_of(previous: Clauses, clauses: Clauses) -> Clauses:
    clauses = clauses.plus(rotations.carried_over(previous, clauses))
    if not clauses.has(Dates):
        if previous.days.delay or (previous.has(*PACES) and not previous.has(Dates)):
            return clauses
        return previous.only(Dates, *(bound for bound in BOUNDS if not clauses.has(bound))).plus(clauses)
    if terms.has_head(clauses.days) or clauses.days.months:
        return clauses
    # "Next week on Monday call, on Friday write": the week is said once.
    head = terms.head_for(clauses.days, previous.days)._replace(daily=False)
    return clauses.plus([Clause(head, clauses.days.extent)])
