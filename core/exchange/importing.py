"""Taking a file in: show what it would make, and save all of that in one write or none."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, cast

from cronpro.core.errors import Text
from cronpro.core.exchange import differences
from cronpro.core.exchange.incoming import MOST_FAULTS, Incoming, LeftOut
from cronpro.core.exchange.merging import Merged, Placed, merge
from cronpro.core.exchange.replies import Imported, ImportedJob
from cronpro.core.jobs.model import Job, Notice
from cronpro.core.lifecycle import notices
from cronpro.core.lifecycle.claimants import Claimants
from cronpro.core.lifecycle.known_progress import KnownProgress
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.replies.jobs import LONG_LIST, PREVIEW_FIRES, Viewer
from cronpro.core.operations.replies.lazy import LazyList
from cronpro.core.operations.replies.messages import notice_view
from cronpro.core.schedule import readback
from cronpro.core.store.ledger import Ledger

# The field that says whether a job is one that the store lacked.
_Flag = Literal["new", "created"]


def preview(engine: Engine, incoming: Incoming) -> Imported:
    """Its `status` is ok if there is nothing to save, and so nothing to ask."""
    ledger = engine.rehearse()
    merged = merge(
        ledger, replace(incoming, entries=[*incoming.entries]), KnownProgress(engine.store, ledger)
    )
    reply = _reply(engine.viewer(), incoming, merged, _remarks(ledger, incoming, merged), "new")
    changed = reply["pruned"] or any(each.created or each.before for each in merged.placed)
    wanted = changed or incoming.runs or _unset(engine, incoming)
    return {**reply, "status": "confirm" if wanted else "ok"}


def save(engine: Engine, incoming: Incoming) -> Imported:
    """It uses up the entries."""
    # A command that a job started is refused here as it is anywhere else.
    engine.create(())
    with engine.changing("import") as ledger:
        known = KnownProgress(engine.store, ledger)
        merged = merge(ledger, incoming, known)
        _add_history(ledger, incoming, merged.placed, known)
    for name, value in _unset(engine, incoming).items():
        engine.configure(name, value)
    started = [each.row for each in merged.placed if each.created and each.row.state == "active"]
    # One job of each kind shows whether anything will come for it.
    samples = [row.job() for row in {row.kind: row for row in started}.values()]
    warnings = Claimants(engine.folder, ledger.now).warning(samples)
    remarks = _remarks(ledger, incoming, merged) + warnings
    return _reply(engine.viewer(), incoming, merged, remarks, "created")


def _unset(engine: Engine, incoming: Incoming) -> dict[str, str]:
    known = engine.settings()
    return {name: value for name, value in incoming.settings.items() if getattr(known, name) is None}


def _add_history(ledger: Ledger, incoming: Incoming, placed: list[Placed], known: KnownProgress) -> None:
    # A job that has been here has its own history, from which old runs may have been trimmed.
    present = {each.exported.id for each in placed if each.exported and not each.created}
    for run in incoming.runs:
        if run.id not in known.run_ids and run.job_id not in present and run.job_id not in known.tombstones:
            ledger.record(run)


def _missing_folders(placed: list[Placed]) -> list[Notice]:
    users: dict[str, dict[str, None]] = {}
    for row in (each.row for each in placed if each.row.state != "archived"):
        for folder in row.folders:
            users.setdefault(folder, {})[row.name] = None
    missing = [folder for folder in users if not os.path.isdir(folder)]
    remarks = []
    for folder in missing[:MOST_FAULTS]:
        which = notices.some(list(users[folder]))
        message = Text(
            f"There is no folder {folder} here, so {which.en} cannot run. Create it, or give another with"
            " `cronpro edit NAME --cwd DIR`.",
            f"本机没有目录 {folder}，{which.zh} 将无法执行。"
            "请创建它，或用 `cronpro edit 名称 --cwd 目录` 换一个。",
        )
        remarks.append(Notice(code="missing_folder", message=message))
    if more := len(missing[MOST_FAULTS:]):
        message = Text(f"Other folders that are missing: {more:,}.", f"另有 {more:,} 个目录不存在。")
        remarks.append(Notice(code="missing_folder", message=message))
    return remarks


def _remarks(ledger: Ledger, incoming: Incoming, merged: Merged) -> list[Notice]:
    """What this machine, and the store's own jobs, make of the file."""
    placed, remarks = merged.placed, _missing_folders(merged.placed)
    if merged.gone and not incoming.prune:
        which = notices.some([job.name for job in merged.gone])
        message = Text(
            f"No longer in the file, and left as they are: {which.en}. --prune would archive them.",
            f"文件里已没有这些任务，这里保持不变：{which.zh}。加上 --prune 可将其归档。",
        )
        remarks.append(Notice(code="not_in_file", message=message))
    if ended := [each.row.name for each in placed if each.ended]:
        which = notices.some(ended)
        message = Text(
            f"Ended here since the export, and so taken in as archives that do not run: {which.en}.",
            f"以下任务在导出之后已在这里结束，只作为归档导入，不会执行：{which.zh}。",
        )
        remarks.append(Notice(code="ended_here", message=message))
    own = {each.row.id for each in placed}
    commands = {
        each.row.command
        for each in placed
        if each.created and incoming.format == "crontab" and each.row.command
    }
    others = (row for row in ledger.rows_with("exec") if row.id not in own and row.state != "archived")
    if alike := [row.name for row in others if row.command in commands]:
        which = notices.some(alike)
        message = Text(
            f"A new line's command is already run by {which.en}, at other times or with other variables."
            " If the line takes its place, archive it.",
            f"{which.zh} 已在执行新增行中的命令，只是时间或变量不同。如果新行是用来替换它的，请把它归档。",
        )
        remarks.append(Notice(code="same_command", message=message))
    return remarks


def _without_repeats(placed: list[Placed]) -> tuple[list[Placed], list[LeftOut]]:
    firsts, repeats = [], []
    lines: dict[str, int | None] = {}
    for each in placed:
        if each.line and each.row.id in lines:
            first = lines[each.row.id]
            reason = Text(
                f"It repeats line {first}, and makes no second job.", f"与第 {first} 行重复，不再另建任务。"
            )
            repeats.append(LeftOut(each.line, each.row.task, reason))
        else:
            lines[each.row.id] = each.line
            firsts.append(each)
    return firsts, repeats


def _view(
    viewer: Viewer, file_format: str, flag: _Flag, brief: bool, placed: Placed, job: Job
) -> ImportedJob:
    """A `brief` one has one fire, and its cron expression is not put into words."""
    view = cast(ImportedJob, viewer.job(job, 1 if brief else PREVIEW_FIRES))
    view["line"], view[flag] = placed.line, placed.created
    if file_format != "json" and not brief:
        view["meaning"] = readback.meaning(job.schedule, viewer.language)
    if job.exec:
        view["stdin"] = job.exec.stdin
        # A TOML file names variables whose values it does not have.
        if file_format in ("crontab", "json"):
            view["environment"] = job.exec.environment
    if deciding := differences.deciding(job):
        view["deciding_variables"] = deciding
    if placed.before:
        view["changes"] = differences.listed(placed.before, job, viewer.language, viewer.home)
    if placed.dropped:
        view["dropped"] = list(placed.dropped)
    if placed.exported and placed.exported.name != job.name:
        view["was_named"] = placed.exported.name
    return view


def _reply(viewer: Viewer, incoming: Incoming, merged: Merged, more: list[Notice], flag: _Flag) -> Imported:
    firsts, repeats = _without_repeats(merged.placed)
    left_out = incoming.left_out + repeats
    view = partial(_view, viewer, incoming.format, flag, len(merged.placed) > LONG_LIST)

    def views(batch: Sequence[Placed]) -> list[ImportedJob]:
        return list(map(view, batch, [each.row.job() for each in batch]))

    news = [Notice(code=code, message=note) for code, note in incoming.notes.items()] + more
    return {
        "status": "ok",
        "format": incoming.format,
        "jobs": LazyList(views, firsts),
        "left_out": [
            {"line": line, "text": text, "reason": reason.in_(viewer.language)}
            for line, text, reason in sorted(left_out, key=lambda item: item.line or 0)
        ],
        "pruned": [viewer.job(job) for job in merged.gone if incoming.prune],
        "notices": [notice_view(notice, viewer.language) for notice in news],
    }
