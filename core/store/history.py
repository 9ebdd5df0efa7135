"""runs.json and stats.json. Both follow the journal in jobs.json, and note how far they have got."""

import os
import re
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import reduce
from typing import ClassVar, Self
from zlib import crc32

from pydantic import Field
from pydantic_core import from_json, to_json

from cronpro.core.jobs.model import MutableModel, Run
from cronpro.core.schedule.model import DAY, HOUR
from cronpro.core.store import files
from cronpro.core.store.header import JournalEntry

RUNS_PER_JOB = 100
RUNS_IN_ALL = 5_000
_DEPARTED_PER_RANK = 50
_HOURLY_FOR = 35 * DAY
_END = b"]}\n"


def _through(head: bytes) -> int:
    found = re.match(rb'{"version":%d,"through":(\d+),' % files.FORMAT, head)
    return int(found[1]) if found else 0


class JournalFollower(MutableModel):
    FILE: ClassVar[str]

    version: int = files.FORMAT
    through: int = 0

    @classmethod
    def load(cls, folder: str) -> Self:
        """Raises ValueError if the file is damaged."""
        path = os.path.join(folder, cls.FILE)
        content = files.read(path)
        document = {} if content is None else from_json(content)
        if isinstance(document, dict):
            files.refuse_newer(path, document.get("version"))
        return cls.model_validate(document).model_copy(update={"version": files.FORMAT})

    @classmethod
    def reached(cls, folder: str) -> int:
        """`through`, from the file's first bytes alone; 0 if they are not as `save` wrote them."""
        with suppress(OSError), open(os.path.join(folder, cls.FILE), "rb") as file:
            return _through(file.read(64))
        return 0

    def follow(self, journal: Sequence[JournalEntry], job_ids: Container[str]) -> bool:
        """Takes in the entries that it has not yet seen, and says whether there were any.

        `job_ids` are the jobs in the store.
        """
        fresh = [entry for entry in journal if entry.sequence > self.through]
        if fresh:
            self._take(fresh, job_ids)
            self.through = fresh[-1].sequence
        return bool(fresh)

    def save(self, folder: str) -> None:
        files.write(os.path.join(folder, self.FILE), to_json(dict(self)) + b"\n")

    def _take(self, entries: Sequence[JournalEntry], job_ids: Container[str]) -> None:
        raise NotImplementedError


class _RunsDocument(JournalFollower):
    FILE = "runs.json"

    checksum: int = 0
    runs: list[Run] = Field(default=[])


class Runs(JournalFollower):
    """One run a line, oldest first, under a checksum.

    While that holds, a commit moves lines without parsing them: a runner would never get the memory back.
    """

    FILE = _RunsDocument.FILE

    lines: list[bytes] = Field(default=[])

    @property
    def runs(self) -> list[Run]:
        return [Run.model_validate_json(line[:-2]) for line in self.lines]

    @classmethod
    def load(cls, folder: str) -> Self:
        with suppress(OSError, ValueError), open(os.path.join(folder, cls.FILE), "rb") as file:
            head, *lines, last, end = file
            found = cls.model_construct(through=_through(head), lines=[*lines, last[:-1] + b",\n"])
            if (head, end) == (found._head(), _END):
                return found
        document = _RunsDocument.load(folder)
        return cls(through=document.through, lines=list(map(_line, document.runs)))

    def save(self, folder: str) -> None:
        last = [line[:-2] + b"\n" for line in self.lines[-1:]]
        files.write(os.path.join(folder, self.FILE), [self._head(), *self.lines[:-1], *last, _END])

    def _head(self) -> bytes:
        checksum = reduce(lambda total, line: crc32(line, total), self.lines, 0)
        return b'{"version":%d,"through":%d,"checksum":%d,"runs":[\n' % (self.version, self.through, checksum)

    def _take(self, entries: Sequence[JournalEntry], job_ids: Container[str]) -> None:
        lines = (*self.lines, *(_line(entry.run) for entry in entries if entry.run))
        by_ids = {_ids(line): line for line in lines}
        for entry in entries:
            if entry.replaces and not entry.run:
                by_ids.pop(_ids(_line(entry.replaces)), None)
        newest_first = list(by_ids.values())[::-1]
        owners = [ids.partition(b',"job_id":"')[2][:-1].decode() for ids in reversed(by_ids)]
        self.lines = [newest_first[index] for index in sorted(_worth_keeping(owners, job_ids), reverse=True)]


def _worth_keeping(owners: list[str], job_ids: Container[str]) -> list[int]:
    """The indexes of the runs to keep, given each one's job, newest first.

    Every job's latest run ranks above any job's second, so that frequent jobs push out only their own.
    Jobs that have left the store rank lower as they pile up, or in time they would fill the history.
    """
    seen: Counter[str] = Counter()
    handicaps: dict[str, int] = {}
    ranks = {}
    for index, job in enumerate(owners):
        if job not in job_ids:
            handicaps.setdefault(job, len(handicaps) // _DEPARTED_PER_RANK)
        seen[job] += 1
        if seen[job] <= RUNS_PER_JOB:
            ranks[index] = seen[job] + handicaps.get(job, 0)
    return sorted(ranks, key=ranks.__getitem__)[:RUNS_IN_ALL]


def _ids(line: bytes) -> bytes:
    # A line starts with the run's id and its job's. Within a JSON string, a quote is always escaped.
    return line[: line.index(b',"job_name":')]


def _line(run: Run) -> bytes:
    return run.model_dump_json(exclude_defaults=True).encode() + b",\n"


class Stats(JournalFollower):
    """Counters by the epoch second at which their hour starts; older ones, their day.

    There is one for each status, counted in fires, and `retries`, `duration_ms`, `timed` and `failed:NAME`.
    """

    FILE = "stats.json"

    periods: dict[int, dict[str, int]] = Field(default_factory=dict)

    def _take(self, entries: Sequence[JournalEntry], job_ids: Container[str]) -> None:
        latest = entries[-1].run or entries[-1].replaces
        assert latest
        recent = (latest.finished_at - _HOURLY_FOR) // DAY * DAY
        for start in [start for start in self.periods if start < recent and start % DAY]:
            self._add(start // DAY * DAY, self.periods.pop(start))
        for entry in entries:
            for run, sign in ((entry.run, 1), (entry.replaces, -1)):
                if run:
                    size = DAY if run.finished_at < recent else HOUR
                    self._add(int(run.finished_at // size * size), _counts(run), sign)

    def _add(self, start: int, counts: dict[str, int], sign: int = 1) -> None:
        period = self.periods.setdefault(start, {})
        for name, amount in counts.items():
            if amount:
                period[name] = period.get(name, 0) + sign * amount

    def since(self, moment: float, now: float) -> Counter[str]:
        """What lies over a day ahead was counted under a wrong clock."""
        total: Counter[str] = Counter()
        for start, counts in self.periods.items():
            if moment - HOUR < start <= now + DAY:
                total.update(counts)
        return total


def _counts(run: Run) -> dict[str, int]:
    return {
        run.status: run.fires,
        "retries": run.retries,
        "duration_ms": run.duration_ms or 0,
        "timed": int(run.duration_ms is not None),
        f"failed:{run.job_name}": int(run.status == "failed"),
    }
