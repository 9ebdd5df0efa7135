"""A runner's work in hand: what it has claimed, the threads that carry it out, and what is yet to report."""

import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import NamedTuple, Protocol

from cronpro.core.errors import CronproError, Text
from cronpro.core.jobs import Job, Notice
from cronpro.core.lifecycle import claims, holders
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.runner import commands, outbox
from cronpro.core.runner.duties import Duties, Lane
from cronpro.core.service import Scheduler
from cronpro.core.store import presence
from cronpro.core.store.ledger import Ledger

# A command that no runner waits for sends no word when it ends.
_CHECK_ON_STRAYS = 1.0


class Log(Protocol):
    def finished(self, job: Job, outcome: Outcome) -> None: ...

    def left(self, kind: str, names: list[str]) -> None:
        """Jobs are due that only an agent can take."""

    def trouble(self, error: CronproError) -> None: ...


class Outlook(NamedTuple):
    """`again_at` is when time alone next gives the runner something to do. `queue`: runs wait for room."""

    again_at: float
    queue: bool


class Shift:
    """Only `wake` and `stopping` are for other threads."""

    def __init__(self, scheduler: Scheduler, log: Log) -> None:
        self.stopping = Event()
        self.threads = 0
        self.unreported: list[tuple[Job, Outcome]] = []
        self._scheduler, self._folder, self._log = scheduler, scheduler.folder, log
        self._holder = presence.Holder(self._folder)
        self._endings: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._working: dict[str, Lane] = {}
        self._ending_strays: set[str] = set()
        self._sent: list[Notice] = []
        self._sending = False
        self._left: set[tuple[str, float]] = set()

    def claim(
        self, duties: Duties, grace: float | None, by: float = math.inf, *, report: bool = False
    ) -> Outlook:
        """Leases and starts what there is room for, of what was ready `by` then. No `grace` opens no run.

        With `report`, the same write takes the news.
        """
        with self._scheduler.transaction() as ledger:
            self._holder.appear()
            if not ledger.changed:
                presence.sweep(self._folder, holders.held(ledger))
            strays = self._check_on_others(ledger)
            if report:
                self._report_in(ledger)
            if grace is not None:
                claims.open_due(ledger, duties.lanes, grace)
            taken, queue, blocked = self._lease(ledger, duties, min(by, ledger.now))
            notices = outbox.take(ledger) if duties.channels.names() and not self._sending else []
        if report:
            self.unreported, self._sent = [], []
        for job in taken:
            self._working[job.id] = duties.lanes[job.kind]
            self._spawn(partial(duties.perform, job, self.stopping), partial(self._finish, job))
        if notices:
            self._sending = True
            body = "\n".join(notice.message.in_(duties.language) for notice in notices)
            self._spawn(partial(duties.channels.deliver, "cronpro", body), partial(self._note_sent, notices))
        self._mention_left(ledger, duties)
        again_at = ledger.now + _CHECK_ON_STRAYS if strays or blocked else math.inf
        return Outlook(min(again_at, _next_moment(ledger)), queue)

    def _check_on_others(self, ledger: Ledger) -> bool:
        """Settles what dead runners left, and says whether any other runner's attempt is still going."""
        going, in_hand = False, {*self._working, *(job.id for job, _ in self.unreported)}
        for job_id, holder in holders.held(ledger).items():
            # Its own lease can outlast its report, if the job's record was unreadable just then.
            own = holder == self._holder.name
            if (own and job_id in in_hand) or holders.end_if_abandoned(
                ledger, ledger.job(job_id), disowned=own
            ):
                continue
            going, trace = True, presence.trace(self._folder, job_id)
            overdue = trace and trace.is_live and trace.deadline <= time.monotonic()
            if trace and trace.group and overdue and not presence.is_alive(self._folder, holder):
                self._end_stray(job_id, trace.group)
        return going

    def _end_stray(self, job_id: str, group: int) -> None:
        def end() -> Outcome:
            commands.end_stray(self._folder, job_id, group)
            return Outcome(False)

        if job_id not in self._ending_strays:
            self._ending_strays.add(job_id)
            self._spawn(end, lambda _: self._ending_strays.discard(job_id))

    def _lease(self, ledger: Ledger, duties: Duties, by: float) -> tuple[list[Job], bool, bool]:
        """The jobs leased; whether any waits for room; and whether any waits for its last command to end."""
        busy = Counter(self._working.values())
        for job_id, holder in holders.held(ledger).items():
            if holder != self._holder.name:
                busy[duties.lanes.get(ledger.records[job_id]["kind"], "message")] += 1
        taken, queue, blocked = [], False, False
        for raw in claims.ready(ledger, duties.lanes, by):
            lane = duties.lanes[raw["kind"]]
            if busy[lane] >= duties.caps[lane]:
                queue = True
            # A restore or a `done` by hand can close a run whose command is still going.
            elif raw["id"] in self._working or (
                (trace := presence.trace(self._folder, raw["id"])) and trace.is_live
            ):
                blocked = True
            elif not duties.leaves(raw):
                busy[lane] += 1
                taken.append(claims.lease(ledger, raw["id"], self._holder.name))
        return taken, queue, blocked

    def _mention_left(self, ledger: Ledger, duties: Duties) -> None:
        left = [raw for raw in ledger.reached("due_at", ledger.now) if raw["kind"] not in duties.lanes]
        fresh = [raw for raw in left if (raw["id"], raw["due_at"]) not in self._left]
        self._left = {(raw["id"], raw["due_at"]) for raw in left}
        for kind in dict.fromkeys(raw["kind"] for raw in fresh):
            self._log.left(kind, [raw["name"] for raw in fresh if raw["kind"] == kind])

    def send(self, duties: Duties, words: Text) -> None:
        """Tells the user of something that cannot be stored."""
        if duties.channels.names():
            self._spawn(
                partial(duties.channels.deliver, "cronpro", words.in_(duties.language)), lambda _: None
            )

    def _spawn(self, work: Callable[[], Outcome], then: Callable[[Outcome], None]) -> None:
        def carry_out() -> None:
            try:
                outcome = work()
            except Exception as error:
                # Its words could quote anything. An attempt that never ended would hold its job for good.
                outcome = Outcome(False, type(error).__name__)
            self._endings.put(partial(ended, outcome))

        def ended(outcome: Outcome) -> None:
            self.threads -= 1
            then(outcome)

        self.threads += 1
        Thread(target=carry_out, daemon=True).start()

    def _finish(self, job: Job, outcome: Outcome) -> None:
        del self._working[job.id]
        self.unreported.append((job, outcome))
        self._log.finished(job, outcome)

    def _note_sent(self, notices: list[Notice], outcome: Outcome) -> None:
        self._sending = False
        if outcome.succeeded:
            self._sent += notices
        else:
            message = Text(
                f"A notice was not delivered: {outcome.error}.", f"通知未能送达：{outcome.error}。"
            )
            self._log.trouble(CronproError("not_delivered", message))

    def wake(self) -> None:
        """Safe in a signal handler."""
        self._endings.put(lambda: None)

    def wait(self, seconds: float) -> bool:
        """Takes in all the work that has ended, waiting so long for the first. Says whether any had."""
        try:
            self._endings.get(timeout=max(seconds, 0))()
        except Empty:
            return False
        while not self._endings.empty():
            self._endings.get()()
        return True

    def gather(self, seconds: float) -> None:
        """Waits up to so long for all the work in hand to end."""
        deadline = time.monotonic() + seconds
        while self.threads and (left := deadline - time.monotonic()) > 0:
            self.wait(left)

    @property
    def has_news(self) -> bool:
        return bool(self.unreported or self._sent)

    def report(self) -> None:
        """All in one write. If that fails, everything is kept for the next call."""
        if not self.has_news:
            return
        with self._scheduler.transaction() as ledger:
            self._report_in(ledger)
        self.unreported, self._sent = [], []

    def _report_in(self, ledger: Ledger) -> None:
        outbox.sent(ledger, self._sent)
        for job, outcome in self.unreported:
            assert job.run
            # The job may have been taken out of jobs.json since.
            with suppress(CronproError):
                self._scheduler.report_in(ledger, job.run.claim_id, outcome, job.id)

    def close(self) -> None:
        self._holder.leave()


def _next_moment(ledger: Ledger) -> float:
    moments = [notice.send_at or 0 for notice in ledger.header.notices]
    for field in ("due_at", "next_at", "upkeep_at"):
        moments += [raw.get(field, 0) for raw in ledger.records.values()]
    return min((moment for moment in moments if moment > ledger.now), default=math.inf)
