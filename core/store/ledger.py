"""jobs.json in memory. A record stays plain JSON until it is asked for, so a command pays only for those."""

import math
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from io import BytesIO
from itertools import chain
from typing import Any, Literal, NamedTuple

from pydantic_core import from_json, to_json

from cronpro.core import progress
from cronpro.core.errors import CronproError, Text
from cronpro.core.jobs import agenda, names, recipients
from cronpro.core.jobs.model import END_OF_TIME, Job, Notice, Run, State
from cronpro.core.schedule.model import Event, Schedule
from cronpro.core.store import files, migration, seal
from cronpro.core.store.header import CLOCK_SLACK, Header, fault_text
from cronpro.core.store.rows import JobRow, Raw
from cronpro.core.validation import Model

_JOBS_OPEN, _NEXT, _JOBS_CLOSE = b'\n"jobs": [\n', b",\n", b"\n]}\n"
_OF_THE_SEAL = ("seal", "quiet", "quiet_for")


class Parsed(NamedTuple):
    """A sealed jobs.json and its records. Ledgers share them, so a record is replaced, never altered."""

    content: bytes
    records: list[Any]

    def document(self) -> Raw:
        head = self.content[: self.content.index(_JOBS_OPEN)]
        return {**from_json(head + _JOBS_OPEN + _JOBS_CLOSE), "jobs": self.records}

    def lines(self) -> dict[int, bytes]:
        """Each record's line, with a comma after it, by the record's `id()`."""
        if not self.records:
            return {}
        text = BytesIO(self.content)
        text.seek(self.content.index(_JOBS_OPEN) + len(_JOBS_OPEN))
        *lines, last, _ = text
        return dict(zip(map(id, self.records), [*lines, last[:-1] + _NEXT], strict=True))


class ChangeBegun(NamedTuple):
    """The records, and how many runs had finished, when the user's change began. See `undo_steps`."""

    action: str
    records: dict[str, Raw]
    finished: int
    zones: tuple[str, str] | None


class Ledger:
    """The store at one moment, `now`. Look through `rows`. Change a job with `job`, then `put`.

    Once it has a `recipient`, `rows`, `jobs`, `count_by_state` and `find` keep to that caller's jobs.
    """

    def __init__(self, path: str, content: bytes | None, now: float, known: Parsed | None = None) -> None:
        """Raises ValueError if the content is not a store. What is `known` already is not parsed again."""
        self.now = now
        self.folder = os.path.dirname(path)
        self.changed = False
        self.recipient: str | None = None
        self._records: dict[str, Raw] = {}
        self._last_put: Raw = {}
        self.unreadable: list[object] = []
        # Every record, if the seal is broken. `lifecycle.revalidation` sorts them into the two above.
        self.unchecked: list[object] | None = None
        # Files that the commit writes first, by their paths.
        self.attached: dict[str, bytes] = {}
        self.finished: list[tuple[Run | None, Run | None]] = []
        self.change: ChangeBegun | None = None
        # To delete after the commit.
        self.obsolete_files: list[str] = []
        self.purged: list[str] = []
        self.removed: list[JobRow] = []
        self.parsed: Parsed | None = None
        if known and known.content == content:
            document, intact = known.document(), True
        elif content is None:
            document, intact = {"version": files.FORMAT, "jobs": []}, True
        else:
            document, intact = from_json(content, cache_strings="keys"), seal.is_intact(content)
        if not isinstance(document, dict):
            raise ValueError("it is not a JSON object")
        files.refuse_newer(path, document.get("version"))
        records = document.pop("jobs", None)
        if not isinstance(records, list):
            raise ValueError('it has no list of "jobs"')
        self.header = Header.model_validate({k: v for k, v in document.items() if k not in _OF_THE_SEAL})
        if self.header.version == 1:
            self.header.notices = list(map(migration.notice_from_format_1, self.header.notices))
        if intact:
            self.parsed = Parsed(content, records) if content else None
            good = len(records) - len(self.header.faults)
            self._records, self.unreadable = {raw["id"]: raw for raw in records[:good]}, records[good:]
        else:
            self.unchecked = records

    def __contains__(self, job_id: object) -> bool:
        return job_id in self._records

    @property
    def job_count(self) -> int:
        return len(self._records)

    def shows(self, job: Job | JobRow) -> bool:
        return recipients.sees(self.recipient, job.recipient)

    def _shown(self) -> Collection[Raw]:
        if self.recipient is None:
            return self._records.values()
        return [raw for raw in self._records.values() if self.shows(JobRow(raw))]

    def count_by_state(self) -> Counter[State]:
        return Counter([raw["state"] for raw in self._shown()])

    def row(self, job_id: str) -> JobRow:
        return JobRow(self._records[job_id])

    def rows(self) -> list[JobRow]:
        return list(map(JobRow, self._shown()))

    def rows_with(
        self, field: Literal["run", "straggler", "skips", "exec", "former_keys", "sources"]
    ) -> list[JobRow]:
        """The jobs in which the field is set. It is much quicker than sifting `rows`."""
        return [JobRow(raw) for raw in self._records.values() if field in raw]

    def duplicate_keys(self) -> set[str]:
        """What makes jobs alike: see `agenda.duplicate_key`."""
        return {raw["key"] for raw in self._records.values()}

    def ids_by_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for job_id, raw in self._records.items():
            found.setdefault(raw["key"], []).append(job_id)
        return found

    def job(self, job_id: str) -> Job:
        return Job.model_validate(self._records[job_id])

    def jobs(self, *states: str) -> Iterator[Job]:
        records = progress.over(self._shown(), progress.READING)
        return (Job.model_validate(raw) for raw in records if raw["state"] in states)

    def reached(self, field: Literal["due_at", "upkeep_at"], moment: float) -> list[JobRow]:
        """The jobs whose `due_at` or `upkeep_at` has come by a moment, earliest first."""
        found = [raw for raw in self._records.values() if raw.get(field, END_OF_TIME) <= moment]
        return list(map(JobRow, sorted(found, key=lambda raw: raw[field])))

    def next_moment(self) -> float:
        """When a job or a notice next wants attention, after now."""
        moments = [notice.send_at or 0 for notice in self.header.notices]
        for field in ("due_at", "next_at", "upkeep_at"):
            moments += [raw.get(field, 0) for raw in self._records.values()]
        moments += [raw["run"].get("deliver_at", 0) for raw in self._records.values() if "run" in raw]
        return min((moment for moment in moments if moment > self.now), default=math.inf)

    def taken_names(self) -> set[str]:
        """Folded. An archived job gives up its name."""
        live = [raw["name"] for raw in self._records.values() if raw["state"] != "archived"]
        return set(map(names.folded, live + [fault.name for fault in self.header.faults if fault.name]))

    def find(self, name: str) -> Job:
        """The job with this name or id; failing that, the latest archived one."""
        if name in self._records:
            return self.job(name)
        wanted = names.folded(name)
        found = [raw for raw in self._shown() if names.folded(raw["name"]) == wanted]
        if not found:
            raise self._not_found(name)
        return self.job(max(reversed(found), key=lambda raw: raw.get("archived_at", END_OF_TIME))["id"])

    def _not_found(self, name: str) -> CronproError:
        for fault in self.header.faults:
            if fault.name and names.folded(fault.name) == names.folded(name):
                return CronproError("bad_record", fault_text(fault))
        close = ", ".join(names.nearest(name, (raw["name"] for raw in self._shown())))
        return CronproError(
            "unknown_job",
            Text(f"There is no job named {name[:70]!r}.", f"没有名为 {name[:70]!r} 的任务。"),
            Text(f"Did you mean {close}?", f"是不是 {close}？")
            if close
            else Text("See `cronpro list`.", "用 `cronpro list` 查看全部任务。"),
        )

    def put(self, job: Job) -> None:
        agenda.derive_times(job)
        raw = job.model_dump(mode="json", exclude_defaults=True)
        _name_rule_types(job.schedule, raw["schedule"])
        if event := job.schedule.event:
            _name_rule_types(event, raw["schedule"]["event"])
        # Jobs that come in together have these in common, and need only one copy.
        for field in ("policy", "sources"):
            if field in raw and raw[field] == self._last_put.get(field):
                raw[field] = self._last_put[field]
        self._records[job.id] = self._last_put = raw
        self.changed = True

    def replace_records(self, records: Iterable[Raw]) -> None:
        """For `unsealed` alone: nothing is validated or derived."""
        self._records = {raw["id"]: raw for raw in records}

    def purge(self, job_id: str) -> None:
        raw = self._records.pop(job_id)
        self.purged.append(raw["name"])
        self.removed.append(JobRow(raw))
        self.changed = True

    def forget(self, job_id: str) -> None:
        """As if it had never been here."""
        del self._records[job_id]
        self.changed = True

    def begin_change(self, action: str, zones: tuple[str, str] | None = None) -> None:
        """What is put from here to the commit is one step for `undo`."""
        self.change = ChangeBegun(action, dict(self._records), len(self.finished), zones)
        self.changed = self.changed or zones is not None

    def rows_put_since(self, began: ChangeBegun) -> list[tuple[JobRow | None, JobRow]]:
        """Each as it was, and as it is."""
        old = began.records
        put = (raw for job_id, raw in self._records.items() if raw is not old.get(job_id))
        return [(JobRow(old[raw["id"]]) if raw["id"] in old else None, JobRow(raw)) for raw in put]

    def withdraw(self, run: Run) -> None:
        """Takes an entry out of the history."""
        self.finished.append((None, run))
        self.changed = True

    def record(self, run: Run, replaces: Run | None = None) -> None:
        self.finished.append((run, replaces))
        self.changed = True

    def attach(self, path: str, content: Model) -> None:
        self.attached[path] = content.model_dump_json().encode()
        self.changed = True

    def notify(self, notice: Notice) -> None:
        self.header.notices.append(notice)
        self.changed = True

    def withdraw_notice(self, code: str, recipient: str | None = None) -> None:
        self.header.notices = [
            notice
            for notice in self.header.notices
            if notice.code != code or not recipients.takes(recipient, notice.recipient)
        ]

    def encode(self) -> bytes:
        """One record a line, for people who open the file."""
        header = self.header
        header.notices = _newest_of_each_kind(header.notices)
        header.receipts = {draft: kept for draft, kept in header.receipts.items() if kept.expires > self.now}
        header.version, header.revision, header.written_at = files.FORMAT, header.revision + 1, self.now
        members = header.model_dump(mode="json", exclude_defaults=True)
        lines = [b"%s: %s," % (to_json(name), to_json(value)) for name, value in members.items()]
        records = [*self._records.values(), *self.unreadable]
        wanted = [
            raw[field] for field in ("due_at", "upkeep_at") for raw in self._records.values() if field in raw
        ]
        quiet_until = 0 if header.notices else min([*wanted, header.clock_check_at])
        # After the version and the revision, which are read from the first few bytes.
        lines[2:2] = self._quiet_for()
        body = chain([b"\n".join(lines), _JOBS_OPEN], self._lines_of(records), [_JOBS_CLOSE])
        self.parsed = Parsed(seal.sealed(body, int(self.now) - CLOCK_SLACK + 1, int(quiet_until)), records)
        return self.parsed.content

    def _lines_of(self, records: list[Any]) -> Iterator[bytes]:
        unchanged = self.parsed.lines() if self.parsed else {}
        for raw in records[:-1]:
            yield unchanged.get(id(raw)) or to_json(raw) + _NEXT
        yield from map(to_json, records[-1:])

    def _quiet_for(self) -> list[bytes]:
        records, notices = self._records.values(), self.header.notices
        if not (any("recipient" in raw for raw in records) or any(each.recipient for each in notices)):
            return []
        wanted = [(raw.get("recipient"), raw["due_at"]) for raw in records if "due_at" in raw]
        until: dict[str, float] = {}
        for recipient, moment in [*wanted, *((notice.recipient, 0) for notice in notices)]:
            key = recipients.key(recipient)
            until[key] = min(moment, until.get(key, moment))
        upkeep = [raw["upkeep_at"] for raw in records if "upkeep_at" in raw]
        return [seal.quiet_for(min([*upkeep, self.header.clock_check_at]), until)]


def _name_rule_types(holder: Schedule | Event, raw: Raw) -> None:
    """A rule's type is its default, and yet is what tells the rules apart."""
    rules = zip(holder.rules, raw["rules"], strict=True)
    raw["rules"] = [{"type": rule.type, **fields} for rule, fields in rules]


def _newest_of_each_kind(notices: list[Notice]) -> list[Notice]:
    """A notice that has not been seen gives way to a newer one, which is sent if the older was yet to be."""
    kept: dict[tuple[str, str | None, str], Notice] = {}
    for notice in notices:
        kind = notice.code, notice.job, recipients.key(notice.recipient)
        older = kept.get(kind)
        if older and notice.outbound and notice.send_at is None:
            notice = notice.model_copy(update={"send_at": older.send_at})
        kept[kind] = notice
    return list(kept.values())
