"""How much of a job's future a calendar file holds, and in what form."""

from itertools import chain, islice, takewhile
from typing import Literal, NamedTuple

from cronpro.core import agenda, clock_runs, fires, zones
from cronpro.core.exchange import recurrence
from cronpro.core.exchange.recurrence import Series
from cronpro.core.jobs import END_OF_TIME, Job
from cronpro.core.schedule import DAY

# More fires than this in a day would swamp a calendar app. Every 15 minutes is not, even on a long day.
_MOST_A_DAY = 100


class Coverage(NamedTuple):
    """Rules less their `excluded` fires, or else `dates`. Fires go on after `through`, if that is set."""

    series: list[Series | None]
    excluded: list[int]
    dates: list[int]
    through: int | None = None
    limit: Literal["horizon", "dense"] | None = None


def coverage(job: Job, now: int, horizon: int, most: int) -> Coverage | None:
    """None if the job has no fire ahead. No list of dates is longer than `most`."""
    if job.state != "active" and not job.paused_until:
        return None
    after = max(now, job.cursor, (job.paused_until or 0) - 1)
    first = agenda.next_stamp(job, after)
    if first is None:
        return None

    def stamps(until: int, count: int) -> list[int]:
        return list(islice(chain.from_iterable(agenda.through(job, after, until)), count))

    cut = None
    if sum(map(len, agenda.through(job, first, first + DAY - 1))) >= _MOST_A_DAY:
        leading = stamps(END_OF_TIME, most + 1)
        cut = leading[most - 1] if len(leading) > most else None
    series = None if job.schedule.is_one_off else recurrence.series(job.schedule, after, cut)
    excluded = _excluded(job, after, cut, most) if series else None
    # Some readers also match an EXDATE by its UTC reading, which could hit another hour of the same rule.
    by_hour = any(each and "BYHOUR" in each.rule for each in series or ())
    if series and excluded is not None and not (excluded and by_hour):
        return Coverage(series, excluded, [], cut, "dense" if cut else None)
    schedule = job.schedule
    ends = schedule.is_one_off or schedule.end or schedule.last_day
    reach = END_OF_TIME if ends else max(horizon, first)
    dates = stamps(reach, most + 1)
    if len(dates) > most:
        return Coverage([], [], dates[:most], dates[most - 1], "dense")
    if ends or agenda.next_stamp(job, reach) is None:
        return Coverage([], [], dates)
    return Coverage([], [], dates, reach, "horizon")


def _excluded(job: Job, after: int, cut: int | None, most: int) -> list[int] | None:
    """The fires that skips and dated exceptions take from the rules, or None if they are too many."""
    schedule, tz = job.schedule, zones.zone(job.schedule.timezone)
    standing = tuple(exclusion for exclusion in schedule.exceptions if not exclusion.first)
    stretches = [
        (clock_runs.instant(exclusion.first, 0, tz), clock_runs.instant(exclusion.last, 2 * DAY, tz))
        for exclusion in schedule.exceptions
        if exclusion.first and exclusion.last
    ]
    whole, excluded = schedule.model_copy(update={"exceptions": standing}), set()
    for first, last in [*stretches, *job.skips]:
        since, until = max(first - 1, after), min(last, cut or last)
        if fires.tally(whole, since, until).count > 2 * most:
            return None
        ruled = takewhile(until.__ge__, fires.stamps(whole, since))
        excluded |= set(ruled) - set(chain.from_iterable(agenda.through(job, since, until)))
    return sorted(excluded) if len(excluded) <= most else None
