"""One job as a card, and many as a list."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple

from cronpro.cli.screens import messages
from cronpro.cli.screens.screen import Screen, Span, excerpt, width_of
from cronpro.cli.screens.weeks import small_calendar
from cronpro.core import progress
from cronpro.core.errors import Text
from cronpro.core.jobs import names
from cronpro.core.jobs.model import Kind, Status
from cronpro.core.lifecycle.nagging import MOST_NAGS
from cronpro.core.operations.jobs import Added, Details, JobTable, Listing
from cronpro.core.operations.replies.jobs import JobCounts, JobLine, JobOutline, JobView, is_stored
from cronpro.core.operations.replies.runs import ResultView
from cronpro.core.schedule import words, zones

PAUSED = Text("Paused {}.", "已暂停 {}。")
RESUMED = Text("{} is active.", "已启用 {}。")
ARCHIVED = Text(
    "Archived {}. It is kept for 7 days, and `resume` brings it back.",
    "已归档 {}。保留 7 天，期间可用 `resume` 恢复。",
)
EDITED = Text("Changed {}.", "已修改 {}。")
SKIPPED = Text("{} will skip that.", "{} 届时将跳过。")
MADE_DUE = Text(
    "{} is due now, and starts when cronpro or your AI agent next checks.",
    "{} 已到期，cronpro 或 AI 助手下次检查时就会执行。",
)
_SAVED = Text("Saved {}.", "已保存 {}。")
_THERE = Text("{} is there already.", "{} 已经存在。")

# Room for a small word such as "the" or 一下.
_LEFT_OUT_OF_A_NAME = 5

KINDS = {"remind": Text("reminder", "提醒"), "do": Text("task", "任务"), "exec": Text("command", "命令")}
_WHO_ACTS = {
    "remind": Text("you get a reminder", "提醒你"),
    "do": Text(
        "your AI agent or handler does it; with neither, you get a reminder",
        "交给 AI 助手或处理程序去做；都没有就提醒你",
    ),
    "exec": Text("cronpro runs the command", "由 cronpro 执行这条命令"),
}
STATUSES = {
    "success": (Text("succeeded", "成功"), "green"),
    "failed": (Text("failed", "失败"), "red"),
    "unknown": (Text("unknown", "结果未知"), "yellow"),
    "missed": (Text("missed", "错过"), "yellow"),
    "skipped": (Text("skipped", "跳过"), "dim"),
    "sent": (Text("sent", "已发送"), "green"),
    "acknowledged": (Text("acknowledged", "已确认"), "bold green"),
    "running": (Text("running", "执行中"), "cyan"),
    "retrying": (Text("to be retried", "等待重试"), "yellow"),
    "waiting": (Text("due", "已到点"), "yellow"),
}
_MARKS = {"success": "✓", "failed": "✗", "unknown": "?", "missed": "!", "skipped": "-"}
_STATES = {
    "active": (Text("Active", "启用中"), "bold green"),
    "paused": (Text("Paused", "已暂停"), "bold yellow"),
    "archived": (Text("Archived", "已归档"), "bold"),
}
_PAUSE_REASONS = {
    "user": Text("paused", "已暂停"),
    "breaker": Text("kept failing", "连续失败"),
    "failed": Text("failed", "执行失败"),
    "unknown": Text("outcome unknown", "结果未知"),
    "missed": Text("time passed", "时间已过"),
}


def status(screen: Screen, name: str) -> tuple[str, str]:
    label, style = STATUSES[name]
    return label.in_(screen.language), style


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.0%}"


def counts(screen: Screen, jobs: JobCounts) -> str:
    active, paused, archived = jobs["active"], jobs["paused"], jobs["archived"]
    return screen.t(
        f"{active:,} active, {paused:,} paused, {archived:,} archived",
        f"启用 {active:,}，暂停 {paused:,}，归档 {archived:,}",
    )


def title(screen: Screen, name: str, kind: Kind, *traits: str | None) -> None:
    shown = filter(None, (KINDS[kind].in_(screen.language), *traits))
    screen.line((name, "bold cyan"), (f"  {' · '.join(shown)}", "dim"))


def work(screen: Screen, job: JobOutline, command_style: str = "") -> list[tuple[str, Span]]:
    """The fields that say what a job does."""
    t, has_task = screen.t, job["task"] not in ("", job.get("command"))
    rows: list[tuple[str, Span]] = [(t("Task", "内容"), job["task"])] if has_task else []
    if job["for"]:
        rows.append((t("For", "接收人"), job["for"]))
    if job["only_if"]:
        rows.append((t("Only if", "条件"), (job["only_if"], command_style)))
    if "command" in job:
        rows += [
            (t("Command", "命令"), (job["command"], command_style)),
            (t("Folder", "目录"), job["folder"]),
        ]
    if variables := job.get("variables"):
        rows.append((t("With", "变量"), ", ".join(variables)))
    return rows


def addressed(name: str, recipient: str | None) -> str:
    return f"{name} → {recipient}" if recipient else name


def task_cell(screen: Screen, name: str, task: str) -> str:
    """For a table that has the name too. At a terminal, where room is short, it does not repeat that."""
    about_as_long = screen.width and width_of(task) <= width_of(name) + _LEFT_OUT_OF_A_NAME
    return "" if about_as_long and name in (task, names.for_task(task, screen.language)) else excerpt(task)


def card(
    screen: Screen, job: JobOutline, now: float, fires: int = 3, *, recent: list[Status] | None = None
) -> None:
    """With its `recent` outcomes, it has the job's whole record."""
    t = screen.t
    traits = []
    if job["state"] in _STATES:
        traits.append(_STATES[job["state"]][0].in_(screen.language).lower())
    title(screen, job["name"], job["kind"], *traits)
    rows = [
        *work(screen, job),
        (t("When", "时间"), (job["description"], "bold")),
        (t("Zone", "时区"), words.zone_label(job["timezone"], now)),
    ]
    if not is_stored(job):
        rows.append((t("Then", "届时"), _WHO_ACTS[job["kind"]].in_(screen.language)))
    if job["nag"]:
        every = words.length(job["nag"])
        nags = t(
            f"after {every.en}, until `ack` (at most {MOST_NAGS} times)",
            f"每隔{every.zh}一次，直到 `ack`（最多 {MOST_NAGS} 次）",
        )
        rows.append((t("Nags", "催促"), nags))
    if job["assumptions"]:
        rows.append((t("Assumed", "默认"), ("\n".join(job["assumptions"]), "yellow")))
    if is_stored(job):
        rows += _interruptions(screen, job)
    if job["next"]:
        rows.append((t("Next", "接下来"), fire_times(screen, job["next"][:fires], job["timezone"], now)))
    if "fire_days" in job:
        rows.append((t("Days", "日历"), small_calendar(screen, job["fire_days"])))
    if job["provisional"]:
        year = job["provisional_from"]
        note = t(
            f"Dates from {year} on are provisional: those holidays are not published yet.",
            f"{year} 年起的节假日安排尚未公布，届时的日期是暂定的。",
        )
        rows.append((t("Note", "注意"), note))
    screen.fields(rows + (_record(screen, job, recent) if recent is not None and is_stored(job) else []))


def fire_times(screen: Screen, fires: list[str], timezone: str, now: float) -> str:
    stamps = [datetime.fromisoformat(fire).timestamp() for fire in fires]
    lines = [words.moment(stamp, zones.zone(timezone)).in_(screen.language) for stamp in stamps]
    wait = words.relative(stamps[0] - now)
    lines[0] += screen.t(f"  ({wait.en})", f"（{wait.zh}）")
    return "\n".join(lines)


def _interruptions(screen: Screen, job: JobView) -> list[tuple[str, Span]]:
    rows: list[tuple[str, Span]] = []
    if job["pause_reason"] and (job["pause_reason"] != "user" or job["paused_until"]):
        rows.append((screen.t("Paused", "暂停"), (_pause(screen, job), "yellow")))
    if job["snoozed_until"]:
        rows.append((screen.t("Snoozed", "再提醒"), screen.when(screen.local(job["snoozed_until"]))))
    elif job["nag_at"]:
        rows.append((screen.t("Next nag", "下次催促"), screen.when(screen.local(job["nag_at"]))))
    if job["pauses"]:
        ahead = (stretch(screen, pause["start"], pause["until"]) for pause in job["pauses"])
        rows.append((screen.t("Time off", "将暂停"), ("\n".join(ahead), "yellow")))
    if job["moves"]:
        moves = (
            (screen.when(datetime.fromisoformat(end)) for end in (move["origin"], move["to"]))
            for move in job["moves"]
        )
        rows.append((screen.t("Moved", "改期"), "\n".join(map(" → ".join, moves))))
    if job["skips"]:
        spans = (
            dict.fromkeys(screen.when(datetime.fromisoformat(end)) for end in skip) for skip in job["skips"]
        )
        rows.append((screen.t("Skipping", "将跳过"), "\n".join(" - ".join(ends) for ends in spans)))
    return rows


def stretch(screen: Screen, start: str | None, until: str | None) -> str:
    """Whole days are given by the first and the last, so that nobody wonders whether the end is in it."""
    t = screen.t
    first, stop = (screen.local(end) if end else None for end in (start, until))
    since = t("now", "现在")
    if first:
        since = screen.when(first) if zones.seconds_of_day(first) else screen.day(first)
    if stop is None:
        return t(f"from {since}, until you resume", f"从{since}起，直到手动恢复")
    if zones.seconds_of_day(stop):
        return t(f"from {since} until {screen.when(stop)}", f"从{since}到{screen.when(stop)}")
    last = screen.day(stop - timedelta(1))
    if last == since:
        return t(f"all of {last}", f"{last}全天")
    return t(f"from {since} to the end of {last}", f"从{since}到{last}（含当天）")


def _pause(screen: Screen, job: JobLine) -> str:
    if not job["paused_until"]:
        return _PAUSE_REASONS[job["pause_reason"] or "user"].in_(screen.language)
    until = screen.when(screen.local(job["paused_until"]))
    return screen.t(f"until {until}", f"至 {until}")


def _strip(screen: Screen, recent: list[Status]) -> str:
    """A mark for each run, with a key that counts them."""
    key = (f"{_MARKS[name]} {status(screen, name)[0]} {count}" for name, count in Counter(recent).items())
    return f"{' '.join(map(_MARKS.__getitem__, recent))}  {screen.t('← latest', '← 最近')}\n{'   '.join(key)}"


def _record(screen: Screen, job: JobView, recent: list[Status]) -> list[tuple[str, Span]]:
    t, policy = screen.t, job["policy"]
    rows: list[tuple[str, Span]] = []
    if run := job["open_run"]:
        label, style = status(screen, run["status"])
        if run["status"] == "retrying" and run["ready_at"]:
            label += f" {screen.when(screen.local(run['ready_at']))}: {run['error'] or ''}".rstrip(": ")
        rows.append((t("Now", "当前"), (f"{label}  {run['id'] or ''}".strip(), style)))
    if last := job["last_run"]:
        label, style = status(screen, last["status"])
        retried = (
            t(f", retries: {last['retries']}", f"，重试 {last['retries']} 次") if last["retries"] else ""
        )
        finished = screen.when(screen.local(last["finished_at"]))
        rows.append((t("Last run", "上次"), (f"{finished}  {label}{retried}", style)))
    if recent:
        rows.append((t("Recent", "近况"), _strip(screen, recent)))
    if job["success_rate"] is not None:
        total = job["successes"] + job["failures"]
        rows.append((t("Success", "成功率"), f"{percent(job['success_rate'])} ({job['successes']}/{total})"))
    retries, breaker = policy.max_retries, policy.circuit_breaker
    timeout = words.length(policy.timeout) if policy.timeout else Text("none", "无")
    jitter = words.length(policy.jitter)
    handling = [
        t(f"retries: {retries}", f"最多重试 {retries} 次"),
        t(f"pauses after {breaker} failed runs in a row", f"连续失败 {breaker} 次后暂停") if breaker else "",
        t(f"timeout: {timeout.en}", f"超时：{timeout.zh}"),
        t("missed fires are dropped", "错过不补") if policy.catch_up == "skip" else "",
        t(f"starts up to {jitter.en} late", f"随机推迟至多{jitter.zh}") if policy.jitter else "",
        t("sends its output", "发送输出") if policy.send_output else "",
    ]
    return [*rows, (t("Policy", "策略"), t("; ", "；").join(filter(None, handling)))]


def last_result(screen: Screen, kept: ResultView | None) -> list[tuple[str, Span]]:
    if kept is None:
        return []
    when = screen.when(screen.local(kept["finished_at"]))
    return [(screen.t("Last result", "上次结果"), f"{when}\n{kept['result']}")]


def details(screen: Screen, reply: Details) -> None:
    card(screen, reply["job"], screen.viewer.now, len(reply["job"]["next"]), recent=reply["recent"])
    if result := last_result(screen, reply["job"]["previous"]):
        screen.gap()
        screen.fields(result)


def changed(screen: Screen, job: JobView, news: Text, *, seen: bool = False) -> None:
    """`news` has a place for the name. A job that was `seen` just now is not drawn again."""
    screen.gap()
    messages.success(screen, news.in_(screen.language).format(job["name"]))
    if not seen:
        screen.gap()
        card(screen, job, screen.viewer.now)


def saved(screen: Screen, reply: Added) -> None:
    for job in reply["jobs"]:
        changed(screen, job, _SAVED if job["created"] else _THERE, seen=screen.previewed)


def coming(screen: Screen, job: JobLine) -> Span:
    if job["open_run"]:
        return status(screen, job["open_run"]["status"])
    if job["state"] == "paused":
        return _pause(screen, job), "yellow"
    if job["nag_at"]:
        return screen.t("nagging", "催促中"), "yellow"
    if not job["next"]:
        return (screen.t("time off", "将暂停"), "yellow") if job["pauses"] else "-"
    first = screen.local(job["next"][0])
    return status(screen, "waiting") if first.timestamp() <= screen.viewer.now else screen.when(first)


class _ListedJob(NamedTuple):
    name: str
    recipient: str | None
    cells: tuple[Span, Span, Span, str]


def _listed_by_state(screen: Screen, reply: Listing | JobTable) -> dict[str, list[_ListedJob]]:
    found: dict[str, list[_ListedJob]] = {state: [] for state in _STATES}
    for job in progress.over(reply["jobs"], progress.WORKING_OUT):
        name, rate = job["name"], percent(job["success_rate"])
        cells = job["description"], coming(screen, job), rate, task_cell(screen, name, job["task"])
        found[job["state"]].append(_ListedJob(name, job["for"], cells))
    return found


def listing(screen: Screen, reply: Listing | JobTable) -> None:
    t, by_state = screen.t, _listed_by_state(screen, reply)
    listed = list(chain(*by_state.values()))
    titles = t("NAME,WHEN,NEXT RUN,SUCCESS,TASK", "名称,时间,下次,成功率,内容").split(",")
    if not any(job.cells[-1] for job in listed):
        titles[-1] = ""
    shared = len({job.recipient for job in listed}) > 1
    rows: list[list[Span]] = []
    for state, (label, style) in _STATES.items():
        if jobs := by_state[state]:
            heading: list[Span] = [(f"{label.in_(screen.language)} ({len(jobs):,})", style)]
            rows += [[], heading] if rows else [heading, [(text, "dim") for text in titles]]
            rows += [
                [(addressed(name, who if shared else None), "cyan"), *cells] for name, who, cells in jobs
            ]
    screen.table(rows, shrink=(4, 1), wrap=1)
    if not rows:
        example = t('"every Monday 10am send the report"', '"每两小时检查收件箱"')
        screen.line(t("No jobs. Try: cronpro say ", "没有任务。试试：cronpro say "), example)
    archived = reply["archived"]
    if archived and not by_state["archived"]:
        screen.gap()
        screen.line(
            (
                t(f"{archived:,} archived: ", f"另有 {archived:,} 个已归档：") + "cronpro list --archived",
                "dim",
            )
        )
    for fault in reply["unreadable"]:
        screen.gap()
        lead = t("Unreadable in jobs.json, and not running", "jobs.json 中无法读取、不会执行的记录")
        screen.paragraph(("✗ ", "red"), f"{lead}: {fault['name'] or '?'} ({fault['cause']})")
