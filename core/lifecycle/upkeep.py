"""What time alone does to jobs. It runs first in every transaction, so nothing depends on a daemon."""

from cronpro.core import agenda, progress
from cronpro.core.jobs import END_OF_TIME, Job
from cronpro.core.lifecycle import claims, endings, holders, notices, reports, review
from cronpro.core.store.ledger import CLOCK_SLACK, Ledger


def is_due(ledger: Ledger) -> bool:
    return ledger.unchecked is not None or _set_back(ledger) or bool(ledger.reached("upkeep_at", ledger.now))


def _set_back(ledger: Ledger) -> bool:
    return ledger.now < ledger.header.written_at - CLOCK_SLACK


def keep_up(ledger: Ledger) -> None:
    if ledger.unchecked is not None:
        review.review(ledger)
    if _set_back(ledger):
        _follow_clock_back(ledger, ledger.header.written_at - ledger.now)
    for raw in progress.over(ledger.reached("upkeep_at", ledger.now), progress.CHECKING):
        _keep_job_up(ledger, ledger.job(raw["id"]))


def _follow_clock_back(ledger: Ledger, gap: float) -> None:
    """Leases and retries are elapsed time, and move with the clock. Cursors stay, so nothing repeats."""
    ledger.notify(notices.clock_set_back(gap))

    def moved(moment: float) -> float:
        return moment if moment == END_OF_TIME else max(moment - gap, 1)

    busy = [raw["id"] for raw in ledger.records.values() if "run" in raw or "straggler" in raw]
    for job in map(ledger.job, busy):
        if run := job.run:
            run.ready_at = moved(run.ready_at)
            if run.lease_until and run.attempt_started_at:
                run.lease_until, run.attempt_started_at = (
                    moved(run.lease_until),
                    moved(run.attempt_started_at),
                )
        if late := job.straggler:
            job.straggler = late.model_copy(update={"lease_until": moved(late.lease_until)})
        ledger.put(job)


def _keep_job_up(ledger: Ledger, job: Job) -> None:
    now, missed = ledger.now, False
    if job.straggler and job.straggler.lease_until <= now:
        job.straggler = None
    if job.run and job.run.lease_until and job.run.lease_until <= now:
        if not job.run.holder:
            reports.lapse(ledger, job)
        elif not holders.end_if_abandoned(ledger, job):
            claims.renew(job, now)
    if job.paused_until and job.paused_until <= now:
        endings.activate(ledger, job, job.paused_until - 1)
        missed = True
    if job.state == "active" and job.skips:
        endings.advance(ledger, job, min(now, (agenda.next_stamp(job, job.cursor) or now + 1) - 1))
    if is_purgeable(job, now - agenda.KEEP_ARCHIVES):
        ledger.purge(job.id)
    else:
        reports.carry_on(ledger, job, missed=missed)


def is_purgeable(job: Job, archived_by: float) -> bool:
    return job.archived_at is not None and job.archived_at <= archived_by and not (job.run or job.straggler)
