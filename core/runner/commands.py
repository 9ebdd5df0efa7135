"""One attempt at a command: its input, its output, its timeout and its exit status."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from threading import Event, Thread

from cronpro.core.errors import CronproError, Language, Text
from cronpro.core.jobs.model import RUNNING_JOB, Exec, Job
from cronpro.core.lifecycle import notices, runner_leases
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.runner import processes, systemd
from cronpro.core.store import home, liveness, logs
from cronpro.core.store.results import LONGEST_RESULT

# Gets each piece of the output as it comes.
Echo = Callable[[bytes], None] | None

_STEP = 0.2
# A step that took longer was spent asleep. Not every system's monotonic clock stops for that.
_LONGEST_STEP = 1.0
_TIME_TO_EXIT = 5.0
_TAIL_BYTES = 4 * LONGEST_RESULT

_STOPPED = Text("ended because the runner was stopped", "后台服务停止，命令被终止")
_STOPPED_ON_REQUEST = Text("stopped on request", "按要求停止")
_KILLED = Text("killed", "被强制结束")


class _Tail:
    """Reads a process's output to its end, into its log if it has one, and keeps the last of it."""

    def __init__(self, process: "subprocess.Popen[bytes]", log: logs.Writer | None, echo: Echo) -> None:
        self.closed = Event()
        self._kept, self._log, self._echo = bytearray(), log, echo
        Thread(target=self._read, args=(process,), daemon=True).start()

    def _read(self, process: "subprocess.Popen[bytes]") -> None:
        with process:
            while process.stdout and (chunk := process.stdout.read(1 << 16)):
                self._kept += chunk
                del self._kept[:-_TAIL_BYTES]
                if self._log:
                    self._log.write(chunk)
                if self._echo:
                    self._echo(chunk)
        if self._log:
            self._log.close()
        self.closed.set()

    def text(self) -> str | None:
        return self._kept.decode(errors="replace") or None


def run(
    folder: str, job: Job, command: Exec, printed: str | None, language: Language, stopping: Event, echo: Echo
) -> Outcome:
    """Waits for the command. It is ended at its timeout, by `stop`, or once `stopping` is set.

    `printed` is a file for its standard output, which joins the rest of its output once it has ended.
    """
    assert job.run
    limit, last = job.policy.timeout or math.inf, time.monotonic()
    try:
        process = _start(folder, job, command, printed, last + limit)
    except (OSError, ValueError, CronproError) as fault:
        return Outcome(False, Text(f"could not start: {fault}", f"无法启动：{fault}").in_(language))
    log = None if job.run.gating else logs.Writer(folder, job.id, job.run.claim_id)
    tail, awake = _Tail(process, log, None if job.run.gating else echo), 0.0
    status = cause = None
    while status is None and cause is None:
        closed = tail.closed.wait(min(_STEP, limit - awake))
        now = time.monotonic()
        awake, last = awake + min(now - last, _LONGEST_STEP), now
        trace = liveness.trace(folder, job.id)
        if (status := _exit_status(trace, process)) is not None:
            # Only something left in the background keeps the output open now.
            tail.closed.wait(_STEP)
            cause = notices.exited(status) if status else None
        elif closed:
            cause = _KILLED
        elif awake >= limit or stopping.is_set():
            cause = runner_leases.timed_out(job) if awake >= limit else _STOPPED
            _end(folder, job.id, process.pid, tail.closed.wait)
        elif trace and trace.asked_to_stop:
            cause = _STOPPED_ON_REQUEST
            _end(folder, job.id, process.pid, tail.closed.wait)
    output = tail.text()
    error = cause and ": ".join(filter(None, (cause.in_(language), _last_line(output) if status else "")))
    outcome = Outcome(
        status == 0, error, status, output, round(1000 * awake), result=output and _ending(output)
    )
    if status is None:
        return outcome._replace(unknown="timed_out" if awake >= limit else "interrupted")
    return outcome


def end_orphan(folder: str, job_id: str, group: int) -> None:
    """Ends a dead runner's command that has passed its timeout, or is to stop."""

    def wait(seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and (trace := liveness.trace(folder, job_id)) and trace.is_live:
            time.sleep(0.05)

    _end(folder, job_id, group, wait)


def _end(folder: str, job_id: str, group: int, wait: Callable[[float], object]) -> None:
    liveness.note_cut(folder, job_id)
    for force in (False, True):
        processes.end(group, force=force)
        wait(_TIME_TO_EXIT)


def _start(
    folder: str, job: Job, command: Exec, printed: str | None, deadline: float
) -> "subprocess.Popen[bytes]":
    assert job.run
    variables = (
        systemd.environment() | command.environment | {RUNNING_JOB: job.id, "CRONPRO_JOB_NAME": job.name}
    )
    if folder != home.store_folder() or "CRONPRO_HOME" in os.environ:
        variables["CRONPRO_HOME"] = folder
    with (
        liveness.begin_trace(folder, job.id, job.run.claim_id, deadline, durable=job.run.reserved) as trace,
        # A file, unlike a pipe, is whole even if the runner dies before the command has read it.
        tempfile.TemporaryFile(dir=folder) if command.stdin else open(os.devnull, "r+b") as stdin,
    ):
        stdin.write(command.stdin.encode())
        stdin.seek(0)
        return processes.start(command, variables, stdin, printed, trace)


def _exit_status(trace: liveness.Trace | None, process: "subprocess.Popen[bytes]") -> int | None:
    if sys.platform == "win32":
        return process.poll()
    return trace.exit_status if trace else None


def _ending(output: str) -> str:
    return output if len(output) <= LONGEST_RESULT else f"…{output[1 - LONGEST_RESULT :]}"


def _last_line(output: str | None) -> str:
    return (output or "").strip().rpartition("\n")[2][-200:]
