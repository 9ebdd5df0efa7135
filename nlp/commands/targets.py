"""Finds the jobs that a command means: by its words, by its times, or as what was last spoken of."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import NoReturn

from cronpro.core.errors import Text
from cronpro.core.jobs import names
from cronpro.core.schedule import fires, zones
from cronpro.core.schedule.model import HOUR, Interval, OnDays
from cronpro.core.schedule.readback import describe
from cronpro.nlp.clauses.values import Clauses, Clock, Dates, Pace, Parts
from cronpro.nlp.commands.command import Command
from cronpro.nlp.commands.naming import named_by
from cronpro.nlp.context import Context
from cronpro.nlp.reading import KnownJob
from cronpro.nlp.resolve.clocks import is_at

# How long "it" goes on meaning what was shown, or the reminder that fired.
RECENT = HOUR

_MOST_CHOICES = 9
_SAMPLE_FIRES = 40
_ONE_AT_A_TIME = ("show", "reschedule", "edit")


def targets(command: Command, jobs: Sequence[KnownJob], context: Context) -> list[KnownJob]:
    """One job, or several where the command says "all" or lists them. Asks where it is not sure."""
    if meant := [job for job in jobs if job.meant]:
        return meant
    if command.intent in ("snooze", "ack"):
        return _fired(command, jobs, context)
    live = [job for job in jobs if job.state != "archived"]
    if command.points_back and (recent := _last_spoken_of(command, live, context)):
        return recent if len(recent) == 1 or command.several else [_chosen(recent, context)]
    named = named_by(command, live, context.utterance.text)
    if named and named.listed and command.intent not in _ONE_AT_A_TIME:
        return named.jobs
    found = _less_the_spared(
        _candidates(command, live, named and named.jobs, context), command, live, context
    )
    if not found:
        _refuse_no_match(command, live, context)
    # "It", with nothing shown lately, is not just whichever job there is.
    is_sure = named.sure if named else command.has_noun or not command.points_back
    if is_sure and (len(found) == 1 or (command.several and command.intent not in _ONE_AT_A_TIME)):
        return found
    return [_chosen(found, context)]


def has_just_fired(job: KnownJob, context: Context) -> bool:
    return job.fired_at is not None and context.stamp - job.fired_at <= RECENT


def _last_spoken_of(command: Command, jobs: list[KnownJob], context: Context) -> list[KnownJob]:
    """Those shown last, and any reminder that has fired since."""
    shown = [job for job in jobs if job.shown_at and context.stamp - job.shown_at <= RECENT]
    if not shown:  # "Put it back ten minutes" is said of a reminder that has just fired.
        return [job for job in jobs if job.fired_last and command.only_delays]
    since = max(job.shown_at or 0 for job in shown)
    fired = [job for job in jobs if has_just_fired(job, context) and (job.fired_at or 0) > since]
    return list({job.name: job for job in shown + fired}.values())


def _fired(command: Command, jobs: Sequence[KnownJob], context: Context) -> list[KnownJob]:
    """The reminder that a snooze or an acknowledgement is for. A one-off is archived by then."""
    fired = sorted((job for job in jobs if job.fired_at), key=lambda job: -(job.fired_at or 0))
    others = [job for job in jobs if not job.fired_at and job.state != "archived"]
    if named := named_by(command, fired + others, context.utterance.text):
        if not named.jobs:
            _refuse_no_match(command, jobs, context)
        found = [job for job in named.jobs if has_just_fired(job, context)] or named.jobs
        if named.listed:
            return named.jobs
        return found if named.sure and (len(found) == 1 or command.several) else [_chosen(found, context)]
    if not fired:
        message = Text("No reminder has fired lately.", "最近没有提醒响过。")
        hint = Text(
            'For a new one, say "remind me in 10 minutes to …".', "要新设一个，请说“10分钟后提醒我……”。"
        )
        context.refuse("nothing_fired", message, None, hint)
    recent = [job for job in fired if has_just_fired(job, context)]
    meant = recent if command.several else [job for job in fired if job.fired_last]
    return meant or [_chosen(recent or fired, context)]


def _candidates(
    command: Command, jobs: list[KnownJob], named: list[KnownJob] | None, context: Context
) -> list[KnownJob]:
    found = jobs if named is None else named
    if named is None and command.kind == "remind":
        found = [job for job in found if job.kind == "remind"]
    said = command.clauses.only(Pace, Clock, Parts, Dates)
    if said and (named is None or len(found) > 1):
        # Time off for all is no error where nothing fires in it.
        is_time_off = command.several and command.intent == "pause" and not said.without(Dates)
        found = [job for job in found if _agrees(said, job, any, context)] or named or found * is_time_off
        if said.days.weekdays and command.intent != "skip" and not command.several:
            # "The Sunday backup" is the one that runs only then.
            found = [job for job in found if _agrees(said, job, all, context)] or found
    return [job for job in found if _is_in_a_state_for(command, job)] or found


def _is_in_a_state_for(command: Command, job: KnownJob) -> bool:
    if command.intent == "resume":
        return job.state == "paused" or job.has_pause_ahead
    return job.state == "active" or command.intent not in ("pause", "skip")


def _less_the_spared(
    found: list[KnownJob], command: Command, jobs: list[KnownJob], context: Context
) -> list[KnownJob]:
    if not (command.spared and command.several):
        return found
    spared = named_by(command.spared, jobs, context.utterance.text)
    if not (spared and spared.sure):
        _refuse_no_match(command.spared, jobs, context)
    kept = {job.name for job in spared.jobs}
    return [job for job in found if job.name not in kept]


def _agrees(
    said: Clauses, job: KnownJob, how_many: Callable[[Iterable[bool]], bool], context: Context
) -> bool:
    """Whether the times said in the command are those of `any` of the job's fires, or of `all`."""
    coming = fires.upcoming(job.schedule, context.now, _SAMPLE_FIRES)
    dense = len(coming) == _SAMPLE_FIRES and (coming[-1] - coming[0]).days < 7
    rules = job.schedule.rules
    everies = [rule.every for rule in rules if isinstance(rule, Interval)]
    everies += [rule.window.every for rule in rules if isinstance(rule, OnDays) and rule.window]
    if job.waiting:
        coming.insert(0, datetime.fromtimestamp(job.waiting, zones.zone(job.schedule.timezone)))

    def agrees(value: object) -> bool:
        match value:
            case Pace(every):
                return every.seconds in everies
            case Clock() | Parts():
                return any(is_at(value, zones.seconds_of_day(fire)) for fire in coming)
            case Dates(weekdays=weekdays) if weekdays:
                return how_many(fire.weekday() in weekdays for fire in coming) or (dense and how_many is any)
            case Dates(offset=int(offset)):
                return dense or any((fire.date() - context.today).days == offset for fire in coming)
            case Dates(daily=True):
                return dense or len({fire.weekday() for fire in coming}) >= 5
            case Dates(monthdays=days) if days:
                return dense or any(fire.day in days or min(days) < 0 for fire in coming)
        return True

    return all(agrees(clause.value) for clause in said)


def _chosen(found: list[KnownJob], context: Context) -> KnownJob:
    question = Text("Which job?", "是哪个任务？")
    if len(found) > _MOST_CHOICES:
        question = Text(
            f"Which job? {len(found):,} fit; name it if it is not here.",
            f"是哪个任务？共有 {len(found):,} 个相符，不在其中请说出名称。",
        )
    choices = [(_label(job, context), job) for job in found[:_MOST_CHOICES]]
    return context.choose("which_job", question, choices, None)


def _label(job: KnownJob, context: Context) -> Text:
    task = " ".join(job.task.split())[:40]
    when = describe(job.schedule, context.language, home=context.timezone, brief=True)
    return Text(f"{job.name}: {task} ({when})", f"{job.name}：{task}（{when}）")


def _refuse_no_match(command: Command, jobs: Sequence[KnownJob], context: Context) -> NoReturn:
    naming = command.naming
    said = context.words((naming[0].start, naming[-1].end) if naming else command.extent)
    hint = Text("`cronpro list` shows the jobs and their names.", "用 `cronpro list` 查看所有任务及其名称。")
    if close := ", ".join(names.nearest(said, (job.name for job in jobs))):
        hint = Text(f"Did you mean {close}?", f"是不是 {close}？")
    context.refuse(
        "no_such_job", Text(f'No job matches "{said}".', f"没有找到与“{said}”相符的任务。"), None, hint
    )
