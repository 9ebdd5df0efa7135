"""Which kinds of job a runner can take as things stand, and what it does with each."""

import os
from threading import Event
from typing import Literal

from cronpro.core import words, zones
from cronpro.core.errors import Text
from cronpro.core.jobs import Exec, Job
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.runner import commands, delivery
from cronpro.core.store import heartbeat
from cronpro.core.store.ledger import Raw
from cronpro.core.store.settings import Settings

# Each has its own cap, so that a reminder never waits behind slow commands.
Lane = Literal["command", "message"]

_MESSAGES_AT_ONCE = 4
_WORTH_SAYING_LATE = 120


class Duties:
    def __init__(
        self, folder: str, settings: Settings, terminal: delivery.Terminal | None, now: float
    ) -> None:
        self._folder, self._handler = folder, settings.handler
        self.language = settings.spoken
        self.channels = delivery.channels(settings, terminal)
        self.caps: dict[Lane, int] = {"command": settings.concurrency, "message": _MESSAGES_AT_ONCE}
        agent = heartbeat.pulse(folder, heartbeat.AGENT, now)
        self._agent_is_alive = agent.is_alive(now)
        self.lanes: dict[str, Lane] = {"exec": "command"}
        if self.channels.names():
            self.lanes["remind"] = "message"
            if not agent.is_expected(now):
                self.lanes["do"] = "message"
        if self._handler:
            self.lanes["do"] = "command"

    def leaves(self, raw: Raw) -> bool:
        """A reminder that did not get through stands a better chance with an agent."""
        return raw["kind"] == "remind" and raw["run"].get("outcome") == "failed" and self._agent_is_alive

    def perform(self, job: Job, stopping: Event) -> Outcome:
        command = job.exec
        if job.kind == "do" and self._handler:
            command = Exec.model_construct(
                command=self._handler, folder=os.path.expanduser("~"), stdin=f"{job.task}\n"
            )
        if command:
            return commands.run(self._folder, job, command, self.language, stopping)
        return self.channels.deliver(self._title(job), job.task or job.name)

    def _title(self, job: Job) -> str:
        assert job.run and job.run.attempt_started_at
        title = Text("Reminder", "提醒") if job.kind == "remind" else Text("To do", "待办")
        if job.run.attempt_started_at - job.run.scheduled_at > _WORTH_SAYING_LATE:
            due = words.moment(job.run.scheduled_at, zones.zone(job.schedule.timezone))
            title = Text(f"{title.en} (due {due.en})", f"{title.zh}（原定{due.zh}）")
        return title.in_(self.language)
