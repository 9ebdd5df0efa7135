"""Reads an utterance as jobs to create."""

from typing import NoReturn

from cronpro.core.errors import Text
from cronpro.nlp.clauses import Clock, values
from cronpro.nlp.context import Context
from cronpro.nlp.reading import Proposal
from cronpro.nlp.resolve.clocks import Setting, stated
from cronpro.nlp.resolve.schedule import resolved
from cronpro.nlp.split import residue, talk
from cronpro.nlp.split.phrase import Phrase
from cronpro.nlp.split.segments import segments_of
from cronpro.nlp.split.sentence import Sentence
from cronpro.nlp.split.task import Task, task_of


def proposals(phrases: list[Phrase], sentence: Sentence, context: Context) -> tuple[Proposal, ...]:
    segments = segments_of(phrases, sentence, context)
    if not segments:
        _no_schedule(sentence, context)
    found: list[Proposal] = []
    previous = None
    for segment in segments:
        context.begin_job()
        task = task_of(segment, sentence)
        if not found:
            talk.check(segment, task, sentence, context)
        residue.check(segment, task, phrases, sentence, context)
        event: list[Clock] = values(segment.facts, "event")
        setting = Setting(
            _routine(task, sentence),
            previous=previous if segment.follows_on else None,
            nearby=stated(event[0]) if event else None,
        )
        schedule, zone_named, previous = resolved(segment.facts, setting, context)
        # One "remind me" covers the tasks after it, so that none of them is ever run.
        kind = "remind" if found and found[-1].kind == "remind" else task.kind
        found.append(Proposal(schedule, task.text, kind, tuple(context.assumptions), task.alarm, zone_named))
    return tuple(found)


def _routine(task: Task, sentence: Sentence) -> str | None:
    """The time of day that the task is about, if it is about just one."""
    cue = next((cue.start for cue in sentence.cues if cue.of_me), 0)
    pieces = [(max(start, cue), end) for start, end in task.pieces if end > cue] or task.pieces
    routines = {
        found.lastgroup
        for start, end in pieces
        for found in sentence.words["routine"].finditer(sentence.text, max(start - 2, 0), end)
    }
    return routines.pop() if len(routines) == 1 else None


def _no_schedule(sentence: Sentence, context: Context) -> NoReturn:
    end = len(sentence.text)
    trigger = sentence.find("trigger", 0, end)
    asks = sentence.at("inquiry", sentence.skip(0, end, ("filler",)))
    if sentence.cues and not trigger:
        context.ask("no_time", Text("When?", "什么时候？"), None)
    if trigger and not asks:
        context.refuse(
            "no_schedule",
            Text(
                "cronpro fires at set times; it cannot wait for an event.",
                "只能按时间触发，无法等待某件事发生。",
            ),
            (trigger.start(), end),
            Text(
                'Give a time, and keep the condition in the task: "every hour, if it rains, tell me".',
                "请给出时间，把条件写进任务，例如“每小时看一下，如果下雨就告诉我”。",
            ),
        )
    context.refuse(
        "no_schedule", Text("There is no time or schedule in this.", "这句话里没有时间安排。"), None
    )
