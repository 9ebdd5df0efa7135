"""Jobs and their runs. Moments are epoch seconds, and fires are whole ones."""

import os
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from cronpro.core.errors import Language, Text
from cronpro.core.jobs import names, recipients
from cronpro.core.jobs.names import LONGEST_NAME
from cronpro.core.schedule import wall_clock
from cronpro.core.schedule.model import LONGEST_INTERVAL, Schedule
from cronpro.core.validation import Model

LONGEST_TASK = 10_000
MOST_JOBS = 100_000
SHORTEST_NAG = 60
END_OF_TIME = 32_503_000_000
# The runner sets this to the job's id for each command that it starts.
RUNNING_JOB = "CRONPRO_JOB"

Kind = Literal["remind", "do", "exec"]
KINDS: tuple[Kind, ...] = ("remind", "do", "exec")
State = Literal["active", "paused", "archived"]
Status = Literal["success", "failed", "unknown", "missed", "skipped", "acknowledged"]
FollowUp = Literal["snooze", "nag"]
PauseReason = Literal["user", "breaker", "failed", "unknown", "missed"]

Moment = Annotated[float, Field(ge=0, le=END_OF_TIME)]
Fire = Annotated[int, Field(ge=0, le=END_OF_TIME)]


def new_id() -> str:
    return os.urandom(6).hex()


class Policy(Model):
    """A `circuit_breaker` of 0 never trips, and a lease with no `timeout` never lapses."""

    max_retries: int = Field(default=3, ge=0, le=100)
    circuit_breaker: int = Field(default=5, ge=0, le=10_000)
    timeout: int | None = Field(default=1800, ge=1, le=LONGEST_INTERVAL)
    catch_up: Literal["once", "skip"] = "once"
    repeat_unknown: bool = False
    may_create_jobs: bool = False
    # The longest random wait, in seconds, between a fire and its run.
    jitter: int = Field(default=0, ge=0, le=LONGEST_INTERVAL)
    # Whether its output goes where reminders go. None: the handler's does, and a command's does not.
    send_output: bool | None = None


class Exec(Model):
    """A shell command, the folder that it runs in, and its standard input.

    `environment` is added to the runner's. Its SHELL, as in a crontab, takes the place of /bin/sh.
    """

    command: str = Field(min_length=1, max_length=LONGEST_TASK)
    folder: str
    environment: dict[str, str] = Field(default_factory=dict)
    stdin: str = Field(default="", max_length=LONGEST_TASK)


class JobSpec(Model):
    """What someone asked for. With no `name`, one is derived from the task on saving.

    `asked_at` is the moment that its rules were worked out from, as for "in 5 minutes".
    """

    name: str = Field(default="", max_length=LONGEST_NAME)
    kind: Kind
    task: str = Field(max_length=LONGEST_TASK)
    schedule: Annotated[Schedule, AfterValidator(wall_clock.keep_clock_times)]
    exec: Exec | None = None
    # Whose it is: see `recipients`.
    recipient: str | None = Field(default=None, min_length=1, max_length=recipients.LONGEST)
    # Its gate: a command that the runner asks before each run.
    only_if: Exec | None = None
    policy: Policy = Policy.model_construct()
    assumptions: tuple[str, ...] = ()
    asked_at: Fire | None = None
    # Seconds between the repeats of a reminder that has not been acknowledged.
    nag: int | None = Field(default=None, ge=SHORTEST_NAG, le=LONGEST_INTERVAL)

    @model_validator(mode="after")
    def _command_only_for_exec(self) -> Self:
        if (self.kind == "exec") != (self.exec is not None):
            raise ValueError("a job has a command if, and only if, its kind is exec")
        return self

    def default_name(self, language: Language) -> str:
        if self.exec and self.task == self.exec.command:
            return names.for_command(self.task)
        return names.for_task(self.task, language)

    @property
    def shareable_name(self) -> str:
        """The name to use in whatever leaves the machine."""
        return names.shareable(self.name, self.exec.command) if self.exec else self.name


class MutableModel(Model):
    """State that changes within a transaction."""

    model_config = ConfigDict(frozen=False)


class OpenRun(MutableModel):
    """One fire with its retries: leased to a claimant, or waiting for one from `ready_at`."""

    id: str
    scheduled_at: Fire
    ready_at: Moment
    # It is no fire of the schedule: the user asked for it, by `run` or as a `follow_up`.
    manual: bool = False
    follow_up: FollowUp | None = None
    late: bool = False
    missed: int = 0
    # How many earlier fires it also stands for, and the first and the latest few of those.
    earlier_count: int = 0
    earlier: tuple[Fire, ...] = ()
    attempt: int = 0
    # The attempts that were failed deliveries, and so use no retry; and when the runner makes the next.
    undelivered: int = 0
    deliver_at: Moment | None = None
    lease_until: Moment | None = None
    started_at: Moment | None = None
    attempt_started_at: Moment | None = None
    # How the latest attempt ended. It becomes the run's status if no other follows.
    outcome: Literal["failed", "unknown"] | None = None
    error: str | None = None
    exit_status: int | None = None
    output: str | None = None
    # The fire was skipped or edited away during the lease, so no attempt follows this one.
    superseded: bool = False
    # `stop` was asked for; it was opened by `run --wait`.
    stopped: bool = False
    no_retry: bool = False
    # The runner that has the lease. An agent leaves no name.
    holder: str | None = Field(default=None, pattern="^[0-9A-Za-z_-]+$")
    # The lease was taken ahead of the command's turn. Without a trace, the command has not started.
    reserved: bool = False
    # The lease is only to get the words to a person.
    delivering: bool = False
    # The lease is only to ask the job's gate; the gate has let this run through.
    gating: bool = False
    gate_passed: bool = False

    @model_validator(mode="after")
    def _lease_is_whole(self) -> Self:
        if not self.lease_until:
            self.holder = None
        elif not (self.attempt and self.attempt_started_at):
            raise ValueError("a leased run needs its attempt and attempt_started_at")
        return self

    @property
    def claim_id(self) -> str:
        return f"{self.id}-{self.attempt}"


class LastRun(Model):
    id: str
    status: Status
    finished_at: Moment
    retries: int = 0
    sent: bool = False
    stopped: bool = False


class Straggler(Model):
    """An attempt that is still at work, though an earlier one's late `done` has closed its run."""

    claim_id: str
    lease_until: Moment


class Pause(Model):
    """No fire runs from `start` up to, but not including, `until`."""

    start: Fire
    until: Fire | None = None

    @property
    def stop(self) -> int:
        return self.until or END_OF_TIME


class Move(Model):
    """The schedule's fire at `origin` comes at `to` instead."""

    origin: Fire
    to: Fire


class GateSkips(Model):
    """The fires in a row that a gate has skipped, and the id of their line in the history."""

    id: str
    first: Fire
    last: Fire
    fires: int


class Rewind(Model):
    """Where a job stood when the clock was set back from `since`."""

    since: Fire
    cursor: Fire
    pause_reason: PauseReason | None = None


class Past(Model):
    """What time has used up of a job's schedule, kept in case the clock turns out to have been wrong."""

    skips: tuple[tuple[Fire, Fire], ...] = ()
    paused_until: Fire | None = None
    pauses: tuple[Pause, ...] = ()
    moves: tuple[Move, ...] = ()
    # It was archived for having no fire left, and not by the user.
    ran_out: bool = False
    rewinds: tuple[Rewind, ...] = ()


class Job(JobSpec):
    """A saved job. Every fire up to `cursor` has been accounted for; `skips` are stretches of later ones.

    `released_at` is when its latest lease ended. `former_keys` are what `key` was before edits.
    """

    model_config = ConfigDict(frozen=False)

    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    id: str
    state: State
    created_at: Fire
    cursor: Fire
    skips: tuple[tuple[Fire, Fire], ...] = ()
    pause_reason: PauseReason | None = None
    paused_until: Fire | None = None
    # The pauses that lie ahead, in order; and the fires that were moved alone, in their new order.
    pauses: tuple[Pause, ...] = ()
    moves: tuple[Move, ...] = ()
    archived_at: Fire | None = None
    run: OpenRun | None = None
    run_again: bool = False
    straggler: Straggler | None = None
    released_at: Fire = 0
    last_run: LastRun | None = None
    streak: int = 0
    # The fire of the latest failed run that raised a notice.
    alarmed_for: Fire = 0
    successes: int = 0
    failures: int = 0
    name_given: bool = False
    former_keys: tuple[str, ...] = ()
    # The files that define it, by format, and its id in another scheduler: see `exchange.sources`.
    sources: dict[str, str] = Field(default_factory=dict)
    source_id: str | None = None
    past: Past = Past.model_construct()
    # The `due_at` for which the person has been told that no agent has come.
    unclaimed_at: Moment | None = None
    gate_skips: GateSkips | None = None
    # The gate itself is what failed last, so a quiet skip ends the streak.
    gate_failed: bool = False
    snoozed_until: Fire | None = None
    # When the reminder is next repeated, and how often it has been since its fire.
    nag_at: Fire | None = None
    nags: int = 0
    acknowledged_at: Moment | None = None

    # Derived from the rest, so that other jobs' commands need not read this one. A hand edit renews them.
    key: str = ""
    next_at: Fire | None = None
    due_at: Moment | None = None
    upkeep_at: Moment | None = None

    @property
    def follow_up_at(self) -> int | None:
        """When a snooze or a nag sends the words again."""
        return self.snoozed_until or (self.nag_at if self.nag else None)

    def open_manual_run(self, now: float) -> None:
        self.run = OpenRun(id=new_id(), scheduled_at=int(now), ready_at=int(now), manual=True)
        self.run_again = False


class Run(Model):
    """A finished run, or `fires` fires from `scheduled_at` through `last_at` that did not run.

    An acknowledgement is kept as one too, of no fires. `sent`: the run's work was to get words to a person.
    """

    id: str
    job_id: str
    job_name: str
    timezone: str
    status: Status
    scheduled_at: Fire
    finished_at: Moment
    started_at: Moment | None = None
    duration_ms: int | None = None
    attempts: int = 0
    undelivered: int = 0
    fires: int = 1
    last_at: Fire | None = None
    manual: bool = False
    follow_up: FollowUp | None = None
    sent: bool = False
    late: bool = False
    reason: str | None = None
    error: str | None = None
    exit_status: int | None = None
    output: str | None = None

    @property
    def retries(self) -> int:
        return max(self.attempts - self.undelivered - 1, 0)


class Notice(Model):
    """Something that the user should hear of once.

    From `send_at`, a runner also sends them `outbound`, which says nothing that must stay on the machine.
    """

    code: str
    message: Text
    job: str | None = None
    run: str | None = None
    send_at: Moment | None = None
    outbound: Text | None = None
    recipient: str | None = None
