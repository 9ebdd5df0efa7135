"""runs.json and stats.json. Both follow the journal in jobs.json, and note how far they have got."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field
from pydantic_core import from_json, to_json

from cronpro.core.jobs import Record, Run
from cronpro.core.schedule import DAY, HOUR
from cronpro.core.store import files
from cronpro.core.store.ledger import Entry

RUNS_PER_JOB = 100
RUNS_IN_ALL = 5_000
_HOURLY_FOR = 35 * DAY


class Follower(Record):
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
        return cls.model_validate(document)

    @classmethod
    def reached(cls, folder: str) -> int:
        """`through`, from the file's first bytes alone; 0 if they are not as `save` wrote them."""
        with suppress(OSError), open(os.path.join(folder, cls.FILE), "rb") as file:
            if head := re.match(rb'{"version":%d,"through":(\d+),' % files.FORMAT, file.read(64)):
                return int(head[1])
        return 0

    def follow(self, journal: Sequence[Entry]) -> bool:
        """Takes in the entries that it has not yet seen, and says whether there were any."""
        fresh = [entry for entry in journal if entry.sequence > self.through]
        if fresh:
            self._take(fresh)
            self.through = fresh[-1].sequence
        return bool(fresh)

    def save(self, folder: str) -> None:
        files.write(os.path.join(folder, self.FILE), to_json(dict(self)))

    def _take(self, entries: Sequence[Entry]) -> None:
        raise NotImplementedError


def _checked(raw: object) -> object:
    Run.model_validate(raw)
    return raw


class Runs(Follower):
    """Oldest first. They stay plain JSON, at a quarter of the memory, which a runner would never get back."""

    FILE = "runs.json"

    runs: list[Annotated[Any, AfterValidator(_checked)]] = Field(default_factory=list)

    def finished(self) -> list[Run]:
        return list(map(Run.model_validate, self.runs))

    def _take(self, entries: Sequence[Entry]) -> None:
        fresh = (entry.run.model_dump(exclude_defaults=True) for entry in entries)
        by_id = {run["id"]: run for run in (*self.runs, *fresh)}
        seen: Counter[str] = Counter()
        kept = []
        for run in reversed(by_id.values()):
            seen[run["job_id"]] += 1
            if seen[run["job_id"]] <= RUNS_PER_JOB:
                kept.append(run)
        self.runs = kept[:RUNS_IN_ALL][::-1]


class Stats(Follower):
    """Counters by the epoch second at which their hour starts; older ones, their day.

    There is one for each status, counted in fires, and `retries`, `duration_ms`, `timed` and `failed:NAME`.
    """

    FILE = "stats.json"

    periods: dict[int, dict[str, int]] = Field(default_factory=dict)

    def _take(self, entries: Sequence[Entry]) -> None:
        recent = (entries[-1].run.finished_at - _HOURLY_FOR) // DAY * DAY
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

    def since(self, moment: float) -> Counter[str]:
        total: Counter[str] = Counter()
        for start, counts in self.periods.items():
            if start + HOUR > moment:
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
