"""The store as operations and the runner use it: transactions, the basic writes, and notices."""

import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from cronpro.core import progress
from cronpro.core.errors import CronproError, Language, Text
from cronpro.core.jobs import names, recipients
from cronpro.core.jobs.model import RUNNING_JOB, Job, JobSpec, Notice, Run
from cronpro.core.jobs.options import Options, new_spec
from cronpro.core.lifecycle import (
    changes,
    claims,
    creation,
    notices,
    outside_edits,
    reports,
    results,
    upkeep,
)
from cronpro.core.lifecycle.changes import Change
from cronpro.core.lifecycle.claimants import Claimants
from cronpro.core.lifecycle.creation import Saved
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.lifecycle.undo import TakenBack, take_back
from cronpro.core.operations.replies.jobs import Viewer
from cronpro.core.schedule import values
from cronpro.core.schedule.model import DAY
from cronpro.core.store import files, heartbeat, home, settings
from cronpro.core.store.header import Receipt
from cronpro.core.store.history import Runs, Stats
from cronpro.core.store.ledger import Ledger
from cronpro.core.store.rows import JobRow
from cronpro.core.store.store import Store

if TYPE_CHECKING:
    from cronpro.core.lifecycle.recovery import Plan, Restored

TEXT_KINDS = ("remind", "do")

_NOTICES_AT_ONCE = 20
_KEEP_RECEIPTS = 2 * DAY


class Engine:
    """Each change is one transaction. A front end ends each interaction with `take_notices`.

    `recipient` is who the calls are for: see `recipients`.
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None, recipient: str | None = None) -> None:
        self.recipient = recipient
        self.folder = os.path.abspath(folder) if folder else home.store_folder()
        self.store = Store(self.folder)
        self._latest: Ledger | None = None
        self._remarks: list[Notice] = []

    @contextmanager
    def transaction(self) -> Iterator[Ledger]:
        """The ledger under the lock, after upkeep. It is committed unless the block raises."""
        self._latest = None
        with files.locked(self.folder):
            ledger = self.store.load(_now())
            outside_edits.reconcile(self.store, ledger)
            upkeep.apply(ledger)
            ledger.recipient = self.recipient
            yield ledger
            if ledger.changed:
                self.store.commit(ledger)
        self._latest = ledger

    @contextmanager
    def changing(self, action: str, zone: str | None = None) -> Iterator[Ledger]:
        """A transaction that `undo` can take back. With a `zone`, that is locked as part of it."""
        old = zone and self.settings().timezone
        with self.transaction() as ledger:
            ledger.begin_change(action, (old, zone) if old and zone and old != zone else None)
            yield ledger
            # What follows at once, such as the record of a skipped fire that was due, is part of the step.
            upkeep.keep_jobs_up(ledger)
        if zone:
            self.configure("timezone", zone)

    def snapshot(self) -> Ledger:
        """The ledger as it stands now, to read. It works in a folder that cannot be written."""
        ledger = self.store.load(_now())
        if upkeep.is_due(ledger):
            try:
                with self.transaction() as kept_up:
                    return kept_up
            except CronproError:
                upkeep.apply(ledger)
        ledger.recipient = self.recipient
        self._latest = ledger
        return ledger

    # Settings

    def settings(self) -> settings.Settings:
        return settings.load(self.folder)

    def configure(self, key: str, typed: str | None) -> None:
        """None puts a setting back to its default."""
        key = settings.known_key(key)
        if typed is None and key == "timezone":
            raise values.usage("The zone can be changed, but not unset.", "时区可以更改，但不能取消。")
        recipient = recipients.checked(self.recipient) if self.recipient and key == "notify" else None
        value = None if typed is None else settings.READERS[key](typed)
        settings.change(self.folder, key, value, _now(), recipient)

    def viewer(self, language: Language | None = None) -> Viewer:
        known = self.settings()
        return Viewer(language or known.spoken, known.timezone or settings.detected_zone(), _now())

    # Jobs

    def add(self, options: Options) -> Saved:
        """One job from flags."""
        known = self.settings()
        timezone = options.zone() or known.timezone
        # A mistake in the flags is reported before a missing zone.
        spec = new_spec(options, timezone or "UTC", _now(), known.spoken)
        if timezone is None:
            command = f"`cronpro timezone {settings.detected_zone()}`"
            raise CronproError(
                "no_timezone",
                Text("No time zone is locked yet.", "还没有锁定时区。"),
                Text(
                    f"Lock yours, as in {command}, or give this job a --timezone.",
                    f"请先锁定时区，例如 {command}，或用 --timezone 为这个任务指定。",
                ),
            )
        return self.create([spec], language=known.spoken)[0]

    def create(
        self, specs: Sequence[JobSpec], *, language: Language = "en", once: str | None = None
    ) -> list[Saved]:
        """All in one write, or none. A second call with the same `once` only gives the first one's jobs."""
        with self.changing("add") as ledger:
            if (earlier := _receipt(ledger, once)) is not None:
                return [Saved(job, created=False) for job in earlier]
            _check_may_create(ledger)
            saved = creation.create(ledger, specs, language)
            _leave_receipt(ledger, once, [job for job, _ in saved])
        self._remarks += [notices.duplicate(job) for job, created in saved if not created][:_NOTICES_AT_ONCE]
        self._remarks += Claimants(self.folder, ledger.now).warning(
            [job for job, created in saved if created]
        )
        return saved

    def change(self, *wanted: Change, once: str | None = None) -> list[Job]:
        """Pauses, resumes, archives, edits, skips or runs: all in one write, or none."""
        verbs = {change.verb for change in wanted}
        with self.changing(verbs.pop() if len(verbs) == 1 else "edit") as ledger:
            if (earlier := _receipt(ledger, once)) is not None:
                return earlier
            jobs = [changes.apply(ledger, change) for change in wanted]
            _leave_receipt(ledger, once, jobs)
        started = [job for job, change in zip(jobs, wanted, strict=True) if _wants_claimant(change)]
        self._remarks += Claimants(self.folder, ledger.now).warning(started)
        return jobs

    def undo(self, step: str | None = None) -> TakenBack:
        """Takes back the latest change. Given a `step`, only if it is that one."""
        with self.transaction() as ledger:
            taken = self.undo_in(ledger, step)
        if (moved := taken.step.zones) and self.settings().timezone == moved[1]:
            self.configure("timezone", moved[0])
        return taken

    def undo_in(self, ledger: Ledger, step: str | None = None) -> TakenBack:
        """As `undo`, within a transaction or a rehearsal."""
        return take_back(ledger, step, lambda: self.store.up_to_date(Runs, ledger).runs)

    def rehearse(self) -> Ledger:
        """A ledger that is never committed, on which to try what a confirmation would do."""
        ledger = self.store.load(_now())
        upkeep.apply(ledger)
        ledger.recipient = self.recipient
        return ledger

    def confirmed(self, once: str) -> list[Job] | None:
        return _receipt(self.snapshot(), once)

    def job(self, name: str) -> Job:
        return self.snapshot().find(name)

    # Runs

    def claim(self, limit: int | None = None, kinds: Collection[str] = TEXT_KINDS) -> list[Job]:
        """Leases due work. Each job comes with its `run`, whose `claim_id` is what to report."""
        if limit is not None and limit < 0:
            raise values.bad_value("--limit", limit, "1, 10")

        def takes(row: JobRow) -> bool:
            return row.kind in kinds and not row.awaits_gate and self._is_for_caller(row)

        grace = self.beat(self._agent(), ())
        with self.transaction() as ledger:
            claims.open_due(ledger, takes, grace)
            ready = claims.ready(ledger, takes, ledger.now)[:limit]
            return [claims.lease(ledger, row.id) for row in progress.over(ready, progress.CHECKING)]

    def _agent(self) -> str:
        for_all = self.recipient == recipients.EVERYONE
        return heartbeat.GATEWAY if for_all else heartbeat.agent_of(recipients.key(self.recipient))

    def _is_for_caller(self, item: JobRow | Notice) -> bool:
        return recipients.takes(self.recipient, item.recipient)

    def beat(self, claimant: str, kinds: Collection[str]) -> float:
        """Notes that a claimant has come for these kinds, and gives how long a fire may wait for it."""
        for kind in kinds if claimant == heartbeat.RUNNER else ():
            heartbeat.record(self.folder, heartbeat.runner_of(kind), _now())
        return heartbeat.record(self.folder, claimant, _now()).grace

    def due(self) -> list[Job]:
        """The jobs that want a claimant now. Looking counts as a heartbeat, and changes none of them."""
        self.beat(self._agent(), ())
        ledger = self.snapshot()
        due = filter(self._is_for_caller, ledger.reached("due_at", ledger.now))
        return [ledger.job(row.id) for row in due if not row.awaits_gate]

    def report(self, claim_id: str, outcome: Outcome) -> reports.Report:
        with self.transaction() as ledger:
            return self.report_in(ledger, claim_id, outcome)

    def report_in(self, ledger: Ledger, claim_id: str, outcome: Outcome, job_id: str = "") -> reports.Report:
        """As `report`, within a transaction that may hold many."""
        return reports.report(
            ledger, claim_id, outcome, lambda: self.store.up_to_date(Runs, ledger).runs, job_id
        )

    def history(self, name: str | None = None) -> tuple[list[Run], list[Job]]:
        """Finished runs, newest first, and the jobs with a run open. A purged job's name still works."""
        ledger = self.snapshot()
        runs = self.store.up_to_date(Runs, ledger).runs[::-1]
        if self.recipient not in (None, recipients.EVERYONE):
            shown = {row.id for row in ledger.rows()}
            runs = [run for run in runs if run.job_id in shown]
        busy = [ledger.job(row.id) for row in ledger.rows_with("run") if ledger.shows(row)]
        if name is None:
            return runs, busy
        wanted, job_id = names.folded(name), None
        named = {run.id for run in runs if names.folded(run.job_name) == wanted}
        try:
            job_id = ledger.find(name).id
        except CronproError:
            if not named:
                raise
        own = [run for run in runs if run.id in named or run.job_id == job_id]
        return own, [job for job in busy if job.id == job_id]

    def stats(self, days: int) -> Counter[str]:
        """The counters of `Stats` over the last so many days, to the hour, and `jobs:STATE`."""
        ledger = self.snapshot()
        counts = self.store.up_to_date(Stats, ledger).since(ledger.now - days * DAY, ledger.now)
        counts.update({f"jobs:{state}": count for state, count in ledger.count_by_state().items()})
        return counts

    # The store

    def restore(self, source: str | None, agreed: Callable[["Plan"], bool]) -> "Restored":
        """Nothing that changes a job is done unless `agreed` says so. It is called under the lock."""
        from cronpro.core.lifecycle import recovery

        self._latest = None
        with files.locked(self.folder):
            return recovery.restore(self.store, source, _now(), agreed)

    def take_notices(self) -> list[Notice]:
        """What the user has not yet heard, once. The runner's own ticks do not call this."""
        remarks, self._remarks = self._remarks, []
        if os.environ.get(RUNNING_JOB):
            # Nobody reads what a job's own command is told.
            return remarks
        stored: list[Notice] = []
        # Trouble with the store is the command's to report. The notices wait until it is over.
        with suppress(CronproError):
            ledger = self._latest or self.snapshot()
            silence = Claimants(self.folder, ledger.now).silence(ledger)
            if not any(remark.code == "nothing_ticking" for remark in remarks):
                remarks += silence
            if stored := _first_few(list(filter(self._is_for_caller, ledger.header.notices))):
                with self.transaction() as ledger:
                    stored = _first_few(list(filter(self._is_for_caller, ledger.header.notices)))
                    ledger.header.notices = [each for each in ledger.header.notices if each not in stored]
                    ledger.changed = ledger.changed or bool(stored)
                stored = [results.with_text(ledger, notice) for notice in stored]
        self._latest = None
        return stored + remarks


def _now() -> float:
    return int(time.time() * 1000) / 1000


def _wants_claimant(change: Change) -> bool:
    return change.verb == "run" or bool(change.options.only_if or change.options.recipient)


def _first_few(waiting: list[Notice]) -> list[Notice]:
    rest = len(waiting) - _NOTICES_AT_ONCE
    return waiting[:_NOTICES_AT_ONCE] + ([notices.more(rest)] if rest > 0 else [])


def _receipt(ledger: Ledger, once: str | None) -> list[Job] | None:
    if once is None or once not in ledger.header.receipts:
        return None
    return [ledger.job(job_id) for job_id in ledger.header.receipts[once].jobs if job_id in ledger]


def _leave_receipt(ledger: Ledger, once: str | None, jobs: list[Job]) -> None:
    if once:
        receipt = Receipt(jobs=tuple(job.id for job in jobs), expires=ledger.now + _KEEP_RECEIPTS)
        ledger.header.receipts[once] = receipt
        ledger.changed = True


def _check_may_create(ledger: Ledger) -> None:
    parent = os.environ.get(RUNNING_JOB)
    if parent and not (parent in ledger and ledger.job(parent).policy.may_create_jobs):
        raise CronproError(
            "may_not_create",
            Text("A command that a job started may not create jobs.", "由任务启动的命令不能再创建任务。"),
            Text(
                "To allow it, edit the job that started it with --may-create-jobs.",
                "如需允许，请用 --may-create-jobs 修改（edit）启动它的任务。",
            ),
        )
