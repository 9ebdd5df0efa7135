"""The command that an attempt runs: the job's own, the handler, or its gate; and the files that it gets."""

import os
from threading import Event

from cronpro.core.errors import CronproError, Language, Text
from cronpro.core.jobs import recipients
from cronpro.core.jobs.model import Exec, Job
from cronpro.core.lifecycle import gates
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.runner import commands
from cronpro.core.store import results


def perform(
    folder: str, job: Job, handler: str | None, language: Language, stopping: Event, echo: commands.Echo
) -> Outcome:
    assert job.run
    try:
        command, printed = _command(folder, job, handler)
    except CronproError as error:
        return Outcome(False, error.message.in_(language))
    outcome = commands.run(folder, job, command, printed, language, stopping, echo)
    if job.run.gating:
        cause = Text(f"its gate: {outcome.error}", f"执行条件：{outcome.error}").in_(language)
        return outcome._replace(error=cause, unknown=None) if gates.has_failed(outcome) else outcome
    return outcome if job.exec else outcome._replace(result=results.printed(folder, job.id, "reply"))


def _command(folder: str, job: Job, handler: str | None) -> tuple[Exec, str | None]:
    """With the file that keeps what a gate or the handler prints apart from its chatter on standard error."""
    assert job.run
    if job.run.gating and job.only_if:
        command, printed = job.only_if, results.lay_out(folder, job.id, "context")
    elif job.exec:
        command, printed = job.exec, None
    else:
        command = Exec.model_construct(command=handler, folder=os.path.expanduser("~"), stdin=f"{job.task}\n")
        printed = results.lay_out(folder, job.id, "reply")
    return command.model_copy(update={"environment": command.environment | _variables(folder, job)}), printed


def _variables(folder: str, job: Job) -> dict[str, str]:
    """With nothing to give, they name the null device, so that a script need not check."""
    assert job.run
    kept = results.latest(folder, job.id)
    return {
        recipients.VARIABLE: job.recipient or "",
        "CRONPRO_PREVIOUS": results.lay_out(folder, job.id, "previous", f"{kept.text}\n")
        if kept
        else os.devnull,
        "CRONPRO_CONTEXT": results.path(folder, job.id, "context") if job.run.gate_passed else os.devnull,
    }
