"""Whether two things said can be parts of one schedule. Each is given as its slots."""

from cronpro.nlp.clauses import (
    ANCHORS,
    BOUNDS,
    CYCLE,
    DATING,
    NAMED_DAY,
    PACED,
    PERIOD,
    REPEATING,
    TIME,
    TIMING,
    Slots,
)

_FROM_NOW = frozenset({"offset", "delay", "ago"})
_RECURS = CYCLE | {"repeat"}
_FILTERS = frozenset({"repeat", "habit", "kind"})


def _days_complete(have: Slots, more: Slots) -> bool:
    """ "On the 5th" completes "every month", and "on weekdays" narrows "every day"."""
    if have.isdisjoint(DATING | _RECURS) or more.isdisjoint(DATING | _RECURS):
        return True
    if (have | more) & _FROM_NOW or (have & NAMED_DAY and more & NAMED_DAY):
        return False
    if more & CYCLE:
        return have.isdisjoint(_RECURS)
    if more & NAMED_DAY:
        return bool(more & _FILTERS if have & {"daily", "repeat"} else have & (CYCLE | PERIOD))
    return bool(more & PERIOD) and have.isdisjoint(PERIOD)


def completes(have: Slots, more: Slots) -> bool:
    """Whether `more` says only what is still lacking. This is asked of phrases that stand apart."""
    twice = (
        ("cron" in have | more and have & ANCHORS and more & ANCHORS)
        or (have & TIME and more & TIME)
        or (have & PACED and more & {"clock", "parts"})
        or ("interval" in more and have & {"interval", "clock", "delay"})
        or have & more & (BOUNDS - {"except"} | {"parts"})
    )
    return not twice and _days_complete(have, more)


def clashes(have: Slots, more: Slots, *, largest_first: bool) -> bool:
    """Whether a clause goes against those just before it. Neighbours get the benefit of the doubt.

    `largest_first` is Chinese order, in which a day never follows its time.
    """
    if have & {"offset", "ago"} and more & _RECURS:
        return True
    if more.isdisjoint(DATING):
        if "parts" in more:
            return bool(have & (TIME | {"interval", "delay"}))
        return bool(
            have & more & {"interval"}
            or (more & TIME and have & (TIME | {"delay"}) and have.isdisjoint(PACED))
        )
    # "For Monday | every Sunday"
    if (have & _RECURS and more & _FROM_NOW) or (have == {"weekdays"} and more >= {"each", "weekdays"}):
        return True
    if ("adverb" in more and have & REPEATING) or (
        more <= {"monthdays", "numeric"} and have & {"daily", "offset"}
    ):
        return True
    # A single date has no room for a repeat or a second day: "June 19 | every day", "May 2 | on Monday".
    if (
        "monthdays" in have
        and have.isdisjoint(REPEATING | {"ranged"})
        and more & {"daily", "weekdays", "offset"}
        and not largest_first
    ):
        return True
    if largest_first and have & TIME and more.isdisjoint(_RECURS if have & DATING else REPEATING):
        return True
    if have.isdisjoint(TIMING) or _days_complete(have, more):
        return False
    return bool(have & _FROM_NOW or have & more & (NAMED_DAY | PERIOD) or more & (_FROM_NOW | CYCLE))
