"""A job's fires, with those moved, and less those that it has handled, skips or will be paused for."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import chain

from cronpro.core.jobs import names, recipients
from cronpro.core.jobs.model import END_OF_TIME, Job, JobSpec
from cronpro.core.schedule import fires, instants
from cronpro.core.schedule.fires import Tally
from cronpro.core.schedule.model import DAY

KEEP_ARCHIVES = 7 * DAY


def spans(job: Job, after: float) -> Iterator[range]:
    """As `fires.spans`, without those that are skipped or in a pause ahead."""
    return _between_pauses(job, after) if job.pauses else _unskipped(job, after)


def _planned(job: Job, after: float) -> Iterator[range]:
    after = max(after, job.cursor)
    every = fires.spans(job.schedule, after)
    if not job.moves:
        return every
    moved = sorted(move.to for move in job.moves if move.to > after)
    kept = _outside(every, [(move.origin, move.origin + 1) for move in job.moves])
    return instants.merged([kept, iter(instants.as_spans(moved))])


def _unskipped(job: Job, after: float) -> Iterator[range]:
    every = _planned(job, after)
    return _outside(every, [(first, last + 1) for first, last in job.skips]) if job.skips else every


def _between_pauses(job: Job, after: float) -> Iterator[range]:
    # It starts afresh after each pause, so that a long one costs no more than a short one.
    for pause in job.pauses:
        if after < pause.start:
            yield from instants.up_to(_unskipped(job, after), pause.start - 1)
        if pause.until is None:
            return
        after = max(after, pause.until - 1)
    yield from _unskipped(job, after)


def _outside(every: Iterable[range], gaps: list[tuple[int, int]]) -> Iterator[range]:
    return (part for span in every for part in instants.outside(span, gaps))


def next_stamp(job: Job, after: float) -> int | None:
    return next((span.start for span in spans(job, after)), None)


def has_fire(job: Job, after: float) -> bool:
    """One in a pause ahead counts, for the pause may yet be lifted."""
    return next(_unskipped(job, after), None) is not None


def through(job: Job, after: float, until: float) -> Iterator[range]:
    return instants.up_to(spans(job, after), until)


def is_paused_at(job: Job, moment: float) -> bool:
    """Of a moment that is not past."""
    if job.state == "paused" and moment < (job.paused_until or END_OF_TIME):
        return True
    return any(pause.start <= moment < pause.stop for pause in job.pauses)


def pause_begins(job: Job, next_at: int | None) -> int | None:
    """When its first pause ahead begins, unless a fire has to run before that."""
    if job.state != "active" or not job.pauses or (next_at and next_at < job.pauses[0].start):
        return None
    return job.pauses[0].start


def coming(job: Job, now: float, until: float = END_OF_TIME) -> Iterator[range]:
    """The fires that will run, a snooze among them."""
    snooze = job.snoozed_until
    if snooze is None or snooze > until or job.state != "active" or is_paused_at(job, snooze):
        return scheduled(job, now, until)
    return instants.merged([scheduled(job, now, until), iter([range(snooze, snooze + 1)])])


def scheduled(job: Job, now: float, until: float = END_OF_TIME) -> Iterator[range]:
    """The schedule's fires that will run. The overdue make one run, and stand as the first of them."""
    if job.state == "paused" and job.paused_until:
        return through(job, job.paused_until - 1, until)
    if job.next_at is None or job.next_at > until:
        return iter(())
    return chain([range(job.next_at, job.next_at + 1)], _later(job, max(now, job.next_at), until))


def _later(job: Job, after: float, until: float) -> Iterator[range]:
    # A generator, so that asking only for the first fire computes nothing.
    yield from through(job, after, until)


def _summed(parts: Iterable[Tally]) -> Tally:
    found = [part for part in parts if part.count]
    if not found:
        return Tally(0, None, None)
    return Tally(sum(part.count for part in found), found[0].first, found[-1].last)


def planned_tally(job: Job, after: float, until: float) -> Tally:
    """The unhandled fires in a stretch of time, whether or not they are to run."""
    return fires.tally_of(_planned(job, after), until)


def unhandled(job: Job, until: float) -> Tally:
    """The unhandled fires up to a moment that were meant to run."""
    return fires.tally_of(spans(job, job.cursor), until)


def skipped(job: Job, until: float) -> Tally:
    """The unhandled fires up to a moment that the user asked to skip."""
    return _summed(planned_tally(job, first - 1, min(last, until)) for first, last in job.skips)


def paused(job: Job, until: float) -> Tally:
    """The unhandled fires up to a moment that a pause takes in, though the job is not in it."""
    return _summed(
        fires.tally_of(_unskipped(job, each.start - 1), min(each.stop - 1, until)) for each in job.pauses
    )


def duplicate_key(spec: JobSpec) -> str:
    """Equal for the same task, recipient, gate, zone and rule."""
    task = " ".join(names.folded(spec.task).split()).rstrip(".。!")
    shell = spec.exec
    command = shell and (shell.command, shell.folder, shell.stdin, sorted(shell.environment.items()))
    parts: list[object] = [spec.kind, task, command, fires.identity(spec.schedule)]
    # Only where there is one, so that the `former_keys` of older stores still match.
    if spec.recipient or spec.only_if:
        parts += [recipients.key(spec.recipient), spec.only_if and spec.only_if.command]
    return blake2b(repr(tuple(parts)).encode(), digest_size=8).hexdigest()


def derive_times(job: Job) -> None:
    """Sets the next fire, when a claimant is next wanted, and when time alone next changes the job."""
    next_at = next_stamp(job, job.cursor) if job.state == "active" else None
    run = job.run
    lease = job.straggler.lease_until if job.straggler else run.lease_until if run else None
    due = [] if lease else [next_at, run.ready_at if run else None]
    upkeep = [lease, pause_begins(job, next_at), job.paused_until]
    if not lease:
        upkeep.append(job.follow_up_at)
    if job.archived_at is not None and not lease:
        upkeep.append(job.archived_at + KEEP_ARCHIVES)
    if job.skips and next_at and job.skips[0][1] < next_at:
        upkeep.append(job.skips[0][1])
    job.next_at = next_at
    job.due_at = min((moment for moment in due if moment is not None), default=None)
    job.upkeep_at = min((moment for moment in upkeep if moment is not None), default=None)
