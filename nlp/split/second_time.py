"""The role of a phrase that says again what the job already has: another time, another job, or the task's."""

from cronpro.nlp.clauses import CYCLE, DATING, PACED, REPEATING, TIME, TIMING, values
from cronpro.nlp.split.events import reminds_of_event
from cronpro.nlp.split.phrase import Hold
from cronpro.nlp.split.place import Place, Role


def role_of_second_time(place: Place) -> Role:
    phrase = place.phrase
    # 1号交房租，15号还信用卡
    listed = (
        phrase.slots & {"monthdays", "edge"}
        and place.job.slots & {"monthdays", "daily"}
        and (phrase.chinese or place.sentence.at("introducer", phrase.start))
    )
    run_on = phrase.chinese and "parts" in phrase.slots & place.job.slots and not place.sentence.cues
    stands = not phrase.weak or phrase.cued or run_on or (phrase.leads and (phrase.slots & TIMING or listed))
    if not (place.comes_later and stands):
        return "task"
    pause = place.pauses[-1] if place.pauses else None
    if reminds_of_event(place):
        return "instead"
    if not place.task_precedes:
        # "At 8 remind me, tomorrow at 9 is the exam"
        return "again" if pause and not place.task_follows else "task"
    if pause and not place.sentence.has_task(pause.end(), phrase.start):
        place.boundary = pause.start()
        return _after_a_pause(place)
    if phrase.subordinate:
        return "task"
    if pause and not place.task_follows and phrase.hold is Hold.FREE:
        return _after_its_task(place)
    return _run_on(place)


def _after_a_pause(place: Place) -> Role:
    phrase, job, sentence = place.phrase, place.job, place.sentence
    if phrase.cued and not place.task_follows:
        is_again = sentence.find("again", place.since, place.part_end, sentence.text)
        return "job" if _task_after_comma(place) and not is_again else "again"
    if phrase.cued and sentence.find("condition", phrase.end, place.part_end) is None:
        return "job"
    if _is_a_detail(place):
        phrase.is_settled = not (
            job.repeats and sentence.find("declining", phrase.end, place.part_end, sentence.said)
        )
        return "task"
    if "lead" in phrase.slots and phrase.slots & DATING:
        return place.asked("task", "job")  # 周末推迟一小时
    if job.repeats and "delay" in phrase.slots:
        return "task" if job.slots & PACED or not place.task_follows else place.asked("task", "job")
    if not place.task_follows or sentence.at("proviso", phrase.end, sentence.rest):
        return _with_no_task_after(place)
    if job.repeats and phrase.slots.isdisjoint(TIMING | REPEATING) and "months" in phrase.slots:
        return place.asked("task", "job")
    if phrase.slots.isdisjoint(TIMING | REPEATING) and job.slots & TIMING:
        return "job" if phrase.slots & {"delay", "lead"} else place.asked("task", "job")
    is_booking = sentence.find("booking", sentence.task_after(job.start), place.boundary)
    return place.asked("task", "job") if is_booking and phrase.slots & DATING and not job.repeats else "job"


def _is_a_detail(place: Place) -> bool:
    """A reason, a condition, or which one is wanted: 明天停电, 周六不下雨就洗车, 要周五下午的."""
    phrase, sentence = place.phrase, place.sentence
    if phrase.slots & REPEATING and place.task_follows and not phrase.chinese:
        return False
    if sentence.at("detail", phrase.end, sentence.rest):
        return True
    if (
        place.pauses[-1][0] == "and"
        and "clock" in phrase.slots
        and sentence.rest.startswith(" the ", phrase.end)
    ):
        return False  # "…and at 8pm the blue one"
    ends_part = place.pauses[-1][0] not in (";", "\n")
    return bool(place.task_follows and ends_part and sentence.at("statement", phrase.end, sentence.rest))


def _with_no_task_after(place: Place) -> Role:
    sentence, pauses = place.sentence, place.pauses
    # "Buy food, tomorrow at 10, and collect the parcel, at 5pm"
    if (
        len(pauses) > 1
        and sentence.task_after(place.job.start) < place.since
        and sentence.has_task(place.since, place.boundary)
    ):
        place.boundary = pauses[0].start()
        return "job"
    if (
        sentence.find("booking", sentence.task_after(place.job.start), place.boundary)
        and not place.job.repeats
    ):
        return place.asked("task", "again")
    return "job" if _task_after_comma(place) else "again"


def _task_after_comma(place: Place) -> bool:
    """ "In 10 minutes, check the oven. In 2 hours, turn it off"."""
    sentence, after = place.sentence, place.part_end + 1
    if sentence.rest[place.part_end : after] != "," or sentence.at("function_word", after, sentence.rest):
        return False
    return sentence.has_task(after, sentence.part_end(after))


def _after_its_task(place: Place) -> Role:
    """ "Check mail at 9am and write the report at 6pm"."""
    phrase, job, sentence, pauses = place.phrase, place.job, place.sentence, place.pauses
    if (job.repeats and "delay" in phrase.slots) or (phrase.background and not job.phrases[0].background):
        return "task"
    task_first = sentence.task_after(job.start) < place.since
    if task_first and not sentence.has_task(place.since, pauses[0].start()):
        place.boundary = pauses[0].start()
        return "job"
    if phrase.slots.isdisjoint(TIME | REPEATING) and (job.repeats or "delay" not in phrase.slots):
        return "task"
    place.boundary = next((each for each in reversed(pauses) if each["strong"]), pauses[-1]).start()
    return "job" if sentence.cues_in(place.boundary, phrase.start) else place.asked("job", "task", "again")


def _describes_what_follows(place: Place) -> bool:
    """下午3点开会的材料, 4点有会. A 的 just after another time is that one's."""
    phrase, sentence = place.phrase, place.sentence
    if sentence.at("statement" if phrase.chinese else "function_word", phrase.end, sentence.rest):
        return True
    found = sentence.find("possessive", phrase.end, min(place.part_end, phrase.end + 6))
    return found is not None and sentence.rest[found.start() - 1] != " "


def _run_on(place: Place) -> Role:
    """With no pause before it, as in dictation."""
    phrase, job, sentence = place.phrase, place.job, place.sentence
    repeats = bool(phrase.slots & REPEATING) and phrase.is_clear
    if not place.task_follows:
        if repeats:
            return place.asked("task", "again")
        # "Dentist tomorrow 10am haircut Friday 3pm"
        task_first = sentence.task_after(job.start) < job.phrases[0].start
        alike = phrase.is_clear and phrase.slots & job.slots & TIME and not phrase.embedded
        if alike and (task_first or sentence.cues_in(place.since, phrase.start)):
            place.boundary = place.since
            return place.asked("job", "task")
        return "task"
    if phrase.chinese and phrase.slots <= {"every", "daily"} and "offset" in job.slots and not phrase.leads:
        return place.settled()  # 明天提醒我写每周总结
    if phrase.chinese and phrase.slots.isdisjoint(TIME) and not _describes_what_follows(place):
        return _day_run_on(place)
    timed = (phrase.leads or not phrase.weak) and any(clock.marked for clock in values(phrase.facts, "clock"))
    if not timed or _describes_what_follows(place):
        return place.asked("task", "job") if repeats and not phrase.chinese else "task"
    opening = job.phrases[0]
    if opening.cued and sentence.cues_in(phrase.end, phrase.end + 6):
        return "job"
    # Built like the one before, with its time first: 周六10点买菜周日3点烤蛋糕.
    same_day = phrase.chinese and phrase.slots.isdisjoint(DATING - CYCLE)
    alike = "clock" in opening.slots and (same_day or (phrase.slots & DATING and opening.slots & DATING))
    if (alike and not sentence.cues) or (same_day and (job.repeats or job.after_a_repeat)):
        return "job"
    return place.asked("job", "task")


def _day_run_on(place: Place) -> Role:
    """Built like the one before, with only a day or a part of it: 明天交房租后天交电费."""
    phrase, opening = place.phrase, place.job.phrases[0]
    if opening.cued and place.sentence.cues_in(phrase.end, phrase.end + 2):
        return "job"
    alike = (
        opening.slots & phrase.slots & {"offset", "weekdays", "parts"}
        and not phrase.is_past
        and phrase.start > place.since + 1
    )
    return (
        place.asked("job", "task")
        if alike and not place.sentence.cues_in(0, phrase.start) and not place.job.repeats
        else "task"
    )
