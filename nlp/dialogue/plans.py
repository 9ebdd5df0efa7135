"""Reads a draft's words, and each correction in turn, into what would be done."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import chain

from cronpro.core.jobs import agenda
from cronpro.core.jobs.model import END_OF_TIME, Job, JobSpec
from cronpro.core.jobs.options import Options, applied
from cronpro.core.lifecycle import follow_ups, pending_runs
from cronpro.core.lifecycle.changes import Change
from cronpro.core.operations.engine import Engine
from cronpro.core.schedule import values
from cronpro.nlp import reader
from cronpro.nlp.dialogue import parsing, spoken
from cronpro.nlp.dialogue.drafts import Draft
from cronpro.nlp.reading import KnownJob, Proposal, Reading, Understood


class Plan:
    """`reading` is what it all comes to, or else where it stopped: after `corrected` of the corrections.

    `ids` are those of the jobs that it was read against, by name.
    """

    def __init__(self, draft: Draft, engine: Engine) -> None:
        self._draft, self._engine = draft, engine
        self.ids: dict[str, str] = {}
        self._shown_ids = set(draft.shown.job_ids)
        self.reading = self._first_reading()
        self.corrected = 0
        texts = [draft.utterance.text]
        for correction in draft.corrections:
            if not isinstance(self.reading, Understood):
                break
            jobs = () if self.reading.jobs else self.jobs
            self.reading = reader.corrected(self.reading, texts, correction, jobs)
            texts.append(correction.text)
            self.corrected += 1

    @cached_property
    def jobs(self) -> Sequence[KnownJob]:
        """The live jobs, and the archived reminders that can still be snoozed."""
        ledger = self._engine.snapshot()
        fired = {each.row.id: each.at for each in follow_ups.fired(ledger)}
        live = list(ledger.jobs("active", "paused"))
        taken = {job.name for job in live}
        ended = [job for job in map(ledger.job, fired) if job.name not in taken]
        # Of two archives with one name, the later is meant.
        by_name = {job.name: job for job in (*reversed(ended), *live)}
        last = follow_ups.meant(ledger)
        return [
            self._known(job)._replace(fired_at=fired.get(job.id), fired_last=bool(last and last.id == job.id))
            for job in by_name.values()
        ]

    def specs(self, reading: Understood) -> tuple[JobSpec, ...]:
        options, now = self._draft.options, self._draft.utterance.now.timestamp()
        kind = options.kind if options.exec or options.kind not in ("remind", "do") else None
        return tuple(
            applied(
                parsing.as_spec(job), options._replace(name=job.name, task=job.task or None, kind=kind), now
            )
            for job in reading.jobs
        )

    def changes(self, reading: Understood) -> tuple[Change, ...]:
        """By id, so that a draft cannot reach another job that has since taken the name."""
        return tuple(
            spoken.change(action, self.ids[action.job], self._draft.options) for action in reading.actions
        )

    def _known(self, job: Job) -> KnownJob:
        draft = self._draft
        self.ids[job.name] = job.id
        return KnownJob(
            job.name,
            job.task,
            job.kind,
            job.state,
            job.schedule,
            waiting=pending_runs.first_fire(job, draft.utterance.now.timestamp()),
            pending=partial(_pending, job) if job.state == "active" else None,
            has_pause_ahead=bool(job.pauses),
            shown_at=draft.shown.at if job.id in self._shown_ids else None,
            meant=job.id == draft.meant,
        )

    def _first_reading(self) -> Reading:
        draft = self._draft
        if draft.editing:
            return reader.rescheduled(draft.utterance, self._known(self._engine.job(draft.editing)), draft.on)
        reading = reader.read(draft.utterance, lambda: self.jobs)
        if isinstance(reading, Understood) and reading.jobs:
            return reading._replace(jobs=_with_options(reading.jobs, draft.options, draft.tasks))
        return reading


def _pending(job: Job, after: int) -> Iterable[int]:
    return chain.from_iterable(agenda.through(job, after, END_OF_TIME))


def _with_options(jobs: Sequence[Proposal], options: Options, tasks: Sequence[str]) -> tuple[Proposal, ...]:
    """With what flags and answers gave, so that a correction has the last word."""
    if len(jobs) > 1 and (options.name or options.task or options.exec):
        raise values.usage(
            "These words make several jobs, so --name, --task and --exec do not fit. Say one at a time.",
            "这句话包含多个任务，不能使用 --name、--task 或 --exec。请分开说。",
        )
    answers = iter(tasks)

    def completed(job: Proposal) -> Proposal:
        lacking = not (job.task or job.alarm or options.exec)
        task = options.task or (next(answers, "") if lacking else job.task)
        kind = options.kind if options.kind in ("remind", "do") else job.kind
        return job._replace(task=task, name=options.name, kind=kind)

    return tuple(map(completed, jobs))
