"""Jobs in replies."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, Literal, NamedTuple, NotRequired, TypeGuard

from typing_extensions import TypedDict

from cronpro.core.errors import Language
from cronpro.core.jobs import agenda, irregular
from cronpro.core.jobs.model import Job, JobSpec, Kind, LastRun, PauseReason, Policy, State, Status
from cronpro.core.operations.replies.lazy import LazyList
from cronpro.core.operations.replies.recipients import Addressed
from cronpro.core.operations.replies.runs import OpenRunView, open_run_view, success_rate
from cronpro.core.operations.replies.times import Timestamp, iso
from cronpro.core.schedule import fires, plain, readback, zones
from cronpro.core.schedule.model import Schedule

PREVIEW_FIRES = 5
# Past this many jobs a list gives one fire of each, which is already stored.
LONG_LIST = 1_000


class JobSummary(Addressed):
    name: str
    state: State | Literal["proposed"]
    task: str
    description: str
    next: list[Timestamp]


class JobDefinition(TypedDict):
    kind: Kind
    only_if: str | None
    timezone: str
    schedule: dict[str, Any]
    assumptions: list[str]
    provisional_from: int | None
    provisional: bool
    nag: int | None
    # The dates of its first four weeks, if it is not saved and no week is like the next.
    fire_days: NotRequired[list[str]]
    command: NotRequired[str]
    folder: NotRequired[str]
    variables: NotRequired[list[str]]


class JobOutline(JobSummary, JobDefinition):
    """What a job has before it is saved. `description` is the read-back of its schedule.

    Holidays are not yet published from the year `provisional_from`. It is `provisional` if it runs that long.
    A reminder with a `nag` is repeated after that many seconds, until it is acknowledged.
    `variables` are those of its command, by name alone.
    """


class LastRunView(TypedDict):
    status: Status
    finished_at: Timestamp
    retries: int


class PauseView(TypedDict):
    """A pause that lies ahead. Fires run again from `until`."""

    start: Timestamp
    until: Timestamp | None


class MoveView(TypedDict):
    """One fire, which comes at `to` in place of `origin`."""

    origin: Timestamp
    to: Timestamp


class JobLine(JobSummary):
    """As much of a job in the store as a row of a table shows."""

    pause_reason: PauseReason | None
    paused_until: Timestamp | None
    pauses: list[PauseView]
    nag_at: Timestamp | None
    open_run: OpenRunView | None
    success_rate: float | None


class JobView(JobOutline, JobLine):
    """A job in the store. `skips` are stretches of time, each as its first and last moment."""

    skips: list[list[Timestamp]]
    moves: list[MoveView]
    snoozed_until: Timestamp | None
    acknowledged_at: Timestamp | None
    last_run: LastRunView | None
    successes: int
    failures: int
    consecutive_failures: int
    policy: Policy


class SavedJob(JobView):
    """It is not `created` if the same job was there already."""

    created: bool


class JobCounts(TypedDict):
    active: int
    paused: int
    archived: int


def is_stored(job: JobOutline) -> TypeGuard[JobView]:
    return job["state"] != "proposed"


def _last_run_view(run: LastRun, timezone: str) -> LastRunView:
    return {"status": run.status, "finished_at": iso(run.finished_at, timezone), "retries": run.retries}


def lasts_into(schedule: Schedule, year: int) -> bool:
    """By its bounds, and not its fires, which are the very thing in doubt."""
    end = schedule.end and schedule.end.astimezone(zones.zone(schedule.timezone))
    return all(bound.year >= year for bound in (schedule.last_day, end) if bound)


def job_counts(count: Callable[[State], int]) -> JobCounts:
    return {"active": count("active"), "paused": count("paused"), "archived": count("archived")}


def _definition(spec: JobSpec, *, brief: bool, ended: bool) -> JobDefinition:
    unpublished = None if brief else fires.provisional_from(spec.schedule)
    definition: JobDefinition = {
        "kind": spec.kind,
        "only_if": spec.only_if.command if spec.only_if else None,
        "timezone": spec.schedule.timezone,
        "schedule": plain.written(spec.schedule),
        "assumptions": list(spec.assumptions),
        "nag": spec.nag,
        "provisional_from": unpublished,
        "provisional": unpublished is not None and not ended and lasts_into(spec.schedule, unpublished),
    }
    if spec.exec:
        definition["command"], definition["folder"] = spec.exec.command, spec.exec.folder
    if command := spec.exec or spec.only_if:
        definition["variables"] = list(command.environment)
    return definition


class Viewer(NamedTuple):
    """Who is looking, and when. `home` is the zone that read-backs need not name."""

    language: Language
    home: str
    now: float

    def proposal(self, spec: JobSpec, count: int = PREVIEW_FIRES) -> JobOutline:
        """A job that is not saved."""
        coming = islice(fires.stamps(spec.schedule, self.now), count)
        summary = self._summary(spec, "proposed", coming, brief=False)
        outline: JobOutline = {**summary, **_definition(spec, brief=False, ended=False)}
        if days := irregular.fire_days(spec.schedule, self.now):
            outline["fire_days"] = list(map(str, days))
        return outline

    def line(self, job: Job, count: int = 1, *, brief: bool = True) -> JobLine:
        timezone = job.schedule.timezone
        coming = islice(chain.from_iterable(agenda.coming(job, self.now)), count)
        return {
            **self._summary(job, job.state, coming, brief),
            "pause_reason": job.pause_reason,
            "paused_until": iso(job.paused_until, timezone),
            "pauses": [
                {"start": iso(pause.start, timezone), "until": iso(pause.until, timezone)}
                for pause in job.pauses
                if pause.stop > self.now
            ],
            "nag_at": iso(job.nag_at if job.nag else None, timezone),
            "open_run": open_run_view(job),
            "success_rate": success_rate(job.successes, job.failures),
        }

    def job(self, job: Job, count: int = PREVIEW_FIRES, *, brief: bool = False) -> JobView:
        """`brief` is for a long list: a shorter read-back, and no holiday calendar is opened."""
        timezone, last = job.schedule.timezone, job.last_run
        return {
            **self.line(job, count, brief=brief),
            **_definition(job, brief=brief, ended=job.state == "archived"),
            "skips": [[iso(end, timezone) for end in skip] for skip in job.skips],
            "snoozed_until": iso(job.snoozed_until, timezone),
            "acknowledged_at": iso(job.acknowledged_at, timezone),
            "moves": [
                {"origin": iso(move.origin, timezone), "to": iso(move.to, timezone)}
                for move in job.moves
                if move.to > job.cursor
            ],
            "last_run": _last_run_view(last, timezone) if last else None,
            "successes": job.successes,
            "failures": job.failures,
            "consecutive_failures": job.streak,
            "policy": job.policy,
        }

    def many(self, jobs: Sequence[Job]) -> Sequence[JobView]:
        """A screen that only counts them pays for none."""
        long = len(jobs) > LONG_LIST
        view = partial(self.job, count=1 if long else PREVIEW_FIRES, brief=long)
        return LazyList(lambda batch: list(map(view, batch)), jobs)

    def saved(self, job: Job, created: bool) -> SavedJob:
        return {**self.job(job), "created": created}

    def _summary(
        self, spec: JobSpec, state: State | Literal["proposed"], coming: Iterable[int], brief: bool
    ) -> JobSummary:
        schedule = spec.schedule
        return {
            "name": spec.name or spec.default_name(self.language),
            "state": state,
            "task": spec.task,
            "for": spec.recipient,
            "description": readback.describe(schedule, self.language, home=self.home, brief=brief),
            "next": [iso(stamp, schedule.timezone) for stamp in coming],
        }
