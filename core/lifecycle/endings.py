"""How fires, runs and jobs end, and what follows. The caller puts the job back in the ledger."""

from typing import Literal, NamedTuple

from cronpro.core.jobs import agenda
from cronpro.core.jobs.model import Job, LastRun, PauseReason, Run, Status, new_id
from cronpro.core.lifecycle import completion, nagging, notices
from cronpro.core.schedule.fires import Tally
from cronpro.core.schedule.model import DAY
from cronpro.core.store.ledger import Ledger

LONGEST_REPORT = 2_000
_SPENT_KEPT = 50

_CARRIED = {
    *("id", "scheduled_at", "started_at", "manual", "follow_up", "late"),
    *("undelivered", "error", "exit_status", "output"),
}


class Outcome(NamedTuple):
    """What a claimant reports of an attempt. A runner times it, leaving out time asleep.

    `unknown` says why an attempt that did not succeed may yet have done its work. `output` is the end of
    what it printed, for the history; `result` is all that it has to say, to keep and to send.
    """

    succeeded: bool
    error: str | None = None
    exit_status: int | None = None
    output: str | None = None
    duration_ms: int | None = None
    unknown: Literal["timed_out", "interrupted", "unanswered"] | None = None
    result: str | None = None

    def details(self) -> dict[str, str | int | None]:
        timed = {} if self.duration_ms is None else {"duration_ms": self.duration_ms}
        return {
            **timed,
            "error": self.error and self.error[:LONGEST_REPORT],
            "exit_status": self.exit_status,
            "output": self.output and self.output[-LONGEST_REPORT:],
        }


def new_run(ledger: Ledger, job: Job, **fields: object) -> Run:
    known = {"job_id": job.id, "job_name": job.name, "timezone": job.schedule.timezone}
    return Run.model_validate(known | {"finished_at": ledger.now} | fields)


def record_not_run(ledger: Ledger, job: Job, tally: Tally, status: Status, reason: str) -> None:
    if tally.count:
        span = {"scheduled_at": tally.first, "fires": tally.count, "last_at": tally.last}
        ledger.record(new_run(ledger, job, id=new_id(), status=status, reason=reason, **span))


def record_acknowledgement(ledger: Ledger, job: Job) -> None:
    ledger.record(
        new_run(ledger, job, id=new_id(), status="acknowledged", scheduled_at=int(ledger.now), fires=0)
    )


def drop_follow_up(ledger: Ledger, job: Job, reason: str) -> None:
    """A snooze is a fire that was promised, and so is recorded. A nag only stops."""
    if at := job.snoozed_until:
        snooze = {"scheduled_at": at, "manual": True, "follow_up": "snooze"}
        ledger.record(new_run(ledger, job, id=new_id(), status="skipped", reason=reason, **snooze))
    job.snoozed_until = job.nag_at = None


def advance_cursor(ledger: Ledger, job: Job, until: float) -> Tally:
    """Moves the cursor on, recording the fires that were to be skipped. The caller accounts for the rest."""
    owed = agenda.unhandled(job, until)
    record_not_run(ledger, job, agenda.skipped(job, until), "skipped", "requested")
    record_not_run(ledger, job, agenda.paused(job, until), "skipped", "paused")
    job.cursor = max(job.cursor, int(until))
    drop_spent(job)
    return owed


def drop_spent(job: Job) -> None:
    """The skips, pauses and moves that the cursor has passed."""
    if spent := tuple(skip for skip in job.skips if skip[1] <= job.cursor):
        job.skips = tuple(skip for skip in job.skips if skip[1] > job.cursor)
        update_past(job, skips=(job.past.skips + spent)[-max(_SPENT_KEPT, len(spent)) :])
    if over := sum(pause.stop - 1 <= job.cursor for pause in job.pauses):
        spend_pauses(job, over)
    if made := tuple(move for move in job.moves if max(move.origin, move.to) <= job.cursor):
        job.moves = tuple(move for move in job.moves if move not in made)
        update_past(job, moves=(job.past.moves + made)[-_SPENT_KEPT:])


def spend_pauses(job: Job, count: int) -> None:
    spent = tuple(dict.fromkeys(job.past.pauses + job.pauses[:count]))
    update_past(job, pauses=spent[-_SPENT_KEPT:])
    job.pauses = job.pauses[count:]


def update_past(job: Job, **past: object) -> None:
    job.past = job.past.model_copy(update=past)


def skip_until(ledger: Ledger, job: Job, until: float, reason: str) -> None:
    record_not_run(ledger, job, advance_cursor(ledger, job, until), "skipped", reason)


def close_run(ledger: Ledger, job: Job, status: Status, reason: str | None = None, **details: object) -> Run:
    """Ends the open run, with all that follows from how it went."""
    if status == "unknown" and job.run and job.run.stopped:
        reason, details["error"] = "stopped", None
    run = _record(ledger, job, status, reason, **details)
    if run.attempts and status != "skipped":
        count_result(ledger, job, run)
    return run


def _record(ledger: Ledger, job: Job, status: Status, reason: str | None, **details: object) -> Run:
    opened, job.run = job.run, None
    assert opened
    if opened.lease_until and opened.attempt_started_at and status != "unknown":
        details.setdefault("duration_ms", max(round(1000 * (ledger.now - opened.attempt_started_at)), 0))
    carried = opened.model_dump(include=_CARRIED)
    carried["sent"] = status == "success" and (job.kind == "remind" or opened.delivering)
    run = new_run(ledger, job, **carried | details, status=status, reason=reason, attempts=opened.attempt)
    ledger.record(run)
    return run


def _note_latest(job: Job, run: Run) -> None:
    job.last_run = LastRun(
        id=run.id,
        status=run.status,
        finished_at=run.finished_at,
        retries=run.retries,
        sent=run.sent,
        stopped=run.reason == "stopped",
    )
    job.successes += run.status == "success"
    job.failures += run.status == "failed"


def count_result(ledger: Ledger, job: Job, run: Run) -> None:
    """Takes the job's latest run into its streak, its state and the notices."""
    last = job.last_run
    unknown_before = last is not None and last.status == "unknown" and not last.stopped
    _note_latest(job, run)
    spent = job.schedule.is_one_off and not agenda.has_fire(job, job.cursor)
    if run.status == "success":
        job.streak = 0
        if not run.follow_up:
            completion.restart_count(job, run.finished_at)
        nagging.plan_next(job, run)
        if job.state == "paused" and not agenda.has_fire(job, ledger.now):
            archive(ledger, job)
        return
    if run.status == "failed":
        job.streak += 1
    if spent and job.state != "archived":
        pause(job, "failed" if run.status == "failed" else "unknown")
        ledger.notify(notices.one_off_paused(job, run))
    elif run.reason == "stopped":
        return
    elif run.status == "unknown":
        ledger.notify(notices.unknown(job, run, run.reason, send=job.kind == "remind" or not unknown_before))
    else:
        if job.streak == 1 or _is_a_day_since_the_alarm(job, run):
            job.alarmed_for = run.scheduled_at
            ledger.notify((notices.failed if job.streak == 1 else notices.still_failing)(job, run))
        if job.state == "active" and 0 < job.policy.circuit_breaker <= job.streak:
            pause(job, "breaker")
            ledger.notify(notices.breaker(job, run))


def _is_a_day_since_the_alarm(job: Job, run: Run) -> bool:
    """Where no breaker will speak up. By fires, since a daily job's runs do not end 24 hours apart."""
    return not job.policy.circuit_breaker and abs(run.scheduled_at - job.alarmed_for) >= DAY


def cancel_waiting_run(ledger: Ledger, job: Job, reason: str) -> None:
    """Ends a run that is waiting, which is no cause for alarm. One that is leased is left to report."""
    job.run_again = False
    if job.run and not job.run.lease_until:
        run = _record(ledger, job, job.run.outcome or "skipped", reason)
        if run.status != "skipped":
            _note_latest(job, run)


def pause(job: Job, reason: PauseReason, until: int | None = None) -> None:
    job.state, job.pause_reason, job.paused_until = "paused", reason, until


def activate(ledger: Ledger, job: Job, since: float) -> None:
    """Nothing from before `since` is caught up."""
    if job.state == "archived":
        job.cursor = max(job.cursor, int(since))
    skip_until(ledger, job, since, "paused")
    job.state, job.streak = "active", 0
    job.pause_reason = job.paused_until = job.archived_at = None
    update_past(job, ran_out=False)


def archive(ledger: Ledger, job: Job) -> None:
    skip_until(ledger, job, ledger.now, "paused" if job.state == "paused" else "archived")
    drop_follow_up(ledger, job, "archived")
    job.state, job.archived_at, job.skips, job.pauses = "archived", int(ledger.now), (), ()
    job.pause_reason = job.paused_until = None
    update_past(job, ran_out=False)


def put_or_retire(ledger: Ledger, job: Job, *, missed: bool = False) -> None:
    """Puts the job back. An active one with no next fire, open run or follow-up is over.

    `missed` says that its last fire went by without running, which a one-off must not hide.
    """
    ledger.put(job)
    goes_on = job.next_at is not None or job.run or job.run_again or job.follow_up_at
    if goes_on or job.state != "active" or agenda.has_fire(job, job.cursor):
        return
    if missed and job.schedule.is_one_off:
        pause(job, "missed")
        ledger.notify(notices.one_off_paused(job, None))
    else:
        if job.skips:
            advance_cursor(ledger, job, job.skips[-1][1])
        archive(ledger, job)
        update_past(job, ran_out=True)
    ledger.put(job)
