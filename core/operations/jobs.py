"""Adding a job, changing one, and looking at them."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import TypeVar

from typing_extensions import TypedDict

from cronpro.core.errors import Language
from cronpro.core.jobs.model import Job, Status
from cronpro.core.jobs.options import Options
from cronpro.core.lifecycle.changes import Change
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.replies.jobs import LONG_LIST, PREVIEW_FIRES, JobLine, JobView, SavedJob
from cronpro.core.operations.replies.lazy import LazyList
from cronpro.core.operations.replies.runs import ResultView, result_view
from cronpro.core.schedule import readback
from cronpro.core.store import last_shown
from cronpro.core.store.rows import JobRow

_View = TypeVar("_View")

_RECENT_RUNS = 20


def note_shown(engine: Engine, job_ids: Iterable[str], draft: str | None = None) -> None:
    """From now on, "it" means these."""
    last_shown.note(engine.folder, engine.recipient, time.time(), job_ids, draft)


class Added(TypedDict):
    jobs: list[SavedJob]


def add_job(engine: Engine, options: Options) -> Added:
    job, created = engine.add(options)
    note_shown(engine, [job.id])
    return {"jobs": [engine.viewer().saved(job, created)]}


class Changed(TypedDict):
    job: JobView


def change_job(engine: Engine, change: Change) -> Changed:
    (job,) = engine.change(change)
    note_shown(engine, [job.id])
    return {"job": engine.viewer().job(job)}


class UnreadableRecord(TypedDict):
    name: str | None
    cause: str


class _Totals(TypedDict):
    total: int
    archived: int
    unreadable: list[UnreadableRecord]


class Listing(_Totals):
    """`total` counts the jobs before any limit, and `archived` all the archives in the store."""

    jobs: Sequence[JobView]


class JobTable(_Totals):
    jobs: Sequence[JobLine]


def list_jobs(
    engine: Engine,
    *,
    archived: bool = False,
    only: Collection[str] | None = None,
    count: int | None = None,
    limit: int | None = None,
    language: Language | None = None,
) -> Listing:
    viewer, (rows, totals) = engine.viewer(language), _listed(engine, archived, only)
    rows = rows[:limit]
    if count is None:
        count = 1 if len(rows) > LONG_LIST else PREVIEW_FIRES
    return {"jobs": _views(partial(viewer.job, count=count), rows), **totals}


def job_table(engine: Engine, *, archived: bool = False) -> JobTable:
    viewer, (rows, totals) = engine.viewer(), _listed(engine, archived, None)
    return {"jobs": _views(viewer.line, rows), **totals}


def _listed(engine: Engine, archived: bool, only: Collection[str] | None) -> tuple[list[JobRow], _Totals]:
    """Active jobs by their next run, then paused ones; with `archived`, those as well."""
    ledger, states = engine.snapshot(), ("active", "paused", "archived")[: 3 if archived else 2]
    rows = [row for row in ledger.rows() if row.state in states and (only is None or row.name in only)]
    rows.sort(key=lambda row: (states.index(row.state), row.next_at or 0))
    return rows, {
        "total": len(rows),
        "archived": ledger.count_by_state()["archived"],
        "unreadable": [{"name": fault.name, "cause": fault.cause} for fault in ledger.header.faults],
    }


def _views(view: Callable[[Job], _View], rows: list[JobRow]) -> Sequence[_View]:
    # Validating a batch and then wording it is a fifth quicker than taking turns.
    return LazyList(lambda batch: list(map(view, [row.job() for row in batch])), rows)


class ExplainedJob(JobView):
    """`meaning` puts its cron expressions into words."""

    meaning: str | None
    previous: ResultView | None


class Details(TypedDict):
    """`recent` is how its latest runs ended, oldest first."""

    job: ExplainedJob
    recent: list[Status]


def show_job(
    engine: Engine, name: str, count: int = PREVIEW_FIRES, language: Language | None = None
) -> Details:
    viewer, job = engine.viewer(language), engine.job(name)
    note_shown(engine, [job.id])
    # A job that has been through no fire has no history to read.
    runs = engine.history(job.id)[0] if job.last_run or job.cursor > job.created_at else []
    outcomes = [run.status for run in runs if run.fires and not run.follow_up]
    return {
        "job": {
            **viewer.job(job, count),
            "meaning": readback.meaning(job.schedule, viewer.language),
            "previous": result_view(engine.folder, job),
        },
        "recent": outcomes[:_RECENT_RUNS][::-1],
    }
