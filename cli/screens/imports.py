"""What a file would add, change and archive, or has."""

from collections.abc import Iterable

from cronpro.cli.screens import jobs, messages
from cronpro.cli.screens.screen import Screen, Span
from cronpro.core import progress
from cronpro.core.exchange.replies import Imported, ImportedJob
from cronpro.core.schedule import words


def _is_new(job: ImportedJob) -> bool:
    return bool(job.get("new") or job.get("created"))


class Tally:
    """How many jobs are new, how many of those are commands, and how many are changed."""

    def __init__(self, counted: Iterable[ImportedJob] = ()) -> None:
        self.new = self.commands = self.changed = 0
        for job in counted:
            self.count(job)

    def count(self, job: ImportedJob) -> None:
        self.new += _is_new(job)
        self.commands += _is_new(job) and "command" in job
        self.changed += "changes" in job


def _changes(screen: Screen, job: ImportedJob) -> None:
    t, changes = screen.t, job["changes"]
    for change in changes:
        for sign, style, value in (("-", "red", change["old"]), ("+", "green", change["new"])):
            if value is not None:
                screen.paragraph((f"  {sign} {change['field']}  ", style), value)
    if any(change["field"] == "env" and "*" in (change["new"] or "") for change in changes):
        screen.line((t("  * has a new value", "  * 表示值有变化"), "dim"))


def _job(screen: Screen, job: ImportedJob) -> None:
    """Nothing that decides what a command does is cut short or left out, but values that may be secret."""
    t = screen.t
    traits: list[str | None] = [
        t(f"line {job['line']}", f"第 {job['line']} 行") if job["line"] else None,
        {"paused": t("paused", "已暂停"), "archived": t("archived", "已归档")}.get(job["state"]),
        t("was named ", "原名 ") + job["was_named"] if "was_named" in job else None,
        t("may create jobs", "可以创建任务") if job["policy"].may_create_jobs else None,
        t("sends its output", "发送输出") if job["policy"].send_output else None,
        t("changed", "有修改") if "changes" in job else None,
        None
        if _is_new(job) or "changes" in job
        else t("there already, and left as it is", "已存在，保持不变"),
    ]
    screen.gap()
    screen.flush_if_long()
    jobs.title(screen, job["name"], job["kind"], *traits)
    rows: list[tuple[str, Span]] = [(t("When", "时间"), (job["description"], "bold"))]
    if job["next"]:
        rows.append(
            (
                t("Next", "接下来"),
                jobs.fire_times(screen, job["next"][:1], job["timezone"], screen.viewer.now),
            )
        )
    rows += jobs.work(screen, job, "yellow")
    rows += [("", (f"{name}={value}", "yellow")) for name, value in job.get("deciding_variables", {}).items()]
    if stdin := job.get("stdin"):
        rows.append((t("Input", "输入"), stdin.removesuffix("\n")))
    if dropped := job.get("dropped"):
        rows.append((t("Not kept", "未保留"), ", ".join(dropped)))
    screen.fields(rows)
    if "changes" in job:
        _changes(screen, job)


def contents(screen: Screen, reply: Imported) -> Tally:
    t, tally = screen.t, Tally()
    # A TOML file is applied again and again, and what matters is the difference.
    same = 0
    for job in reply["jobs"]:
        tally.count(job)
        if reply["format"] != "toml" or _is_new(job) or "changes" in job:
            _job(screen, job)
        else:
            same += 1
    if same:
        screen.gap()
        screen.line((t(f"Unchanged: {words.counted(same, 'job')}", f"没有变化：{same:,} 个任务"), "dim"))
    for gone in reply["pruned"]:
        screen.gap()
        jobs.title(
            screen, gone["name"], gone["kind"], t("no longer in the file: archived", "文件里已没有：归档")
        )
        screen.fields([(t("When", "时间"), gone["description"]), *jobs.work(screen, gone)])
    for item in reply["left_out"]:
        screen.gap()
        where = t(f" line {item['line']}", f"第 {item['line']} 行") if item["line"] else ""
        screen.paragraph((t(f"! Left out{where}: ", f"! 未导入{where}："), "bold yellow"), item["text"])
        screen.paragraph("  ", item["reason"])
    return tally


def _amount(screen: Screen, reply: Imported, tally: Tally) -> str:
    new, commands, changed = tally.new, tally.commands, tally.changed
    text = screen.t(words.counted(new, "job"), f" {new:,} 个任务")
    if not new:
        text = screen.t("no new job", " 0 个新任务")
    if commands:
        text += screen.t(
            f" ({words.counted(commands, 'shell command')})", f"（含 {commands:,} 条 shell 命令）"
        )
    if changed:
        text += screen.t(f", updating {changed:,}", f"，更新 {changed:,} 个")
    if pruned := len(reply["pruned"]):
        text += screen.t(f", archiving {pruned:,}", f"，归档 {pruned:,} 个")
    if lost := len(reply["left_out"]):
        text += screen.t(f", leaving out {lost:,}", f"，另有 {lost:,} 项不导入")
    return text


def prompt(screen: Screen, reply: Imported, tally: Tally) -> str:
    amount = _amount(screen, reply, tally)
    return screen.t(f"Import {amount}? [y/N] ", f"导入{amount}？[y/N] ")


def outcome(screen: Screen, reply: Imported) -> None:
    t = screen.t
    tally = (
        Tally(progress.over(reply["jobs"], progress.DRAWING)) if screen.previewed else contents(screen, reply)
    )
    screen.gap()
    amount = _amount(screen, reply, tally)
    if reply["status"] == "confirm":
        screen.paragraph(
            "",
            t(
                f"Nothing is saved yet. Add --yes to import {amount}.",
                f"尚未保存。加上 --yes 即可导入{amount}。",
            ),
        )
    elif reply["pruned"] or tally.new or tally.changed:
        messages.success(screen, t(f"Imported {amount}.", f"已导入{amount}。"))
    else:
        screen.line(t("There is no new job to import.", "没有可导入的新任务。"))
