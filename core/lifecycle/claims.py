"""Turning due fires into runs, and leasing them. Start-up, waking and clock jumps all come this way."""

from collections.abc import Container

from cronpro.core import agenda
from cronpro.core.jobs import END_OF_TIME, Job, OpenRun, new_id
from cronpro.core.lifecycle import endings, notices
from cronpro.core.store.ledger import Ledger


def open_manual_run(ledger: Ledger, job: Job) -> None:
    job.run = OpenRun(id=new_id(), scheduled_at=int(ledger.now), ready_at=int(ledger.now), manual=True)
    job.run_again = False


def open_due(ledger: Ledger, kinds: Container[str], grace: float) -> list[Job]:
    """Gives each due job of these kinds its run, and returns those that are ready, longest waiting first.

    Every run is opened, whether or not it is then leased, so that waiting behind others is never a miss.
    """
    ready, missed = [], {}
    for raw in ledger.reached("due_at", ledger.now):
        if raw["kind"] not in kinds:
            continue
        job = ledger.job(raw["id"])
        if job.next_at is not None and job.next_at <= ledger.now and not (job.run and not job.run.outcome):
            if job.run and job.run.outcome:
                endings.close(ledger, job, job.run.outcome, "next_fire")
            lost = _fire(ledger, job, grace) if job.state == "active" else 0
            endings.settle(ledger, job, missed=True)
            if lost and job.pause_reason != "missed":
                missed[job.name] = lost
        if job.run and job.run.ready_at <= ledger.now:
            ready.append(job)
    if missed:
        ledger.notify(notices.missed(missed))
    return sorted(ready, key=lambda job: job.run.ready_at if job.run else 0)


def _fire(ledger: Ledger, job: Job, grace: float) -> int:
    """Makes one run of the fires that are due, and returns how many were missed."""
    now = ledger.now
    due = agenda.owed(job, now)
    assert due.first is not None and due.last is not None
    # A fire that waited for the job's own earlier run was not missed.
    busy_until = min(job.released_at, now)
    late = now - max(due.first, busy_until) > grace
    if job.policy.catch_up == "skip" and now - max(due.last, busy_until) > grace:
        endings.record_unrun(ledger, job, endings.advance(ledger, job, now), "missed", "nothing_ticking")
        return due.count
    earlier = endings.advance(ledger, job, due.last - 1)
    if late:
        endings.record_unrun(ledger, job, earlier, "missed", "nothing_ticking")
    else:
        endings.record_unrun(
            ledger, job, earlier, "skipped", "overlap" if due.first < busy_until else "merged"
        )
    endings.advance(ledger, job, now)
    missed = earlier.count if late else 0
    late = late and job.policy.catch_up == "once"
    job.run = OpenRun(id=new_id(), scheduled_at=due.last, ready_at=due.first, late=late, missed=missed)
    return missed


def lease(ledger: Ledger, job: Job) -> None:
    run, timeout = job.run, job.policy.timeout
    assert run
    run.attempt, run.outcome = run.attempt + 1, None
    run.started_at, run.attempt_started_at = run.started_at or ledger.now, ledger.now
    run.lease_until = ledger.now + timeout if timeout else END_OF_TIME
    ledger.put(job)
