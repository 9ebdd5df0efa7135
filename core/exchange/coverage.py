"""How much of a job's future a calendar file holds, and in what form."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain, islice, takewhile
from typing import Literal, NamedTuple

from cronpro.core.exchange import date_lists, recurrence
from cronpro.core.exchange.recurrence import Series
from cronpro.core.jobs import agenda
from cronpro.core.jobs.model import END_OF_TIME, Job
from cronpro.core.schedule import fires, instants, zones
from cronpro.core.schedule.model import DAY, Schedule

# More fires than this in a day would swamp a calendar app. Every 15 minutes is not, even on a long day.
_MOST_A_DAY = 100


class Coverage(NamedTuple):
    """Repeating events, and single ones at `dates`. Fires go on after `through`, if that is set."""

    form: Literal["rrule", "dates"]
    series: Sequence[Series | None]
    dates: list[int]
    through: int | None = None
    limit: Literal["horizon", "dense"] | None = None


def coverage(job: Job, now: int, horizon: int, most: int) -> Coverage | None:
    """None if the job has no fire ahead. It has at most `most` rules, or `most` listed fires."""
    if job.state != "active" and not job.paused_until:
        return None
    after = max(now, job.cursor, (job.paused_until or 0) - 1)
    spans = agenda.spans(job, after)
    if (opening := next(spans, None)) is None:
        return None
    schedule, first = job.schedule, opening.start
    is_dense = sum(map(len, instants.up_to(chain([opening], spans), first + DAY - 1))) >= _MOST_A_DAY
    excluded = None if is_dense or schedule.is_one_off else _excluded(job, after, most)
    if job.pauses and job.pauses[-1].until is None:
        schedule = _ended_before(schedule, job.pauses[-1].start)
    if excluded is not None and (series := recurrence.series(schedule, after, excluded, most)):
        moved = [move.to for move in job.moves if move.to > after]
        return Coverage("rrule", series, [to for to in moved if agenda.next_stamp(job, to - 1) == to])
    ends = schedule.is_one_off or schedule.end or schedule.last_day
    reach = END_OF_TIME if ends else max(horizon, first)
    dates = list(islice(chain.from_iterable(agenda.through(job, after, reach)), most + 1))
    listed = Coverage("dates", *date_lists.gathered(dates[:most], zones.zone(schedule.timezone)))
    if len(dates) > most:
        return listed._replace(through=dates[most - 1], limit="dense")
    if ends or agenda.next_stamp(job, reach) is None:
        return listed
    return listed._replace(through=reach, limit="horizon")


def _ended_before(schedule: Schedule, moment: int) -> Schedule:
    end = datetime.fromtimestamp(moment - 1, zones.zone(schedule.timezone))
    return schedule.model_copy(update={"end": min(end, schedule.end or end), "count": None})


def _excluded(job: Job, after: int, most: int) -> list[int] | None:
    """The fires that skips, pauses, moves and dated exceptions take from the rules; None if too many."""
    schedule, tz = job.schedule, zones.zone(job.schedule.timezone)
    stretches = [
        (instants.instant(exclusion.first, 0, tz), instants.instant(exclusion.last, 2 * DAY, tz))
        for exclusion in schedule.exceptions
        if exclusion.first and exclusion.last
    ]
    stretches += [(pause.start, pause.until - 1) for pause in job.pauses if pause.until]
    standing = tuple(exclusion for exclusion in schedule.exceptions if not exclusion.first)
    whole = schedule.model_copy(update={"exceptions": standing}) if schedule.exceptions else schedule
    excluded = set()
    for first, until in [*stretches, *job.skips]:
        since = max(first - 1, after)
        if fires.tally(whole, since, until).count > 2 * most:
            return None
        ruled = takewhile(until.__ge__, fires.stamps(whole, since))
        excluded |= set(ruled) - set(chain.from_iterable(agenda.through(job, since, until)))
    excluded |= {move.origin for move in job.moves if move.origin > after}
    return sorted(excluded) if len(excluded) <= most else None
