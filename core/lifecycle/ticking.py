"""Whether anything will come for a job, and how late."""

from collections.abc import Sequence

from cronpro.core.jobs import Job, Notice
from cronpro.core.lifecycle import notices
from cronpro.core.schedule import Interval
from cronpro.core.store import heartbeat
from cronpro.core.store.ledger import Ledger

_PROMPT_ENOUGH = 120


class Ticking:
    def __init__(self, folder: str, now: float) -> None:
        self._folder, self._now = folder, now
        self._agent = heartbeat.pulse(folder, heartbeat.AGENT, now)
        self._runner = heartbeat.pulse(folder, heartbeat.RUNNER, now)

    def serving(self, kind: str) -> list[heartbeat.Pulse]:
        pulses = [self._runner] if kind == "exec" else [self._agent, self._runner]
        return [pulse for pulse in pulses if pulse.is_alive(self._now)]

    def warning(self, jobs: Sequence[Job]) -> list[Notice]:
        """At most one notice for jobs that have just been set going."""
        for job in jobs:
            pulses = self.serving(job.kind)
            if not pulses:
                return [notices.no_runner(job.name) if job.kind == "exec" else notices.nothing_ticking()]
            cadence = min(pulse.cadence or 0 for pulse in pulses)
            # Work that only has to happen every so often does not mind a much shorter wait.
            relaxed = job.kind != "remind" and all(
                isinstance(rule, Interval) and rule.every >= 2 * cadence for rule in job.schedule.rules
            )
            if cadence > _PROMPT_ENOUGH and not relaxed:
                return [notices.served_late(job, cadence)]
        return []

    def silence(self, ledger: Ledger) -> list[Notice]:
        """One notice for each silence that leaves jobs overdue."""
        unserved = {kind for kind in ("remind", "do", "exec") if not self.serving(kind)}
        overdue = [
            raw for raw in ledger.reached("due_at", self._now - _PROMPT_ENOUGH) if raw["kind"] in unserved
        ]
        only_commands = "do" not in unserved
        since = [self._runner.last or 0, *([] if only_commands else [self._agent.last or 0])]
        if not overdue or not heartbeat.is_new_silence(self._folder, since):
            return []
        names = [raw["name"] for raw in overdue]
        return [notices.no_runner(names[0]) if only_commands else notices.nothing_ticking(names)]
