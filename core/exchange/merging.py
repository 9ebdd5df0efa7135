"""Putting a file's jobs into a ledger: adding the new, updating the changed, and finding what has gone."""

from functools import partial
from typing import NamedTuple

from cronpro.core import progress
from cronpro.core.exchange import differences, matching, sources
from cronpro.core.exchange.definitions.reading import same_schedule
from cronpro.core.exchange.incoming import Entry, Incoming
from cronpro.core.jobs import names
from cronpro.core.jobs.model import Job, JobSpec
from cronpro.core.lifecycle import changes, creation, endings
from cronpro.core.lifecycle.known_progress import KnownProgress
from cronpro.core.schedule import fires
from cronpro.core.store.ledger import Ledger
from cronpro.core.store.rows import JobRow


class Placed(NamedTuple):
    """An entry's `line` and `dropped`, and the job that it came to. The `exported` one is an export's own.

    `ended` marks a job that had been purged here, and so comes back as an archive.
    `before` is what a job was, if the file has changed it. A row costs no memory, since the ledger has it.
    """

    line: int | None
    dropped: tuple[str, ...]
    exported: Job | None
    row: JobRow
    created: bool
    ended: bool = False
    before: Job | None = None


def _placed(entry: Entry, row: JobRow, *, created: bool) -> Placed:
    return Placed(
        entry.line, entry.dropped, entry.spec if isinstance(entry.spec, Job) else None, row, created
    )


class Merged(NamedTuple):
    """`gone` are the jobs that the file has had, and no longer has."""

    placed: list[Placed]
    gone: list[Job]


def merge(ledger: Ledger, incoming: Incoming, known: KnownProgress) -> Merged:
    """It uses up the entries as it goes, so that a large file is never in memory twice."""
    intake = creation.Intake(ledger)
    labels, keys, ids, had = matching.match(ledger, incoming, intake.duplicates)
    source, placed = sources.label(incoming.format, incoming.path, had), []
    incoming.entries.reverse()
    for label, key in zip(progress.over(labels, progress.CHECKING), keys, strict=True):
        entry = incoming.entries.pop()
        if label in ids:
            placed.append(_update(ledger, intake, entry, ledger.job(ids[label]), key, incoming.format))
        elif isinstance(entry.spec, Job):
            job = entry.spec.model_copy(update={"key": key})
            placed.append(_admit_exported(ledger, intake, entry, job, known))
        else:
            placed.append(_admit(ledger, intake, entry, key, {incoming.format: source}))
        ids[label] = placed[-1].row.id
    if incoming.format == "json":
        return Merged(placed, [])
    kept = set(ids.values())
    sources.note(ledger, [*kept, *(row.id for row in had)], incoming.format, source)
    gone = [row.id for row in had if row.id not in kept and names.folded(row.name) not in incoming.names]
    if incoming.prune:
        return Merged(placed, [changes.apply(ledger, changes.Change("archive", job_id)) for job_id in gone])
    return Merged(placed, list(map(ledger.job, gone)))


def _admit(ledger: Ledger, intake: creation.Intake, entry: Entry, key: str, source: dict[str, str]) -> Placed:
    job = creation.new_job(entry.spec, intake.free_name(entry.spec.name), int(ledger.now), key)
    job.name_given, job.sources, job.source_id = "toml" in source, source, entry.source_id
    if entry.paused:
        endings.pause(job, "user")
    # Its last fire may have come while the preview was being read.
    if job.schedule.is_one_off or job.schedule.end or job.schedule.last_day:
        job.cursor = min(job.cursor, job.asked_at or job.cursor)
    intake.admit(job)
    return _placed(entry, ledger.row(job.id), created=True)


def _update(
    ledger: Ledger, intake: creation.Intake, entry: Entry, job: Job, key: str, file_format: str
) -> Placed:
    """A TOML file defines the whole job. Any other changes only what it has a say in, once it has changed."""
    spec = entry.spec
    if file_format != "toml":
        is_known = file_format == "json" or key == job.key or key in job.former_keys
        spec = job if is_known else _with_work_of(job, spec)
    if file_format == "crontab" and entry.spec.policy.send_output:
        spec = spec.model_copy(update={"policy": job.policy.model_copy(update={"send_output": True})})
    if spec is job or not differences.differ(job, spec):
        return _placed(entry, ledger.row(job.id), created=False)
    if same_schedule(job.schedule, spec.schedule):
        spec = spec.model_copy(update={"schedule": job.schedule, "asked_at": job.asked_at})
    before = job.model_copy()
    changes.redefine(ledger, job, spec, spec.assumptions)
    # Going back to an earlier version of the file is a change too.
    job.former_keys = () if job.key == key else (key,)
    intake.take_name(job.name)
    endings.put_or_retire(ledger, job)
    return _placed(entry, ledger.row(job.id), created=False)._replace(before=before)


def _with_work_of(job: Job, spec: JobSpec) -> JobSpec:
    own_task = job.exec and spec.exec and job.task != job.exec.command
    taken = {field: getattr(spec, field) for field in ("schedule", "exec", "assumptions", "asked_at")}
    if fires.identity(job.schedule) == fires.identity(spec.schedule):
        taken["schedule"] = job.schedule
    if bool(job.exec) != bool(spec.exec):
        taken |= {"kind": spec.kind, "nag": None}
    task, recipient = job.task if own_task else spec.task, spec.recipient or job.recipient
    return job.model_copy(update=taken | {"task": task, "recipient": recipient})


def _admit_exported(
    ledger: Ledger, intake: creation.Intake, entry: Entry, job: Job, known: KnownProgress
) -> Placed:
    done, was_live = known.is_done(job), job.state != "archived"
    known.catch_up(job, ledger.now)
    if job.state != "archived":
        job.name = intake.free_name(job.name)
    intake.admit(job, partial(endings.put_or_retire, missed=not done))
    ended = was_live and job.state == "archived"
    return _placed(entry, ledger.row(job.id), created=True)._replace(ended=ended)
