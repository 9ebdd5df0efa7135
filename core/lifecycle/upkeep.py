"""What time alone does to jobs. It runs first in every transaction, so nothing depends on a daemon."""

from cronpro.core import agenda
from cronpro.core.jobs import Job
from cronpro.core.lifecycle import endings, notices, reports, review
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
    for raw in ledger.reached("upkeep_at", ledger.now):
        _keep_job_up(ledger, ledger.job(raw["id"]))


def _follow_clock_back(ledger: Ledger, gap: float) -> None:
    """Leases and retries are elapsed time, and move with the clock. Cursors stay, so nothing repeats."""
    ledger.notify(notices.clock_set_back(gap))
    for job in [ledger.job(raw["id"]) for raw in ledger.records.values() if "run" in raw]:
        if run := job.run:
            run.ready_at = max(run.ready_at - gap, 0)
            if run.lease_until and run.attempt_started_at and job.policy.timeout:
                run.lease_until = max(run.lease_until - gap, 1)
                run.attempt_started_at = max(run.attempt_started_at - gap, 1)
            ledger.put(job)


def _keep_job_up(ledger: Ledger, job: Job) -> None:
    now, missed = ledger.now, False
    if job.straggler and job.straggler.lease_until <= now:
        job.straggler = None
    if job.run and job.run.lease_until and job.run.lease_until <= now:
        reports.lapse(ledger, job)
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
