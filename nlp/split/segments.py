"""Divides an utterance into jobs, and gives each its schedule's phrases."""

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS, DATING, FROM_TODAY, REPEATING, TIMING
from cronpro.nlp.context import Context
from cronpro.nlp.split.events import (
    check_is_not_a_run_up,
    lend_day,
    lend_time,
    reminder_of,
)
from cronpro.nlp.split.fit import completes
from cronpro.nlp.split.phrase import Hold, Phrase, are_parallel
from cronpro.nlp.split.place import Place
from cronpro.nlp.split.preamble import preamble_of
from cronpro.nlp.split.roles import role_of
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence
from cronpro.nlp.split.sharing import share

MOST_JOBS = 50
MOST_PHRASES = 50


def _stands(phrase: Phrase, sentence: Sentence) -> bool:
    """False for a bare date among the task's words."""
    placed = phrase.leads or phrase.cued or phrase.slots & (TIMING | REPEATING | FROM_TODAY)
    return bool(
        placed
        or sentence.at("introducer", phrase.start)
        or (sentence.part_end(phrase.end) == phrase.end and not sentence.at("conjunction", phrase.end))
    )


def _clearest(phrases: list[Phrase], sentence: Sentence) -> Phrase:
    best = max(
        phrases,
        key=lambda phrase: (
            phrase.is_clear,
            not phrase.is_past,
            not phrase.weak,
            not phrase.embedded,
            _stands(phrase, sentence),
        ),
    )
    earlier = next((phrase for phrase in reversed(phrases) if phrase.end <= best.start), None)
    if earlier and are_parallel(earlier, best, sentence):
        return earlier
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
    yields = best.subordinate or not (
        best.slots & REPEATING or (later.subordinate and "each" not in later.slots)
    )
    outweighs = yields and (later.slots & REPEATING or best.slots.isdisjoint(TIMING | {"offset"}))
    return later if rival and (later.cued or outweighs) else best


def _opening(phrases: list[Phrase], sentence: Sentence, context: Context) -> Phrase | None:
    """The phrase that the first job is built round."""
    anchors = [each for each in phrases if each.slots & ANCHORS or each.slots >= {"start", "until"}]
    if free := [
        each for each in anchors if each.hold is Hold.FREE or (each.hold is Hold.LOOSE and not each.weak)
    ]:
        return _clearest(free, sentence)
    others = [phrase for phrase in phrases if phrase.is_clear]
    led = any("lead" in phrase.slots for phrase in others)
    if not anchors or (others and (not led or all(each.recalled for each in anchors))):
        return others[0] if others else None
    # Every time here is an event's: "remind me 10 minutes before my 3pm meeting".
    event = max(anchors, key=lambda phrase: (not phrase.weak, len(phrase.slots)))
    purpose = sentence.before("preposition_behind", event.start, sentence.uncued)
    if purpose and purpose["purpose"] and sentence.schedules:
        event.start = purpose.start()
    elif "indefinite" in event.slots and (article := sentence.before("determiner_behind", event.start)):
        event.start = article.start()  # "Set up an hourly check"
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


def _take_adjective(job: Segment, phrases: list[Phrase]) -> None:
    """ "Send me a daily digest at 8am" has no other word for how often."""
    adjective = next((each for each in phrases if "indefinite" in each.slots and each.end <= job.end), None)
    if adjective and job.slots.isdisjoint(DATING | REPEATING):
        job.add(adjective.facts)


def segments_of(phrases: list[Phrase], sentence: Sentence, context: Context) -> list[Segment]:
    preamble = preamble_of(phrases, sentence, context)
    lent = preamble.lent() if preamble else None
    if preamble and lent is not None:
        for phrase in preamble.told:
            phrase.hold, phrase.is_settled = Hold.BOUND, True
    opening = _opening(phrases, sentence, context)
    if opening is None:
        return []
    jobs = [Segment(0, len(sentence.text))]
    jobs[0].add(list(lent or ()))
    jobs[0].take(opening)
    for phrase in phrases:
        if phrase is opening or phrase.hold is Hold.BOUND:
            continue
        job = jobs[-1]
        place = Place(phrase, job, sentence, context)
        role = role_of(place)
        if role == "instead":
            check_is_not_a_run_up(place)
            jobs[-1] = reminder_of(job, phrase)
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
    _take_adjective(jobs[0], phrases)
    if lent is None:
        lend_day(jobs[0], phrases, sentence)
    share(jobs, sentence)
    lend_time(jobs[0], phrases)
    return jobs
