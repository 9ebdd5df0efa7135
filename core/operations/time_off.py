"""Pausing, skipping and resuming: one job, several or all; now or over a stretch of time."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from cronpro.core import progress
from cronpro.core.jobs import agenda, holiday_breaks
from cronpro.core.jobs.model import END_OF_TIME, Job, Pause
from cronpro.core.jobs.options import Options
from cronpro.core.lifecycle import changes, pauses
from cronpro.core.lifecycle.changes import Change
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.jobs import note_shown
from cronpro.core.operations.replies.jobs import JobView, Viewer
from cronpro.core.operations.replies.times import Timestamp, iso
from cronpro.core.schedule import calendars, values, zones
from cronpro.core.store.ledger import Ledger

Action = Literal["pause", "skip", "resume"]


class When(NamedTuple):
    """As typed. Fires run again from `until`; `through` is the last day off; `during` names a holiday."""

    start: str | None = None
    until: str | None = None
    through: str | None = None
    during: str | None = None
    on: str | None = None


class LostFire(TypedDict):
    job: str
    at: Timestamp


class TimeOff(TypedDict):
    """A change of several jobs, in short. With no `start` it holds from now, and with no `until` for good.

    Of the jobs in `names`, the `unaffected` have no fire in that time. `lost` are one-offs that fall in it.
    """

    action: str
    start: Timestamp | None
    until: Timestamp | None
    names: list[str]
    unaffected: list[str]
    lost: list[LostFire]


class TimeOffTaken(TypedDict):
    """`job` is there if just one was named."""

    job: NotRequired[JobView]
    jobs: Sequence[JobView]
    time_off: TimeOff
    dry_run: bool


def take_time_off(
    engine: Engine,
    action: Action,
    names: Sequence[str] | None,
    when: When,
    *,
    dry_run: bool = False,
    resume_commands: bool = True,
) -> TimeOffTaken:
    """All the jobs, if `names` is None. One job's times are in its own zone; several jobs' in the user's."""
    _refuse_mixed(when)
    viewer, ledger = engine.viewer(), engine.rehearse()
    if names is not None:
        chosen = list({job.id: job for job in map(ledger.find, names)}.values())
    elif action == "resume":
        chosen = [job for job in _paused_by_user(ledger) if resume_commands or not job.exec]
    else:
        chosen = list(ledger.jobs("active", "paused"))
    alone = names is not None and len(chosen) == 1
    if when.on is not None and not alone:
        when = When(start=when.on, through=when.on)
    timezone = chosen[0].schedule.timezone if alone else viewer.home
    now = datetime.fromtimestamp(int(viewer.now), zones.zone(timezone))
    start, until = _stretch(when, now, calendars.default_calendar(timezone, engine.settings().holidays))
    if action == "skip" and not until and (start or names is None):
        raise values.usage(
            "Say which days to skip: --on, --during, or an end with --until or --through.",
            "请指明跳过哪些天：--on、--during，或用 --until、--through 给出结束时间。",
        )
    if action == "pause" and names is None:
        # With a start, a pause only adds time off, and so gives no end to an earlier one.
        start = start or now.isoformat()
    wanted = [Change(action, job.id, start=start, until=until, on=when.on) for job in chosen]
    summary = _summary(action, chosen, pauses.stretch(start, until, now), viewer)
    jobs = [changes.apply(ledger, each) for each in wanted] if dry_run else engine.change(*wanted)
    if not dry_run:
        note_shown(engine, [job.id for job in jobs])
    reply: TimeOffTaken = {"jobs": viewer.many(jobs), "time_off": summary, "dry_run": dry_run}
    return {**reply, "job": reply["jobs"][0]} if alone else reply


def preview_time_off(engine: Engine, wanted: Sequence[Change]) -> TimeOff:
    """Of pauses, skips or resumptions that share one stretch of time, before they are made."""
    viewer, ledger, first = engine.viewer(), engine.snapshot(), wanted[0]
    jobs = [ledger.find(change.job) for change in wanted]
    now = datetime.fromtimestamp(int(viewer.now), zones.zone(jobs[0].schedule.timezone))
    return _summary(first.verb, jobs, pauses.stretch(first.start, first.until, now), viewer)


def day_to_move(engine: Engine, name: str, typed: str | None, options: Options) -> date | None:
    """The day that `--on` names, in the job's zone. Only the time of that day's fire can change."""
    if typed is None:
        return None
    if options != Options():
        raise values.usage(
            "With --on, give only the new time, as in 10am.", "使用 --on 时只需给出新的时间，例如“上午10点”。"
        )
    tz = zones.zone(engine.job(name).schedule.timezone)
    return values.moment("--on", typed, datetime.fromtimestamp(engine.viewer().now, tz)).date()


def _paused_by_user(ledger: Ledger) -> list[Job]:
    """Not a job that kept failing, nor a one-off whose time has passed."""
    rows = ledger.rows()
    held = (
        row for row in rows if row.pause_reason == "user" or (row.state == "active" and row.has_pause_ahead)
    )
    jobs = (ledger.job(row.id) for row in held)
    return [job for job in jobs if job.state == "active" or job.run or agenda.has_fire(job, ledger.now)]


def _refuse_mixed(when: When) -> None:
    ways = (when.on, when.during, when.start or when.until or when.through)
    if sum(map(bool, ways)) > 1 or (when.until and when.through):
        raise values.usage(
            "Say when in one way: --on, --during, or --from with either --until or --through.",
            "时间只能用一种方式给出：--on、--during，或 --from 加 --until 或 --through。",
        )


def _stretch(when: When, now: datetime, calendar: str | None) -> tuple[str | None, str | None]:
    """The first moment off, and the first one after it."""

    def start_of(day: date) -> str:
        return values.on_day(day, 0, now.tzinfo).isoformat()

    if when.during is not None:
        first, last = holiday_breaks.next_break(when.during, now.date(), calendar)
        return start_of(first), start_of(last + timedelta(1))
    start = None if when.start is None else values.moment("--from", when.start, now).isoformat()
    if when.through is not None:
        return start, start_of(values.moment("--through", when.through, now).date() + timedelta(1))
    return start, None if when.until is None else values.moment("--until", when.until, now).isoformat()


def _summary(action: str, jobs: list[Job], stretch: Pause, viewer: Viewer) -> TimeOff:
    home, is_stretch = viewer.home, action == "pause" or (action == "skip" and stretch.until)
    # A pause that starts at once also drops what is due and waits.
    after = stretch.start - 1 if stretch.start > viewer.now else 0
    unaffected: list[str] = []
    lost: list[tuple[int, str]] = []
    for job in progress.over(jobs, progress.WORKING_OUT) if is_stretch else ():
        since = max(after, (job.paused_until or END_OF_TIME) - 1) if job.state == "paused" else after
        dropped = agenda.through(job, since, stretch.stop - 1)
        waiting = [job.run.scheduled_at] if job.run and not (after or job.run.lease_until) else []
        if job.schedule.is_one_off:
            fires = waiting + [fire for span in dropped for fire in span]
            lost += [(fire, job.name) for fire in fires]
        else:
            fires = waiting or list(next(dropped, range(0))[:1])
        if not fires:
            unaffected.append(job.name)
    return {
        "action": action,
        "start": iso(stretch.start, home) if after else None,
        "until": iso(stretch.until, home),
        "names": [job.name for job in jobs],
        "unaffected": unaffected,
        "lost": [{"job": name, "at": iso(fire, home)} for fire, name in sorted(lost)],
    }
