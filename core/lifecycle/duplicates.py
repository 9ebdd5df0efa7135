"""When two jobs are the same job: the same task, zone and rule, and no different name or start given."""

from collections.abc import Iterator
from itertools import chain

from cronpro.core.jobs import names
from cronpro.core.jobs.model import Job, JobSpec
from cronpro.core.schedule import fires
from cronpro.core.schedule.model import Interval
from cronpro.core.store.ledger import Ledger
from cronpro.core.store.rows import JobRow

_LATEST_FORMER_KEYS = 9


class Duplicates:
    """The jobs that a new one could repeat. One with no fire left stands in no new one's way."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._keys = ledger.duplicate_keys()
        # By key, then by folded name. Only the keys that are asked about are worked out.
        self._ids_by_name: dict[str, dict[str, str]] = {}
        # Most new jobs have a new key, and never need this.
        self._ids_by_key: dict[str, list[str]] | None = None

    def note(self, job: Job) -> None:
        """A job that has just been put in the ledger."""
        self._keys.add(job.key)
        if self._ids_by_key is not None:
            self._ids_by_key.setdefault(job.key, []).append(job.id)
        if job.key in self._ids_by_name:
            _add_if_live(self._ids_by_name[job.key], job)

    def _alike(self, key: str) -> dict[str, str]:
        if self._ids_by_key is None:
            self._ids_by_key = self._ledger.ids_by_key()
        if key not in self._ids_by_name:
            alike = self._ids_by_name[key] = {}
            for row in map(self._ledger.row, self._ids_by_key.get(key, ())):
                _add_if_live(alike, row)
        return self._ids_by_name[key]

    def of(self, spec: JobSpec, key: str, given_name: str | None) -> Iterator[Job]:
        """`key` is the spec's `agenda.duplicate_key`. A job of the same name comes first."""
        if key not in self._keys:
            return
        alike = self._alike(key)
        namesake = alike.get(names.folded(given_name or spec.name))
        ids = chain([namesake] if namesake else (), () if given_name else alike.values())
        start = _given_start(spec, self._ledger.now)
        for job in map(self._ledger.job, ids):
            if start is None or fires.includes(job.schedule, start):
                yield job


def _add_if_live(ids_by_name: dict[str, str], job: Job | JobRow) -> None:
    if job.next_at is not None or job.state == "paused":
        ids_by_name[names.folded(job.name)] = job.id


def _given_start(spec: JobSpec, now: float) -> int | None:
    """The next fire, if it has an interval that does not simply count from when it was asked for."""
    asked_at = spec.asked_at
    intervals = (rule for rule in spec.schedule.rules if isinstance(rule, Interval))
    if asked_at is None or all(rule.first.timestamp() == asked_at + rule.every for rule in intervals):
        return None
    return fires.next_stamp(spec.schedule, now)


def remember_key(job: Job, old: str) -> None:
    """So that importing the job's source again still finds it. The first key is always kept."""
    keys = tuple(dict.fromkeys((*job.former_keys, old)))
    job.former_keys = keys[:1] + keys[1:][-_LATEST_FORMER_KEYS:]
