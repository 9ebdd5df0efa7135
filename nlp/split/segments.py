"""Divides an utterance into jobs, and gives each its schedule's phrases."""

from itertools import pairwise

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS, CYCLE, DATING, NAMED_DAY, REPEATING, TIME, TIMING, ZONES
from cronpro.nlp.context import Context
from cronpro.nlp.split.fit import completes
from cronpro.nlp.split.phrase import Hold, Phrase
from cronpro.nlp.split.place import Place
from cronpro.nlp.split.roles import role_of
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence

MOST_JOBS = 50
MOST_PHRASES = 50
_OWN = TIMING | {"and", "cron", "lead", "count", "frequency", "gridonly"}
_DATED = frozenset({"offset", "delay", "period", "which"})


def _stands(phrase: Phrase, sentence: Sentence) -> bool:
    """False for a bare date among the task's words."""
    placed = phrase.leads or phrase.cued or phrase.slots & (TIMING | REPEATING | _DATED)
    return bool(
        placed
        or sentence.at("introducer", phrase.start)
        or (sentence.part_end(phrase.end) == phrase.end and not sentence.at("conjunction", phrase.end))
    )


def _clearest(phrases: list[Phrase], sentence: Sentence) -> Phrase:
    best = max(
        phrases,
        key=lambda phrase: (phrase.is_clear, not phrase.is_past, not phrase.weak, _stands(phrase, sentence)),
    )
    later = next((phrase for phrase in phrases if phrase.start > best.start and phrase.is_clear), None)
    # "Friday drinks every Friday at 4"
    names_the_task = (
        later
        and later.slots & REPEATING
        and best.slots <= {"weekdays"}
        and not sentence.at("introducer", best.start)
    )
    if not later or ((best.cued or best.start < sentence.task_start) and not names_the_task):
        return best
    # "Confirm the visit on Friday with the vet every day at 9": with the task first, the schedule comes last.
    rival = not sentence.find("separator", best.end, later.start) and not completes(best.slots, later.slots)
    return later if rival and (later.cued or later.slots & REPEATING or not best.slots & REPEATING) else best


def _opening(phrases: list[Phrase], sentence: Sentence, context: Context) -> Phrase | None:
    """The phrase that the first job is built round."""
    anchors = [each for each in phrases if each.slots & ANCHORS or each.slots >= {"start", "until"}]
    if free := [
        each for each in anchors if each.hold is Hold.FREE or (each.hold is Hold.LOOSE and not each.weak)
    ]:
        return _clearest(free, sentence)
    others = [phrase for phrase in phrases if phrase.is_clear]
    led = any("lead" in phrase.slots for phrase in others)
    if not anchors or (others and not led):
        return others[0] if others else None
    # Every time here is an event's: "remind me 10 minutes before my 3pm meeting".
    event = max(anchors, key=lambda phrase: (not phrase.weak, len(phrase.slots)))
    purpose = sentence.before("preposition_behind", event.start, sentence.uncued)
    if purpose and purpose["purpose"] and sentence.schedules:
        event.start = purpose.start()
    elif not led:
        if event.weak and not (sentence.cues or event.slots & REPEATING):
            return None
        words = context.words(event.extent)
        question = Text(
            f'"{words}" seems to be part of the task. When should the job fire?',
            f"“{words}”像是任务内容的一部分。要在什么时候执行？",
        )
        context.choose("no_time", question, [(Text(words, f"就在{words}"), None)], None)
    return event


def _instead(phrase: Phrase, job: Segment) -> Segment:
    """The reminder's time, on the day of the event unless it has its own."""
    reminder = Segment(job.start, job.end)
    if phrase.slots.isdisjoint(DATING) or "lead" in phrase.slots:
        reminder.add([fact for fact in job.facts if fact.slot not in TIMING])
    reminder.add([fact._replace(slot="event") for fact in job.facts if fact.slot == "clock"])
    reminder.take(phrase)
    return reminder


def segments_of(phrases: list[Phrase], sentence: Sentence, context: Context) -> list[Segment]:
    opening = _opening(phrases, sentence, context)
    if opening is None:
        return []
    jobs = [Segment(0, len(sentence.text))]
    jobs[0].take(opening)
    for phrase in phrases:
        if phrase is opening or phrase.hold is Hold.BOUND:
            continue
        job = jobs[-1]
        place = Place(phrase, job, sentence, context)
        role = role_of(place)
        if role == "instead":
            jobs[-1] = _instead(phrase, job)
        elif role == "job":
            jobs.append(Segment(place.boundary, job.end, after_a_repeat=job.repeats or job.after_a_repeat))
            job.end = place.boundary
            jobs[-1].take(phrase)
        elif role != "task":
            job.take(phrase, again=role == "again")
        if len(jobs) > MOST_JOBS or len(job.phrases) > MOST_PHRASES:
            message = Text(
                f"One utterance holds at most {MOST_JOBS} jobs, each with at most {MOST_PHRASES} times.",
                f"一句话最多包含 {MOST_JOBS} 个任务，每个任务最多 {MOST_PHRASES} 个时间。",
            )
            context.refuse("too_many", message, phrase.extent)
    for earlier, later in pairwise(jobs):
        _inherit(earlier, later)
    _share_last_days(jobs)
    _lend_that_day(jobs[0], phrases, sentence)
    return jobs


def _inherit(earlier: Segment, later: Segment) -> None:
    if later.slots.isdisjoint(ANCHORS):
        # "…and 20 minutes later"
        taken = earlier.slots - {"lead"}
    elif later.slots.isdisjoint(DATING | {"repeat", "cron"}) and "delay" not in earlier.slots:
        later.follows_on = bool(later.slots & TIME or earlier.slots & DATING)
        taken = earlier.slots - _OWN - later.slots if later.follows_on else ZONES
    elif later.slots.isdisjoint(REPEATING | _DATED) and later.slots & earlier.slots & DATING:
        # "Every Monday…, Friday…"
        taken = CYCLE | ZONES | {"repeat", "period"}
    else:
        taken = ZONES
    taken -= ZONES if later.slots & ZONES else frozenset()
    later.add([fact for fact in earlier.facts if fact.slot in taken], first=True)


def _share_last_days(jobs: list[Segment]) -> None:
    """ "Check mail at 9am and write it up at 6pm every day"."""
    *others, last = jobs
    if last.facts[0].slot in TIME and not any(job.slots & (DATING | REPEATING) for job in others):
        for job in others:
            job.add([fact for fact in last.facts if fact.slot not in _OWN | job.slots])


def _lend_that_day(job: Segment, phrases: list[Phrase], sentence: Sentence) -> None:
    """ "The toner comes on Thursday, so remind me at 11 that morning"."""
    if job.slots & (DATING | REPEATING) or not (
        found := sentence.find("that_day", 0, job.end, sentence.said)
    ):
        return
    days = [phrase for phrase in phrases if phrase.slots & NAMED_DAY and phrase.end <= found.start()]
    if len(days) == 1:
        job.add([fact for fact in days[0].facts if fact.slot not in TIMING], first=True)
