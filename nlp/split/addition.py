"""The role of a phrase that says something which the job lacks: its schedule's, or its task's."""

from cronpro.nlp.clauses import CYCLE, DATING, NAMED_DAY, PACED, RELATIVE_DAY, REPEATING, TIME, TIMING, values
from cronpro.nlp.split.phrase import Hold, word_follows
from cronpro.nlp.split.place import Place, Role

_EARLY_PARTS = {"morning", "dawn"}


def role_of_addition(place: Place) -> Role:
    phrase = place.phrase
    if phrase.weak and "parts" in phrase.slots and not (phrase.leads or phrase.follows_cue or phrase.chinese):
        return "task"
    if "firm" in phrase.slots and phrase.cued:
        return "schedule"
    if _is_adjective(place):
        return place.settled()
    sought = phrase.slots & NAMED_DAY and phrase.slots.isdisjoint(REPEATING) and place.comes_later
    if (
        sought
        and place.job.repeats
        and place.pauses
        and place.sentence.find("booking", place.job.start, phrase.start)
    ):
        return place.asked("task", "schedule")  # 每半小时刷一下余票，下周五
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
    if "adverb" not in phrase.slots or any(span.months == 12 for span in values(phrase.facts, "every")):
        return False
    one_day = job.slots & RELATIVE_DAY or job.slots >= {"months", "monthdays"}
    return bool(one_day and phrase.weak and word_follows(place.sentence, phrase.end))


def _said_of_another(place: Place) -> Role | None:
    """It stands in an aside or a purpose: "…, they close at 6pm"."""
    phrase, job = place.phrase, place.job
    # 周六上午提醒我去打疫苗，医院十一点半下班
    has_subject = phrase.chinese and place.pauses and place.task_follows and not phrase.leads
    if has_subject and phrase.slots & TIME and job.slots & TIMING:
        return place.asked("task", "schedule")
    # "Buy milk at 5pm and return the books on Saturday"; "…, big meeting tomorrow"
    in_later_part = place.pauses and not (phrase.leads or phrase.chinese or phrase.background or phrase.weak)
    if (
        in_later_part
        and phrase.slots & NAMED_DAY
        and job.slots.isdisjoint(DATING | REPEATING)
        and place.task_precedes
    ):
        if place.sentence.before("farewell_behind", phrase.start):
            return place.settled()
        if place.pauses[-1][0] != "and" or place.sentence.at("separator", place.since, place.sentence.rest):
            place.boundary = place.pauses[0].start()
            return (
                place.asked("job", "schedule", "task")
                if place.pauses[-1][0] == "and"
                else place.asked("task", "schedule")
            )
    aside = phrase.background and place.pauses and not any(each.background for each in job.phrases)
    if job.repeats or not (aside or phrase.embedded):
        return None
    if (aside and phrase.slots.isdisjoint(TIME)) or ("offset" in job.slots and phrase.slots & REPEATING):
        return place.settled()
    only_a_day = phrase.slots & DATING and phrase.slots.isdisjoint(REPEATING)
    return "task" if phrase.weak or (phrase.subordinate and only_a_day) else place.asked("task", "schedule")


def _lacking_repeat(place: Place) -> Role:
    phrase, job, sentence = place.phrase, place.job, place.sentence
    if job.slots & PACED and place.comes_later and not place.set_apart:
        amid_a_remark = place.pauses and sentence.has_task(place.pauses[-1].end(), phrase.start)
        if "frequency" in phrase.slots or ("daily" in phrase.slots and amid_a_remark):
            return "task"  # "…, but only notify me once a day"
    has_room = job.slots >= {"start", "until"} or (phrase.slots & PACED and "window" in job.slots)
    if job.repeats or has_room or not place.comes_later:
        return "schedule"
    described = phrase.chinese and sentence.words["possessive"].match(sentence.rest, phrase.start - 1)
    if described and place.task_follows:
        return place.settled()  # 复盘要用的每日数据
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
        if not (narrows and "every" in job.slots and job.slots.isdisjoint(NAMED_DAY)):
            return "task"
        # "Monthly rent is due on the 3rd"
        return "schedule" if "adverb" in job.slots else place.asked("schedule", "task")
    if not job.repeats and any(cue.alarm and not cue.of_me for cue in place.sentence.cues[:1]):
        return "schedule"  # 设个七点的闹钟明天上班
    if narrows:
        return "schedule" if phrase.hold is Hold.FREE else place.asked("schedule", "task")
    if phrase.chinese:
        # A day after the time starts something new: 3点提醒我明天开会.
        return "task" if job.repeats and place.pauses else place.settled()
    if phrase.hold is Hold.LOOSE:
        return "task"
    if job.repeats and phrase.slots - {"ranged"} == {"months"} and not phrase.weak:
        return place.asked("schedule", "task")  # "Every Monday mow the lawn from April to September"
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
