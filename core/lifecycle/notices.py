"""The words of every notice about jobs and runs."""

from collections.abc import Sequence

from cronpro.core import words, zones
from cronpro.core.errors import Text
from cronpro.core.jobs import Job, Notice, Run
from cronpro.core.names import quoted

# Work that went wrong while nobody was looking.
_WORTH_SENDING = ("circuit_breaker", "run_failed", "run_unknown", "one_off_")

_START_TICKING = Text(
    "Have your agent call `cronpro claim` on its heartbeat, or run `cronpro service install`.",
    "请让智能体在心跳中调用 `cronpro claim`，或运行 `cronpro service install`。",
)


def _about(job: Job, code: str, english: str, chinese: str, run: Run | None = None) -> Notice:
    send_at = 0 if code.startswith(_WORTH_SENDING) else None
    message = Text(english, chinese)
    return Notice(code=code, job=job.name, run=run.id if run else None, message=message, send_at=send_at)


def _cause(run: Run) -> Text:
    error = " ".join((run.error or "").split())[:200]
    return Text(f" ({error})", f"（{error}）") if error else Text("", "")


def some(names: Sequence[str]) -> Text:
    shown, more = ", ".join(names[:3]), len(names) - 3
    return (
        Text(f"{shown} and {more:,} more", f"{shown} 等 {len(names):,} 个任务")
        if more > 0
        else Text(shown, shown)
    )


def run_or_edit(job: Job) -> Text:
    name = quoted(job.name)
    return Text(
        f'Run it now with `cronpro run {name}`, or give it a new time with `cronpro edit {name} "…"`.',
        f'可用 `cronpro run {name}` 立即执行，或用 `cronpro edit {name} "…"` 改时间。',
    )


def failed(job: Job, run: Run) -> Notice:
    cause, command = _cause(run), f"`cronpro history {quoted(job.name)}`"
    return _about(
        job,
        "run_failed",
        f"{job.name} failed after {words.counted(run.attempts, 'attempt')}{cause.en}. See {command}.",
        f"{job.name} 尝试 {run.attempts} 次后失败{cause.zh}。详见 {command}。",
        run,
    )


def breaker(job: Job, run: Run) -> Notice:
    cause, command = _cause(run), f"`cronpro resume {quoted(job.name)}`"
    return _about(
        job,
        "circuit_breaker",
        f"{job.name} is paused: {words.counted(job.streak, 'run')} in a row failed{cause.en}."
        f" Fix the cause, then run {command}.",
        f"{job.name} 连续失败 {job.streak} 次，已暂停{cause.zh}。排除原因后运行 {command}。",
        run,
    )


def unknown(job: Job, run: Run | None) -> Notice:
    """With no finished run, the attempt is to be repeated."""
    after = (
        Text("It will not be repeated.", "不会重复执行。")
        if run
        else Text("It is offered again.", "将再次执行。")
    )
    return _about(
        job,
        "run_unknown",
        f"{job.name} was claimed but never reported, so its outcome is unknown. {after.en}",
        f"{job.name} 被领取后一直没有回报，结果未知。{after.zh}",
        run,
    )


def one_off_paused(job: Job, run: Run | None) -> Notice:
    cause = _cause(run) if run else Text("", "")
    what = {
        "failed": Text(f"failed{cause.en}", f"执行失败{cause.zh}"),
        "unknown": Text(
            "was claimed but never reported, so its outcome is unknown", "被领取后没有回报，结果未知"
        ),
    }.get(job.pause_reason or "", Text("did not run, and its time has passed", "没有执行，时间已过"))
    offer = run_or_edit(job)
    return _about(
        job,
        f"one_off_{job.pause_reason}",
        f"{job.name} {what.en}. It is paused. {offer.en}",
        f"{job.name} {what.zh}，已暂停。{offer.zh}",
        run,
    )


def missed(by_job: dict[str, int]) -> Notice:
    total, which = sum(by_job.values()), some(list(by_job))
    message = Text(
        f"Missed {words.counted(total, 'fire')} of {which.en} while nothing was ticking."
        " See `cronpro history`.",
        f"没有心跳期间，{which.zh} 共错过 {total:,} 次。详见 `cronpro history`。",
    )
    return Notice(code="missed_runs", job=next(iter(by_job)) if len(by_job) == 1 else None, message=message)


def clock_set_back(seconds: float) -> Notice:
    gap = words.length(seconds)
    message = Text(
        f"The clock has gone back by {gap.en}. Fires that were already handled are not repeated, so some jobs"
        " may wait that long. `cronpro resume NAME` restarts one from now.",
        f"系统时钟回拨了{gap.zh}。已处理的触发不会重复，部分任务可能要等这么久。"
        "`cronpro resume 名称` 可让任务从现在重新开始。",
    )
    return Notice(code="clock_set_back", message=message)


def nothing_ticking(overdue: Sequence[str] = ()) -> Notice:
    which = some(overdue)
    what = Text(f"Overdue: {which.en}. ", f"已过期：{which.zh}。") if overdue else Text("", "")
    message = Text(
        f"{what.en}Nothing is ticking, so jobs will not run. {_START_TICKING.en}",
        f"{what.zh}目前没有心跳，任务不会被执行。{_START_TICKING.zh}",
    )
    return Notice(code="nothing_ticking", message=message)


def no_runner(job_name: str) -> Notice:
    message = Text(
        f"Only the runner starts commands such as {job_name}, and it is not ticking."
        " Run `cronpro service install`.",
        f"{job_name} 这样的命令只能由运行器执行，而它没有在运行。请运行 `cronpro service install`。",
    )
    return Notice(code="nothing_ticking", job=job_name, message=message)


def left_for_agent(kind: str, names: Sequence[str]) -> Notice:
    which = some(names)
    lack, cure = (
        (Text("nowhere to deliver reminders", "无处发送提醒"), "`cronpro config notify URL`")
        if kind == "remind"
        else (Text("no handler for tasks", "没有处理程序"), "`cronpro config handler COMMAND`")
    )
    message = Text(
        f"The runner has {lack.en}, and leaves {which.en} for an agent's `cronpro claim`. Or set {cure}.",
        f"运行器{lack.zh}，{which.zh} 将留给智能体用 `cronpro claim` 领取。也可以设置 {cure}。",
    )
    return Notice(code="nothing_ticking", job=names[0] if len(names) == 1 else None, message=message)


def jobs_removed(names: Sequence[str], backup: str) -> Notice:
    which, command = some(names), f"`cronpro restore {quoted(backup)}`"
    message = Text(
        f"jobs.json was changed outside cronpro, and no longer has {which.en}. To undo that: {command}.",
        f"jobs.json 被外部修改，{which.zh} 已不在其中。如需撤销，请运行 {command}。",
    )
    return Notice(code="jobs_removed", message=message, send_at=0)


def served_late(job: Job, cadence: int) -> Notice:
    gap = words.length(cadence)
    return _about(
        job,
        "slow_heartbeat",
        f"At the heartbeat's pace {job.name} may be up to {gap.en} late; run `cronpro service install`.",
        f"按目前的心跳频率，{job.name} 最多可能晚{gap.zh}；如需准时，请运行 `cronpro service install`。",
    )


def duplicate(job: Job) -> Notice:
    name = quoted(job.name)
    offer = (
        Text(f"It is paused: `cronpro resume {name}`.", f"它已暂停，可用 `cronpro resume {name}` 恢复。")
        if job.state == "paused"
        else Text(f"To change it: `cronpro edit {name}`.", f"如需修改，请用 `cronpro edit {name}`。")
    )
    return _about(
        job,
        "duplicate",
        f"{job.name} already has this task and schedule, so nothing was added. {offer.en}",
        f"{job.name} 的内容和时间都相同，因此没有新建。{offer.zh}",
    )


def skips_dropped(job: Job) -> Notice:
    first = words.moment(job.skips[0][0], zones.zone(job.schedule.timezone))
    return _about(
        job,
        "skips_dropped",
        f"{job.name} has a new schedule, so what was to be skipped from {first.en} no longer applies.",
        f"{job.name} 的时间已更改，原定从{first.zh}起的跳过不再适用。",
    )


def more(count: int) -> Notice:
    message = Text(
        f"There are {count:,} more notices, which the next commands will show.",
        f"还有 {count:,} 条通知，将在之后的命令中显示。",
    )
    return Notice(code="more_notices", message=message)
