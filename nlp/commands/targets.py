"""Finds the stored job that a command means: by its name, the words of its task, or its schedule."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from cronpro.core import fires, zones
from cronpro.core.errors import Text
from cronpro.core.schedule import DAY, HOUR, MINUTE, Interval, OnDays
from cronpro.nlp.clauses import Fact
from cronpro.nlp.commands.intent import Command
from cronpro.nlp.context import Context
from cronpro.nlp.normalise import normalised
from cronpro.nlp.reading import KnownJob
from cronpro.nlp.resolve.clocks import PART_HOURS, stated
from cronpro.nlp.split.sentence import Sentence

_MOST_CHOICES = 9
_WANTED_STATE = {"resume": "paused", "pause": "active", "skip": "active"}


def _tokens(text: str) -> set[str]:
    """Word stems, and Chinese characters in pairs."""
    stems = {re.sub(r"(?<=...)(?:ing|ed|e?s|e)$", "", word) for word in re.findall(r"[^\W_㐀-鿿]+", text)}
    runs = re.findall(r"[㐀-鿿]+", text)
    return stems | {run[n : n + 2] for run in runs for n in range(max(len(run) - 1, 1))}


def _naming_words(command: Command, sentence: Sentence) -> str:
    """What is left of a command once its verb, its times and its small words are gone."""
    plain = normalised(sentence.original)
    words = "".join(said if kept != " " else " " for said, kept in zip(plain, command.words, strict=True))
    for rule in ("job_noun", "generic"):
        words = sentence.words[rule].sub(lambda found: " " * len(found[0]), words)
    return words[sentence.skip(0, len(words), ("filler",), words) :]


def _word_score(words: set[str], whole: str, job: KnownJob) -> float:
    name = normalised(job.name)
    if re.search(rf"(?<![a-z\d-]){re.escape(name)}(?![a-z\d-])", whole) and words <= _tokens(name):
        return 2
    known = normalised(f"{job.name} {job.task[:500]}")
    tokens = _tokens(known)
    found = [
        word for word in words if word in tokens or (len(word) == 1 and not word.isascii() and word in known)
    ]
    score = len(found) / len(words)
    return score if score >= 0.5 else 0


def is_at(fact: Fact, fire: datetime) -> bool:
    """Whether a fire is at a clock time, or in a part of the day."""
    if fact.slot == "parts":
        return any(
            (fire.hour - start) % 24 < end - start for start, end in map(PART_HOURS.__getitem__, fact.value)
        )
    time = stated(fact.value)
    wanted = time if time is not None else fact.value.hour * HOUR + fact.value.minute * MINUTE
    return (zones.seconds_of_day(fire) - wanted) % (DAY // 2 if time is None else DAY) == 0


def _agrees(fact: Fact, job: KnownJob, context: Context) -> bool:
    """Whether a time said in the command is one of the job's."""
    if fact.slot == "interval":
        everies = [
            rule.every if isinstance(rule, Interval) else rule.window and rule.window.every
            for rule in job.schedule.rules
            if isinstance(rule, Interval | OnDays)
        ]
        return fact.value.seconds in everies
    if fact.slot not in ("clock", "parts", "weekdays", "offset", "monthdays", "daily"):
        return True
    coming = fires.upcoming(job.schedule, context.now, 60)
    if fact.slot in ("clock", "parts"):
        return any(is_at(fact, fire) for fire in coming)
    if len(coming) == 60 and (coming[-1] - coming[0]).days < 7:
        return True
    if fact.slot == "weekdays":
        return any(fire.weekday() in fact.value for fire in coming)
    if fact.slot == "offset":
        return any((fire.date() - context.today).days == fact.value for fire in coming)
    if fact.slot == "daily":
        return len({fire.weekday() for fire in islice(coming, 20)}) >= 5
    return any(fire.day in fact.value or min(fact.value) < 0 for fire in coming)


def candidates(
    command: Command, jobs: Sequence[KnownJob], sentence: Sentence, context: Context
) -> list[KnownJob] | None:
    """The jobs that fit best; None where the command names none."""
    words = _tokens(_naming_words(command, sentence))
    facts = command.facts
    found = list(jobs)
    if words:
        whole = normalised(sentence.original)
        scores = [_word_score(words, whole, job) for job in jobs]
        found = _best(jobs, scores)
    elif not any(
        fact.slot in ("clock", "parts", "weekdays", "offset", "monthdays", "daily", "interval")
        for fact in facts
    ):
        return None
    if len(found) > 1 or not words:
        timed = [job for job in found if all(_agrees(fact, job, context) for fact in facts)]
        found = timed or found * bool(words)
    return [job for job in found if job.state == _WANTED_STATE.get(command.intent, job.state)] or found


def _best(jobs: Sequence[KnownJob], scores: list[float]) -> list[KnownJob]:
    best = max(scores, default=0)
    return [job for job, score in zip(jobs, scores, strict=True) if best and score == best]


def targets(
    command: Command, jobs: Sequence[KnownJob], sentence: Sentence, context: Context
) -> list[KnownJob]:
    """One job, or all that fit where the command says "all". Asks between several."""
    from cronpro.core.readback import describe

    found = candidates(command, jobs, sentence, context)
    noun = sentence.find("job_noun", 0, len(command.words), command.words)
    every = sentence.find("everything", 0, len(command.words), command.words) or (noun and noun["plural"])
    if found is None:
        found = [job for job in jobs if job.state == _WANTED_STATE.get(command.intent, job.state)]
        if (
            noun
            and noun["sure"]
            and "定时" not in noun[0]
            and not any(word in noun[0] for word in ("job", "task"))
        ):
            found = [job for job in found if job.kind == "remind"]
    if not found:
        words = " ".join(_naming_words(command, sentence).split()) or context.words((0, len(sentence.text)))
        context.refuse(
            "no_such_job",
            Text(f'No job matches "{words}".', f"没有找到与“{words}”相符的任务。"),
            None,
            Text(
                "`cronpro list` shows the jobs and their names.", "用 `cronpro list` 查看所有任务及其名称。"
            ),
        )
    if len(found) == 1 or (every and command.intent not in ("show", "reschedule")):
        return found

    def label(job: KnownJob) -> Text:
        task = " ".join(job.task.split())[:40]
        en, zh = (
            describe(job.schedule, language, home=context.timezone, brief=True) for language in ("en", "zh")
        )
        return Text(f"{job.name}: {task} ({en})", f"{job.name}：{task}（{zh}）")

    question = Text("Which job?", "是哪个任务？")
    if len(found) > _MOST_CHOICES:
        question = Text(
            f"Which job? {len(found):,} fit; name it if it is not here.",
            f"是哪个任务？共有 {len(found):,} 个相符，不在其中请说出名称。",
        )
    return [context.choose("which_job", question, [(label(job), job) for job in found[:_MOST_CHOICES]], None)]
