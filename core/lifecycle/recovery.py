"""Putting a copy of jobs.json back, without repeating what has happened since it was taken."""

from contextlib import suppress
from typing import NamedTuple

from cronpro.core import progress
from cronpro.core.errors import CronproError, Text
from cronpro.core.lifecycle import endings, review, upkeep
from cronpro.core.store import files, seal
from cronpro.core.store.history import Runs
from cronpro.core.store.ledger import Ledger
from cronpro.core.store.store import Store

PROGRESS = ("run", "straggler", "last_run", "successes", "failures", "released_at")


class Restored(NamedTuple):
    """`replaced` is where the jobs.json that gave way is kept."""

    source: str
    jobs: int
    replaced: str | None


def restore(store: Store, source: str | None, now: float) -> Restored:
    """Call it under the lock. With no source: a broken store's last good copy, or else the newest backup."""
    current, sources = None, store.backups()
    try:
        current = store.load(now)
    except CronproError as error:
        if error.code != "store_unreadable":
            raise
        with suppress(CronproError):
            current = _copy(store.last_good_path, now)
            sources.insert(0, store.last_good_path)
    source = source or next(iter(sources), None)
    if source is None:
        raise CronproError(
            "no_backup",
            Text("There is no backup to restore.", "没有可恢复的备份。"),
            Text(
                "`cronpro cleanup --backup` takes one; `cronpro restore FILE` uses a copy of your own.",
                "`cronpro cleanup --backup` 可创建备份；`cronpro restore 文件` 可使用你自己的副本。",
            ),
        )
    ledger = _copy(source, now)
    ledger.folder = store.folder
    # Even the last good copy may be behind the history, if it could not be written.
    _bring_forward(store, ledger, current)
    upkeep.keep_up(ledger)
    replaced = store.set_aside(seal.JOBS, now)
    store.commit(ledger)
    return Restored(source, len(ledger.records), replaced)


def _copy(path: str, now: float) -> Ledger:
    content = files.read(path)
    try:
        if content is None:
            raise ValueError("there is no such file")
        return Ledger(path, content, now)
    except ValueError as error:
        cause = files.fault(error)
        raise CronproError(
            "bad_backup", Text(f"Cannot restore {path}: {cause}.", f"无法恢复 {path}：{cause}。")
        ) from None


def _bring_forward(store: Store, ledger: Ledger, current: Ledger | None) -> None:
    """The copy says which jobs there are. The store and its history say how far each has got."""
    for each in (ledger, current):
        if each and each.unchecked is not None:
            review.review(each)
    ledger.header.journal, ledger.header.notices, ledger.finished = [], [], []
    if current:
        ledger.header = current.header.model_copy(update={"faults": ledger.header.faults})
    handled: dict[str, int] = {}
    finished = set()
    with suppress(CronproError):
        for run in store.following(Runs, ledger).runs:
            finished.add(run.id)
            if not run.manual:
                handled[run.job_id] = max(handled.get(run.job_id, 0), run.last_at or run.scheduled_at)
    for job in map(ledger.job, progress.over(list(ledger.records), progress.CHECKING)):
        job.run = job.straggler = None
        job.cursor = max(job.cursor, handled.get(job.id, 0))
        if current and job.id in current.records:
            latest = current.job(job.id)
            job.cursor = max(job.cursor, latest.cursor)
            for field in PROGRESS:
                setattr(job, field, getattr(latest, field))
        if job.run and job.run.id in finished:
            job.run = None
        if job.archived_at is not None:
            job.archived_at = int(ledger.now)
        endings.settle(ledger, job)
