"""A reminder that is timed by an event: "the call is tomorrow at 3, remind me at 2"."""

from cronpro.core.errors import Text
from cronpro.nlp.clauses import CYCLE, DATING, NAMED_DAY, REPEATING, TIME, TIMING, Fact, first, values
from cronpro.nlp.context import Context
from cronpro.nlp.split.phrase import Phrase
from cronpro.nlp.split.place import Place
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence

_HOURS_AHEAD = 4


def _shortly_before(reminder: list[Fact], event: list[Fact]) -> bool:
    """Whether an hour with no am or pm is most likely just before the event's."""
    early, late = first(reminder, "clock"), first(event, "clock")
    if not (early and late) or early.value.half or early.value.parts or early.value.hour > 12:
        return False
    minutes = (late.value.hour - early.value.hour) * 60 + late.value.minute - early.value.minute
    return bool(0 < minutes % (12 * 60) <= _HOURS_AHEAD * 60)


def _has_first_cue(place: Place) -> bool:
    """Whether the first "remind me" is this phrase's, with words of another part before it."""
    phrase = place.phrase
    pause = place.pauses[-1].start() if place.pauses else place.since
    return phrase.cued and place.task_precedes and not place.sentence.cues_in(place.job.start, pause)


def reminds_of_event(place: Place) -> bool:
    """Whether the job's time so far is an event's, where this phrase says such a time again."""
    phrase, job = place.phrase, place.job
    if phrase.background:
        return False
    if (place.pauses or phrase.follows_cue) and all(each.background for each in job.phrases):
        stands = phrase.is_clear and not phrase.subordinate and place.pauses and place.pauses[-1][0] != "and"
        return bool(phrase.cued or stands)
    if not _has_first_cue(place):
        return False
    only_a_day = job.slots.isdisjoint(TIME | REPEATING | {"delay"}) and place.pauses
    leads_up = phrase.slots.isdisjoint(DATING) and _shortly_before(phrase.facts, job.facts)
    return bool(not place.task_follows or only_a_day or leads_up or "lead" in phrase.slots)


def stands_apart(place: Place) -> bool:
    """The same, where the phrase would otherwise fit: "the exam is on Friday, remind me every day"."""
    phrase, job = place.phrase, place.job
    if not place.comes_later or job.repeats:
        return False
    if job.slots & TIME and "parts" in phrase.slots and phrase.slots & {"firm", "lead"}:
        return _has_first_cue(place)  # "…, remind me that morning"
    if phrase.slots & {"daily", "each"} and job.slots & (NAMED_DAY | {"delay"}) and place.pauses:
        told = all(each.background for each in job.phrases)
        only_a_day = job.slots.isdisjoint(TIME) and place.task_follows
        return place.task_precedes and (phrase.leads or phrase.cued) and (told or only_a_day)
    # 上午太忙了，四点提醒我回邮件
    only_a_part = job.slots <= {"parts", "loosely"} and phrase.slots & TIME and place.pauses
    return bool(only_a_part and place.task_follows and _has_first_cue(place))


def _lent(event: Segment, phrase: Phrase) -> frozenset[str]:
    """The slots that a reminder takes from its event."""
    own = phrase.slots & (DATING | {"each"})
    if not own or "lead" in phrase.slots:
        return event.slots - TIMING
    if len(own) > 1 or "which" in phrase.slots or not own <= event.slots & {"weekdays", "monthdays"}:
        return frozenset()
    # "Yoga is every Wednesday, so remind me on Tuesday"; "it is due on 8 May, remind me on the 7th"
    (slot,) = own
    earlier = values(phrase.facts, slot)[0] <= values(event.facts, slot)[0]
    return CYCLE | {"repeat"} | ({"period", "months", "year"} if earlier else set())


def reminder_of(event: Segment, phrase: Phrase) -> Segment:
    """The reminder's time, on the day of the event unless it has its own."""
    reminder, lent = Segment(event.start, event.end), _lent(event, phrase)
    for each in event.phrases:
        each.is_settled = True
    reminder.add([fact for fact in event.facts if fact.slot in lent])
    reminder.add([fact._replace(slot="event") for fact in event.facts if fact.slot == "clock"])
    reminder.take(phrase)
    return reminder


def may_be_the_eve(place: Place) -> bool:
    """ "I have a test tomorrow, remind me at 8pm" may mean tonight; "next week…, on Friday" this week."""
    phrase, job = place.phrase, place.job
    if not (place.pauses and job.slots.isdisjoint(TIMING | REPEATING) and _has_first_cue(place)):
        return False
    if job.slots.isdisjoint(NAMED_DAY):
        return "period" in job.slots and bool(phrase.slots & NAMED_DAY) and job.phrases[0].background
    evening = any(
        (clock.half == "pm" and 6 <= clock.hour < 12) or clock.hour >= 18 or "night" in clock.parts
        for clock in values(phrase.facts, "clock")
    )
    return evening and values(job.facts, "offset") == [1] and place.task_follows and not phrase.slots & DATING


def without_event(event: Segment, phrase: Phrase, context: Context) -> Segment | None:
    """The reminder by itself, if the user says that it is not on the event's day."""
    words, day = context.words(phrase.extent), context.words(event.phrases[0].extent)
    choices = [
        (Text(f"the next {words}", f"最近的{words}"), True),
        (Text(f"{words}, {day}", f"{day}{words}"), False),
    ]
    question = Text(f'Which "{words}" is it?', f"是哪个“{words}”？")
    if not context.choose("which_day", question, choices, phrase.extent):
        return None
    return reminder_of(Segment(event.start, event.end, event.phrases), phrase)


def lend_day(job: Segment, phrases: list[Phrase], sentence: Sentence) -> None:
    """ "The toner comes on Thursday, so remind me at 11 that morning"; 明天10点的车，8点叫我."""
    if job.slots & (DATING | REPEATING):
        return
    that_day = sentence.find("that_day", 0, job.end, sentence.said)
    before = that_day.start() if that_day else job.phrases[0].start
    days = [phrase for phrase in phrases if phrase.slots & NAMED_DAY and phrase.end <= before]
    if len(days) != 1:
        return
    event = days[0]
    if that_day or (not event.is_past and ("lead" in job.slots or _shortly_before(job.facts, event.facts))):
        job.add([fact for fact in event.facts if fact.slot not in TIMING], first=True)
        job.add([fact._replace(slot="event") for fact in event.facts if fact.slot == "clock"])
