"""Locking another zone, and taking the jobs' clock times along."""

from collections.abc import Sequence

from cronpro.core import progress
from cronpro.core.lifecycle import travel
from cronpro.core.operations.configuration import Zone, lock_zone
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.replies.jobs import JobView
from cronpro.core.schedule import zones


class Travelled(Zone):
    """`jobs` were moved. Those that are in some other zone are `left`, by name, with that zone."""

    jobs: Sequence[JobView]
    left: dict[str, str]


def move_jobs(engine: Engine, zone: str, origin: str | None = None, *, commands: bool = True) -> Travelled:
    """It moves the jobs of `origin`, or else of the zone that was locked: any other was chosen on purpose."""
    timezone = zones.find(zone)
    origin = zones.find(origin) if origin else engine.settings().timezone
    moved, left = [], {}
    with engine.changing("timezone", timezone) as ledger:
        for job in progress.over(list(ledger.jobs("active", "paused")), progress.WORKING_OUT):
            if job.schedule.timezone == timezone:
                continue
            if job.schedule.timezone == origin and (commands or not job.exec):
                travel.move_to_zone(ledger, job, timezone)
                moved.append(job)
            else:
                left[job.name] = job.schedule.timezone
    return {**lock_zone(engine, None), "changed": True, "jobs": engine.viewer().many(moved), "left": left}
