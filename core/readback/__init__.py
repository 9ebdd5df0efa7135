"""The read-back: a schedule in words that the parser reads as the same schedule."""

from functools import cache

from cronpro.core.errors import Language
from cronpro.core.readback import parts
from cronpro.core.schedule import Schedule


@cache
def _words(language: Language) -> parts.Words:
    if language == "zh":
        from cronpro.core.readback.chinese import WORDS
    else:
        from cronpro.core.readback.english import WORDS
    return WORDS


def describe(schedule: Schedule, language: Language, *, home: str | None = None, brief: bool = False) -> str:
    """Names the zone unless it is `home`. `brief` leaves out the moment that a repeat counts from."""
    words = _words(language)
    pieces = [words.also.join(words.rule(rule, schedule) for rule in schedule.rules)]
    if day := parts.only_day(schedule):
        pieces = [words.one_day(day, pieces[0])]
    else:
        if start := parts.starting(schedule, brief):
            pieces.append(words.start.format(words.bound(start, schedule)))
        if schedule.count:
            pieces.append(words.total(schedule.count))
        elif end := schedule.end or schedule.last_day:
            pieces.append(words.end.format(words.bound(end, schedule)))
    pieces += map(words.exclusion, schedule.exceptions)
    return words.pause.join(pieces) + (
        "" if schedule.timezone == home else words.zone.format(schedule.timezone)
    )
