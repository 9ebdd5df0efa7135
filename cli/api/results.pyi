# Written by scripts/generate_result_stubs.py from the reply types. Do not edit.
# fmt: off
# ruff: noqa: E501
from datetime import datetime
from typing import Any, Literal

from cronpro.core.jobs.model import Policy
from cronpro.core.validation import Model

class Notice(Model):
    recipient: str | None = ...
    code: str
    job: str | None
    message: str

class Fire(Model):
    recipient: str | None = ...
    at: datetime
    job: str
    kind: Literal['remind', 'do', 'exec']
    task: str
    count: int
    last: datetime

class Result(Model):
    result: str
    finished_at: datetime

class Day(Model):
    date: str
    type: Literal['workday', 'weekend', 'holiday', 'make_up']
    fires: int
    paused: int

class Claim(Model):
    recipient: str | None = ...
    id: str
    job: str
    kind: Literal['remind', 'do', 'exec']
    task: str
    event_at: datetime | None
    scheduled_at: datetime
    late_seconds: int
    attempt: int
    late: bool
    follow_up: Literal['snooze', 'nag'] | None
    nags: bool
    missed: int
    fires: int
    stands_for: tuple[datetime, ...]
    lease_until: datetime | None
    previous: Result | None
    context: str | None

class Run(Model):
    id: str | None
    job_name: str
    status: Literal['success', 'failed', 'unknown', 'missed', 'skipped', 'acknowledged'] | Literal['running', 'retrying', 'waiting']
    scheduled_at: datetime
    finished_at: datetime | None = ...
    started_at: datetime | None = ...
    duration_ms: int | None = ...
    attempts: int | None = ...
    undelivered: int
    fires: int | None = ...
    last_at: datetime | None = ...
    manual: bool | None = ...
    follow_up: Literal['snooze', 'nag'] | None = ...
    sent: bool | None = ...
    late: bool | None = ...
    reason: str | None = ...
    error: str | None
    exit_status: int | None
    output: str | None
    retries: int
    attempt: int | None = ...
    ready_at: datetime | None = ...
    lease_until: datetime | None = ...

class LastRun(Model):
    status: Literal['success', 'failed', 'unknown', 'missed', 'skipped', 'acknowledged']
    finished_at: datetime
    retries: int

class Pause(Model):
    start: datetime
    until: datetime | None

class Move(Model):
    origin: datetime
    to: datetime

class Job(Model):
    recipient: str | None = ...
    name: str
    state: Literal['active', 'paused', 'archived'] | Literal['proposed']
    task: str
    description: str
    next: tuple[datetime, ...]
    kind: Literal['remind', 'do', 'exec']
    only_if: str | None
    timezone: str
    schedule: dict[str, Any]
    assumptions: tuple[str, ...]
    provisional_from: int | None
    provisional: bool
    nag: int | None
    fire_days: tuple[str, ...] = ...
    command: str | None = ...
    folder: str | None = ...
    variables: tuple[str, ...] = ...
    pause_reason: Literal['user', 'breaker', 'failed', 'unknown', 'missed'] | None = ...
    paused_until: datetime | None = ...
    pauses: tuple[Pause, ...] = ...
    nag_at: datetime | None = ...
    open_run: Run | None = ...
    success_rate: float | None = ...
    skips: tuple[tuple[datetime, ...], ...] = ...
    moves: tuple[Move, ...] = ...
    snoozed_until: datetime | None = ...
    acknowledged_at: datetime | None = ...
    last_run: LastRun | None = ...
    successes: int | None = ...
    failures: int | None = ...
    consecutive_failures: int | None = ...
    policy: Policy | None = ...

class LostFire(Model):
    job: str
    at: datetime

class TimeOff(Model):
    action: str
    start: datetime | None
    until: datetime | None
    names: tuple[str, ...]
    unaffected: tuple[str, ...]
    lost: tuple[LostFire, ...]

class Attempt(Model):
    id: str
    job: str
    kind: Literal['remind', 'do', 'exec']
    attempt: int
    status: Literal['success', 'failed', 'unknown', 'undelivered']
    duration_ms: int | None = ...
    error: str | None
    exit_status: int | None
    output: str | None

class Log(Model):
    id: str
    attempt: int
    status: Literal['success', 'failed', 'unknown', 'missed', 'skipped', 'acknowledged'] | Literal['running', 'retried']
    started_at: datetime | None
    exit_status: int | None
    output: str
    truncated: bool

class Pulse(Model):
    last: datetime | None
    every_seconds: float | None

class Heartbeats(Model):
    agent: Pulse
    runner: Pulse

class Runners(Model):
    running: int
    takes: tuple[Literal['remind', 'do', 'exec'], ...]

class JobCounts(Model):
    active: int
    paused: int
    archived: int

class WatchedJob(Model):
    recipient: str | None = ...
    job: str
    name: str
    kind: Literal['remind', 'do', 'exec']
    task: str
    due_at: datetime | None
    pause_reason: Literal['user', 'breaker', 'failed', 'unknown', 'missed'] | None
    open_run: Run | None

class StoreHealth(Model):
    folder: str
    healthy: bool
    unreadable: int

class CalendarCoverage(Model):
    calendar: str
    published_through: int | None

class Status(Model):
    healthy: bool
    problems: tuple[Notice, ...]
    timezone: str | None
    heartbeat: Heartbeats
    runner: Runners
    jobs: JobCounts
    overdue: tuple[WatchedJob, ...]
    leased: tuple[WatchedJob, ...]
    tripped: tuple[WatchedJob, ...]
    store: StoreHealth
    calendars: tuple[CalendarCoverage, ...]

class Undo(Model):
    step: str
    action: str
    made_at: datetime
    summary: str
    jobs: tuple[Job, ...]
    unchanged: tuple[str, ...]

class Reply(Model):
    status: Literal['confirm'] | Literal['ask'] | Literal['ok'] | Literal['error']
    language: Literal['en', 'zh']
    intent: Literal['create', 'list', 'next', 'show', 'history', 'pause', 'resume', 'cancel', 'reschedule', 'skip', 'run', 'snooze', 'ack', 'edit', 'undo'] | None = ...
    jobs: tuple[Job, ...] = ...
    fires: tuple[Fire, ...] = ...
    runs: tuple[Run, ...] = ...
    draft: str = ...
    question: str = ...
    choices: tuple[str, ...] = ...
    code: str = ...
    message: str = ...
    hint: str = ...
    words: str = ...
    text: str = ...
    schedule_spans: tuple[tuple[int, ...], ...] = ...
