"""The role of a phrase that says again what the job already has: another time, another job, or the task's."""

from cronpro.nlp.clauses import CYCLE, DATING, REPEATING, TIME, TIMING, values
from cronpro.nlp.split.phrase import Hold
from cronpro.nlp.split.place import Place, Role


def role_of_second_time(place: Place) -> Role:
    phrase = place.phrase
    stands = not phrase.weak or phrase.cued or (phrase.leads and phrase.slots & TIMING)
    if not (place.comes_later and stands):
        return "task"
    pause = place.pauses[-1] if place.pauses else None
    if _reminds_of_event(place, pause.start() if pause else place.since):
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


def _reminds_of_event(place: Place, pause: int) -> bool:
    """ "The call is tomorrow at 3, remind me at 2"."""
    phrase = place.phrase
    if phrase.background:
        return False
    if place.pauses and all(each.background for each in place.job.phrases):
        return phrase.cued or (phrase.is_clear and not phrase.subordinate and place.pauses[-1][0] != "and")
    first_cue = phrase.cued and not place.sentence.cues_in(place.job.start, pause)
    return first_cue and place.task_precedes and not place.task_follows


def _after_a_pause(place: Place) -> Role:
    phrase, sentence = place.phrase, place.sentence
    if not place.task_follows:
        return "job" if _task_after_comma(place) else "again"
    if phrase.cued:
        return "job"
    if sentence.at("statement", phrase.end, sentence.rest):
        return "task"
    only_a_day = phrase.slots.isdisjoint(TIMING | REPEATING | {"delay", "lead"})
    return place.asked("task", "job") if only_a_day and place.job.slots & TIME else "job"


def _task_after_comma(place: Place) -> bool:
    """ "In 10 minutes, check the oven. In 2 hours, turn it off"."""
    sentence, after = place.sentence, place.part_end + 1
    if sentence.rest[place.part_end : after] != "," or sentence.at("function_word", after, sentence.rest):
        return False
    return sentence.has_task(after, sentence.part_end(after))


def _after_its_task(place: Place) -> Role:
    """ "Check mail at 9am and write the report at 6pm"."""
    phrase, job, sentence, pauses = place.phrase, place.job, place.sentence, place.pauses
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
        return place.asked("task", "again") if repeats else "task"
    timed = not phrase.weak and any(clock.marked for clock in values(phrase.facts, "clock"))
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
