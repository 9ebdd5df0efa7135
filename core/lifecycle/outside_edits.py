"""Taking in a jobs.json that something else has written: an editor, a sync tool, a copy put back by hand."""

from contextlib import suppress
from copy import copy
from typing import Any

from cronpro.core.errors import CronproError
from cronpro.core.lifecycle import notices, review
from cronpro.core.lifecycle.recovery import PROGRESS
from cronpro.core.store import files, seal
from cronpro.core.store.ledger import Ledger
from cronpro.core.store.store import Store

_STATE = ("state", "archived_at", "pause_reason", "paused_until")


def take_in(store: Store, ledger: Ledger) -> None:
    """Under the lock, and before the last good copy is replaced: that copy says what the store was."""
    stale = ledger.header.revision < store.last_good_revision()
    if ledger.unchecked is None and not stale:
        return
    before = _last_good(store, ledger.now)
    if before and stale:
        _catch_up(ledger, before)
    if ledger.unchecked is not None:
        review.review(ledger)
    lost = [raw for raw in (before.records.values() if before else ()) if raw["id"] not in ledger.records]
    if names := [raw["name"] for raw in lost if raw["state"] != "archived"]:
        backup = store.back_up(ledger.now, seal.LAST_GOOD)
        unreadable = {fault.name for fault in ledger.header.faults}
        if backup and (gone := [name for name in names if name not in unreadable]):
            ledger.notify(notices.jobs_removed(gone, backup))


def _last_good(store: Store, now: float) -> Ledger | None:
    with suppress(CronproError, ValueError):
        kept = Ledger(store.last_good_path, files.read(store.last_good_path), now)
        if kept.unchecked is not None:
            # An upgrade breaks its seal too. Only these fields are relied on before `review`.
            whole = (raw for raw in kept.unchecked if _has(raw, id=str, name=str, state=str, cursor=int))
            faulty = {fault.name for fault in kept.header.faults}
            kept.records = {raw["id"]: raw for raw in whole if raw["name"] not in faulty}
        return kept
    return None


def _has(raw: Any, **types: type) -> bool:
    return isinstance(raw, dict) and all(isinstance(raw.get(field), kind) for field, kind in types.items())


def _catch_up(ledger: Ledger, before: Ledger) -> None:
    """The file was opened before the latest commits. Its edits count, and so does what has run since."""
    if ledger.unchecked is None:
        ledger.unchecked = list(map(copy, [*ledger.records.values(), *ledger.unreadable]))
        ledger.records, ledger.unreadable = {}, []
    ledger.header = before.header
    for raw in ledger.unchecked:
        if not _has(raw, id=str, cursor=int) or not (latest := before.records.get(raw["id"])):
            continue
        raw["cursor"] = max(raw["cursor"], latest["cursor"])
        # A job that has been paused or archived since stays so, unless the edit gave it a new schedule.
        ended = latest["state"] != "active" and raw.get("schedule") == latest.get("schedule")
        stopped = (
            ended and raw.get("state") == "active" and not (raw.get("pause_reason") or raw.get("archived_at"))
        )
        for field in (*PROGRESS, "streak", *(_STATE if stopped else ())):
            raw.pop(field, None)
            if field in latest:
                raw[field] = latest[field]
