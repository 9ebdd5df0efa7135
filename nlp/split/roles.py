"""What a phrase is to the job that has been read so far.

One that adds something which the job lacks is part of its schedule, unless it is said of something in the
task. One that says again what the job has is another time, another job, or part of the task. Where the
sentence gives no sign of which, the reader asks.
"""

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS, CYCLE, DATING, NAMED_DAY, PACED, REPEATING, TIME, TIMING, values
from cronpro.nlp.split.addition import role_of_addition
from cronpro.nlp.split.events import stands_apart
from cronpro.nlp.split.fit import completes
from cronpro.nlp.split.modifiers import role_of_modifier
from cronpro.nlp.split.phrase import are_parallel
from cronpro.nlp.split.place import Place, Role
from cronpro.nlp.split.second_time import role_of_second_time
from cronpro.nlp.split.sentence import Cue


def role_of(place: Place) -> Role:
    phrase, job = place.phrase, place.job
    if place.comes_later and (role := _by_layout(place)):
        return role
    if phrase.slots.isdisjoint(ANCHORS):
        # "At 9 start the oven, and 20 minutes later put the bread in"
        follows = any(direction > 0 for direction, _ in values(phrase.facts, "lead"))
        return role_of_second_time(place) if place.starts_a_task and follows else role_of_modifier(place)
    # "Sundays in August at 5pm…, every year"; "a fortnightly reminder on Mondays"
    stands = place.set_apart or ("indefinite" in phrase.slots and phrase.cued)
    if stands and phrase.slots <= {"every", "adverb", "indefinite"} and job.slots.isdisjoint(CYCLE | PACED):
        return "schedule"
    if not place.task_follows and _fills_a_gap(place):
        return place.asked("schedule", "task") if "bare" in phrase.slots and not place.pauses else "schedule"
    if not completes(job.slots, phrase.slots) or _starts_anew(place):
        return role_of_second_time(place)
    return role_of_addition(place)


def _fills_a_gap(place: Place) -> bool:
    """It overlaps what the job has, yet adds just what that lacks: "at 11pm lock up nightly"."""
    have, more = place.job.slots, place.phrase.slots
    if more == {"adverb", "daily", "parts"}:
        return "clock" in have and have.isdisjoint(DATING | REPEATING)
    # 每两小时巡检，每晚10点到次日6点
    one, other = (have, more) if have & PACED else (more, have)
    return (
        bool(one & PACED and one.isdisjoint(TIME) and "window" in other and other.isdisjoint(PACED))
        and (have.isdisjoint(DATING - {"daily"}) or more.isdisjoint(DATING))
        and not place.phrase.subordinate
    )


def _by_layout(place: Place) -> Role | None:
    """Where the shape of the sentence decides, whatever the job has or lacks."""
    phrase, job, sentence = place.phrase, place.job, place.sentence
    # "At 3pm, and again half an hour later"
    later_on = phrase.slots <= {"lead", "delay"} and not place.task_follows
    if later_on and sentence.find("again", place.since, place.part_end, sentence.text):
        return "again"
    is_again = sentence.find("again", max(place.since, phrase.start - 16), phrase.end + 4, sentence.text)
    if (
        is_again
        and phrase.cued
        and phrase.slots == {"clock"}
        and "clock" in job.slots
        and not place.task_follows
    ):
        return "again"
    if (
        job.repeats
        and phrase.slots & TIME
        and sentence.find("quiet", phrase.end, phrase.end + 16, sentence.said)
    ):
        words = place.context.words(phrase.extent)
        question = Text(
            f'Which hours should be left out, "{words}"? Say them with "except".',
            f"“{words}”前后哪些时间不执行？请用“几点到几点除外”来说。",
        )
        place.context.ask("which_hours", question, phrase.extent)
    if (
        place.pauses
        and phrase.slots & ANCHORS
        and place.task_precedes
        and sentence.at("amending", phrase.end, sentence.rest)
    ):
        return place.settled()  # "…, and on Fridays add the totals", 周六要用
    if stands_apart(place):
        return "instead"
    if cue := _second_cue(place):
        place.boundary = place.pauses[-1].start() if place.pauses else min(cue.start, phrase.start)
        return "job"
    if are_parallel(job.phrases[-1], phrase, sentence):
        place.boundary = place.pauses[0].start() if place.pauses else phrase.start
        return "job"
    if "lead" in phrase.slots and phrase.slots & NAMED_DAY and job.repeats:
        words = place.context.words(phrase.extent)  # 周末推迟一小时
        place.context.ask("vague_time", Text(f'What time is "{words}"?', f"“{words}”是几点？"), phrase.extent)
    return None


def _second_cue(place: Place) -> Cue | None:
    """One more "remind me", with this time and a task of its own."""
    phrase, job, sentence = place.phrase, place.job, place.sentence
    if not (phrase.cued and phrase.slots & (ANCHORS | {"lead"})):
        return None
    cue = next(iter(sentence.cues_in(max(place.since, phrase.start - 3), phrase.end + 3)), None)
    earlier = sentence.cues_in(job.start, min(cue.start, phrase.start) - 1) if cue else []
    if not cue or not earlier or (last := earlier[-1]) is cue:
        return None
    has_its_task = last.alarm or sentence.has_task(last.end, phrase.start)
    if not has_its_task or sentence.find("condition", max(place.since, phrase.start - 40), cue.start):
        return None
    return cue if place.task_follows or (cue.alarm and not last.alarm) else None


def _starts_anew(place: Place) -> bool:
    """It would fit, but leads a task of its own: "at 9 check the mail, and every Friday send the report"."""
    phrase, job = place.phrase, place.job
    if not (place.starts_a_task and place.task_precedes):
        return False
    is_whole = job.slots & (TIMING | {"cron"}) or ("daily" in job.slots and "each" in phrase.slots)
    # 下午去学校，4点放学
    new_time = phrase.chinese and phrase.slots & TIME and "parts" in job.slots
    return bool(new_time or (is_whole and phrase.slots & (DATING | REPEATING)))
