"""Reading the store, and committing to it.

A change is committed when jobs.json is replaced. Finished runs travel in its journal, and leave that only
once runs.json and stats.json both hold them, so a crash between any two writes loses and doubles nothing.
Readers take no lock.
"""

import os
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypeVar

from cronpro.core import progress
from cronpro.core.errors import CronproError, Text
from cronpro.core.jobs.model import Notice
from cronpro.core.store import files, logs, migration, results, seal, tombstones, undo_steps
from cronpro.core.store.header import JournalEntry
from cronpro.core.store.history import JournalFollower, Runs, Stats
from cronpro.core.store.ledger import Ledger, Parsed
from cronpro.core.validation import first_fault

_F = TypeVar("_F", bound=JournalFollower)

_BACKUPS, _SET_ASIDE = "backups", "set-aside"


class Store:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.jobs_path = os.path.join(folder, seal.JOBS)
        self.last_good_path = os.path.join(folder, seal.LAST_GOOD)
        self._known: Parsed | None = None

    def load(self, now: float) -> Ledger:
        # The copy is written second. Looking for it first cannot mistake a first commit for a loss.
        had_jobs = os.path.exists(self.last_good_path)
        content = files.read(self.jobs_path)
        try:
            if content is None and had_jobs:
                raise ValueError("the file is missing")
            with progress.stage(progress.READING):
                ledger = Ledger(self.jobs_path, content, now, self._known)
            self._known = ledger.parsed
            return ledger
        except ValueError as error:
            cause = "the file is empty" if content == b"" else first_fault(error)
            raise CronproError(
                "store_unreadable",
                Text(
                    f"Cannot read {self.jobs_path}: {cause}. Nothing was changed.",
                    f"无法读取 {self.jobs_path}：{cause}。本次未做任何更改。",
                ),
                Text(
                    "Correct the file, or run `cronpro restore` to bring back the last good copy.",
                    "请修正该文件，或运行 `cronpro restore` 恢复最近的完好副本。",
                ),
            ) from None

    def last_good_revision(self) -> int:
        with suppress(OSError), open(self.last_good_path, "rb") as file:
            if found := re.search(rb'\n"revision": (\d+),', file.read(200)):
                return int(found[1])
        return 0

    def up_to_date(self, kind: type[_F], ledger: Ledger) -> _F:
        """runs.json or stats.json, brought up to date in memory with all that the ledger has."""
        try:
            follower = kind.load(self.folder)
        except ValueError as error:
            path, cause = os.path.join(self.folder, kind.FILE), first_fault(error)
            raise CronproError(
                "history_unreadable",
                Text(f"Cannot read {path}: {cause}.", f"无法读取 {path}：{cause}。"),
                Text(
                    "Jobs are not affected. The next change will set the file aside and start a new one.",
                    "任务不受影响。下次更改时会把该文件另存，并重新开始记录。",
                ),
            ) from None
        follower.follow(ledger.header.journal, ledger)
        follower.follow(_entries(ledger, max(ledger.header.sequence, follower.through)), ledger)
        return follower

    def commit(self, ledger: Ledger) -> None:
        """Call it under the lock that the ledger was loaded under."""
        with progress.stage(progress.WRITING):
            self._commit(ledger)

    def _commit(self, ledger: Ledger) -> None:
        if ledger.header.version == 1:
            migration.back_up_format_1(self.folder)
        undo_steps.save(ledger)
        header, followers = ledger.header, []
        if header.journal and not ledger.finished:
            taken = min(kind.reached(self.folder) for kind in (Runs, Stats))
            header.journal = [entry for entry in header.journal if entry.sequence > taken]
        if header.journal or ledger.finished:
            followers = [self._for_writing(kind, ledger) for kind in (Runs, Stats)]
            # A jobs.json put back from a backup is behind the history.
            reached = [follower.through for follower in followers]
            fresh = _entries(ledger, max(header.sequence, *reached))
            header.journal = [entry for entry in header.journal if entry.sequence > min(reached)] + fresh
            header.sequence, ledger.finished = max(header.sequence, *reached) + len(fresh), []
        tombstones.note(self.folder, ledger.removed)
        for path, attached in ledger.attached.items():
            files.write(path, attached)
        removed, ledger.removed, ledger.attached = ledger.removed, [], {}
        content = ledger.encode()
        files.write(self.jobs_path, content)
        ledger.changed, self._known = False, ledger.parsed
        # The change stands from here on. Whatever cannot be written now is made good by the next commit.
        with suppress(CronproError):
            files.write(self.last_good_path, content)
        for row in removed:
            if row.id not in ledger:
                logs.discard(self.folder, row.id)
                results.forget(self.folder, row.id)
        while ledger.obsolete_files:
            with suppress(OSError):
                os.remove(ledger.obsolete_files.pop())
        for follower in followers:
            if follower.follow(header.journal, ledger):
                with suppress(CronproError):
                    follower.save(self.folder)

    def _for_writing(self, kind: type[_F], ledger: Ledger) -> JournalFollower:
        try:
            return kind.load(self.folder)
        except ValueError:
            kept = self.set_aside(kind.FILE, ledger.now)
            kind().save(self.folder)
            message = Text(
                f"{kind.FILE} could not be read, and starts afresh. The old file is kept as {kept}.",
                f"{kind.FILE} 无法读取，已重新开始记录。原文件保留在 {kept}。",
            )
            ledger.notify(Notice(code=f"damaged_{kind.FILE.removesuffix('.json')}", message=message))
            return kind()

    def set_aside(self, name: str, now: float) -> str | None:
        """Keeps a copy of a file that is about to be replaced."""
        return self._copy(name, _SET_ASIDE, now)

    def back_up(self, now: float, name: str = seal.JOBS) -> str | None:
        return self._copy(name, _BACKUPS, now)

    def backups(self) -> list[str]:
        """Newest first, as are the next two."""
        return self._copies_in(_BACKUPS)

    def jobs_set_aside(self) -> list[str]:
        return self._copies_in(_SET_ASIDE)

    def copies(self) -> list[str]:
        """Every kept jobs.json."""
        return sorted(self.jobs_set_aside() + self.backups(), key=os.path.basename, reverse=True)

    def _copies_in(self, subfolder: str) -> list[str]:
        folder = os.path.join(self.folder, subfolder)
        with files.explained(folder), suppress(FileNotFoundError):
            found = sorted((name for name in os.listdir(folder) if name.startswith("jobs-")), reverse=True)
            return [os.path.join(folder, name) for name in found]
        return []

    def _copy(self, name: str, subfolder: str, now: float) -> str | None:
        content = files.read(os.path.join(self.folder, name))
        if content is None:
            return None
        stem = f"{name.partition('.')[0]}-{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%SZ}"
        path, number = os.path.join(self.folder, subfolder, f"{stem}.json"), 1
        while os.path.exists(path):
            number += 1
            path = os.path.join(self.folder, subfolder, f"{stem}_{number:03}.json")
        files.write(path, content)
        return path


def _entries(ledger: Ledger, after: int) -> list[JournalEntry]:
    return [
        JournalEntry(sequence=number, run=run, replaces=replaces)
        for number, (run, replaces) in enumerate(ledger.finished, after + 1)
    ]
