"""What a phrase is to the job that has been read so far.

One that adds something which the job lacks is part of its schedule, unless it is said of something in the
task. One that says again what the job has is another time, another job, or part of the task. Where the
sentence gives no sign of which, the reader asks.
"""

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS, CYCLE, DATING, NAMED_DAY, PACED, REPEATING, TIME, TIMING, values
from cronpro.nlp.split.events import stands_apart
from cronpro.nlp.split.fit import completes
from cronpro.nlp.split.modifiers import role_of_modifier
from cronpro.nlp.split.phrase import Hold, are_parallel, word_follows
from cronpro.nlp.split.place import Place, Role
from cronpro.nlp.split.second_time import role_of_second_time
from cronpro.nlp.split.sentence import Cue

_EARLY_PARTS = {"morning", "dawn"}


def role_of(place: Place) -> Role:
    phrase, job, sentence = place.phrase, place.job, place.sentence
    # "At 3pm, and again half an hour later"
    later_on = phrase.slots <= {"lead", "delay"} and place.comes_later and not place.task_follows
    if later_on and sentence.find("again", place.since, place.part_end, sentence.text):
        return "again"
    if stands_apart(place):
        return "instead"
    if cue := _second_cue(place):
        place.boundary = place.pauses[-1].start() if place.pauses else min(cue.start, phrase.start)
        return "job"
    if place.comes_later and are_parallel(job.phrases[-1], phrase, sentence):
        place.boundary = place.pauses[0].start() if place.pauses else phrase.start
        return "job"
    if "lead" in phrase.slots and phrase.slots & NAMED_DAY and place.comes_later and job.repeats:
        words = place.context.words(phrase.extent)  # 周末推迟一小时
        place.context.ask("vague_time", Text(f'What time is "{words}"?', f"“{words}”是几点？"), phrase.extent)
    starts_a_task = place.comes_later and phrase.leads and place.task_follows
    if phrase.slots.isdisjoint(ANCHORS):
        # "At 9 start the oven, and 20 minutes later put the bread in"
        follows = any(direction > 0 for direction, _ in values(phrase.facts, "lead"))
        return role_of_second_time(place) if starts_a_task and follows else role_of_modifier(place)
    if place.set_apart and phrase.slots <= {"every", "adverb"} and job.slots.isdisjoint(CYCLE | PACED):
        return "schedule"  # "Sundays in August at 5pm…, every year"
    # "At 9 check the mail, and every Friday send the report"
    whole = job.slots & (TIMING | {"cron"}) or ("daily" in job.slots and "each" in phrase.slots)
    new_day = starts_a_task and phrase.slots & (DATING | REPEATING) and whole
    # 下午去学校，4点放学
    new_time = starts_a_task and phrase.chinese and phrase.slots & TIME and "parts" in job.slots
    if not completes(job.slots, phrase.slots) or ((new_day or new_time) and place.task_precedes):
        return role_of_second_time(place)
    if phrase.weak and "parts" in phrase.slots and not (phrase.leads or phrase.follows_cue or phrase.chinese):
        return "task"
    if "firm" in phrase.slots and phrase.cued:
        return "schedule"
    if _is_adjective(place):
        phrase.is_settled = True
        return "task"
    if place.set_apart or (phrase.is_clear and not place.comes_later):
        return "schedule"
    if phrase.is_past or (phrase.weak and (phrase.hold is Hold.LOOSE or "vague" in phrase.slots)):
        return "task"
    if place.comes_later and not phrase.cued and (role := _said_of_another(place)):
        return role
    if phrase.slots & REPEATING:
        return _lacking_repeat(place)
    return _lacking_day(place) if phrase.slots & DATING else _lacking_time(place)


def _is_adjective(place: Place) -> bool:
    """ "Weekly team meeting this Friday"."""
    phrase, job = place.phrase, place.job
    one_day = job.slots & {"offset", "which", "period"} or job.slots >= {"months", "monthdays"}
    yearly = any(span.months == 12 for span in values(phrase.facts, "every"))
    return bool(
        "adverb" in phrase.slots
        and phrase.weak
        and one_day
        and not yearly
        and word_follows(place.sentence, phrase.end)
    )


def _second_cue(place: Place) -> Cue | None:
    """One more "remind me", with this time and a task of its own."""
    phrase, job, sentence = place.phrase, place.job, place.sentence
    if not (phrase.cued and place.comes_later and phrase.slots & (ANCHORS | {"lead"})):
        return None
    cue = next(iter(sentence.cues_in(max(place.since, phrase.start - 3), phrase.end + 3)), None)
    earlier = cue and sentence.cues_in(job.start, min(cue.start, phrase.start) - 1)
    if (
        not (cue and earlier)
        or earlier[-1] is cue
        or not (earlier[-1].alarm or sentence.has_task(earlier[-1].end, phrase.start))
    ):
        return None
    if sentence.find("condition", max(place.since, phrase.start - 40), cue.start):
        return None
    return cue if place.task_follows or (cue.alarm and not earlier[-1].alarm) else None


def _said_of_another(place: Place) -> Role | None:
    """A time that a one-off lacks, but that stands in an aside or a purpose: "…, they close at 6pm"."""
    phrase, job = place.phrase, place.job
    aside = phrase.background and place.pauses and not any(each.background for each in job.phrases)
    # 周六上午提醒我去打疫苗，医院十一点半下班
    has_subject = phrase.chinese and place.pauses and place.task_follows and not phrase.leads
    if has_subject and phrase.slots & TIME and job.slots & TIMING:
        return place.asked("task", "schedule")
    if job.repeats or not (aside or phrase.embedded):
        return None
    if (aside and phrase.slots.isdisjoint(TIME)) or ("offset" in job.slots and phrase.slots & REPEATING):
        phrase.is_settled = True
        return "task"
    return (
        "task"
        if phrase.weak
        or (phrase.subordinate and phrase.slots & DATING and phrase.slots.isdisjoint(REPEATING))
        else place.asked("task", "schedule")
    )


def _lacking_repeat(place: Place) -> Role:
    phrase, job = place.phrase, place.job
    if (
        (
            phrase.slots & {"frequency"}
            or (
                "daily" in phrase.slots
                and place.pauses
                and place.sentence.has_task(place.pauses[-1].end(), phrase.start)
            )
        )
        and job.slots & PACED
        and place.comes_later
        and not place.set_apart
    ):
        return "task"  # "…, but only notify me once a day"
    if (
        job.repeats
        or job.slots >= {"start", "until"}
        or not place.comes_later
        or (phrase.slots & PACED and "window" in job.slots)
    ):
        return "schedule"
    if (
        phrase.chinese
        and place.task_follows
        and place.sentence.words["possessive"].match(place.sentence.rest, phrase.start - 1)
    ):
        phrase.is_settled = True
        return "task"  # 复盘要用的每日数据
    amid = place.task_precedes and place.task_follows and not (phrase.leads or phrase.cued)
    unsure = phrase.subordinate or (amid and (phrase.weak or phrase.chinese))
    return place.asked("schedule", "task") if unsure else "schedule"


def _lacking_day(place: Place) -> Role:
    phrase, job = place.phrase, place.job
    narrows = bool(job.slots & (CYCLE - {"daily"} | {"period"}) and phrase.slots & (NAMED_DAY | {"months"}))
    if not place.comes_later:
        return "schedule" if narrows or phrase.hold is Hold.FREE or not job.repeats else "task"
    if job.repeats and "delay" in phrase.slots:
        return "task"  # "Take a snapshot every hour and delete it after 2 days"
    if phrase.subordinate:
        # "Monthly rent is due on the 3rd"
        return (
            "schedule"
            if narrows and "adverb" in job.slots
            else place.asked("schedule", "task")
            if narrows and "every" in job.slots and job.slots.isdisjoint(NAMED_DAY)
            else "task"
        )
    if not job.repeats and any(cue.alarm and not cue.of_me for cue in place.sentence.cues[:1]):
        return "schedule"  # 设个七点的闹钟明天上班
    if narrows:
        return "schedule" if phrase.hold is Hold.FREE else place.asked("schedule", "task")
    # In Chinese a day after the time starts something new: 3点提醒我明天开会.
    phrase.is_settled = phrase.chinese
    if phrase.hold is Hold.LOOSE or phrase.chinese:
        return "task"
    return "schedule" if not job.repeats or (job.slots & PACED and not phrase.weak) else "task"


def _lacking_time(place: Place) -> Role:
    phrase, job = place.phrase, place.job
    doubtful = phrase.weak and not phrase.cued and (phrase.chinese or "window" in phrase.slots)
    elapsed = any(not (span.days or span.months) for span in values(job.facts, "delay"))
    # 七点提醒我早上空腹抽血
    begins_task = phrase.chinese and place.comes_later and place.task_follows and "clock" in job.slots
    if doubtful or elapsed or begins_task or not _parts_agree(place):
        return "task"
    if place.comes_later and not job.repeats and phrase.subordinate:
        return "task" if "parts" in job.slots else place.asked("schedule", "task")
    return "schedule"


def _parts_agree(place: Place) -> bool:
    """False for "tomorrow morning remind me of the call at 3pm", where the two are different times."""
    facts = [*place.job.facts, *place.phrase.facts]
    parts = {part for each in values(facts, "parts") for part in each}
    for clock in values(facts, "clock") if parts else ():
        late = clock.half == "pm" or clock.hour > 12 or set(clock.parts) - _EARLY_PARTS
        early = (clock.half == "am" or set(clock.parts) & _EARLY_PARTS) and clock.hour > 4
        if (late and parts <= _EARLY_PARTS) or (early and parts.isdisjoint(_EARLY_PARTS)):
            return False
    return True
