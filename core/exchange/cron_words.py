"""A cron expression in everyday words, for `show` and `import`. Its own read-back is only the expression."""

import re
from functools import lru_cache

from cronpro.core import clock_runs, cron
from cronpro.core.errors import Language
from cronpro.core.readback import describe
from cronpro.core.schedule import DAY, Cron, Days, OnDays, Schedule, Window

_MOST_TIMES = 6
_SUFFIXES = {"1": "st", "2": "nd", "3": "rd"}
# A later day means "or the month's last" in cronpro's words, and not in cron.
_IN_EVERY_MONTH = set(range(1, 29))


def of_schedule(schedule: Schedule, language: Language) -> str | None:
    """None unless the schedule has a cron rule."""
    found = [_meaning(rule.expression, language) for rule in schedule.rules if isinstance(rule, Cron)]
    return "; ".join(found) or None


@lru_cache(maxsize=16384)
def _meaning(expression: str, language: Language) -> str:
    """In cronpro's words where they fit, and otherwise in cronsim's English."""
    fields = cron.parsed(expression)
    clocks = cron.fields(expression).clocks
    every_day, every_weekday = fields.days >= set(range(1, 32)), len(fields.weekdays - {7}) == 7
    weekdays = tuple((day - 1) % 7 for day in fields.weekdays if isinstance(day, int))
    run, *others = clock_runs.as_runs(clocks)
    if (
        not (fields.day_and and (every_day or (every_weekday and fields.days <= _IN_EVERY_MONTH)))
        or len(weekdays) < len(fields.weekdays)
        or (others and len(clocks) > _MOST_TIMES)
    ):
        # cronsim writes 31th.
        return re.sub(r"\b([23]1|22|23)th", lambda day: day[1] + _SUFFIXES[day[1][1]], fields.explain())
    days = Days(
        weekdays=() if every_weekday else weekdays,
        monthdays=() if every_day else tuple(fields.days),
        months=() if len(fields.months) == 12 else tuple(fields.months),
    )
    if len(clocks) <= _MOST_TIMES:
        rule = OnDays(days=days, times=clocks)
    else:
        end = DAY - 1 if run.start == 0 and run[-1] + run.step == DAY else run[-1]
        rule = OnDays(days=days, window=Window(every=run.step, start=run.start, end=end, on_clock=True))
    return describe(Schedule(timezone="UTC", rules=(rule,)), language, home="UTC")
