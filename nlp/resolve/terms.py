"""Pairs days with times. "Mondays 9am and Fridays 5pm" is two terms; "9am and 5pm on Mondays" is one."""

from itertools import pairwise

from cronpro.nlp.clauses.values import (
    DAY_LISTS,
    NO_DATES,
    PACES,
    TIMES,
    TIMING,
    And,
    BusinessHours,
    Clauses,
    Clock,
    CronLine,
    Dates,
    Hours,
    Pace,
    Parts,
)

# One set of days says each of these once.
_ONE_EACH = ("offset", "period", "delay", "festival", "holiday", "kind", "numeric", "stamp", "year", "every")


def _said_twice(days: Dates, more: Dates, fields: tuple[str, ...]) -> bool:
    if days is NO_DATES:
        return False
    pairs = ((getattr(days, name), getattr(more, name)) for name in fields)
    return any(one not in (None, ()) and other not in (None, ()) and one != other for one, other in pairs)


def _days_come_first(term: Clauses) -> bool:
    return Clauses(term.only(Dates, *TIMING)[:1]).has(Dates)


def _time_comes_next(ahead: Clauses) -> bool:
    return Clauses(ahead.only(Dates, And, *TIMES)[:1]).has(*TIMES)


def _starts_days(term: Clauses, days: Dates, ahead: Clauses) -> bool:
    """Whether these days are a set of their own."""
    have = term.days
    if _said_twice(have, days, _ONE_EACH) or (have.monthdays and have.months and days.months):
        return True
    after_a_time = term.only(Dates, *TIMING)[-1:] != term.only(Dates)[-1:] and _days_come_first(term)
    another_repeat = days.daily and have.repeats and _time_comes_next(ahead)
    if not (after_a_time and (days.names_day or another_repeat)):
        return False
    has_its_own_time = _time_comes_next(ahead) and term.has(*TIMES) and (have.names_day or have.daily)
    takes_the_last_time = (
        have.daily and len(term.all(Clock)) > 1 and len(days.weekdays) < 5 and not ahead.has(Dates)
    )
    return _said_twice(have, days, DAY_LISTS) or has_its_own_time or takes_the_last_time


def _starts_times(term: Clauses, value: object, ahead: Clauses) -> bool:
    if isinstance(value, Pace | Hours | CronLine) and term.has(type(value)):
        return True
    if not (isinstance(value, TIMES) and term.has(*TIMES)):
        return False
    after_days = isinstance(term.only(Dates, *TIMES)[-1].value, Dates)
    return (after_days and ahead.has(Dates)) or isinstance(value, Clock) != term.has(Clock)


def _follows_listed_time(terms: list[Clauses], value: object, ahead: Clauses) -> bool:
    """In "Mondays at 8 and 9, Fridays at 5", the 9 is still Monday's."""
    if not (isinstance(value, Dates) and terms[-1].has(Clock) and not terms[-1].has(Dates)):
        return False
    return _days_come_first(terms[0]) and _time_comes_next(ahead.without(Dates))


def _split(clauses: Clauses) -> list[Clauses]:
    """At each "and", and wherever something is said for the second time."""
    terms = [Clauses()]
    for index, clause in enumerate(clauses):
        term, ahead = terms[-1], Clauses(clauses[index + 1 : index + 9])
        if isinstance(clause.value, And):
            terms.append(Clauses())
        elif isinstance(clause.value, Dates) and _starts_days(term, clause.value, ahead):
            # In "weekdays at 7, 9 on Saturdays" the last time goes with the days after it.
            moved = term.all(Clock)[-1:] if len(term.all(Clock)) > 1 and not ahead.has(*TIMES) else []
            terms[-1:] = [term.less(*moved), Clauses([*moved, clause])]
        elif _starts_times(term, clause.value, ahead) or _follows_listed_time(terms, clause.value, ahead):
            terms.append(Clauses([clause]))
        else:
            terms[-1] = term.plus([clause])
    return [term for term in terms if term]


def has_head(days: Dates) -> bool:
    """Whether the days say by themselves how often, or in which week or year."""
    return days.has_cycle or days.repeat or days.is_dated or bool(days.which)


def head_for(days: Dates, other: Dates) -> Dates:
    """What days in a list take from others, as Friday does in "every Monday 9am and Friday 5pm"."""
    by_weekday = (days.weekdays or days.kind) and not days.nth
    if by_weekday and not (other.weekdays or other.kind or other.repeat):
        return Dates()
    return Dates(
        every=other.every,
        twofold=other.twofold,
        daily=other.daily,
        repeat=other.repeat,
        habit=other.habit,
        period=other.period,
        year=other.year,
        which=other.which,
        per=days.per or other.per,
        lunar=other.lunar,
        months=other.months if days.monthdays and not days.months else (),
    )


def _sharing_heads(terms: list[Clauses]) -> list[Clauses]:
    dated = [index for index, term in enumerate(terms) if term.has(Dates)]
    for earlier, later in pairwise(dated):
        if not has_head(terms[later].days):
            terms[later] = terms[later].with_value(head_for(terms[later].days, terms[earlier].days))
    for later, earlier in pairwise(reversed(dated)):
        # "March 1 and September 1 every year"
        named, *trailing = terms[later].values(Dates)
        head_trails = (trailing or named.year) and not has_head(named._replace(year=None))
        if head_trails and not has_head(terms[earlier].days):
            head = head_for(terms[earlier].days, terms[later].days)._replace(months=())
            terms[earlier] = terms[earlier].with_value(head)
    return terms


def listed(clauses: Clauses) -> list[Clauses]:
    """The items of a list of days, each with what it shares with the others."""
    return _sharing_heads(_split(clauses))


def paired(clauses: Clauses) -> list[Clauses]:
    terms = listed(clauses)
    if len(terms) == 1:
        return terms
    joined: list[Clauses] = []
    waiting = Clauses()
    for term, following in zip(terms, [*terms[1:], None], strict=True):
        if term.has(Dates, CronLine):
            if waiting and _days_come_first(term) and term.has(*TIMING):
                joined.append(waiting)
                waiting = Clauses()
            joined.append(_and(waiting, term))
            waiting = Clauses()
        elif not joined or (
            following and not _days_come_first(joined[-1]) and not _days_come_first(following)
        ):
            waiting = _and(waiting, term)
        else:
            joined[-1] = _and(joined[-1], term)
    return _sharing_times(joined + [waiting] * bool(waiting))


def _and(term: Clauses, more: Clauses) -> Clauses:
    return term.with_value(And()).plus(more) if term else more


def _is_that_night(term: Clauses, later: list[Clauses]) -> bool:
    """ "Tonight and tomorrow night at 9"."""
    night = [Parts(("night",))]
    clock = later[0].first(Clock) if later else None
    if term.only(*TIMING).values(object) != night or not clock or clock.value.parts:
        return False
    return later[0].values(Parts) == night or (clock.value.half == "pm" and 6 <= clock.value.hour < 12)


def _sharing_times(terms: list[Clauses]) -> list[Clauses]:
    shared = []
    timed = [(index, term) for index, term in enumerate(terms) if term.has(*TIMING)]
    for index, term in enumerate(terms):
        before = [each for place, each in reversed(timed) if place < index]
        after = [each for place, each in timed if place > index]
        later = list(filter(_days_come_first, after))
        wanted: tuple[type, ...] = ()
        if not (term.has(*TIMING, CronLine) or (term.days.delay and term.days.delay.is_elapsed)):
            wanted = (*TIMING, And)
        elif _is_that_night(term, later):
            wanted = (Clock,)
        elif term.has(Hours, BusinessHours) and not term.has(Pace):
            wanted = PACES
        source = next((each for each in later + before + after if each.without(And).has(*wanted)), Clauses())
        shared.append(term.plus(source.only(*wanted)))
    return shared


def between_ands(term: Clauses) -> list[Clauses]:
    chunks = [Clauses()]
    for clause in term:
        if isinstance(clause.value, And):
            chunks.append(Clauses())
        else:
            chunks[-1] = chunks[-1].plus([clause])
    return chunks
